// Both players' thoughts beside the video or the map.

import { byId } from "../dom.js";
import { SLOTS, detailOf, firstNewTurn, game, onTurn, shortNameOf } from "./game.js";
import { FAULTS } from "./players.js";

function showCaption(slot, turn) {
  const caption = byId(`caption-${slot}`);
  // A player that waits is still acting on its last thoughts.
  let asked = turn;
  while (asked > 0 && detailOf(asked)[slot].waited) asked -= 1;
  const error = game.sides[slot].errors[turn];
  const notes = [
    asked < firstNewTurn && "inherited",
    asked < turn && `waiting since turn ${asked + 1}`,
    error && `failed: ${FAULTS[error] ?? error}`,
  ];
  caption.querySelector("h2 bdi").textContent = shortNameOf(slot, asked);
  caption.querySelector("h2 span").textContent = notes.filter(Boolean).join(" · ");
  const thoughts = caption.querySelector(".thoughts");
  if (!thoughts) return;
  thoughts.textContent = detailOf(asked)[slot].thoughts ?? "";
  thoughts.scrollTop = 0;
}

if (byId("stage")) onTurn((turn) => SLOTS.forEach((slot) => showCaption(slot, turn)));
