// The big fights and the failed turns, as buttons and as marks on the slider.

const MOST_FAILURE_BUTTONS = 300;

const fightTurns = game.fights.map((fight) => fight.first);
const failures = game.ticks.flatMap((_, turn) =>
  SLOTS.filter((slot) => game.sides[slot].errors[turn]).map((slot) => ({ turn, slot })),
);
const failedTurns = failures.map((failure) => failure.turn);

function momentButton(first, last, attributes, ...children) {
  const button = jumpButton(first, attributes, ...children);
  onTurn((turn) => button.setAttribute("aria-current", first <= turn && turn <= last));
  return button;
}

function fightButton({ first, last, value }) {
  const title = `Units and buildings worth ${thousands(value)} were lost, from turn ${first + 1}`;
  return momentButton(first, last, { title }, html("b", {}, clock(game.ticks[first])), ` ${compact(value)} lost`);
}

function failureButton({ turn, slot }) {
  const time = html("b", { class: `side-${slot} side-name` }, clock(game.ticks[turn]));
  const title = `Turn ${turn + 1} of ${nameOf(slot)}`;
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

for (const { first, last } of game.fights) {
  const style = `left: ${alongTrack(first)}; right: calc(100% - ${alongTrack(last + 1)})`;
  byId("marks").append(html("i", { class: "fight", style }));
}
for (const { turn, slot } of failures) {
  byId("marks").append(html("i", { class: `failure side-${slot}`, style: `left: ${alongTrack(turn)}` }));
}
