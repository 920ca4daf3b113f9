// Turns what decision_ra/records/scenes.py records into what is drawn. Places are in cells.

// Where soldiers stand in their cell, so that five of them show as five.
const SPOTS = [[0, 0], [-0.3, -0.3], [0.3, 0.3], [0.3, -0.3], [-0.3, 0.3]];

export function actorsOf(board, columns) {
  const [owners = [], types, ids, xs, ys, healths, lastSeen] = columns;
  return owners.flatMap((owner, at) => {
    const look = board.types[types[at]];
    if (!look) return [];
    const [left, top, width, height] = look.box ?? [...(look.icon === "soldier" ? SPOTS[ids[at] % 5] : SPOTS[0]), 1, 1];
    const place = { x: xs[at] + left + width / 2, y: ys[at] + top + height / 2 };
    return [{ owner, type: types[at], id: ids[at], health: healths[at], lastSeen: lastSeen[at], look, ...place }];
  });
}

export function oreOf({ corner: [left, top], terrain }, runs) {
  const width = terrain[0].length;
  const cells = [];
  for (let at = 0, place = 0; at < runs.length; at += 2) {
    place += runs[at];
    for (const end = Math.min(place + runs[at + 1], width * terrain.length); place < end; place++) {
      cells.push([left + (place % width), top + Math.floor(place / width)]);
    }
  }
  return cells;
}

export const arrowsOf = (owner, arrows = []) => arrows.map(([kind, path]) => ({ owner, kind, path }));

// As `side` sees it, or else the referee. The engine's own AI has no scene, and sees through the fog.
export function sceneOf(board, { tick, referee, sides }, side) {
  const everyone = actorsOf(board, referee.actors);
  const own = sides[side];
  return {
    tick,
    fogOf: own && side,
    actors: own ? [...everyone.filter(({ owner }) => owner === side), ...actorsOf(board, own.actors)] : everyone,
    ore: oreOf(board, (own ?? referee).ore),
    arrows: (own ? [side] : Object.keys(sides)).flatMap((slot) => arrowsOf(slot, sides[slot].arrows)),
  };
}
