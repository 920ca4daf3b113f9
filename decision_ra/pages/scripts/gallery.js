// A site's games, filtered and ordered as the form and the address say.

import { byId } from "./dom.js";
import { counted } from "./numbers.js";

const filters = document.querySelector(".filters");
const gallery = document.querySelector(".games");
const cards = [...byId("cards").content.children];
const more = byId("more");
const PAGE_SIZE = 60;
const address = new URLSearchParams(location.search);
let limit = Math.max(PAGE_SIZE, Number(address.get("shown")) || 0);

function fits({ a, b, winner, end, map, video, season }, wanted) {
  const outcomes = { "": true, [end]: true, won: winner === wanted.player, lost: winner && winner !== wanted.player };
  return ["", a, b].includes(wanted.player) && ["", map].includes(wanted.map) && outcomes[wanted.outcome]
    && (!wanted.video || video !== undefined) && ["", season && "yes", season].includes(wanted.rated);
}

function showGames() {
  const { player, outcome } = filters.elements;
  for (const option of outcome.querySelectorAll("[value=won], [value=lost]")) option.disabled = !player.value;
  if (outcome.selectedOptions[0].disabled) outcome.value = "";
  const wanted = Object.fromEntries(new FormData(filters));
  const shown = cards.filter(card => fits(card.dataset, wanted));
  if (wanted.order) shown.sort((one, other) => other.dataset.finished.localeCompare(one.dataset.finished));
  gallery.append(...shown.slice(gallery.children.length, limit));
  more.hidden = shown.length <= limit;
  const all = counted(cards.length, "game");
  byId("count").textContent = shown.length < cards.length ? `${shown.length} of ${all}` : all;
  return { ...wanted, shown: limit > PAGE_SIZE && limit };
}

// In the address, so that Back and a reload show the same games.
function remember(choices) {
  const query = new URLSearchParams(Object.entries(choices).filter(([, value]) => value)).toString();
  history.replaceState(null, "", query ? `?${query}` : location.pathname);
}

for (const select of filters.elements) {
  select.value = address.get(select.name) ?? "";
  if (select.selectedIndex < 0) select.value = "";
}
showGames();
more.addEventListener("click", () => {
  limit += PAGE_SIZE;
  remember(showGames());
});
filters.addEventListener("change", () => {
  limit = PAGE_SIZE;
  gallery.replaceChildren();
  remember(showGames());
});
