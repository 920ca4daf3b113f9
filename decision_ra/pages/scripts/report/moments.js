// The fights, the inherited turns and whatever went wrong, as buttons and marks on the slider.

import { byId, html } from "../dom.js";
import { compact, counted, thousands } from "../numbers.js";
import { SLOTS, chooseAmong, clock, firstNewTurn, game, jumpButton, nameOf, onTurn, turnsWhere } from "./game.js";
import { alongTrack } from "./slider.js";

const BUTTONS_AT_FIRST = 6;

export const fightTurns = game.fights.map((fight) => fight.first_turn - 1);
const failures = turnsWhere((side, turn) => side.errors[turn]);
export const failedTurns = failures.map((failure) => failure.turn);
const retries = turnsWhere((side, turn) => side.retried[turn] || side.partlyRead[turn]);
export const refusedTurns = turnsWhere((side, turn) => Object.keys(side.refusals[turn]).length).map(({ turn }) => turn);

function momentButton(first, last, attributes, ...children) {
  const button = jumpButton(first, attributes, ...children);
  button.classList.toggle("inherited", first < firstNewTurn);
  onTurn((turn) => button.setAttribute("aria-current", first <= turn && turn <= last));
  return button;
}

function fightButton({ first_turn: first, last_turn: last, start_tick: tick, winner_slot: winner, players }) {
  const losses = SLOTS.map((slot) => {
    const { value_lost: value, units_lost: units, buildings_lost: buildings } = players[slot];
    const things = `${counted(units, "unit")} and ${counted(buildings, "building")}`;
    return `${nameOf(slot, first - 1)} lost ${things}, worth ${thousands(value)}.`;
  });
  const outcome = winner ? `${nameOf(winner, first - 1)} came off better.` : "It was about even.";
  const [a, b] = SLOTS.map((slot) => html("span", { class: `side-${slot} side-name` }, compact(players[slot].value_lost)));
  const title = [...losses, outcome].join("\n");
  return momentButton(first - 1, last - 1, { title }, html("b", {}, clock(tick)), " lost ", a, " / ", b);
}

function turnButton(turn, slot, label) {
  const time = html("b", { class: `side-${slot} side-name` }, clock(game.ticks[turn]));
  return momentButton(turn, turn, { title: `Turn ${turn + 1} of ${nameOf(slot, turn)}` }, time, ` ${label}`);
}

// A side's refused commands by their cause, with the turns that have any.
function refusalGroups(slot) {
  const groups = new Map();
  for (const [turn, counts] of game.sides[slot].refusals.entries()) {
    for (const [code, count] of Object.entries(counts)) {
      if (!groups.has(code)) groups.set(code, { slot, code, count: 0, turns: [] });
      groups.get(code).count += count;
      groups.get(code).turns.push(turn);
    }
  }
  return [...groups.values()];
}

function refusalButton({ slot, code, count, turns }) {
  const amount = html("b", { class: `side-${slot} side-name` }, `${thousands(count)} ×`);
  const title = `Go to the next one of ${game.names[slot]}`;
  const button = html("button", { title }, amount, ` ${code === "unknown" ? "refused" : code.replaceAll("_", " ")}`);
  button.addEventListener("click", () => {
    chooseAmong(turns, 1);
    // A long list of commands scrolls. The page stays, so that the button can be pressed again.
    const list = byId(`player-${slot}`).querySelector(".commands");
    list.scrollTop = list.querySelector(`[data-code="${code}"]`)?.offsetTop ?? 0;
  });
  onTurn((turn) => button.setAttribute("aria-current", turns.includes(turn)));
  return button;
}

function listMoments(id, moments, makeButton) {
  const list = byId(id);
  list.append(...moments.slice(0, BUTTONS_AT_FIRST).map(makeButton));
  if (!moments.length) list.append(html("span", { class: "muted" }, "None"));
  if (moments.length <= BUTTONS_AT_FIRST) return;
  const more = html("button", { class: "more" }, `Show all ${thousands(moments.length)}`);
  more.addEventListener("click", () => {
    const rest = moments.slice(BUTTONS_AT_FIRST).map(makeButton);
    more.replaceWith(...rest);
    rest[0].focus();
  });
  list.append(more);
}

listMoments("fights", game.fights, fightButton);
listMoments("failures", failures, ({ turn, slot }) => turnButton(turn, slot, game.sides[slot].errors[turn]));
listMoments("retries", retries, ({ turn, slot }) => turnButton(turn, slot, game.sides[slot].partlyRead[turn] ? "partly read" : "retried"));
listMoments("refusals", SLOTS.flatMap(refusalGroups).sort((one, other) => other.count - one.count), refusalButton);
byId("retries").parentElement.hidden = !retries.length;

function markTurns(first, end, kind) {
  const style = `left: ${alongTrack(first)}; right: calc(100% - ${alongTrack(end)})`;
  byId("marks").append(html("i", { class: kind, style }));
}

if (firstNewTurn) markTurns(0, firstNewTurn, "inherited");
for (const fight of game.fights) markTurns(fight.first_turn - 1, fight.last_turn, "fight");
for (const { turn, slot } of failures) {
  byId("marks").append(html("i", { class: `failure side-${slot}`, style: `left: ${alongTrack(turn)}` }));
}
