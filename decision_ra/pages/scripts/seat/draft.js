// The turn's commands, as a model would write them. The server keeps every change, so a closed tab loses none.

import { byId, html } from "../dom.js";
import { button, cellOf, change, guide, limits, listed, middleOf, onChange, refill, seat, selection, setup, typeName, withIds } from "./state.js";

const REPLACING = ["move", "attack_move", "attack", "stop", "guard", "harvest", "capture", "enter", "unload", "deploy"];
const VERBS = { attack_move: "Attack-move", power_down: "Power down", support_power: "Use", rally: "Rally point of" };
let sending = Promise.resolve();

export function send(action, draft = seat.draft) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(draft) };
  return (sending = sending.then(() => fetch(action, request)).catch(() => null));
}

export function edit(changes) {
  if (seat.phase !== "turn") return;
  const draft = { ...seat.draft, ...changes };
  // One place is kept for `wait`.
  if (draft.commands.length >= limits.commands) return change({ aim: { prompt: `A turn holds ${limits.commands - 1} orders. Remove one first.` } });
  change({ draft, aim: null });
  send("draft");
}

export const add = (...commands) => edit({ commands: [...seat.draft.commands, ...commands] });
export const remove = (command) => edit({ commands: seat.draft.commands.filter((each) => each !== command) });

// To those of the selection that `fit`. Unless it is queued, it takes them out of this turn's earlier orders.
export function order(type, fields = {}, fit = () => true, { shiftKey } = {}) {
  const ids = selection().filter(fit).map(({ id }) => id);
  const { together, queued, retreat_below: retreat } = seat.options;
  const [isQueued, moves] = [REPLACING.includes(type) && type !== "stop" && (queued || shiftKey), type.endsWith("move")];
  const more = {
    ...(isQueued && { queued: true }),
    ...(moves && together && ids.length > 1 && { together: true }),
    ...((moves || type === "attack") && retreat && { retreat_below: retreat }),
  };
  const isReplaced = (earlier) => (REPLACING.includes(type) ? !isQueued && REPLACING.includes(earlier.type) : earlier.type === type);
  const kept = seat.draft.commands.flatMap((earlier) => {
    if (!earlier.units || !isReplaced(earlier)) return [earlier];
    const units = earlier.units.filter((id) => !ids.includes(id));
    return units.length ? [{ ...earlier, units }] : [];
  });
  while (ids.length) kept.push({ type, units: ids.splice(0, limits.units), ...fields, ...more });
  // A stray click would otherwise send the MCV off instead.
  if (type === "deploy") seat.selected = new Set();
  edit({ commands: kept });
}

export async function endTurn(...last) {
  if (seat.phase !== "turn") return;
  change({ phase: "waiting", aim: null });
  if (!(await send("end", { ...seat.draft, commands: [...seat.draft.commands, ...last] }))) change({ phase: "away" });
}

export function goalOf({ x, y, target }) {
  if (x !== undefined) return [x, y];
  const [from] = seat.actors.filter(({ id, type, owner }) => id === target || (type === target && owner !== setup.slot));
  return from ? cellOf(from) : null;
}

export const placeOf = (command) => goalOf(command) ?? middleOf(withIds(command.units ?? []));

function describe({ type, units, item, count, repeat, x, y, target, stance, name, on, queued, together, retreat_below: retreat }) {
  const verb = repeat ? "Keep training" : (VERBS[type] ?? type[0].toUpperCase() + type.slice(1));
  const who = units ? listed(withIds(units)) : { rally: "new units", repair: "all buildings" }[type];
  const what = item && `${count && !repeat ? `${count} ` : ""}${(guide.products[item] ? typeName(item) : item).replaceAll("_", " ")}`;
  const whom = target && (typeof target === "string" ? `every ${typeName(target)}` : typeName(withIds([target])[0]?.type));
  const goal = [x !== undefined && `(${x},${y})`, whom, name, stance?.replace("_", " ")].filter(Boolean).join(" ");
  const notes = [on === false && "undo", queued && "afterwards", together && "together", retreat && `retreat under ${retreat}%`];
  const head = type === "cancel" && count === 0 ? `Stop repeating ${typeName(item)}` : [verb, what, who].filter(Boolean).join(" ");
  return [head + (goal && ` → ${goal}`), ...notes.filter(Boolean)].join(", ");
}

onChange(() => {
  const items = seat.draft.commands.map((command) =>
    html("li", {}, html("span", {}, describe(command)), button("✕", () => remove(command), { "aria-label": `Remove: ${describe(command)}` })),
  );
  const isLonger = items.length > byId("orders").children.length;
  refill(byId("orders"), items);
  if (isLonger) byId("orders").scrollTop = byId("orders").scrollHeight;
  for (const id of ["end-turn", "play-on"]) byId(id).disabled = seat.phase !== "turn";
});
