// Opens at the turn in the address (report.html#turn=12), and keeps the address up to date for sharing.
// Without one, it opens at the first turn that is not inherited.

import { byId } from "../dom.js";
import { copyOnClick } from "./copy.js";
import { choose, chosen, firstNewTurn, onTurn } from "./game.js";

const ADDRESS_DELAY_MS = 300; // Browsers limit how often a page may rewrite its address.

const turnIn = (hash) => Number(/^#turn=(\d+)$/.exec(hash)?.[1]) - 1;
const linkTo = (turn) => new URL(`#turn=${turn + 1}`, location.href).href;

function followLink(hash) {
  if (Number.isNaN(turnIn(hash))) return;
  choose(turnIn(hash));
  // The slider stays at the top of the window, so the turn goes just below it.
  const players = document.querySelector(".players");
  players.style.scrollMarginTop = `${document.querySelector(".timeline").offsetHeight + 18}px`;
  players.scrollIntoView();
}

choose(Number.isNaN(turnIn(location.hash)) ? firstNewTurn : turnIn(location.hash));
// After a reload, or on coming back, the browser restores the reader's own place.
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") followLink(location.hash);
addEventListener("hashchange", () => followLink(location.hash));
// A link to the turn that is already in the address changes no hash.
for (const link of document.querySelectorAll('a[href^="#turn="]')) link.addEventListener("click", () => followLink(link.hash));

copyOnClick(byId("copy-link"), () => linkTo(chosen));

let addressTimer;
onTurn((turn) => {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", linkTo(turn)), ADDRESS_DELAY_MS);
});
