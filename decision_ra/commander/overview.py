"""The map in a few lines: a coarse grid, ore fields, the ways to the enemy and their narrow places."""

from collections import Counter
from functools import lru_cache

from decision_ra.commander.terrain import STRAIGHT, Distances, Terrain, middle, neighbours, squared_distance
from decision_ra.commander.view import Chokepoint, MapOverview, OreField, Route, TerrainGrid
from decision_ra.game.base import Cell
from decision_ra.game.map import WATER

MIN_FIELD = 4
MAX_FIELDS = 20
ROUTE_POINTS = 9
MAX_CHOKE_WIDTH = 10
MAX_CHOKEPOINTS = 6
ROUTES_SEARCHED = 3
CHOKE_SPACING = 10
MINE_REACH = 6
OTHER_ROUTES = 2
OTHER_ROUTE_POINTS = 4
ROUTE_SPACING = 12
MAX_DETOUR = 2
GRID_STEPS = (4, 5, 10, 20)
"""Each divides the 20 cells between two labels of the prompt's grid."""
MAX_SQUARES = 730
SHIPYARD_REACH = 8
"""A shipyard, of 3 by 3 cells, may be this far from one's other buildings."""


@lru_cache(maxsize=4)
def overview(terrain: Terrain) -> MapOverview:
    # An army does not fit through a gap between two rocks, so a way with room is preferred.
    wide = terrain.start in terrain.distances([terrain.enemy_start], wide=True)
    way = _shortest_path(terrain, terrain.distances([terrain.enemy_start], wide=wide))
    return MapOverview(
        name=terrain.map.name,
        top_left=terrain.top_left,
        bottom_right=terrain.bottom_right,
        start=terrain.start,
        enemy_start=terrain.enemy_start,
        route=_evenly_spaced(way, ROUTE_POINTS),
        route_length=_in_cells(terrain.from_enemy, terrain.start),
        ore_fields=_ore_fields(terrain),
        chokepoints=_chokepoints(terrain, way, wide=wide),
        other_routes=_other_routes(terrain, way),
        grid=_grid(terrain),
    )


