// The fights, the inherited turns and whatever went wrong, as buttons and marks on the slider.

import { byId, html } from "../dom.js";
import { compact, counted, thousands } from "../numbers.js";
import { SLOTS, clock, firstNewTurn, game, nameOf, newTurnsWhere, onTurn } from "./game.js";
import { jump, jumpAmong, jumpButton } from "./jump.js";
import { alongTrack } from "./slider.js";

const BUTTONS_AT_FIRST = 6;

const pointingAt = (select, open) => (place) => ({ ...place, select, open });
const RAW_REPLY = "[data-text=reply]";

export const fightPlaces = game.fights.map((fight) => ({ turn: fight.first_turn - 1, isWatched: true, fight }));
export const failures = newTurnsWhere((side, turn) => side.errors[turn]).map(pointingAt(".fault", RAW_REPLY));
export const refusals = newTurnsWhere((side, turn) => Object.keys(side.refusals[turn]).length).map(pointingAt(".refused"));
const retries = newTurnsWhere((side, turn) => side.retried[turn] || side.partlyRead[turn]).map((place) =>
  game.sides[place.slot].partlyRead[place.turn]
    ? { ...place, label: "partly read", select: ".partial", open: RAW_REPLY }
    : { ...place, label: "retried", select: ".retried", open: ".attempts details" },
);

function momentButton(place, last, attributes, ...children) {
  const button = jumpButton(() => jump(place), attributes, ...children);
  button.classList.toggle("inherited", place.turn < firstNewTurn);
  onTurn((turn) => button.setAttribute("aria-current", place.turn <= turn && turn <= last));
  return button;
}

function fightButton(place) {
  const { first_turn: first, last_turn: last, start_tick: tick, winner_slot: winner, players } = place.fight;
  const losses = SLOTS.map((slot) => {
    const { value_lost: value, units_lost: units, buildings_lost: buildings } = players[slot];
    const things = `${counted(units, "unit")} and ${counted(buildings, "building")}`;
    return `${nameOf(slot, first - 1)} lost ${things}, worth ${thousands(value)}.`;
  });
  const outcome = winner ? `${nameOf(winner, first - 1)} came off better.` : "It was about even.";
  const [a, b] = SLOTS.map((slot) => html("span", { class: `side-${slot} side-name` }, compact(players[slot].value_lost)));
  const title = [...losses, outcome].join("\n");
  return momentButton(place, last - 1, { title }, html("b", {}, clock(tick)), " lost ", a, " / ", b);
}

function turnButton(place, label) {
  const { turn, slot } = place;
  const time = html("b", { class: `side-${slot} side-name` }, clock(game.ticks[turn]));
  return momentButton(place, turn, { title: `Turn ${turn + 1} of ${nameOf(slot, turn)}` }, time, ` ${label}`);
}

// Refused commands by their side and cause, with the places that have any.
function refusalGroups() {
  const groups = new Map();
  for (const { turn, slot } of refusals) {
    for (const [code, count] of Object.entries(game.sides[slot].refusals[turn])) {
      const group = groups.get(slot + code) ?? { slot, code, count: 0, places: [] };
      group.count += count;
      group.places.push({ turn, slot, select: `.refused[data-code="${CSS.escape(code)}"]` });
      groups.set(slot + code, group);
    }
  }
  return [...groups.values()].sort((one, other) => other.count - one.count);
}

function refusalButton({ slot, code, count, places }) {
  const amount = html("b", { class: `side-${slot} side-name` }, `${thousands(count)} ×`);
  const title = `Go to the next one of ${game.names[slot]}`;
  const cause = code === "unknown" ? "refused" : code.replaceAll("_", " ");
  const button = jumpButton(() => jumpAmong(places, 1), { title }, amount, ` ${cause}`);
  onTurn((turn) => button.setAttribute("aria-current", places.some((place) => place.turn === turn)));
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

listMoments("fights", fightPlaces, fightButton);
listMoments("failures", failures, (place) => turnButton(place, game.sides[place.slot].errors[place.turn]));
listMoments("retries", retries, (place) => turnButton(place, place.label));
listMoments("refusals", refusalGroups(), refusalButton);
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
