// Keys that work anywhere on the page, except where the focused thing has its own use for them.

import { choose, chooseAmong, chosen } from "./game.js";
import { failedTurns, fightTurns, refusedTurns } from "./moments.js";
import { searchBox } from "./search.js";
import { togglePlay, video } from "./video.js";

const KEY_ACTIONS = {
  arrowleft: (shift) => choose(chosen - (shift ? 10 : 1)),
  arrowright: (shift) => choose(chosen + (shift ? 10 : 1)),
  f: (shift) => chooseAmong(fightTurns, shift ? -1 : 1),
  e: (shift) => chooseAmong(failedTurns, shift ? -1 : 1),
  r: (shift) => chooseAmong(refusedTurns, shift ? -1 : 1),
  k: togglePlay,
  "/": () => searchBox.focus(),
};

document.addEventListener("keydown", (event) => {
  const action = KEY_ACTIONS[event.key.toLowerCase()];
  const isTaken = event.target === searchBox || (event.target === video && event.key.startsWith("Arrow"));
  if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action(event.shiftKey);
});
