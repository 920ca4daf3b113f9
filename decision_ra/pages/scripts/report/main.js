// The report of a game that has turns.

import "./copy.js";
import "./charts.js";
import "./chances.js";
import "./slider.js";
import "./video.js";
import "./map.js";
import "./moments.js";
import "./search.js";
import "./players.js";
import "./captions.js";
import "./highlights.js";
import "./keys.js";
// Last, because it chooses the first turn, and by then all the others must be listening.
import "./links.js";
