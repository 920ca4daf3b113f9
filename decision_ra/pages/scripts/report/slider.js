// The turn slider and its buttons.

import { byId, html } from "../dom.js";
import { choose, chosen, clock, firstNewTurn, game, lastTurn, onTurn } from "./game.js";

const slider = byId("slider");
export const alongTrack = (turn) => `${(100 * Math.min(turn, lastTurn)) / Math.max(lastTurn, 1)}%`;

slider.addEventListener("input", () => choose(slider.valueAsNumber - 1));
// A finger moves the slider as it lands. If it then scrolls the page instead, the turn is put back.
let turnBeforeTouch;
slider.addEventListener("pointerdown", () => (turnBeforeTouch = chosen));
slider.addEventListener("pointercancel", () => choose(turnBeforeTouch));
byId("previous").addEventListener("click", () => choose(chosen - 1));
byId("next").addEventListener("click", () => choose(chosen + 1));

onTurn((turn) => {
  const tick = game.ticks[turn];
  slider.value = turn + 1;
  slider.setAttribute("aria-valuetext", `Turn ${turn + 1}, at ${clock(tick)}`);
  byId("marks").style.setProperty("--played", alongTrack(turn));
  byId("position").replaceChildren(
    html("b", {}, `Turn ${turn + 1}`),
    ` of ${game.turns} · ${clock(tick)}`,
    turn < firstNewTurn ? " · inherited" : html("span", { class: "tick" }, ` · tick ${tick}`),
  );
});
