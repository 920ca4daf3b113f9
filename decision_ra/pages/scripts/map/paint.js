// Paints a scene. `view` says how: its `scale` is in pixels a cell, and `toScreen` finds a place.

import { colourOf, drawBuilding, drawUnit } from "./icons.js";

export const GROUNDS = {
  ".": { name: "Open ground", colour: [104, 132, 82] },
  ",": { name: "Rough ground", colour: [133, 133, 92] },
  "#": { name: "No way through", colour: [56, 66, 56] },
  "~": { name: "Water", colour: [70, 112, 134] },
};
export const START_CELLS = 3;
const GRAIN = 8;
const ORDER_OF_DRAWING = (look) => (look.box ? 0 : look.icon === "soldier" ? 1 : look.icon === "aircraft" ? 3 : 2);

function layer({ terrain, corner }) {
  const canvas = Object.assign(document.createElement("canvas"), { width: GRAIN * terrain[0].length, height: GRAIN * terrain.length });
  const pen = canvas.getContext("2d");
  pen.setTransform(GRAIN, 0, 0, GRAIN, -GRAIN * corner[0], -GRAIN * corner[1]);
  return pen;
}

export function paintTerrain(board) {
  const pen = layer(board);
  board.terrain.forEach((row, down) =>
    [...row].forEach((mark, across) => {
      const shade = 1 + (((across * 7 + down * 13 + across * down) % 5) - 2) / (mark === "#" ? 22 : 110);
      pen.fillStyle = `rgb(${(GROUNDS[mark] ?? GROUNDS["#"]).colour.map((part) => part * shade)})`;
      pen.fillRect(board.corner[0] + across, board.corner[1] + down, 1, 1);
    }),
  );
  // Both sides know where the other began.
  pen.setLineDash([0.7, 0.5]);
  for (const [slot, [x, y]] of Object.entries(board.starts)) {
    Object.assign(pen, { strokeStyle: colourOf(slot), lineWidth: 0.35 });
    pen.beginPath();
    pen.arc(x + 0.5, y + 0.5, START_CELLS, 0, 7);
    pen.stroke();
  }
  return pen.canvas;
}

// The fog is drawn from how far each thing sees. What shows in it is what the side was really told.
export function paintGround(board, terrain, { ore, actors, fogOf }) {
  const [pen, whole] = [layer(board), [...board.corner, board.terrain[0].length, board.terrain.length]];
  pen.drawImage(terrain, ...whole);
  for (const [x, y] of ore) {
    pen.fillStyle = "#a8923f";
    pen.fillRect(x, y, 1, 1);
    pen.fillStyle = "#e8c84a";
    pen.fillRect(x + ((x + y) % 2) / 2, y + 1 / 8, 3 / 8, 2 / 8);
    pen.fillRect(x + ((x + y + 1) % 2) / 2, y + 5 / 8, 2 / 8, 2 / 8);
  }
  if (!fogOf) return pen.canvas;
  const fog = layer(board);
  fog.fillStyle = "rgb(6 8 14 / 55%)";
  fog.fillRect(...whole);
  Object.assign(fog, { globalCompositeOperation: "destination-out", fillStyle: "black" });
  for (const { x, y, look } of actors.filter(({ owner }) => owner === fogOf)) {
    fog.beginPath();
    fog.arc(x, y, look.sight + 0.5, 0, 7);
    fog.fill();
  }
  pen.drawImage(fog.canvas, ...whole);
  return pen.canvas;
}

// In pixels. However far the map is zoomed out, a drawing stays large enough to be told from another.
export function sizeOf({ box, icon }, scale) {
  if (box) return [box[2], box[3]].map((cells) => Math.max(cells * scale, icon === "wall" ? 0 : 10));
  const size = icon === "soldier" ? Math.max(9, 0.95 * scale) : Math.max(17, 1.8 * scale);
  return [size, size];
}

export const inDrawingOrder = (actors) => actors.toSorted((one, other) => ORDER_OF_DRAWING(one.look) - ORDER_OF_DRAWING(other.look));

export function paintActors(pen, view, actors) {
  const colours = Object.fromEntries(["a", "b", null].map((owner) => [owner, colourOf(owner)]));
  pen.beginPath();
  for (const actor of actors.filter(view.isSelected)) {
    const [[x, y], [width, height]] = [view.toScreen(...view.placeOf(actor)), sizeOf(actor.look, view.scale).map((size) => size + 7)];
    pen.roundRect(x - width / 2, y - height / 2, width, height, actor.look.box ? 4 : width);
  }
  pen.fillStyle = "rgb(255 255 255 / 85%)";
  pen.fill();
  for (const actor of actors) {
    const [width, height] = sizeOf(actor.look, view.scale);
    pen.save();
    pen.translate(...view.toScreen(...view.placeOf(actor)));
    pen.globalAlpha = actor.lastSeen ? 0.55 : 1;
    if (actor.health < 100) {
      pen.fillStyle = "#14171c";
      pen.fillRect(-width / 2, -height / 2 - 4, width, 4);
      pen.fillStyle = actor.health > 50 ? "#6fe07a" : actor.health > 25 ? "#ffd23f" : "#ff6a4d";
      pen.fillRect(1 - width / 2, -height / 2 - 3, ((width - 2) * actor.health) / 100, 2);
    }
    if (actor.look.box) drawBuilding(pen, actor.look.icon, colours[actor.owner], width, height);
    else drawUnit(pen, actor.look.icon, colours[actor.owner], width, actor.owner === "b");
    pen.restore();
  }
}

// An order to fight is solid, and any other is dashed.
export function paintArrow(pen, view, { owner, kind, path, colour = colourOf(owner) }) {
  const points = path.map(([x, y]) => view.toScreen(x + 0.5, y + 0.5));
  const [[fromX, fromY], [x, y]] = points.slice(-2);
  if (points.length === 2 && Math.hypot(x - fromX, y - fromY) < 10) return;
  const [heading, width] = [Math.atan2(y - fromY, x - fromX), Math.min(3, 1.2 + view.scale / 10)];
  const barbs = [-0.5, 0.5].map((turn) => [x - 5 * width * Math.cos(heading + turn), y - 5 * width * Math.sin(heading + turn)]);
  const lines = [[points, kind.startsWith("attack") ? [] : [6, 7]], [[barbs[0], [x, y], barbs[1]], []]];
  for (const [strokeStyle, lineWidth] of [["rgb(10 12 16 / 70%)", width + 2], [colour, width]]) {
    Object.assign(pen, { strokeStyle, lineWidth, lineCap: "round", lineJoin: "round" });
    for (const [line, dashes] of lines) {
      pen.setLineDash(dashes);
      pen.beginPath();
      for (const point of line) pen.lineTo(...point);
      pen.stroke();
    }
  }
}
