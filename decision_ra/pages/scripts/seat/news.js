// Alerts, events and refused orders. Each that has a place gets a numbered pin on the map.

import { byId, html } from "../dom.js";
import { withNames } from "../map/words.js";
import { thousands } from "../numbers.js";
import { goalOf, placeOf } from "./draft.js";
import { field } from "./field.js";
import { board, button, middleOf, onChange, refill, seat, typeName, withIds } from "./state.js";

const EVENTS = { lost: "Lost", attacked: "Under attack:", killed: "Destroyed", captured: "Captured", completed: "Ready:" };
const DISCOVERIES = { gone: "is gone", infiltrated: "was infiltrated", robbed: "was robbed" };
const WOKEN = { contact: "The enemy is in sight", empty_queue: "A queue is empty", idle_army: "Your army has no orders", power_ready: "A power is ready" };

export const plainWords = (text) => withNames(text.replace(/^[a-z_]+: /, ""), board.types);

const results = () => seat.asked.view.results.map((result) => ({ ...result, command: seat.asked.last_commands[result.number - 1] }));
export const refusals = () => results().filter(({ code }) => code !== "ok");

// An order that was taken is news only for what follows its first sentence.
const remarks = () => results().filter(({ code, message }) => code === "ok" && message.includes(". "));

function placeIn(text) {
  const [cell, id] = [/\((\d+),(\d+)\)/.exec(text), /#(\d+)/.exec(text)];
  return cell ? [Number(cell[1]), Number(cell[2])] : id && middleOf(withIds([Number(id[1])]));
}

function newsOf(view) {
  const counts = (types) => Object.entries(types).map(([type, count]) => `${count} ${typeName(type)}`).join(", ");
  return [
    ...refusals().map(({ ok, message, command }) => ({ text: `${ok ? "Partly done" : "Refused"}: ${plainWords(message)}`, cell: command && placeOf(command), kind: "bad" })),
    ...remarks().map(({ message, command }) => ({ text: plainWords(message), cell: command && goalOf(command), kind: "good" })),
    ...view.alerts.map((text) => ({ text: plainWords(text), cell: placeIn(text), kind: "alert" })),
    ...view.woken_by.filter((reason) => reason in WOKEN).map((reason) => ({ text: `${WOKEN[reason]}.`, cell: reason === "contact" && view.enemies[0]?.cell, kind: "alert" })),
    ...view.events.map(({ kind, types, cell }) => ({ text: `${EVENTS[kind]} ${counts(types)}`, cell, kind: ["lost", "attacked"].includes(kind) ? "bad" : "good" })),
    ...view.discoveries.map(({ kind, type, cell, credits }) => ({ text: `${typeName(type)} ${DISCOVERIES[kind]}${credits ? ` ($${thousands(credits)})` : ""}`, cell, kind: "alert" })),
  ];
}

export let newsPins = [];
let newsTurn = 0;

onChange((view) => {
  if (newsTurn === view.turn) return;
  newsTurn = view.turn;
  newsPins = [];
  const items = newsOf(view).map(({ text, cell, kind }) => {
    if (!cell) return html("li", { class: kind }, text);
    const number = newsPins.push({ cell, node: html("b", { class: `pin ${kind}` }, newsPins.length + 1) });
    return html("li", { class: kind }, button([html("b", {}, number), text], () => field.lookAt(cell, Math.max(field.scale, 14))));
  });
  byId("news").hidden = !items.length;
  byId("news").querySelector("summary").textContent = `News (${items.length})`;
  refill(byId("news").querySelector("ol"), items);
});
