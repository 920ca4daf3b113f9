// Follows a batch: its standings, and its games with those in play first.

import { byId, html } from "../dom.js";
import { dollars } from "../numbers.js";
import { poll } from "../poll.js";

const KINDS = { tournament: "Tournament", bench: "Bench", forks: "Repeated forks" };
const MOST_GAMES = 500;

function standingRow({ name, is_human: isHuman, wins, draws, losses, cost_usd: cost }) {
  const figures = [wins, draws, losses, cost === null ? "unknown" : dollars(cost)];
  const mark = isHuman ? [" ", html("span", { class: "agent" }, "human")] : [];
  return html("tr", {}, html("td", {}, html("bdi", {}, name), ...mark), ...figures.map((figure) => html("td", { class: "number" }, figure)));
}

function gameItem({ folder, state, players, turns, winner_slot: winner, how_won: how, cost }) {
  const name = (slot) => html("bdi", { class: `side-${slot} side-name` }, players[slot]);
  const outcome = winner ? [name(winner), ` ${how}`] : [`${state === "finished" ? "no winner" : state}, turn ${turns}`];
  return html("li", { class: state }, html("a", { href: `${folder}/` }, name("a"), " vs ", name("b")), html("span", { class: "muted" }, ...outcome, ` · cost ${cost}`));
}

// Rows that have not changed stay, so that a click on one is never lost.
function fillWith(list, rows) {
  rows.forEach((row, at) => (list.children[at] ? row.isEqualNode(list.children[at]) || list.children[at].replaceWith(row) : list.append(row)));
  while (list.children.length > rows.length) list.lastChild.remove();
}

function showBatch({ kind, state, message, spent, standings, games, ratings_page: ratings }) {
  byId("title").textContent = `${KINDS[kind]}: ${state}`;
  byId("progress").textContent = `${message.replace(/\.$/, "")}. Spent: ${spent}.`;
  Object.assign(byId("leaderboard"), { hidden: !ratings, href: ratings ?? "" });
  fillWith(byId("standings"), standings.map(standingRow));
  const inOrder = games.toReversed().sort((one, other) => (other.state === "playing") - (one.state === "playing"));
  fillWith(byId("games"), inOrder.slice(0, MOST_GAMES).map(gameItem));
}

poll(() => "state", showBatch, () => (byId("progress").textContent = "There is no news from the server. This page keeps trying."), 700);
