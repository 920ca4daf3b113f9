// Follows links to turns. Without one in its address, the page opens at the first turn that is not inherited.

import { keepPlace, turnIn } from "./address.js";
import { choose, firstNewTurn } from "./game.js";
import { jump } from "./jump.js";

function followAddress(isNew) {
  const turn = turnIn(location.hash);
  if (Number.isNaN(turn)) return;
  // After a reload, or on coming back, the browser restores the reader's own place on the page.
  if (isNew) jump({ turn });
  else choose(turn);
}

choose(Number.isNaN(turnIn(location.hash)) ? firstNewTurn : turnIn(location.hash));
followAddress(performance.getEntriesByType("navigation")[0]?.type === "navigate");
addEventListener("popstate", ({ state }) => followAddress(!state));

for (const link of document.querySelectorAll('a[href^="#turn="]')) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    keepPlace(() => jump({ turn: turnIn(link.hash) }));
  });
}
