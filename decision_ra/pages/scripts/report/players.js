// What each player saw, thought and ordered in the chosen turn.

import { byId, html } from "../dom.js";
import { counted, thousands } from "../numbers.js";
import { SLOTS, chosen, detailOf, firstNewTurn, game, nameOf, onTurn } from "./game.js";
import { highlighted, onSearch } from "./search.js";

export const FAULTS = {
  unreadable: "the reply could not be read",
  truncated: "the reply was cut off",
  refused: "the model refused to answer",
  timeout: "no answer came in time",
  crash: "the program crashed",
};
const ATTEMPT_FAULTS = { truncated: "cut off", provider: "server error", abandoned: "interrupted" };

function callFacts({ latency_s: latency, usage, cost, model, provider }) {
  const facts = [model, provider].filter(Boolean).map((name) => html("bdi", {}, name));
  if (latency >= 0.05) facts.push(`${latency.toFixed(1)} s`);
  if (usage) {
    facts.push(`${thousands(usage.prompt_tokens)} tokens in, ${thousands(usage.completion_tokens)} out`);
    facts.push(`cost ${cost}`);
  }
  return facts.flatMap((fact) => [" · ", fact]).slice(1);
}

function commandItem({ verb, rest, ok, code, message = "" }) {
  const marked = ok ? (text) => [text] : highlighted;
  const outcome = ok ? "accepted" : "refused";
  return html(
    "li",
    { class: outcome, "data-code": code ?? "unknown" },
    html("span", { role: "img", "aria-label": outcome }, ok ? "✓" : "✗"),
    html("code", {}, ...(verb ? [html("b", {}, html("bdi", {}, ...marked(verb))), "  "] : []), html("bdi", { dir: "ltr" }, ...marked(rest))),
    html("p", {}, ...marked(message)),
  );
}

function attemptItem(call) {
  const outcome = html("b", { class: call.error ? "failed" : "" }, ATTEMPT_FAULTS[call.error] ?? call.error ?? "answered");
  const asked = call.purpose === "correct" ? "Request to correct it: " : "Request: ";
  const texts = [["Its reasoning", call.reasoning], ["Its reply", call.content]].filter(([, text]) => text);
  return html(
    "li",
    {},
    html("p", {}, asked, outcome, ". ", html("bdi", {}, call.detail ?? "")),
    html("p", { class: "muted" }, ...callFacts(call)),
    ...texts.map(([title, text]) => html("details", {}, html("summary", {}, title), html("pre", { tabindex: 0 }, text))),
  );
}

function showFault(box, error, explanation = "") {
  box.hidden = !error;
  if (!error) return;
  box.replaceChildren(html("b", {}, `Failed turn: ${FAULTS[error] ?? error}. `), html("bdi", {}, explanation));
}

function showText(section, text = "") {
  // The briefing and the reply keep their place even when empty: an empty reply is worth seeing.
  section.hidden = !text && ["reasoning", "notes", "chats"].includes(section.dataset.text);
  section.querySelector(".size").textContent = counted(text.length, "character");
  section.querySelector("pre").textContent = text;
}

function showPlayer(slot, turn, detail) {
  const panel = byId(`player-${slot}`);
  const side = game.sides[slot];
  panel.querySelector("h2 bdi").textContent = nameOf(slot, turn);
  panel.querySelector(".tag").hidden = turn >= firstNewTurn;
  for (const cell of panel.querySelectorAll("[data-series]")) {
    cell.textContent = thousands(side[cell.dataset.series][turn]);
  }
  const thoughts = panel.querySelector(".thoughts");
  if (!thoughts) return;
  panel.querySelector(".waited").hidden = !detail.waited;
  for (const part of panel.querySelectorAll(".asked")) part.hidden = Boolean(detail.waited);
  thoughts.replaceChildren(...highlighted(detail.thoughts ?? ""));
  panel.querySelector(".call").replaceChildren(...callFacts(detail));
  panel.querySelector(".commands").replaceChildren(...(detail.commands ?? []).map(commandItem));
  showFault(panel.querySelector(".fault"), side.errors[turn], detail.error_detail);
  const partial = panel.querySelector(".partial");
  partial.hidden = !side.partlyRead[turn];
  partial.replaceChildren(html("b", {}, "Only a part of this reply ran. "), html("bdi", {}, detail.error_detail ?? ""));
  panel.querySelector(".retried").hidden = !detail.attempts;
  panel.querySelector(".attempts").replaceChildren(...(detail.attempts ?? []).map(attemptItem));
  for (const section of panel.querySelectorAll("[data-text]")) showText(section, detail[section.dataset.text]);
}

function showPlayers(turn) {
  const detail = detailOf(turn);
  for (const slot of SLOTS) showPlayer(slot, turn, detail[slot]);
}

onTurn(showPlayers);
onSearch(() => showPlayers(chosen));
