// Keeps the chosen turn in the address (report.html#turn=12), for sharing and for the Back button.

import { byId } from "../dom.js";
import { copyOnClick } from "./copy.js";
import { chosen, onTurn } from "./game.js";

const ADDRESS_DELAY_MS = 300; // Browsers limit how often a page may rewrite its address.

export const turnIn = (hash) => Number(/^#turn=(\d+)$/.exec(hash)?.[1]) - 1;
const linkTo = (turn) => new URL(`#turn=${turn + 1}`, location.href).href;

let addressTimer;

function writeAddress() {
  clearTimeout(addressTimer);
  history.replaceState({ turn: chosen }, "", linkTo(chosen));
}

// Does `go` in a new entry of the history, so that Back returns to this turn and this part of the page.
export function keepPlace(go) {
  writeAddress();
  history.pushState(null, "");
  go();
  writeAddress();
}

onTurn(() => {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, ADDRESS_DELAY_MS);
});
copyOnClick(byId("copy-link"), () => linkTo(chosen));
