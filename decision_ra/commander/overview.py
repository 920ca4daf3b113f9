"""The map in a few lines: ore fields, the way to the enemy and its narrow places."""

from functools import lru_cache

from decision_ra.commander.terrain import STRAIGHT, Distances, Terrain, middle, neighbours, squared_distance
from decision_ra.commander.view import Chokepoint, MapOverview, OreField
from decision_ra.game.base import Cell

MIN_FIELD = 4
MAX_FIELDS = 20
ROUTE_POINTS = 9
MAX_CHOKE_WIDTH = 10
MAX_CHOKEPOINTS = 6
ROUTES_SEARCHED = 3
CHOKE_SPACING = 10


@lru_cache(maxsize=4)
def overview(terrain: Terrain) -> MapOverview:
    # An army does not fit through a gap between two rocks, so a way with room is preferred.
    wide = terrain.start in terrain.distances([terrain.enemy_start], wide=True)
    way = _shortest_path(terrain, terrain.distances([terrain.enemy_start], wide=wide))
    points = [way[len(way) * step // (ROUTE_POINTS + 1)] for step in range(1, ROUTE_POINTS + 1) if way]
    return MapOverview(
        name=terrain.map.name,
        top_left=terrain.top_left,
        bottom_right=terrain.bottom_right,
        start=terrain.start,
        enemy_start=terrain.enemy_start,
        route=tuple(points),
        route_length=_in_cells(terrain.from_enemy, terrain.start),
        ore_fields=_ore_fields(terrain),
        chokepoints=_chokepoints(terrain, way, wide=wide),
    )


def _in_cells(distances: Distances, cell: Cell) -> int | None:
    return distances[cell] // STRAIGHT if cell in distances else None


def _ore_fields(terrain: Terrain) -> tuple[OreField, ...]:
    fields = [
        OreField(
            cell=(cell := middle(patch)),
            size=len(patch),
            from_you=_in_cells(terrain.from_start, cell),
            from_enemy=_in_cells(terrain.from_enemy, cell),
        )
        for patch in terrain.patches(terrain.map.ore)
        if len(patch) >= MIN_FIELD
    ]
    fields.sort(key=lambda field: (field.from_you is None, field.from_you or 0))
    return tuple(fields[:MAX_FIELDS])


def _shortest_path(terrain: Terrain, from_enemy: Distances) -> list[Cell]:
    """A shortest way from the start to the enemy's, or none."""
    if terrain.start not in from_enemy:
        return []
    way = [terrain.start]
    while from_enemy[here := way[-1]]:
        onward = [
            cell
            for cell in neighbours(here)
            if from_enemy[cell] == from_enemy[here] - 1 - squared_distance(cell, here)
        ]
        if not onward:
            return way
        way.append(min(onward, key=lambda c: (squared_distance(c, terrain.enemy_start), terrain.sort_key(c))))
    return way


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
