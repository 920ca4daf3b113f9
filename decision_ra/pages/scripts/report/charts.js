// Line charts over game time. Pointing at a chart shows its values there, and clicking chooses that turn.
// A state is an index into `game.ticks`: that of a turn or, in a finished game, the one after the last turn.

import { svg } from "../dom.js";
import { compact, dollars, thousands } from "../numbers.js";
import { SLOTS, choose, chosen, clock, firstNewTurn, game, onTurn, turnAt } from "./game.js";

export const MARGIN = { left: 38, right: 4, top: 10, bottom: 18 };
const LEAST_DRAG_PIXELS = 12;
export const endTick = Math.max(game.ticks.at(-1), 2);

// The smallest of 1, 2, 5, 10, 20, ... that is at least `least`.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least);
}

export class Chart {
  constructor(figure) {
    this.series = figure.dataset.series;
    this.isMoney = this.series === "cost";
    this.readouts = figure.querySelectorAll("output");
    this.plot = figure.querySelector(".plot");
    this.canvas = figure.querySelector("svg");
    this.cursor = svg("g");
    this.drawn = SLOTS.filter((slot) => this.values(slot)); // An unknown cost has no line.
    this.peak = Math.max(0, ...this.drawn.map((slot) => this.values(slot).reduce((a, b) => Math.max(a, b))));
    this.step = roundStep((this.peak || 5) / 5);
    this.top = this.peak * 1.04 || 1;
    this.draw();

    new ResizeObserver(() => {
      this.draw();
      this.point(chosen);
    }).observe(this.plot);
    this.followPointer();
    onTurn((turn) => this.point(turn));
  }

  followPointer() {
    // A finger drags only once it has moved sideways. Until then it may be about to scroll the page.
    let touch = null;
    this.plot.addEventListener("pointerdown", (event) => (touch = event.pointerType === "mouse" ? null : event));
    this.plot.addEventListener("pointermove", (event) => {
      if (touch && event.buttons) {
        const [across, down] = [Math.abs(event.clientX - touch.clientX), Math.abs(event.clientY - touch.clientY)];
        if (across < Math.max(down, LEAST_DRAG_PIXELS)) return;
        touch = null;
      }
      if (event.buttons) choose(this.stateUnder(event));
      this.point(this.stateUnder(event));
    });
    this.plot.addEventListener("click", (event) => {
      choose(this.stateUnder(event));
      this.point(this.stateUnder(event));
    });
    this.plot.addEventListener("pointerleave", () => this.point(chosen));
  }

  values(slot) {
    return game.sides[slot][this.series];
  }

  x(tick) {
    return MARGIN.left + (tick / endTick) * this.width;
  }

  y(value) {
    return MARGIN.top + (1 - value / this.top) * this.height;
  }

  stateUnder(event) {
    const share = (event.clientX - this.plot.getBoundingClientRect().left - MARGIN.left) / this.width;
    const distance = (state) => Math.abs(game.ticks[state] - share * endTick);
    const before = turnAt(share * endTick);
    return distance(before + 1) <= distance(before) ? before + 1 : before;
  }

  draw() {
    this.width = Math.max(this.plot.clientWidth - MARGIN.left - MARGIN.right, 1);
    this.height = Math.max(this.plot.clientHeight - MARGIN.top - MARGIN.bottom, 1);
    const inherited = firstNewTurn ? [this.band(0, game.ticks[firstNewTurn] ?? endTick, "inherited")] : [];
    this.canvas.replaceChildren(...inherited, ...this.valueAxis(), ...this.timeAxis(), ...this.lines(), this.cursor);
  }

  band(start, end, kind) {
    const x = this.x(start);
    return svg("rect", { class: kind, x, y: MARGIN.top, width: this.x(end) - x, height: this.height });
  }

  *gridLine(value, label, kind = "grid") {
    const y = this.y(value);
    yield svg("line", { class: kind, x1: this.x(0), x2: this.x(endTick), y1: y, y2: y });
    yield svg("text", { x: MARGIN.left - 6, y: y + 3.5, "text-anchor": "end" }, label);
  }

  *valueAxis() {
    for (let value = 0; value <= this.peak; value += this.step) {
      yield* this.gridLine(value, (this.isMoney ? "$" : "") + compact(value));
    }
  }

  *timeAxis() {
    const minute = 60 * game.ticksPerSecond;
    const least = endTick / Math.max(this.width / 55, 2.5); // Room for a label besides 0:00.
    const step = [minute / 6, minute / 2].find((short) => short >= least) ?? minute * roundStep(least / minute);
    for (let tick = 0; tick <= endTick; tick += step) {
      const anchor = this.x(endTick) - this.x(tick) < 12 ? "end" : "middle";
      yield svg("text", { x: this.x(tick), y: this.y(0) + 14, "text-anchor": anchor }, clock(tick));
    }
  }

  points(slot) {
    return this.values(slot)
      .map((value, index) => `${this.x(game.ticks[index]).toFixed(1)},${this.y(value).toFixed(1)}`)
      .join(" ");
  }

  area(slot, floor) {
    const y = this.y(floor);
    return `${this.points(slot)} ${this.x(game.ticks.at(-1))},${y} ${this.x(game.ticks[0])},${y}`;
  }

  lines() {
    if (!this.peak) return [this.emptyNote()];
    return this.drawn.map((slot) =>
      svg(
        "g",
        { class: `side-${slot}` },
        svg("polygon", { class: "area", points: this.area(slot, 0) }),
        svg("polyline", { class: "line", points: this.points(slot) }),
      ),
    );
  }

  emptyNote() {
    const middle = { x: this.x(endTick / 2), y: this.y(this.top / 2), "text-anchor": "middle" };
    if (!this.isMoney) return svg("text", middle, "None");
    return svg("text", middle, this.drawn.length < SLOTS.length ? "Cost unknown" : "No cost recorded");
  }

  marks(x, state) {
    const height = (slot) => this.y(this.values(slot)[state]);
    return this.drawn.map((slot) => svg("circle", { class: `side-${slot}`, cx: x, cy: height(slot), r: 4 }));
  }

  read(state) {
    if (!this.isMoney) return SLOTS.map((slot) => thousands(this.values(slot)[state]));
    const isEstimate = (slot) => state >= (game.sides[slot].firstEstimate ?? Infinity);
    const amount = (slot) => (isEstimate(slot) ? "about " : "") + dollars(this.values(slot)[state]);
    return SLOTS.map((slot) => (this.values(slot) ? amount(slot) : "unknown"));
  }

  point(state) {
    const x = this.x(game.ticks[state]);
    const line = svg("line", { class: "cursor", x1: x, x2: x, y1: MARGIN.top, y2: this.y(0) });
    this.cursor.replaceChildren(line, ...this.marks(x, state));
    this.read(state).forEach((text, index) => (this.readouts[index].textContent = text));
  }
}

for (const figure of document.querySelectorAll(".charts .chart")) new Chart(figure);
