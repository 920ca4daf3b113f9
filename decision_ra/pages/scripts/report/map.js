// The map follows the chosen turn. Where there is a video, the two share a place.

import { byId } from "../dom.js";
import { spectate } from "../map/spectator.js";
import { choose, chosen, game, lastTurn, mapLines, nameOf, onTurn } from "./game.js";

const TURN_MS = 500;

function playByTurns() {
  const button = byId("play");
  let timer = null;
  const step = () => (chosen < lastTurn ? choose(chosen + 1) : button.click());
  button.addEventListener("click", () => {
    if (!timer && chosen === lastTurn) choose(0);
    timer = timer ? clearInterval(timer) : setInterval(step, TURN_MS);
    button.textContent = timer ? "Pause" : "Play";
  });
}

if (mapLines) {
  const [board, ...frames] = mapLines.map((line) => JSON.parse(line));
  const showFrame = spectate(board, game.ticksPerSecond, (slot) => nameOf(slot, chosen));
  let last = -1;
  onTurn((turn) => {
    showFrame(frames[Math.min(turn, frames.length - 1)], { glides: turn === last + 1 });
    last = turn;
  });
  if (!byId("video")) playByTurns();
  byId("swap")?.addEventListener("click", ({ target }) => {
    target.textContent = byId("stage").classList.toggle("shows-map") ? "Video" : "Map";
    byId("stage").scrollIntoView({ block: "nearest" });
  });
}
