// Searching both players' thoughts and refused commands for a phrase, in any case.

import { byId, html } from "../dom.js";
import { counted } from "../numbers.js";
import { clock, detailLines, detailOf, firstNewTurn, game, shortNameOf } from "./game.js";
import { jump, jumpAmong, jumpButton } from "./jump.js";

const MOST_LISTED_MATCHES = 200;
const MOST_HIGHLIGHTS = 200;
const SNIPPET = { beforePerPixel: 0.04, after: 220 };

export const searchBox = byId("search");
let pattern = null;
let matches = [];
let searchable = null;

const searchListeners = [];
export const onSearch = (listener) => searchListeners.push(listener);

function readSearchable() {
  return detailLines.flatMap((_, turn) =>
    Object.entries(detailOf(turn)).flatMap(([slot, { thoughts = "", commands = [] }]) => [
      { turn, slot, select: ".thoughts", text: thoughts },
      ...commands.flatMap(({ ok, verb, rest, message = "" }, index) => {
        const text = `${verb} ${rest.replaceAll("  ", " ")}: ${message}`;
        return ok ? [] : [{ turn, slot, select: `.commands li:nth-child(${index + 1})`, tag: "refused", text }];
      }),
    ]),
  );
}

export function highlighted(text) {
  if (!pattern) return text ? [text] : [];
  const parts = text.split(pattern, 2 * MOST_HIGHLIGHTS);
  const rest = text.slice(parts.join("").length);
  return [...parts.map((part, index) => (index % 2 ? html("mark", {}, part) : part)), rest].filter(Boolean);
}

function matchItem(match) {
  const { turn, slot, text, tag } = match;
  const at = text.search(pattern);
  // As much before the match as the list has room for, from the start of a word.
  const earliest = Math.max(at - Math.floor(innerWidth * SNIPPET.beforePerPixel), 0);
  const start = earliest && earliest + text.slice(earliest, at).indexOf(" ") + 1;
  const snippet = (start ? "…" : "") + text.slice(start, at + SNIPPET.after);
  const button = jumpButton(
    () => jump(match),
    {},
    html("b", {}, clock(game.ticks[turn])),
    html("bdi", { class: `side-${slot} side-name` }, shortNameOf(slot, turn)),
    ...(tag ? [html("span", { class: "tag" }, tag)] : []),
    ...(turn < firstNewTurn ? [html("span", { class: "tag" }, "inherited")] : []),
    html("bdi", {}, ...highlighted(snippet)),
  );
  return html("li", {}, button);
}

function search() {
  const phrase = searchBox.value.trim();
  pattern = phrase ? new RegExp(`(${phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "iu") : null;
  searchable ??= readSearchable();
  matches = searchable.filter(({ text }) => pattern?.test(text));
  const cut = matches.length > MOST_LISTED_MATCHES ? `, ${MOST_LISTED_MATCHES} listed` : "";
  byId("match-count").textContent = pattern ? counted(matches.length, "match", "matches") + cut : "";
  byId("matches").replaceChildren(...matches.slice(0, MOST_LISTED_MATCHES).map(matchItem));
  byId("matches").hidden = !matches.length;
  for (const listener of searchListeners) listener();
}

searchBox.addEventListener("input", search);
searchBox.addEventListener("keydown", (event) => {
  if (event.key === "Enter") jumpAmong(matches, event.shiftKey ? -1 : 1);
  if (event.key === "Escape") {
    searchBox.value = "";
    search();
    searchBox.blur();
  }
});
