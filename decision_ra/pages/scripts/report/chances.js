// The win probability as one line, which is above 50% while side a is ahead.

import { byId, svg } from "../dom.js";
import { percent } from "../numbers.js";
import { Chart, MARGIN, endTick } from "./charts.js";
import { SLOTS, clock, firstNewTurn, game, lastTurn, shortNameOf } from "./game.js";

class ChanceChart extends Chart {
  y(chance) {
    return MARGIN.top + (1 - chance) * this.height;
  }

  *valueAxis() {
    for (const { start_tick: start, end_tick: end } of game.fights) yield this.band(start, end, "fight");
    for (const chance of [0, 0.25, 0.5, 0.75, 1]) {
      yield* this.gridLine(chance, percent(Math.max(chance, 1 - chance)), chance === 0.5 ? "even" : "grid");
    }
  }

  *lines() {
    // Each side's colour fills the part of the area that lies in its own half.
    for (const [slot, y] of [["a", this.y(1)], ["b", this.y(0.5)]]) {
      const half = { x: 0, y, width: this.x(endTick), height: this.height / 2 };
      yield svg("clipPath", { id: `half-${slot}` }, svg("rect", half));
      yield svg("polygon", { class: `area side-${slot}`, "clip-path": `url(#half-${slot})`, points: this.area("a", 0.5) });
    }
    yield svg("polyline", { class: "line", points: this.points("a") });
  }

  *marks(x, state) {
    // The names of a fork's own players stand on the right, away from the turns that others played.
    const place = firstNewTurn && state >= firstNewTurn ? { x: this.x(endTick) - 8, "text-anchor": "end" } : { x: this.x(0) + 8 };
    for (const [slot, arrow, y] of [["a", "↑", this.y(1) + 15], ["b", "↓", this.y(0) - 7]]) {
      const label = `${arrow} Better for \u2068${shortNameOf(slot, state)}\u2069`;
      yield svg("text", { class: `side-${slot} side-name`, ...place, y }, label);
    }
    yield svg("circle", { cx: x, cy: this.y(this.values("a")[state]), r: 4 });
  }

  read(state) {
    const when = state > lastTurn ? "at the end" : `at ${clock(game.ticks[state])}`;
    byId("chances").querySelector(".when").textContent = when;
    return SLOTS.map((slot) => `${percent(this.values(slot)[state])} ${shortNameOf(slot, state)}`);
  }
}

new ChanceChart(byId("chances"));
