// The map as the report and the live page have it: with a choice of whose view it shows, and a legend.

import { byId, html } from "../dom.js";
import { iconOf } from "./icons.js";
import { sceneOf } from "./scene.js";
import { MapView } from "./view.js";

const LEGEND = { soldier: "Soldier", tank: "Tank", artillery: "Artillery", harvester: "Harvester", mcv: "MCV" };

// Returns the function that shows a frame. `nameOf` gives a side's name.
export function spectate(board, ticksPerSecond, nameOf) {
  const view = Object.assign(new MapView(byId("map"), board, ticksPerSecond), { ownerName: nameOf });
  const choices = byId("map-views");
  let shown;

  function show(frame, options) {
    const side = choices.querySelector(":checked").value;
    shown = frame;
    for (const slot of ["a", "b"]) choices.querySelector(`.side-${slot} bdi`).textContent = nameOf(slot);
    byId("map-note").hidden = !side || side in frame.sides;
    view.show(sceneOf(board, frame, side), options);
  }

  choices.onchange = () => shown && show(shown);
  const entries = Object.entries(LEGEND).map(([icon, name]) => html("span", {}, iconOf({ icon }, null, 20), name));
  byId("map-legend").replaceChildren(...entries, html("span", {}, "→ Order"));
  return show;
}
