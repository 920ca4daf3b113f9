// Line charts over game time. Pointing at a chart shows its values there, and clicking chooses that turn.

const MARGIN = { left: 38, right: 4, top: 10, bottom: 18 };
const endTick = Math.max(game.ticks.at(-1), 2);
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 }).format;

// The smallest of 1, 2, 5, 10, 20, ... that is at least `least`.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least);
}

class Chart {
  constructor(figure) {
    this.series = figure.dataset.series;
    this.isMoney = this.series === "cost";
    this.readouts = figure.querySelectorAll("output");
    this.plot = figure.querySelector(".plot");
    this.canvas = figure.querySelector("svg");
    this.cursor = svg("g");
    this.peak = Math.max(...SLOTS.map((slot) => this.values(slot).reduce((a, b) => Math.max(a, b))));
    this.step = roundStep((this.peak || 5) / 5);
    this.top = this.peak * 1.04 || 1;
    this.draw();

    new ResizeObserver(() => {
      this.draw();
      this.point(chosen);
    }).observe(this.plot);
    this.plot.addEventListener("click", (event) => choose(this.turnUnder(event)));
    this.plot.addEventListener("pointermove", (event) =>
      event.buttons ? choose(this.turnUnder(event)) : this.point(this.turnUnder(event)),
    );
    this.plot.addEventListener("pointerleave", () => this.point(chosen));
    onTurn((turn) => this.point(turn));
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

  turnUnder(event) {
    const share = (event.clientX - this.plot.getBoundingClientRect().left - MARGIN.left) / this.width;
    return turnAt(share * endTick);
  }

  draw() {
    this.width = Math.max(this.plot.clientWidth - MARGIN.left - MARGIN.right, 1);
    this.height = Math.max(this.plot.clientHeight - MARGIN.top - MARGIN.bottom, 1);
    const lines = this.peak ? SLOTS.map((slot) => this.line(slot)) : [this.emptyNote()];
    this.canvas.replaceChildren(...this.valueAxis(), ...this.timeAxis(), ...lines, this.cursor);
  }

  *valueAxis() {
    for (let value = 0; value <= this.peak; value += this.step) {
      const y = this.y(value);
      yield svg("line", { class: "grid", x1: this.x(0), x2: this.x(endTick), y1: y, y2: y });
      const label = (this.isMoney ? "$" : "") + compact(value);
      yield svg("text", { x: MARGIN.left - 6, y: y + 3.5, "text-anchor": "end" }, label);
    }
  }

  *timeAxis() {
    const minute = 60 * game.ticksPerSecond;
    const least = endTick / Math.max(this.width / 55, 1);
    const step = [minute / 6, minute / 2].find((short) => short >= least) ?? minute * roundStep(least / minute);
    for (let tick = 0; tick <= endTick; tick += step) {
      const anchor = this.x(endTick) - this.x(tick) < 12 ? "end" : "middle";
      yield svg("text", { x: this.x(tick), y: this.y(0) + 14, "text-anchor": anchor }, clock(tick));
    }
  }

  line(slot) {
    const points = this.values(slot)
      .map((value, index) => `${this.x(game.ticks[index]).toFixed(1)},${this.y(value).toFixed(1)}`)
      .join(" ");
    const floor = `${this.x(game.ticks.at(-1))},${this.y(0)} ${this.x(game.ticks[0])},${this.y(0)}`;
    return svg(
      "g",
      { class: `side-${slot}` },
      svg("polygon", { class: "area", points: `${points} ${floor}` }),
      svg("polyline", { class: "line", points }),
    );
  }

  emptyNote() {
    const middle = { x: this.x(endTick / 2), y: this.y(this.top / 2), "text-anchor": "middle" };
    return svg("text", middle, this.isMoney ? "No cost recorded" : "None");
  }

  point(turn) {
    const x = this.x(game.ticks[turn]);
    const values = SLOTS.map((slot) => this.values(slot)[turn]);
    this.cursor.replaceChildren(
      svg("line", { class: "cursor", x1: x, x2: x, y1: MARGIN.top, y2: this.y(0) }),
      ...SLOTS.map((slot, index) => svg("circle", { class: `side-${slot}`, cx: x, cy: this.y(values[index]), r: 4 })),
    );
    values.forEach((value, index) => {
      this.readouts[index].textContent = this.isMoney ? dollars(value) : thousands(value);
    });
  }
}

for (const figure of document.querySelectorAll(".chart")) new Chart(figure);
