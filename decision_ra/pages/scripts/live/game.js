// Follows a game. It shows the latest turn, unless the viewer has looked back.

import { byId, html } from "../dom.js";
import { spectate } from "../map/spectator.js";
import { withNames } from "../map/words.js";
import { clamp, percent, thousands } from "../numbers.js";
import { poll } from "../poll.js";

const SIDES = ["a", "b"];
const STATES = {
  starting: "The game is starting.",
  paused: "The game is paused.",
  suspended: "The game is suspended. This page goes on when it is resumed.",
  failed: "The game stopped with an error. This page goes on when it is resumed.",
  refused: "The game could not be continued.",
};

let game = { key: "" };
let turns = [];
let lookingAt = null;
let shownTurn = null;
let showFrame = null;
let types;
let newestSince = Date.now();

function showSide(slot, side) {
  const panel = byId(`side-${slot}`);
  const isCpu = game.players[slot].kind === "cpu";
  // A player that waits is still acting on its last thoughts.
  const asked = turns.slice(0, shownTurn + 1).findLast(({ sides }) => !sides[slot].waited)?.sides[slot] ?? side;
  panel.querySelector(".figures").textContent = `Army ${thousands(side.army)} · credits ${thousands(side.credits)} · cost ${side.cost}`;
  panel.querySelector(".thoughts").textContent = isCpu ? "The engine's own AI writes no thoughts." : asked.thoughts;
  const order = ({ verb, rest, ok, message }) => html("li", { class: ok ? "" : "refused" }, html("bdi", {}, withNames(message ?? `${verb} ${rest}`, types)));
  panel.querySelector(".orders").replaceChildren(...side.commands.map(order));
}

function showTurn() {
  const index = lookingAt ?? turns.length - 1;
  if (index < 0 || index === shownTurn) return;
  const { clock, sides, frame } = turns[index];
  if (frame) showFrame(frame, { glides: index === shownTurn + 1 });
  shownTurn = index;
  byId("clock").textContent = clock;
  for (const slot of SIDES) showSide(slot, sides[slot]);
}

function doing(slot, turn) {
  const seconds = Math.floor((Date.now() - newestSince) / 1000);
  if (lookingAt === null && game.thinking.includes(slot)) return `thinking…${seconds > 1 ? ` ${seconds} s` : ""}`;
  return turn?.sides[slot].waited ? "waits" : turn?.sides[slot].error ? `failed: ${turn.sides[slot].error}` : "";
}

function showBanner(text) {
  byId("banner").hidden = !text;
  byId("banner").firstElementChild.textContent = text;
  byId("report").hidden = !game.has_report;
}

function show() {
  showTurn();
  const [turn, ending] = [turns[shownTurn], lookingAt === null && game.ending];
  const chance = ending?.winner ? Number(ending.winner === "a") : (turn?.chance ?? 0.5);
  for (const [at, slot] of SIDES.entries()) {
    const { name, kind } = game.players[slot];
    for (const part of [`#head-${slot}`, `#side-${slot}`]) document.querySelector(`${part} bdi`).textContent = name;
    document.querySelector(`#head-${slot} .agent`).hidden = kind !== "human";
    document.querySelector(`#head-${slot} .score`).textContent = turn ? thousands(ending ? ending.scores[slot] : turn.sides[slot].score) : "";
    document.querySelector(`#side-${slot} .doing`).textContent = doing(slot, turn);
    const share = at ? 1 - chance : chance;
    Object.assign(byId("chances").children[at], { textContent: turn ? `${percent(share)}${share >= 0.5 ? " to win" : ""}` : "", style: `flex-grow: ${share}` });
  }
  document.title = `${game.players.a.name} vs ${game.players.b.name} · decision-ra`;
  byId("limit").textContent = `of ${game.limit}`;
  byId("about").textContent = game.about;
  Object.assign(byId("slider"), { max: turns.length, value: shownTurn + 1 });
  byId("position").textContent = turn ? `Turn ${shownTurn + 1}${lookingAt === null ? "" : ` of ${turns.length}`}` : "";
  Object.assign(byId("present"), { disabled: lookingAt === null, textContent: game.ending ? "The end" : lookingAt === null ? "Live" : "Back to live" });
  document.querySelector(".live").classList.toggle("secret", game.is_secret);
  const secret = game.is_secret && "A player could read this page, so the game is shown once it has ended.";
  showBanner(game.ending ? `${game.ending.headline}.` : [secret, STATES[game.state], game.message].filter(Boolean).join(" "));
}

function onState(state) {
  if (state.key !== game.key) {
    [turns, lookingAt, shownTurn] = [[], null, null];
    types = state.board?.types;
    byId("map").replaceChildren();
    showFrame = state.board && spectate(state.board, state.ticks_per_second, (slot) => game.players[slot].name);
  }
  if (state.turns.length) newestSince = Date.now();
  turns.push(...state.turns);
  game = state;
  show();
}

function lookAt(index) {
  if (!turns.length) return;
  lookingAt = index >= turns.length - 1 ? null : clamp(index, 0, turns.length - 1);
  show();
}

byId("slider").addEventListener("input", ({ target }) => lookAt(target.valueAsNumber - 1));
byId("previous").addEventListener("click", () => lookAt(shownTurn - 1));
byId("next").addEventListener("click", () => lookAt(shownTurn + 1));
byId("present").addEventListener("click", () => lookAt(Infinity));
poll(() => `state?${new URLSearchParams({ key: game.key, turns: turns.length })}`, onState, () => showBanner("There is no news from the server. This page keeps trying."), 400);
