// Going to a place in the game, and showing what is there.
// A place has a `turn`. With a `slot`, `select` finds what to mark in that player's panel, and `open` what to unfold.
// One that `isWatched` is shown in the video.

import { byId, html } from "../dom.js";
import { keepPlace } from "./address.js";
import { choose, chosen, onTurn } from "./game.js";
import { pause, showVideo, video } from "./video.js";

const GAP_PIXELS = 14;

let lastPlace = null;

function unmark() {
  lastPlace = null;
  for (const element of document.querySelectorAll(".found")) element.classList.remove("found");
}

// The slider stays at the top of the window, where it would cover the element.
function bringIntoView(element, block = "nearest") {
  element.scrollIntoView({ block });
  const covered = document.querySelector(".timeline").getBoundingClientRect().bottom - element.getBoundingClientRect().top;
  if (covered > -GAP_PIXELS) scrollBy(0, -covered - GAP_PIXELS);
}

function showInPanel({ slot, select, open }) {
  const panel = byId(`player-${slot}`);
  const found = panel.querySelectorAll(select);
  for (const element of found) element.classList.add("found");
  for (const section of open ? panel.querySelectorAll(open) : []) section.open = Boolean(section.querySelector("pre").textContent);
  // As much of what surrounds it as fits, and then the thing itself.
  for (const element of [panel, found[0], found[0].querySelector("mark")]) if (element) bringIntoView(element);
}

export function jump(place) {
  unmark();
  choose(place.turn);
  lastPlace = place;
  if (place.isWatched && video) return showVideo();
  pause(); // Or the video would take the turn away again.
  if (place.slot) showInPanel(place);
  else bringIntoView(document.querySelector(".players"), place.isWatched ? "nearest" : "start");
}

// Go to the next of `places` (or the previous, for a direction of -1), and wrap around at the end.
export function jumpAmong(places, direction) {
  const ordered = direction > 0 ? places : places.toReversed();
  const last = ordered.indexOf(lastPlace);
  // What the chosen turn holds comes first, unless going there would change nothing.
  const isAhead = ({ turn, slot }) => (turn - chosen) * direction >= (slot ? 0 : 1);
  const next = (last < 0 ? ordered.find(isAhead) : ordered[last + 1]) ?? ordered[0];
  if (next) jump(next);
}

export function jumpButton(go, attributes, ...children) {
  const button = html("button", attributes, ...children);
  button.addEventListener("click", () => keepPlace(go));
  return button;
}

onTurn(unmark);
