// What the person knows and has chosen. Every part of the page is drawn from this, after each change.

import { byId, html } from "../dom.js";

export const setup = JSON.parse(byId("setup").textContent);
export const { board, guide, limits } = setup;

export const seat = {
  phase: "waiting", // Or "turn", "away" or "ended".
  asked: null,
  actors: [],
  draft: null,
  selected: new Set(),
  aim: null, // An order that waits for a click on the map: its `prompt`, and `at`, which takes that click.
  options: { together: true, queued: false, retreat_below: 0 },
  tab: "building",
};

const painters = [];
export const onChange = (painter) => painters.push(painter);

export function change(changes = {}) {
  Object.assign(seat, changes);
  if (seat.asked) for (const painter of painters) painter(seat.asked.view);
}

export const mine = () => seat.actors.filter(({ owner }) => owner === setup.slot);
export const selection = () => mine().filter(({ id }) => seat.selected.has(id));
export const isFighter = ({ look }) => look.is_armed && !look.box;
export const can = (ability) => ({ look }) => look.abilities.includes(ability);
export const typeName = (type) => board.types[type]?.name ?? type;
export const cellOf = ({ x, y }) => [Math.floor(x), Math.floor(y)];
export const withIds = (ids) => seat.actors.filter(({ id }) => ids.includes(id));

export function middleOf(actors) {
  const mean = (axis) => actors.reduce((sum, actor) => sum + actor[axis], 0) / actors.length;
  return actors.length ? cellOf({ x: mean("x"), y: mean("y") }) : null;
}

export function listed(actors) {
  const types = [...new Set(actors.map(({ type }) => type))];
  if (types.length > 2) return `${actors.length} units`;
  return types.map((type) => `${actors.filter((each) => each.type === type).length} ${typeName(type)}`).join(", ");
}

export function button(label, act, attributes = {}) {
  const node = html("button", attributes, ...[label].flat());
  node.addEventListener("click", act);
  return node;
}

// Keeps the focus and the scrolling, although the nodes are new.
export function refill(box, nodes) {
  const controls = () => [...box.querySelectorAll("button, select")];
  const [focused, { scrollTop }] = [controls().findIndex((each) => each.matches(":focus-visible")), box];
  box.replaceChildren(...nodes.filter(Boolean));
  controls()[focused]?.focus();
  box.scrollTop = scrollTop;
}
