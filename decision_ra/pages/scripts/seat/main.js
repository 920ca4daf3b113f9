// A person's seat: it follows the server, and has the figures, the dialogs and the keys.

import { byId, html } from "../dom.js";
import { actorsOf } from "../map/scene.js";
import { thousands } from "../numbers.js";
import { poll } from "../poll.js";
import "./actions.js";
// It marks the controls of the others, so it is drawn last.
import { showTips } from "./coach.js";
import { edit, endTurn, send } from "./draft.js";
import { lookAtBase, select, showField } from "./field.js";
import { board, change, isFighter, limits, mine, onChange, seat, setup } from "./state.js";

let version = "";

function time(ticks) {
  const seconds = Math.floor(ticks / setup.ticks_per_second);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function showFigures({ economy, army_value: army, ledger }) {
  const power = economy.power_provided - economy.power_drained;
  const left = seat.phase === "turn" && seat.deadline && Math.max(0, Math.ceil((seat.deadline - Date.now()) / 1000));
  const figures = [
    ["Time", `${time(seat.tick)} of ${time(setup.max_ticks)}`],
    ["Money", `$${thousands(economy.credits)}`],
    ["Income", `$${thousands(economy.income)}/min`],
    ["Power", `${power < 0 ? "−" : "+"}${Math.abs(power)}`, power < 0],
    ["Army", thousands(army)],
    ["Score", thousands(ledger.score)],
    ...(left ? [["Turn ends in", `${left} s`, left <= 5]] : []),
  ];
  byId("figures").replaceChildren(...figures.map(([label, text, isBad]) => html("div", { class: isBad ? "bad" : "" }, html("dt", { class: "label" }, label), html("dd", {}, text))));
}

function beginTurn({ asked, draft }) {
  const isFirst = !seat.asked;
  Object.assign(seat, { asked, draft, actors: actorsOf(board, asked.scene.actors), aim: null });
  byId("briefing").querySelector("pre").textContent = asked.briefing;
  byId("thoughts").value = draft.thoughts;
  byId("notes").value = draft.notes ?? asked.view.notes;
  showField(asked);
  if (isFirst) lookAtBase();
}

// The server ends with the game, so the report is kept in this page.
async function showEnding({ headline, winner, a, b }) {
  const dialog = byId("ending");
  dialog.querySelector("h2").textContent = winner === setup.slot ? "You won!" : winner ? "You lost" : "A draw";
  dialog.querySelector("p").textContent = `${headline}. Score: ${a.name} ${thousands(a.score)}, ${b.name} ${thousands(b.score)}.`;
  Object.assign(byId("open-help"), { textContent: "Result", className: "primary", onclick: () => dialog.showModal() });
  dialog.showModal();
  const report = await fetch("report").then((response) => response.blob());
  Object.assign(byId("report"), { href: URL.createObjectURL(report), hidden: false });
}

function onState(state) {
  version = state.version;
  if (state.game !== setup.game_id) {
    if (seat.phase !== "ended") location.reload();
    byId("next-game").hidden = false;
    return;
  }
  if (state.ending && seat.phase !== "ended") showEnding(state.ending);
  if (state.asked && state.asked.turn !== seat.asked?.turn) beginTurn(state);
  else if (seat.phase === "away" && state.phase === "turn") send("draft");
  change({ phase: state.phase, tick: state.tick, deadline: state.seconds_left && Date.now() + 1000 * state.seconds_left });
}

const playOn = () => endTurn({ type: "wait", count: Number(byId("wait-turns").value) });
const KEYS = {
  enter: () => endTurn(),
  w: playOn,
  a: () => select(mine().filter(isFighter)),
  b: () => byId("briefing").showModal(),
  escape: () => (seat.aim ? change({ aim: null }) : select([])),
};

// A button that was clicked does not keep the focus, or Enter would press it again.
document.addEventListener("click", ({ detail }) => detail && document.activeElement.matches("button") && document.activeElement.blur());
document.addEventListener("keydown", (event) => {
  const isTaken = document.querySelector("dialog[open]") || event.target.matches("select") || (event.key === "Enter" && event.target.matches("button, summary"));
  if (isTaken || event.repeat || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(KEYS, event.key.toLowerCase())) return;
  event.preventDefault();
  KEYS[event.key.toLowerCase()]();
});

byId("wait-turns").append(...Array.from({ length: limits.wait }, (_, less) => html("option", {}, limits.wait - less)));
byId("end-turn").onclick = () => endTurn();
byId("play-on").onclick = playOn;
byId("open-briefing").onclick = KEYS.b;
byId("open-help").onclick = () => byId("help").showModal();
for (const name of ["thoughts", "notes"]) byId(name).oninput = ({ target }) => edit({ [name]: target.value });
byId("show-tips").onclick = () => {
  byId("help").close();
  showTips(true);
};
byId("surrender").onclick = () => {
  byId("help").close();
  if (confirm("Give up, and lose this game?")) endTurn({ type: "surrender" });
};

onChange(showFigures);
setInterval(() => seat.deadline && showFigures(seat.asked.view), 500);
poll(() => `state?after=${version}`, onState, () => seat.phase === "ended" || change({ phase: "away" }), 0);
