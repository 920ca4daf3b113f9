// The fights, the inherited turns and the failed turns, as buttons and marks on the slider.

const MOST_FAILURE_BUTTONS = 300;

const fightTurns = game.fights.map((fight) => fight.first_turn - 1);
const failures = game.ticks.flatMap((_, turn) =>
  SLOTS.filter((slot) => game.sides[slot].errors[turn]).map((slot) => ({ turn, slot })),
);
const failedTurns = failures.map((failure) => failure.turn);

function momentButton(first, last, attributes, ...children) {
  const button = jumpButton(first, attributes, ...children);
  button.classList.toggle("inherited", first < firstNewTurn);
  onTurn((turn) => button.setAttribute("aria-current", first <= turn && turn <= last));
  return button;
}

function fightButton({ first_turn: first, last_turn: last, start_tick: tick, winner_slot: winner, players }) {
  const losses = SLOTS.map((slot) => {
    const { value_lost: value, units_lost: units, buildings_lost: buildings } = players[slot];
    const things = `${counted(units, "unit")} and ${counted(buildings, "building")}`;
    return `${nameOf(slot, first - 1)} lost ${things}, worth ${thousands(value)}.`;
  });
  const outcome = winner ? `${nameOf(winner, first - 1)} came off better.` : "It was about even.";
  const [a, b] = SLOTS.map((slot) => html("span", { class: `side-${slot} side-name` }, compact(players[slot].value_lost)));
  const title = [...losses, outcome].join("\n");
  return momentButton(first - 1, last - 1, { title }, html("b", {}, clock(tick)), " lost ", a, " / ", b);
}

function failureButton({ turn, slot }) {
  const time = html("b", { class: `side-${slot} side-name` }, clock(game.ticks[turn]));
  const title = `Turn ${turn + 1} of ${nameOf(slot, turn)}`;
  return momentButton(turn, turn, { title }, time, ` ${game.sides[slot].errors[turn]}`);
}

function listMoments(id, buttons) {
  byId(id).append(...(buttons.length ? buttons : [html("span", { class: "muted" }, "None")]));
}

listMoments("fights", game.fights.map(fightButton));
listMoments("failures", failures.slice(0, MOST_FAILURE_BUTTONS).map(failureButton));
if (failures.length > MOST_FAILURE_BUTTONS) {
  const rest = thousands(failures.length - MOST_FAILURE_BUTTONS);
  byId("failures").append(html("span", { class: "muted" }, `and ${rest} more: press E`));
}

function markTurns(first, end, kind) {
  const style = `left: ${alongTrack(first)}; right: calc(100% - ${alongTrack(end)})`;
  byId("marks").append(html("i", { class: kind, style }));
}

if (firstNewTurn) markTurns(0, firstNewTurn, "inherited");
for (const fight of game.fights) markTurns(fight.first_turn - 1, fight.last_turn, "fight");
for (const { turn, slot } of failures) {
  byId("marks").append(html("i", { class: `failure side-${slot}`, style: `left: ${alongTrack(turn)}` }));
}
