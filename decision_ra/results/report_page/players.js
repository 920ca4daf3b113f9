// What each player saw, thought and ordered in the chosen turn.

const FAULTS = {
  unreadable: "the reply could not be read",
  truncated: "the reply was cut off",
  refused: "the model refused to answer",
  timeout: "no answer came in time",
  crash: "the program crashed",
};

function callFacts({ latency_s: latency, usage, cost, model, provider }) {
  const facts = [model, provider].filter(Boolean).map((name) => html("bdi", {}, name));
  if (latency >= 0.05) facts.push(`${latency.toFixed(1)} s`);
  if (usage) {
    facts.push(`${thousands(usage.prompt_tokens)} tokens in, ${thousands(usage.completion_tokens)} out`);
    facts.push(`cost ${cost}`);
  }
  return facts.flatMap((fact) => [" · ", fact]).slice(1);
}

function commandItem({ verb, rest, ok, message = "" }) {
  const outcome = ok ? "accepted" : "refused";
  return html(
    "li",
    { class: outcome },
    html("span", { role: "img", "aria-label": outcome }, ok ? "✓" : "✗"),
    html("code", {}, ...(verb ? [html("b", {}, html("bdi", {}, verb)), "  "] : []), html("bdi", { dir: "ltr" }, rest)),
    html("p", {}, message),
  );
}

function showFault(box, error, explanation = "") {
  box.hidden = !error;
  if (!error) return;
  box.replaceChildren(html("b", {}, `Failed turn: ${FAULTS[error] ?? error}. `), html("bdi", {}, explanation));
}

function showText(section, text = "") {
  // The briefing and the reply keep their place even when empty: an empty reply is worth seeing.
  section.hidden = !text && ["reasoning", "notes"].includes(section.dataset.text);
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
  thoughts.replaceChildren(...highlighted(side.thoughts[turn]));
  panel.querySelector(".call").replaceChildren(...callFacts(detail));
  panel.querySelector(".commands").replaceChildren(...(detail.commands ?? []).map(commandItem));
  showFault(panel.querySelector(".fault"), side.errors[turn], detail.error_detail);
  for (const section of panel.querySelectorAll("[data-text]")) showText(section, detail[section.dataset.text]);
}

function showPlayers(turn) {
  const detail = detailOf(turn);
  for (const slot of SLOTS) showPlayer(slot, turn, detail[slot]);
}

onTurn(showPlayers);
