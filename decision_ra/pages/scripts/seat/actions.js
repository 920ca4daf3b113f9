// The bar under the map: quick ways to select, and every order that the selection can take.

import { byId, html } from "../dom.js";
import { add, order } from "./draft.js";
import { isMobile, isTarget, select } from "./field.js";
import { button, can, change, guide, isFighter, listed, mine, onChange, refill, seat, selection, setup, withIds } from "./state.js";

const GROUP_NAMES = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel", "india", "juliet", "kilo", "lima"];
const STANCES = { defend: "Fire, and stay", attack_anything: "Chase anything", return_fire: "Only return fire", hold_fire: "Hold fire" };

export const aimAt = (prompt, at) => change({ aim: { prompt, at } });

const atPlace = (type, prompt, fit) => () => aimAt(prompt, ({ x, y }, event) => order(type, { x, y }, fit, event));
const atActor = (type, prompt, fit, suits, field = "id") => () =>
  aimAt(prompt, ({ actor }, event) => suits(actor) && order(type, { target: actor[field] }, fit, event));
const isOwn = (actor) => actor?.owner === setup.slot;
const isArmed = ({ look }) => look.is_armed;

function chooser(label, choices, act, value = "") {
  const options = [...(label ? [["", label]] : []), ...choices].map(([key, text]) => html("option", { value: key }, text));
  const node = Object.assign(html("select", { "aria-label": label || "Retreat" }, ...options), { value });
  node.addEventListener("change", () => node.value && act(node.value));
  return choices.length > 0 && node;
}

function groupNames(view) {
  const drafted = seat.draft.commands.map(({ name }) => name).filter(Boolean);
  const names = [...new Set([...Object.keys(view.groups), ...Object.keys(view.rally_groups), ...drafted])];
  const unused = GROUP_NAMES.find((name) => !names.includes(name));
  return [...names.map((name) => [name, name]), ...(unused ? [[unused, `${unused} (new)`]] : [])];
}

// Each is a command, who can take it, its label, and what a click does if that is more than to give it.
function unitActions(view) {
  const building = ({ id }) => view.buildings.find((each) => each.id === id) ?? {};
  const isHurt = (actor) => actor.health < 100 && can("repair")(actor);
  const now = (fields) => (type, fit) => () => order(type, fields, fit);
  const place = (prompt) => (type, fit) => atPlace(type, prompt, fit);
  const actor = (prompt, suits, field) => (type, fit) => atActor(type, prompt, fit, suits, field);
  return [
    ["deploy", can("deploy"), "Deploy", now()],
    ["deploy", can("deploy"), "Deploy at…", place("Click where to deploy.")],
    ["move", isMobile, "Move…", place("Click where to go, without stopping to fight.")],
    ["attack", isFighter, "Hunt a type…", actor("Click an enemy. They attack every one of its type.", isTarget, "type")],
    ["attack", (each) => can("deploy")(each) && each.look.icon !== "mcv", "Attack…", actor("Click the target.", isTarget)],
    ["guard", isFighter, "Guard…", actor("Click a unit or a building of yours.", isOwn)],
    ["harvest", can("harvest"), "Harvest", now()],
    ["capture", can("capture"), "Capture…", actor("Click what to capture.", isTarget)],
    ["enter", isMobile, "Enter…", actor("Click a transport, a depot or a building to enter.", (each) => isOwn(each) || isTarget(each))],
    ["unload", ({ look }) => look.cargo > 0, "Unload", now()],
    ["stop", (each) => isMobile(each) || isArmed(each), "Stop", now()],
    ["repair", (each) => isHurt(each) && !building(each).repairing, "Repair", now()],
    ["repair", (each) => building(each).repairing, "Stop repairing", now({ on: false })],
    ["rally", can("rally"), "Rally point…", place("Click where its new units gather.")],
    ["power_down", (each) => can("power_down")(each) && !building(each).powered_down, "Switch off", now()],
    ["power_down", (each) => building(each).powered_down, "Switch on", now({ on: false })],
    ["sell", can("sell"), "Sell", now()],
  ];
}

function selectionControls(view, chosen) {
  const actions = unitActions(view).filter(([type, fit]) => guide.commands.includes(type) && chosen.some(fit));
  const setOption = (option) => change({ options: { ...seat.options, ...option } });
  const toggle = (name, label, title) => button(label, () => setOption({ [name]: !seat.options[name] }), { "aria-pressed": seat.options[name], title });
  const retreats = [0, 25, 50, 75].map((share) => [share, share ? `Retreat under ${share}%` : "Never retreat"]);
  return [
    ...actions.map(([type, fit, label, act]) => button(label, act(type, fit), { "data-action": label })),
    chosen.some(isArmed) && chooser("Stance", Object.entries(STANCES), (stance) => order("stance", { stance }, isArmed)),
    chosen.some(isMobile) && chooser("Make group", groupNames(view), (name) => order("group", { name }, isMobile)),
    chosen.some(can("rally")) && chooser("Its new units join", groupNames(view), (name) => order("rally", { name }, can("rally"))),
    chosen.filter(isMobile).length > 1 && toggle("together", "Together", "They take one route, and wait for the slowest"),
    chosen.some(isMobile) && toggle("queued", "Queue", "New orders follow their earlier ones, as with Shift"),
    chosen.some(isFighter) && chooser("", retreats, (share) => setOption({ retreat_below: Number(share) }), seat.options.retreat_below),
  ];
}

function baseControls(view) {
  return [
    button("Rally point…", () => aimAt("Click where all new units gather.", ({ x, y }) => add({ type: "rally", x, y }))),
    chooser("New units join", groupNames(view), (name) => add({ type: "rally", name })),
    chooser("Disband", Object.keys(view.groups).map((name) => [name, name]), (name) => add({ type: "group", name })),
    view.buildings.some(({ health, repairing }) => health < 100 && !repairing) && button("Repair all", () => add({ type: "repair" })),
  ];
}

onChange((view) => {
  const chosen = selection();
  const sets = {
    Army: mine().filter(isFighter),
    Idle: withIds(seat.asked.idle).filter(isFighter),
    Harvesters: mine().filter(can("harvest")),
    ...Object.fromEntries(Object.entries(seat.asked.groups).map(([name, ids]) => [name, withIds(ids)])),
  };
  refill(byId("choices"), [
    ...Object.entries(sets).map(([name, actors]) => actors.length > 0 && button(`${name} ${actors.length}`, (event) => select(actors, event), { "data-set": name })),
    chosen.length > 0 && button("Deselect", () => select([])),
    html("span", { class: chosen.length ? "" : "muted" }, chosen.length ? `Selected: ${listed(chosen)}` : "Nothing is selected."),
  ]);
  refill(byId("actions"), chosen.length ? selectionControls(view, chosen) : baseControls(view));
});
