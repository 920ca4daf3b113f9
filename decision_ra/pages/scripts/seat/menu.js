// The build menu: prices, queues, and what is missing.

import { byId, html } from "../dom.js";
import { iconOf } from "../map/icons.js";
import { thousands } from "../numbers.js";
import { aimAt } from "./actions.js";
import { add, edit, remove } from "./draft.js";
import { isMobile } from "./field.js";
import { plainWords, refusals } from "./news.js";
import { board, button, change, guide, limits, onChange, refill, seat, selection, setup, typeName, withIds } from "./state.js";

const TABS = { building: "Buildings", defense: "Defences", infantry: "Soldiers", vehicle: "Vehicles", aircraft: "Aircraft", ship: "Ships" };
export const products = Object.values(guide.products).filter((each) => each.in_play && each.queue && !each.decoy);

const sum = (entries) => entries.reduce((total, { count = 1 }) => total + count, 0);
const drafted = (item, type) => seat.draft.commands.filter((each) => each.item === item && type.includes(each.type) && !each.repeat);
const inQueues = (view, list, item) => view.queues.flatMap((queue) => queue[list]).filter((each) => each.item === item);
const ordered = (view, item) => sum(inQueues(view, "batches", item)) + sum(drafted(item, ["build", "train"])) - sum(drafted(item, ["cancel"]));
const repeatOrder = (item) => seat.draft.commands.findLast((each) => each.item === item && (each.repeat || each.type === "cancel"));

// With those that are ordered, since an item whose prerequisite is ordered starts by itself.
export function expected(view, item) {
  const isMcv = ({ look }) => look.icon === "mcv";
  const deploys = seat.draft.commands.some(({ type, units }) => type === "deploy" && withIds(units).some(isMcv));
  const isDeploying = deploys || view.forces.some(({ task }) => task === "deploying");
  return (view.building_counts[item] ?? 0) + ordered(view, item) + Number(isDeploying && board.types[item]?.icon === "yard");
}

export const repeats = (view, item) => (repeatOrder(item) ? Boolean(repeatOrder(item).repeat) : inQueues(view, "repeats", item).length > 0);

function produce(item, place = {}) {
  const type = board.types[item].box ? "build" : "train";
  const last = seat.draft.commands.at(-1);
  const isSame = last?.type === type && last.item === item && !last.repeat && last.x === undefined && place.x === undefined;
  if (isSame && last.count < limits[type]) edit({ commands: seat.draft.commands.with(-1, { ...last, count: last.count + 1 }) });
  else add({ type, item, count: 1, ...place });
}

function cancelOne(item) {
  const last = drafted(item, ["build", "train"]).at(-1);
  if (!last) add({ type: "cancel", item, count: 1 });
  else if (last.count === 1) remove(last);
  else edit({ commands: seat.draft.commands.map((each) => (each === last ? { ...each, count: each.count - 1 } : each)) });
}

function toggleRepeat(view, item) {
  const earlier = repeatOrder(item);
  if (earlier?.repeat || earlier?.count === 0) remove(earlier);
  else add(repeats(view, item) ? { type: "cancel", item, count: 0 } : { type: "train", item, count: Math.max(1, sum(drafted(item, ["train"]))), repeat: true });
}

function itemRow(view, { id, name, cost, build_seconds: seconds, needs, power, role }) {
  const [look, count] = [board.types[id], ordered(view, id)];
  const missing = needs.filter((choices) => !choices.some((need) => expected(view, need) > 0));
  const refusal = refusals().find(({ command }) => command?.item === id);
  const note = missing.length ? `Needs ${missing.map((choices) => typeName(choices[0])).join(", ")}` : plainWords(refusal?.message ?? role);
  const price = `$${thousands(cost)} · ${seconds} s${power ? ` · power ${power > 0 ? "+" : "−"}${Math.abs(power)}` : ""}`;
  const texts = [html("b", {}, name), html("span", {}, price), html("small", { class: missing.length || refusal ? "missing" : "" }, note)];
  const off = missing.length ? { disabled: "" } : {};
  const place = () => aimAt(`Click where to build the ${name}.`, ({ x, y }) => produce(id, { x, y }));
  return html(
    "li",
    {},
    button([iconOf(look, setup.slot, 30), html("div", {}, ...texts), count > 0 ? html("i", {}, count) : ""], () => produce(id), { "data-item": id, title: note, ...off }),
    button("−", () => cancelOne(id), { class: "less", "aria-label": `Cancel one ${name}`, ...(count > 0 ? {} : { disabled: "" }) }),
    look.box
      ? button("Place", place, { title: "Choose where it goes", ...off })
      : button("Repeat", () => toggleRepeat(view, id), { "data-repeat": id, "aria-pressed": repeats(view, id), title: "Keep making these", ...(repeats(view, id) ? {} : off) }),
  );
}

function powerRow({ id, name, seconds_left: seconds, paused }) {
  // These two act on units, which are the selected ones.
  const units = () => (/chronoshift|invulnerability/.test(id) ? selection().filter(isMobile).map((each) => each.id) : []);
  const use = () => aimAt(`Click where to use ${name}.`, ({ x, y }) => add({ type: "support_power", item: id, x, y, ...(units().length && { units: units() }) }));
  const effect = plainWords(guide.support_powers.find((each) => each.id === id)?.effect ?? "");
  const texts = [html("b", {}, name), html("span", {}, paused ? "No power" : seconds ? `Ready in ${seconds} s` : "Ready"), html("small", {}, effect)];
  return html("li", {}, button(html("div", {}, ...texts), use, { title: effect, ...(seconds || paused ? { disabled: "" } : {}) }));
}

function queueText({ batches = [], repeats: again = [], progress, seconds_left: seconds } = {}) {
  const made = batches.map(({ item, count, waits_for: need }, at) => {
    const state = need ? ` (waits for ${plainWords(need)})` : !at && progress !== null ? ` (${progress}%, ${seconds} s)` : "";
    return `${count} ${typeName(item)}${state}`;
  });
  return [...made, ...again.map(({ item }) => `${typeName(item)} on repeat`)].join(", ") || "This queue is empty.";
}

onChange((view) => {
  const queueOf = (name) => view.queues.find((each) => each.name === name);
  const tabs = Object.entries(TABS).filter(([name]) => products.some(({ queue }) => queue === name));
  if (view.support_powers.length) tabs.push(["powers", "Powers"]);
  refill(byId("tabs"), tabs.map(([tab, label]) =>
    button(label, () => change({ tab }), { role: "tab", "data-tab": tab, "aria-selected": tab === seat.tab, style: `--done: ${queueOf(tab)?.batches.length ? 8 + 0.92 * queueOf(tab).progress : 0}%` }),
  ));
  byId("queue").textContent = seat.tab === "powers" ? "" : queueText(queueOf(seat.tab));
  const rows = seat.tab === "powers" ? view.support_powers.map(powerRow) : products.filter(({ queue }) => queue === seat.tab).map((each) => itemRow(view, each));
  refill(byId("items"), rows);
});
