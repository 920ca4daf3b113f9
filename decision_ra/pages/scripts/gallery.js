// A site's games, filtered and ordered as the form and the address say.

import { byId } from "./dom.js";
import { counted } from "./numbers.js";

const filters = document.querySelector(".filters");
const gallery = document.querySelector(".games");
const cards = [...byId("cards").content.children];
const more = byId("more");
const PAGE_SIZE = 60;
let waiting = [];

function showMore() {
  gallery.append(...waiting.splice(0, PAGE_SIZE));
  more.hidden = waiting.length === 0;
}

function fits({ a, b, winner, end, map, video }, wanted) {
  const outcomes = { "": true, [end]: true, won: winner === wanted.player, lost: winner && winner !== wanted.player };
  return ["", a, b].includes(wanted.player) && ["", map].includes(wanted.map) && outcomes[wanted.outcome]
    && (!wanted.video || video !== undefined);
}

function showGames() {
  const { player, outcome } = filters.elements;
  for (const option of outcome.querySelectorAll("[value=won], [value=lost]")) option.disabled = !player.value;
  if (outcome.selectedOptions[0].disabled) outcome.value = "";
  const wanted = Object.fromEntries(new FormData(filters));
  const shown = cards.filter(card => fits(card.dataset, wanted));
  if (wanted.order) shown.sort((one, other) => other.dataset.finished.localeCompare(one.dataset.finished));
  gallery.replaceChildren();
  waiting = [...shown];
  showMore();
  const all = counted(cards.length, "game");
  byId("count").textContent = shown.length < cards.length ? `${shown.length} of ${all}` : all;
  return new URLSearchParams(Object.entries(wanted).filter(([, value]) => value)).toString();
}

for (const select of filters.elements) {
  select.value = new URLSearchParams(location.search).get(select.name) ?? "";
  if (select.selectedIndex < 0) select.value = "";
}
showGames();
more.addEventListener("click", showMore);
filters.addEventListener("change", () => {
  const query = showGames();
  history.replaceState(null, "", query ? `?${query}` : location.pathname);
});
