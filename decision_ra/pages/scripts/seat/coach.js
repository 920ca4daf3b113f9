// Tips for a newcomer. Each follows from the position alone, so they fit whatever the person has done.

import { byId, html } from "../dom.js";
import { field, isTarget } from "./field.js";
import { expected, products, repeats } from "./menu.js";
import { newsPins } from "./news.js";
import { cellOf, change, guide, isFighter, middleOf, mine, onChange, seat, selection, typeName } from "./state.js";

const ARMY_TO_ATTACK = 6000;
const TIPS_KEY = "hides-tips";

const ours = (...ids) => ids.find((id) => id in guide.products);
const [PLANT, REFINERY, BARRACKS, FACTORY, DEPOT, TANK, SOLDIER] = ["powr", "proc", ours("barr", "tent"), "weap", "fix", ours("3tnk", "2tnk"), "e1"];

function openingTip(view) {
  const mcv = mine().find(({ look }) => look.icon === "mcv");
  if (mcv && !expected(view, "fact")) {
    return seat.selected.has(mcv.id)
      ? { text: "Press Deploy. It unfolds into the yard that makes your buildings.", control: '[data-action="Deploy"]' }
      : { text: "Welcome! The game stands still while you think. Click the truck in the ring, which is your MCV.", cell: cellOf(mcv) };
  }
  const build = (item, why) => ({ text: `Click ${typeName(item)} in the menu. ${why}`, control: `[data-item="${item}"]`, tab: "building" });
  const repeat = (item, why) => ({ text: `Press Repeat beside ${typeName(item)}. ${why}`, control: `[data-repeat="${item}"]`, tab: guide.products[item].queue });
  const power = products.reduce((total, { id, power: own }) => total + own * expected(view, id), 0);
  const stands = (item) => view.building_counts[item] > 0;
  const tips = [
    [!expected(view, PLANT), build(PLANT, "Buildings need power.")],
    [!expected(view, REFINERY), build(REFINERY, "Its harvester turns the golden ore into money.")],
    [!expected(view, BARRACKS), build(BARRACKS, "It trains soldiers.")],
    [power < 30, build(PLANT, "Power would run short, which slows everything.")],
    [expected(view, REFINERY) < 2, build(REFINERY, "A second one doubles your income.")],
    [stands(REFINERY) && !expected(view, FACTORY), build(FACTORY, "It makes vehicles.")],
    [stands(REFINERY) && !expected(view, DEPOT), build(DEPOT, "Good tanks need it.")],
    [stands(FACTORY) && !repeats(view, SOLDIER), repeat(SOLDIER, "They are then made for as long as the money lasts.")],
    [stands(FACTORY) && !repeats(view, TANK), repeat(TANK, "They start by themselves once all that they need stands.")],
  ];
  return expected(view, "fact") > 0 && tips.find(([applies]) => applies)?.[1];
}

function battleTip(view) {
  const army = mine().filter(isFighter);
  const isSent = seat.draft.commands.some(({ type }) => type.startsWith("attack"));
  const known = seat.actors.filter((each) => isTarget(each) && each.owner && each.look.box && each.look.icon !== "wall");
  const isIdle = 2 * army.filter(({ id }) => seat.asked.idle.includes(id)).length >= army.length;
  if (isSent || !isIdle || view.army_value < (known.length ? ARMY_TO_ATTACK / 2 : ARMY_TO_ATTACK)) {
    const why = view.turn === 1 ? "Nothing happens until you end the turn, and buildings are then placed for you." : isIdle && !isSent ? `Attack once your army is worth ${ARMY_TO_ATTACK}.` : "Your army fights whatever it meets.";
    return { text: `Press Play on. ${why}`, control: "#play-on" };
  }
  if (selection().length < army.length) return { text: "Your army is ready for orders. Press Army, or drag a box around it.", control: '[data-set="Army"]' };
  const [x, y] = middleOf(army);
  const nearest = known.toSorted((one, other) => Math.hypot(one.x - x, one.y - y) - Math.hypot(other.x - x, other.y - y))[0];
  const isSearched = !nearest && Math.hypot(guide.map.enemy_start[0] - x, guide.map.enemy_start[1] - y) < 8;
  if (isSearched) return { text: "The enemy has a building left somewhere. Click on the map to search the dark parts." };
  const text = nearest ? "Click the building in the ring. You win when the enemy has none left." : "Click in the ring, where the enemy began. Your army marches there and fights.";
  return { text, cell: nearest ? cellOf(nearest) : guide.map.enemy_start };
}

export function showTips(shows) {
  localStorage.setItem(TIPS_KEY, shows ? "" : "yes");
  change();
}

let lastTip = "";
byId("coach").querySelector("button").addEventListener("click", () => showTips(false));

onChange((view) => {
  const tip = seat.phase !== "ended" && !localStorage.getItem(TIPS_KEY) && (openingTip(view) || battleTip(view));
  const isNew = tip && tip.text !== lastTip;
  lastTip = tip?.text;
  if (isNew && tip.tab && tip.tab !== seat.tab) change({ tab: tip.tab });
  byId("coach").hidden = !tip;
  byId("coach").firstElementChild.textContent = tip.text ?? "";
  field.pin([...newsPins, ...(tip.cell ? [{ cell: tip.cell, node: html("i", { class: "ring" }) }] : [])]);
  for (const each of document.querySelectorAll(".advised")) each.classList.remove("advised");
  if (!tip) return;
  const control = document.querySelector(tip.control ?? null) ?? document.querySelector(`[data-tab="${tip.tab}"]`);
  control?.classList.add("advised");
  if (isNew) reveal(tip);
});

function reveal({ control, cell }) {
  document.querySelector(control ?? null)?.scrollIntoView({ block: "nearest" });
  const isOutOfSight = cell && field.room && field.toScreen(...cell).some((pixels, axis) => pixels < 30 || pixels > field.room[axis] - 30);
  if (isOutOfSight) field.zoom(0);
}
