// The one map, for the report, the live page and a person's seat. It pans, zooms and names what is pointed at.

import { html } from "../dom.js";
import { clamp } from "../numbers.js";
import { GROUNDS, START_CELLS, inDrawingOrder, paintActors, paintArrow, paintGround, paintTerrain, sizeOf } from "./paint.js";

const MOST_SCALE = 48;
const DRAG_PX = 6;
const MOVE_MS = 450;
// So that what stands at an edge can be moved out from under the controls.
const MARGIN_PX = 130;

export class MapView {
  // A page may replace these.
  isSelected = () => false;
  dragSelects = () => false;
  onTap = () => {};
  onBox = () => {};
  ownerName = () => "";
  moreArrows = [];

  scale = 0;
  #scene = { actors: [], ore: [], arrows: [] };
  #pointers = new Map();
  #pins = [];

  constructor(box, board, ticksPerSecond) {
    Object.assign(this, { box, board, ticksPerSecond, terrain: paintTerrain(board) });
    this.size = [board.terrain[0].length, board.terrain.length];
    this.centre = board.corner.map((edge, axis) => edge + this.size[axis] / 2);
    this.canvas = html("canvas", { role: "img", "aria-label": "The map" });
    this.tip = html("p", { class: "map-tip", role: "status", hidden: "" });
    const button = (text, label, act) => Object.assign(html("button", { "aria-label": label, title: label }, text), { onclick: act });
    const zoom = [button("+", "Zoom in", () => this.zoom(1.6)), button("−", "Zoom out", () => this.zoom(1 / 1.6))];
    box.replaceChildren(this.canvas, html("div", { class: "map-zoom" }, ...zoom), this.tip);
    this.#listen();
    new ResizeObserver(() => this.zoom(1)).observe(this.canvas);
    this.show(this.#scene);
  }

  // With `glides`, units move from where they were.
  show(scene, { glides = false } = {}) {
    const moves = glides && !matchMedia("(prefers-reduced-motion)").matches;
    this.before = new Map(moves ? this.#scene.actors.map((each) => [`${each.owner}${each.id}`, each]) : []);
    this.shownAt = performance.now();
    this.#scene = { ...scene, actors: inDrawingOrder(scene.actors) };
    this.ground = null;
    this.tip.hidden = true;
    this.redraw();
  }

  // Each has a `cell`, and a `node` that stays over it.
  pin(pins) {
    for (const { node } of this.#pins) node.remove();
    this.#pins = pins;
    this.canvas.after(...pins.map(({ node }) => node));
    this.redraw();
  }

  get #room() {
    return [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  get #leastScale() {
    return Math.min(...this.#room.map((pixels, axis) => pixels / this.size[axis]));
  }

  toScreen = (...place) => place.map((cells, axis) => (cells - this.centre[axis]) * this.scale + this.room[axis] / 2);
  toMap = (...point) => point.map((pixels, axis) => (pixels - this.room[axis] / 2) / this.scale + this.centre[axis]);

  placeOf({ owner, id, x, y, look }) {
    const from = (!look.box && this.before.get(`${owner}${id}`)) || { x, y };
    return [x + (from.x - x) * this.unmoved, y + (from.y - y) * this.unmoved];
  }

  // Keeps the place under `point` where it is, apart from `shift`.
  zoom(factor, point = this.#room.map((pixels) => pixels / 2), shift = [0, 0]) {
    if (!this.#leastScale) return;
    const [old, wasWhole] = [this.scale || this.#leastScale, this.isWhole && factor === 1];
    this.room = this.#room;
    this.scale = wasWhole ? this.#leastScale : clamp(old * factor, this.#leastScale, Math.max(MOST_SCALE, this.#leastScale));
    this.isWhole = this.scale <= this.#leastScale;
    this.centre = this.centre.map((cells, axis) => {
      const inside = this.room[axis] - (this.isWhole ? 0 : 2 * Math.min(MARGIN_PX, this.room[axis] / 5));
      const [offset, half] = [point[axis] - this.room[axis] / 2, Math.min(inside / this.scale, this.size[axis]) / 2];
      const wanted = cells + offset / old - (offset + shift[axis]) / this.scale;
      return clamp(wanted, this.board.corner[axis] + half, this.board.corner[axis] + this.size[axis] - half);
    });
    this.box.classList.toggle("whole", this.isWhole);
    this.redraw();
  }

  lookAt(cell, scale = this.scale) {
    Object.assign(this, { centre: cell.map((cells) => cells + 0.5), scale, isWhole: false });
    this.zoom(1);
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      if (this.scale && this.canvas.clientWidth) this.#paint();
    });
  }

  #paint() {
    const [pen, ratio, scene] = [this.canvas.getContext("2d"), devicePixelRatio, this.#scene];
    [this.canvas.width, this.canvas.height] = this.room.map((pixels) => pixels * ratio);
    pen.scale(ratio, ratio);
    this.unmoved = this.before.size ? Math.max(0, 1 - (performance.now() - this.shownAt) / MOVE_MS) ** 2 : 0;
    this.ground ??= paintGround(this.board, this.terrain, scene);
    pen.drawImage(this.ground, ...this.toScreen(...this.board.corner), ...this.size.map((cells) => cells * this.scale));
    for (const arrow of scene.arrows) paintArrow(pen, this, arrow);
    paintActors(pen, this, scene.actors);
    for (const arrow of this.moreArrows) paintArrow(pen, this, arrow);
    if (this.band) {
      const [[left, top], [right, bottom]] = this.band;
      Object.assign(pen, { strokeStyle: "white", lineWidth: 1.5 });
      pen.strokeRect(left, top, right - left, bottom - top);
    }
    for (const { cell, node } of this.#pins) {
      const [left, top] = this.toScreen(cell[0] + 0.5, cell[1] + 0.5);
      Object.assign(node.style, { left: `${left}px`, top: `${top}px` });
    }
    if (this.unmoved) this.redraw();
  }

  // The nearest unit that is drawn at the point, or else a building. A finger gets more slack.
  #pointedAt(point, { pointerType }) {
    const slack = pointerType === "touch" ? 8 : 2;
    const hits = this.#scene.actors.flatMap((actor) => {
      const gaps = this.toScreen(actor.x, actor.y).map((pixels, axis) => Math.abs(pixels - point[axis]));
      const isHit = sizeOf(actor.look, this.scale).every((size, axis) => gaps[axis] <= size / 2 + slack);
      return isHit ? [{ actor, distance: Math.hypot(...gaps) + (actor.look.box ? this.scale / 2 : 0) }] : [];
    });
    const cell = this.toMap(...point).map(Math.floor);
    const ground = GROUNDS[this.board.terrain[cell[1] - this.board.corner[1]]?.[cell[0] - this.board.corner[0]]];
    const isOre = this.#scene.ore.some(([x, y]) => x === cell[0] && y === cell[1]);
    return { cell, ground, isOre, actor: hits.sort((one, other) => one.distance - other.distance)[0]?.actor };
  }

  #name(point, { actor, cell, ground, isOre }) {
    const ago = actor?.lastSeen > 1 && `seen ${Math.round((this.#scene.tick - actor.lastSeen) / this.ticksPerSecond)} s ago`;
    const [starter] = Object.entries(this.board.starts).find(([, [x, y]]) => Math.hypot(x - cell[0], y - cell[1]) <= START_CELLS) ?? [];
    const parts = actor
      ? [`${actor.look.name}${actor.id ? ` #${actor.id}` : ""}`, actor.owner ? this.ownerName(actor.owner) : "neutral", `${actor.health}% health`, ago]
      : [isOre ? "Ore" : starter ? "Start" : ground?.name, starter && this.ownerName(starter)];
    this.tip.hidden = !ground;
    this.tip.replaceChildren(...[...parts.filter(Boolean), `(${cell})`].flatMap((part) => [" · ", html("bdi", {}, part)]).slice(1));
    this.tip.style.left = `${clamp(point[0] - this.tip.offsetWidth / 2, 0, this.room[0] - this.tip.offsetWidth)}px`;
    this.tip.style.top = `${point[1] > 70 ? point[1] - this.tip.offsetHeight - 22 : point[1] + 26}px`;
  }

  #listen() {
    const on = (type, act, options) => this.canvas.addEventListener(type, (event) => act(event, [event.offsetX, event.offsetY]), options);
    on("contextmenu", (event) => event.preventDefault());
    on("pointerleave", ({ pointerType }) => (this.tip.hidden ||= pointerType !== "touch"));
    on("pointerdown", (event, point) => {
      this.canvas.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, point);
      const isAlone = this.#pointers.size === 1;
      this.gesture = { start: point, isDrag: !isAlone, selects: isAlone && !event.button && this.dragSelects(event) };
      this.band = null;
    });
    on("pointermove", (event, point) => this.#onMove(event, point));
    for (const type of ["pointerup", "pointercancel"]) on(type, (event, point) => this.#onRelease(event, point));
    on("wheel", (event, point) => {
      if (event.deltaY > 0 && this.isWhole) return; // So that the page scrolls on.
      event.preventDefault();
      this.zoom(Math.exp(-clamp(event.deltaY * (event.deltaMode || event.ctrlKey ? 10 : 1), -150, 150) / 400), point);
    }, { passive: false });
  }

  #onMove(event, point) {
    const last = this.#pointers.get(event.pointerId);
    if (!last) return this.#name(point, this.#pointedAt(point, event));
    const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
    this.gesture.isDrag ||= distance(point, this.gesture.start) > DRAG_PX;
    if (!this.gesture.isDrag) return;
    this.tip.hidden = true;
    this.#pointers.set(event.pointerId, point);
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    const shift = point.map((pixels, axis) => (pixels - last[axis]) / (other ? 2 : 1));
    if (other) this.zoom(distance(point, other) / (distance(last, other) || 1), last.map((pixels, axis) => (pixels + other[axis]) / 2), shift);
    else if (this.gesture.selects) this.band = [this.gesture.start, point];
    else this.zoom(1, point, shift);
    this.redraw();
  }

  #onRelease(event, point) {
    const { band } = this;
    if (!this.#pointers.delete(event.pointerId)) return;
    this.band = null;
    this.redraw();
    if (event.type === "pointercancel") return;
    if (band) {
      const isInside = ({ x, y }) => this.toScreen(x, y).every((pixels, axis) => (pixels - band[0][axis]) * (pixels - band[1][axis]) <= 0);
      this.onBox(this.#scene.actors.filter(isInside), event);
    } else if (!this.gesture.isDrag) {
      const found = this.#pointedAt(point, event);
      this.#name(point, found);
      if (found.ground) this.onTap(found, event);
    }
  }
}
