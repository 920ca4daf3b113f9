// The drawings of units and buildings, as layers of paths in a square of 24. Units face east.

const PAINTS = { dark: "#14171c", light: "#f4f6f8", ore: "#ffd23f" };
const wheels = (...xs) => ["dark", xs.map((x) => `M${x - 3} 19a3 3 0 1 0 6 0a3 3 0 1 0-6 0`).join("")];
const TRACKS = ["dark", "M4 15h15a3 3 0 0 1 0 6H4a3 3 0 0 1 0-6z"];
const ROLLERS = [4, 9, 14, 19].map((x) => `M${x - 1.1} 18.4a1.1 1.1 0 1 0 2.2 0a1.1 1.1 0 1 0-2.2 0`).join("");
const BARREL = "M13 6.5H24v2.5H13z";

const UNITS = {
  soldier: [["side", "M8 4.5a4 4 0 1 0 8 0a4 4 0 1 0-8 0M6 9h12v8h-2v7h-3v-5h-2v5H8v-7H6z"]],
  tank: [TRACKS, ["light", BARREL + ROLLERS], ["side", "M1 16l3-5h15l3 5zM6 11V7q0-2 2-2h5q2 0 2 2v4z"]],
  artillery: [["side", "M1 13h15V9h4l3 4v5H1z"], ["light", "M1 10L13 2l6-1-3 5-12 7z"], wheels(6, 18)],
  car: [["light", "M10 6h10v2H10z"], ["side", "M2 18v-6h5V8h6l2 4h6l1 6z"], wheels(7, 18)],
  truck: [["side", "M1 7h14v3h5l3 4v4H1z"], wheels(6, 18)],
  harvester: [["side", "M0 13h17V9h4l3 4v5H0z"], ["ore", "M0 13Q1 3 8 3t9 10z"], wheels(5, 19)],
  mcv: [["light", "M3 9V1h15v5h-2V4H6v5z"], ["side", "M0 9h20l4 4v5H0z"], wheels(4, 12, 20)],
  aircraft: [["side", "M24 12l-8-2-7-9H6l3 9H4L2 7H0l1 5-1 5h2l2-3h5l-3 9h3l7-9z"]],
  ship: [["light", "M7 13V7h3V3h3v4h3v6z"], ["side", "M0 13h24l-5 7H3z"]],
};

// On the side's colour.
const EMBLEMS = {
  yard: "M5 21V3h15v3h-1v5h-2V6H9v15zM15 11h6v4h-6z",
  power: "M14 2L5 14h6l-2 8 10-13h-6z",
  refinery: "M3 19Q5 6 12 6t9 13z",
  factory: "M3 20V4h4v8l7-4v4l7-4v12z",
  defense: "M12 2l8 3v7q0 7-8 10-8-3-8-10V5z",
  depot: "M9 3h6v6h6v6h-6v6H9v-6H3V9h6z",
  other: "M12 2l3 7h7l-6 5 3 8-7-5-7 5 3-8-6-5h7z",
  wall: "",
};

const paths = new Map();
const pathOf = (text) => paths.get(text) ?? paths.set(text, new Path2D(text)).get(text);

export const colourOf = (owner) => (owner ? getComputedStyle(document.documentElement).getPropertyValue(`--${owner}`) : "#a9a49a");

// Both draw around the origin, in pixels.
export function drawUnit(pen, icon, colour, size, facesWest = false) {
  pen.scale((facesWest ? -size : size) / 24, size / 24);
  pen.translate(-12, -12);
  Object.assign(pen, { strokeStyle: PAINTS.dark, lineWidth: Math.max(1.5, 34 / size), lineJoin: "round" });
  for (const [, path] of UNITS[icon]) pen.stroke(pathOf(path));
  for (const [paint, path] of UNITS[icon]) {
    pen.fillStyle = PAINTS[paint] ?? colour;
    pen.fill(pathOf(path));
  }
}

export function drawBuilding(pen, icon, colour, width, height) {
  Object.assign(pen, { fillStyle: colour, strokeStyle: PAINTS.dark, lineWidth: 1 });
  pen.beginPath();
  pen.roundRect(0.5 - width / 2, 0.5 - height / 2, width - 1, height - 1, width / 10);
  pen.fill();
  pen.stroke();
  const size = 0.8 * Math.min(width, height);
  pen.scale(size / 24, size / 24);
  pen.translate(-12, -12);
  pen.fillStyle = icon === "refinery" ? PAINTS.ore : PAINTS.light;
  for (const path of icon in EMBLEMS ? [EMBLEMS[icon]] : UNITS[icon].map((layer) => layer[1])) pen.fill(pathOf(path));
}

// For a legend or a menu.
export function iconOf({ icon, box }, owner, size) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 3 * size, height: 3 * size, className: "icon" });
  Object.assign(canvas.style, { width: `${size}px`, height: `${size}px` });
  const pen = canvas.getContext("2d");
  pen.setTransform(3, 0, 0, 3, 1.5 * size, 1.5 * size);
  if (box) drawBuilding(pen, icon, colourOf(owner), size, size);
  else drawUnit(pen, icon, colourOf(owner), size - 2);
  return canvas;
}
