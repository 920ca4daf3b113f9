// The game's data and the chosen turn. A turn is known here by its index, from 0.

const SLOTS = ["a", "b"];
const game = JSON.parse(byId("timeline-data").textContent);
const lastTurn = game.turns - 1;
const firstNewTurn = game.inherited.at(-1)?.turns ?? 0;

const detailLines = byId("turn-data").textContent.trim().split("\n");
const detailOf = (turn) => JSON.parse(detailLines[turn]);
const nameOf = (slot, turn) => (game.inherited.find(({ turns }) => turn < turns) ?? game).names[slot];
const turnAt = (tick) => clamp(game.ticks.findLastIndex((start) => start <= tick), 0, lastTurn);

function clock(tick) {
  const seconds = Math.floor(tick / game.ticksPerSecond);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

let chosen = -1;
const listeners = [];
const onTurn = (listener) => listeners.push(listener);

function choose(turn, { byVideo = false } = {}) {
  const wanted = clamp(turn, 0, lastTurn);
  if (wanted === chosen) return;
  chosen = wanted;
  for (const listener of listeners) listener(chosen, { byVideo });
}

// Go to the next of `turns` (or the previous, for a direction of -1), and wrap around at the end.
function chooseAmong(turns, direction) {
  if (!turns.length) return;
  if (direction > 0) choose(turns.find((turn) => turn > chosen) ?? turns[0]);
  else choose(turns.findLast((turn) => turn < chosen) ?? turns.at(-1));
}

function jumpButton(turn, attributes, ...children) {
  const button = html("button", attributes, ...children);
  button.addEventListener("click", () => choose(turn));
  return button;
}
