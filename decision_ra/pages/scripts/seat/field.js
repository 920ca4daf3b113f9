// The person's map: selecting by click and drag, and ordering by a click on the ground or an enemy.

import { byId } from "../dom.js";
import { arrowsOf, oreOf } from "../map/scene.js";
import { MapView } from "../map/view.js";
import { goalOf, order } from "./draft.js";
import { board, button, can, change, guide, isFighter, middleOf, mine, onChange, seat, selection, setup, withIds } from "./state.js";

const CLOSE_SCALE = 18;
const DOUBLE_CLICK_MS = 400;

export const field = new MapView(byId("map"), board, setup.ticks_per_second);
let dragsBox = matchMedia("(pointer: fine)").matches;
let lastTap = {};

export const select = (actors, { shiftKey } = {}) =>
  change({ selected: new Set([...(shiftKey ? seat.selected : []), ...actors.map(({ id }) => id)]), aim: null });
export const isMobile = ({ look }) => !look.box;
export const isTarget = (actor) => Boolean(actor?.id) && actor.owner !== setup.slot && Boolean(actor.look.box || !actor.lastSeen);
export const lookAtBase = () => field.lookAt(guide.map.start, Math.min(CLOSE_SCALE, field.canvas.clientWidth / 30));

function onTap(found, event) {
  const { actor, cell: [x, y], isOre } = found;
  const [chosen, isDouble] = [selection(), actor && actor.id === lastTap.id && event.timeStamp - lastTap.at < DOUBLE_CLICK_MS];
  lastTap = { id: actor?.id, at: event.timeStamp };
  if (seat.aim?.at) return event.button ? change({ aim: null }) : seat.aim.at({ ...found, x, y }, event);
  if (actor?.owner === setup.slot && !event.button) return select(isDouble ? mine().filter(({ type }) => type === actor.type) : [actor], event);
  if (isTarget(actor) && chosen.length && chosen.every(can("capture"))) return order("capture", { target: actor.id }, undefined, event);
  const isArmed = ({ look }) => look.is_armed;
  if (isTarget(actor) && actor.owner && chosen.some(isArmed)) return order("attack", { target: actor.id }, isArmed, event);
  if (!chosen.some(isMobile)) return select([]);
  order(isOre && chosen.every(can("harvest")) ? "harvest" : chosen.some(isFighter) ? "attack_move" : "move", { x, y }, isMobile, event);
}

// A box takes the fighters, if it holds any.
function onBox(actors, event) {
  const own = actors.filter(({ owner }) => owner === setup.slot);
  select([own.filter(isFighter), own.filter(isMobile), own].find((some) => some.length) ?? [], event);
}

Object.assign(field, { onTap, onBox, dragSelects: () => dragsBox, ownerName: (owner) => (owner === setup.slot ? "yours" : "enemy") });
field.isSelected = ({ owner, id }) => owner === setup.slot && seat.selected.has(id);

export function showField({ tick, scene }) {
  const arrows = arrowsOf(setup.slot, scene.arrows);
  field.show({ tick, actors: seat.actors, ore: oreOf(board, scene.ore), arrows, fogOf: setup.slot }, { glides: true });
}

byId("home").addEventListener("click", lookAtBase);
byId("whole").addEventListener("click", () => field.zoom(0));
byId("drags").addEventListener("click", () => {
  dragsBox = !dragsBox;
  change();
});

onChange(() => {
  const ends = new Map();
  field.moreArrows = seat.draft.commands.flatMap((command) => {
    const goal = command.units && goalOf(command);
    if (!goal) return [];
    const from = (command.queued && ends.get(command.units[0])) || middleOf(withIds(command.units));
    ends.set(command.units[0], goal);
    return from ? [{ kind: command.type, path: [from, goal], colour: "white" }] : [];
  });
  field.redraw();
  byId("drags").textContent = dragsBox ? "Drag: selects" : "Drag: pans";
  const waiting = { waiting: "The game goes on…", away: "The game is not running. Nothing is lost: this page goes on when it is resumed." };
  const cancel = seat.aim && button(seat.aim.at ? "Cancel" : "OK", () => change({ aim: null }));
  byId("prompt").hidden = !(seat.aim || waiting[seat.phase]);
  byId("prompt").className = seat.phase;
  byId("prompt").replaceChildren(seat.aim?.prompt ?? waiting[seat.phase] ?? "", cancel || "");
});