@lru_cache(maxsize=4)
def has_room_for_ships(terrain: Terrain) -> bool:
    """Whether a shipyard fits on some water near land that either side can drive to."""
    rows = terrain.map.terrain
    water = {(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == WATER}
    sites = {cell for cell in water if water.issuperset(neighbours(cell))}
    reached = terrain.distances([terrain.start, terrain.enemy_start])
    span = range(-SHIPYARD_REACH - 1, SHIPYARD_REACH + 2)
    land = {cell for cell in terrain.ground if cell in reached} if sites else set()
    return any((x + dx, y + dy) in land for x, y in sites for dx in span for dy in span)


def _evenly_spaced(way: list[Cell], count: int) -> tuple[Cell, ...]:
    return tuple(way[len(way) * step // (count + 1)] for step in range(1, count + 1) if way)


def _in_cells(distances: Distances, cell: Cell) -> int | None:
    return distances[cell] // STRAIGHT if cell in distances else None


def _ore_fields(terrain: Terrain) -> tuple[OreField, ...]:
    patches = [patch for patch in terrain.patches(terrain.map.ore) if len(patch) >= MIN_FIELD]
    mines: Counter[int] = Counter()
    for mine in terrain.map.mines if patches else ():
        gaps = [min(squared_distance(mine, cell) for cell in patch) for patch in patches]
        mines[gaps.index(min(gaps))] += min(gaps) <= MINE_REACH**2
    fields = [
        OreField(
            cell=(cell := middle(patch)),
            size=len(patch),
            from_you=_in_cells(terrain.from_start, cell),
            from_enemy=_in_cells(terrain.from_enemy, cell),
            mines=mines[number],
        )
        for number, patch in enumerate(patches)
    ]
    fields.sort(key=lambda field: (field.from_you is None, field.from_you or 0))
    return tuple(fields[:MAX_FIELDS])


def _shortest_path(terrain: Terrain, from_enemy: Distances) -> list[Cell]:
    return terrain.way(terrain.start, terrain.enemy_start, from_enemy)


def _other_routes(terrain: Terrain, main: list[Cell]) -> tuple[Route, ...]:
    """The shortest ways that are left when a stretch around the middle of each known way is closed."""
    routes: list[Route] = []
    way, closed = main, set[Cell]()
    span = range(-ROUTE_SPACING, ROUTE_SPACING + 1)
    disc = [(dx, dy) for dx in span for dy in span if dx * dx + dy * dy <= ROUTE_SPACING**2]
    while way and len(routes) < OTHER_ROUTES:
        x, y = way[len(way) // 2]
        closed.update((x + dx, y + dy) for dx, dy in disc)
        from_enemy = terrain.distances([terrain.enemy_start], avoid=closed)
        if from_enemy[terrain.start] > MAX_DETOUR * terrain.from_enemy[terrain.start]:
            break
        way = _shortest_path(terrain, from_enemy)
        routes.append(
            Route(points=_evenly_spaced(way, OTHER_ROUTE_POINTS), length=from_enemy[way[0]] // STRAIGHT)
        )
    return tuple(routes)


def _grid(terrain: Terrain) -> TerrainGrid:
    (left, top), (right, bottom) = terrain.top_left, terrain.bottom_right
    for step in GRID_STEPS:
        columns, rows = range(left // step, right // step + 1), range(top // step, bottom // step + 1)
        if len(columns) * len(rows) <= MAX_SQUARES:
            break
    ore = Counter((x // step, y // step) for x, y in terrain.map.ore)
    marks = {square: "$" for square, cells in ore.items() if cells >= step * step / 4}
    for mark, (x, y) in (("Y", terrain.start), ("E", terrain.enemy_start)):
        marks[x // step, y // step] = mark
    return TerrainGrid(
        corner=(columns[0] * step, rows[0] * step),
        step=step,
        rows=tuple(
            "".join(marks.get((x, y)) or _square(terrain, x * step, y * step, step) for x in columns)
            for y in rows
        ),
    )


def _square(terrain: Terrain, left: int, top: int, step: int) -> str:
    """Land only if most of it is one piece of ground that joins all four sides, so that thin cliffs show."""
    square = ((x, y) for x in range(left, left + step) for y in range(top, top + step))
    cells = set(filter(terrain.map.contains, square))
    ground = cells & terrain.ground
    if ground == cells:
        return "."
    if 2 * len(ground) > len(cells):
        piece = [middle(sorted(ground))]
        ground.remove(piece[0])
        for cell in piece:
            joined = ground.intersection(neighbours(cell))
            ground -= joined
            piece.extend(joined)
        if all({cell[axis] for cell in piece} == {cell[axis] for cell in cells} for axis in (0, 1)):
            return "."
    blocked = cells - terrain.ground
    return "~" if 2 * sum(terrain.map.terrain[y][x] == WATER for x, y in blocked) > len(blocked) else "#"


def _chokepoints(terrain: Terrain, way: list[Cell], *, wide: bool) -> tuple[Chokepoint, ...]:
    """The gaps on the shortest way, then on the ways that are left when those are closed."""
    found: list[Chokepoint] = []
    closed: set[Cell] = set()
    for _ in range(ROUTES_SEARCHED):
        gaps = sorted(filter(None, (_gap(terrain, cell) for cell in way)), key=len)
        known = len(found)
        for gap in gaps:
            cell = middle(sorted(gap, key=terrain.sort_key))
            others = [terrain.start, terrain.enemy_start, *(choke.cell for choke in found)]
            if all(squared_distance(cell, other) > CHOKE_SPACING**2 for other in others):
                wall = {near for part in gap for near in neighbours(part)}
                if _divides(wall, terrain):
                    found.append(Chokepoint(cell=cell, width=len(gap)))
                    closed |= wall
        if len(found) == known or len(found) >= MAX_CHOKEPOINTS:
            break
        way = _shortest_path(terrain, terrain.distances([terrain.enemy_start], avoid=closed, wide=wide))
    return tuple(sorted(found[:MAX_CHOKEPOINTS], key=lambda choke: terrain.from_start[choke.cell]))


def _gap(terrain: Terrain, cell: Cell) -> list[Cell]:
    """The shortest line of open ground through the cell, if it is narrow."""
    lines = []
    for direction in ((0, 1), (1, 0), (1, 1), (1, -1)):
        dx, dy = terrain.sort_key(direction)
        line = [cell]
        for sign in (1, -1):
            x, y = cell[0] + dx * sign, cell[1] + dy * sign
            while (x, y) in terrain.ground and len(line) <= MAX_CHOKE_WIDTH:
                line.append((x, y))
                x, y = x + dx * sign, y + dy * sign
        if len(line) <= MAX_CHOKE_WIDTH:
            lines.append(line)
    return min(lines, key=len, default=[])


def _divides(wall: set[Cell], terrain: Terrain) -> bool:
    """Whether going around the wall is a long detour. For a gap between two trees it is not."""
    rim = {near for cell in wall for near in neighbours(cell) if near in terrain.ground} - wall
    if not rim:
        return False
    around = terrain.distances([min(rim, key=terrain.sort_key)], 2 * MAX_CHOKE_WIDTH * STRAIGHT, wall)
    return any(cell not in around for cell in rim)
