// The game's data and the chosen turn. A turn is known here by its index, from 0.

import { byId } from "../dom.js";
import { clamp } from "../numbers.js";

export const SLOTS = ["a", "b"];
const LONGEST_NAME = 24;

function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

const { type: dataType, textContent: dataText } = byId("game-data");
const lines = (dataType === "application/gzip" ? await unpack(dataText) : dataText).trim().split("\n");
// It waits here, since the other modules must start without a pause.
export const mapLines = byId("map-data") && (await unpack(byId("map-data").textContent)).split("\n");
export const game = JSON.parse(lines[0]);
export const detailLines = lines.slice(1);
export const lastTurn = game.turns - 1;
export const firstNewTurn = game.inherited.at(-1)?.turns ?? 0;

export const detailOf = (turn) => JSON.parse(detailLines[turn]);
export const nameOf = (slot, turn) => (game.inherited.find(({ turns }) => turn < turns) ?? game).names[slot];
export const turnAt = (tick) => clamp(game.ticks.findLastIndex((start) => start <= tick), 0, lastTurn);

// Each turn and side for which `holds(side, turn)`, in order of time. A fork's players answer for no inherited turn.
export const newTurnsWhere = (holds) =>
  detailLines
    .flatMap((_, turn) => SLOTS.map((slot) => ({ turn, slot })))
    .filter(({ turn, slot }) => turn >= firstNewTurn && holds(game.sides[slot], turn));

// A long name is cut so that it keeps the place where it first differs from the opponent's.
export function shortNameOf(slot, turn) {
  const [name, other] = [slot, slot === "a" ? "b" : "a"].map((each) => [...nameOf(each, turn)]);
  const cut = (letters, most) => letters.slice(0, most).join("") + (letters.length > most ? "…" : "");
  const shared = name.findIndex((letter, index) => letter !== other[index]);
  const differsAt = shared < 0 ? name.length : shared;
  if (name.length <= LONGEST_NAME || differsAt < LONGEST_NAME / 2) return cut(name, LONGEST_NAME);
  const head = LONGEST_NAME / 3;
  const tail = LONGEST_NAME - head;
  return cut(name, head) + cut(name.slice(Math.min(differsAt - 4, name.length - tail)), tail);
}

export function clock(tick) {
  const seconds = Math.floor(tick / game.ticksPerSecond);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export let chosen = -1;
const listeners = [];
export const onTurn = (listener) => listeners.push(listener);

export function choose(turn, { byVideo = false } = {}) {
  const wanted = clamp(turn, 0, lastTurn);
  if (wanted === chosen) return;
  chosen = wanted;
  for (const listener of listeners) listener(chosen, { byVideo });
}
