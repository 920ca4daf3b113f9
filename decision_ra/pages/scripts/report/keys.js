// Keys that work anywhere on the page, except where the focused thing has its own use for them.

import { byId } from "../dom.js";
import { choose, chosen } from "./game.js";
import { jumpAmong } from "./jump.js";
import { failures, fightPlaces, refusals } from "./moments.js";
import { searchBox } from "./search.js";
import { video } from "./video.js";

const KEY_ACTIONS = {
  arrowleft: (shift) => choose(chosen - (shift ? 10 : 1)),
  arrowright: (shift) => choose(chosen + (shift ? 10 : 1)),
  f: (shift) => jumpAmong(fightPlaces, shift ? -1 : 1),
  e: (shift) => jumpAmong(failures, shift ? -1 : 1),
  r: (shift) => jumpAmong(refusals, shift ? -1 : 1),
  k: () => byId("play")?.click(),
  "/": () => searchBox.focus(),
};

document.addEventListener("keydown", (event) => {
  const action = KEY_ACTIONS[event.key.toLowerCase()];
  const isTaken =
    event.target === searchBox || document.querySelector("dialog[open]") || ((event.target === video || event.target.type === "radio") && event.key.startsWith("Arrow"));
  if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action(event.shiftKey);
});
