"""Chooses where a finished building goes, and where an MCV has room to deploy."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from math import dist, sqrt

from decision_ra.commander.combat import is_armed
from decision_ra.commander.state import SideState
from decision_ra.commander.terrain import (
    STRAIGHT,
    cell_text,
    centre,
    footprint,
    middle,
    neighbours,
    solid_bounds,
    squared_distance,
)
from decision_ra.game.base import Cell
from decision_ra.game.map import CLEAR
from decision_ra.game.rules import ActorType

Point = tuple[float, float]
Cost = Callable[[Cell], float]

# Costs are in cells.
CROWDING = 4
CROWDING_WHEN_ASKED = 1.5
ORE_CLEARANCE = 4
SHARED_FIELD = 5
ORE_SEARCH = 30
FIELDS_WEIGHED = 4
DEFENCE_SPACING = 3
DEFENCE_LEAD = 4
FAR = 1000

SEARCH_RADIUS = 12
AS_ASKED = 3
"""The player is told when a site is further than this from the cell that it asked for."""


class SitePlanner:
    """The base as it stands at one tick, with what has been placed at that tick."""

    def __init__(self, state: SideState) -> None:
        self._state = state
        self._terrain = state.terrain
        self._own: list[tuple[ActorType, Cell]] = []
        self._blocked: set[Cell] = set()
        self._taken: set[Cell] = set()
        self._lanes: set[Cell] = set()
        for actor in state.seen.own:
            if (kind := state.kind(actor)).is_structure:
                self.add(kind, actor.cell)
        for other in state.seen.others:
            self._blocked.update(footprint(state.kind(other), other.cell, "x"))

    def add(self, kind: ActorType, corner: Cell) -> None:
        self._own.append((kind, corner))
        self._blocked.update(footprint(kind, corner, "x"))
        self._taken.update(footprint(kind, corner))
        self._lanes.update(near for cell in _exits(kind, corner) for near in (cell, *neighbours(cell)))

    def choose(self, kind: ActorType, sites: Iterable[Cell], near: Cell | None) -> Cell | None:
        """The best site that blocks no exit and no passage, or None."""
        sites = list(sites)
        if not sites:
            return None
        cost = self._cost(kind, near)
        crowding = 0 if kind.category == "wall" else CROWDING_WHEN_ASKED if near else CROWDING
        best: tuple[float, Cell] | None = None
        # Rounded, so that floating-point error cannot break a tie differently for the two sides.
        for price, _, site in sorted((round(cost(s), 6), self._terrain.sort_key(s), s) for s in sites):
            if best and price >= best[0]:
                break
            if self._is_safe(kind, site):
                total = price + crowding * (not self._blocked.isdisjoint(_ring(kind, site)))
                if not best or total < best[0]:
                    best = total, site
        return best[1] if best else None

    def _is_open(self, cell: Cell) -> bool:
        return cell in self._terrain.ground and cell not in self._blocked

    def _is_safe(self, kind: ActorType, corner: Cell) -> bool:
        solid = footprint(kind, corner, "x")
        if not self._taken.isdisjoint(footprint(kind, corner)) or not self._lanes.isdisjoint(solid):
            return False
        if "ship" in kind.produces:
            return True
        for x, y in _exits(kind, corner):
            if not all(self._is_open(cell) for cell in ((x, y), (x, y + 1))):
                return False
        # If the open cells around the site form one arc, any route through it can go around it instead.
        ring = [self._is_open(cell) for cell in _ring(kind, corner)]
        return sum(is_open and not ring[index - 1] for index, is_open in enumerate(ring)) <= 1

    def _cost(self, kind: ActorType, near: Cell | None) -> Cost:
        offset = _middle_of(kind, (0, 0))

        def middle_at(corner: Cell) -> Point:
            return corner[0] + offset[0], corner[1] + offset[1]

        if near:
            return lambda corner: dist(middle_at(corner), near)
        if "refine" in kind.abilities and (by_ore := self._refinery_cost(kind)):
            return by_ore
        if is_armed(kind) or kind.category == "wall":
            front = self._front()
            guns = [_middle_of(other, cell) for other, cell in self._own if is_armed(other)]
            return lambda corner: (
                dist(middle_at(corner), front)
                + sum(max(0, DEFENCE_SPACING - dist(middle_at(corner), gun)) for gun in guns)
            )
        home = self._yards()[0]
        # Factories go towards the enemy, and other buildings go behind them.
        lean = 0.3 if kind.produces else -0.3
        to_ore = self._terrain.distances(self._state.seen.ore, ORE_CLEARANCE * STRAIGHT)
        cells, from_ore = footprint(kind, (0, 0)), cache(to_ore.__getitem__)

        def in_base(corner: Cell) -> float:
            gap = min([from_ore((corner[0] + x, corner[1] + y)) for x, y in cells], default=FAR)
            in_the_way = 2 * max(0, ORE_CLEARANCE - gap / STRAIGHT)
            point = middle_at(corner)
            cut_off = FAR * (bool(kind.exits) and self._is_cut_off(kind, corner))
            return dist(point, home) + lean * dist(point, self._terrain.enemy_start) + in_the_way + cut_off

        return in_base

    def _is_cut_off(self, kind: ActorType, corner: Cell) -> bool:
        return not any(cell in self._terrain.from_start for cell in _exits(kind, corner))

    def _yards(self) -> list[Point]:
        yards = [_middle_of(kind, cell) for kind, cell in self._own if "building" in kind.produces]
        return yards or [self._terrain.start]

    def _front(self) -> Cell:
        """A little way towards the enemy from the building that it would reach first."""
        way = self._terrain.from_enemy
        surroundings = [
            cell
            for kind, corner in self._own
            if kind.category == "building"
            for cell in _ring(kind, corner)
            if cell in way
        ]
        if not surroundings:
            return self._terrain.enemy_start

        def nearness(cell: Cell) -> tuple[int, int, Cell]:
            return way[cell], squared_distance(cell, self._terrain.enemy_start), self._terrain.sort_key(cell)

        front = min(surroundings, key=nearness)
        for _ in range(DEFENCE_LEAD):
            front = min((cell for cell in (front, *neighbours(front)) if cell in way), key=nearness)
        return front

    def _refinery_cost(self, kind: ActorType) -> Cost | None:
        """The harvesters' drive to a field, which counts for more if the field is small or already served."""
        yards = self._yards()
        patches = self._terrain.patches(self._state.seen.ore)
        patches.sort(key=lambda patch: min(map(partial(dist, middle(patch)), yards)) - sqrt(len(patch)))
        patches = patches[: FIELDS_WEIGHED * len(yards)]
        drives = [self._terrain.distances(patch, ORE_SEARCH * STRAIGHT, self._blocked) for patch in patches]
        if not drives:
            return None
        penalties = [60 / len(patch) for patch in patches]
        for other, corner in self._own:
            if "refine" in other.abilities:
                lengths = [drive[door(other, corner)] for drive in drives]
                served = lengths.index(min(lengths))
                penalties[served] += SHARED_FIELD * sqrt(40 / len(patches[served]))
        middles = [middle(patch) for patch in patches]

        def by_ore(corner: Cell) -> float:
            dock = door(kind, corner)
            return min(
                min(drive[dock], FAR) / STRAIGHT + penalty + 0.3 * dist(dock, field)
                for drive, penalty, field in zip(drives, penalties, middles, strict=True)
            )

        return by_ore


def missed_by(kind: ActorType, site: Cell, near: Cell) -> str | None:
    """As in `(20,12), 9 cells from (29,12)`, or None if the site is as good as the cell asked for."""
    cell = centre(kind, site)
    gap = round(dist(cell, near))
    return f"{cell_text(cell)}, {gap} cells from {cell_text(near)}" if gap > AS_ASKED else None


def _middle_of(kind: ActorType, corner: Cell) -> Point:
    left, top, right, bottom = solid_bounds(kind.footprint)
    return corner[0] + (left + right) / 2, corner[1] + (top + bottom) / 2


def _exits(kind: ActorType, corner: Cell) -> list[Cell]:
    """The exits on the ground. Aircraft start from the building itself."""
    solid = footprint(kind, (0, 0), "x")
    return [(corner[0] + x, corner[1] + y) for x, y in kind.exits if (x, y) not in solid]


def door(kind: ActorType, corner: Cell) -> Cell:
    """Where units come out, or where a harvester docks."""
    return next(iter(_exits(kind, corner)), (corner[0], corner[1] + len(kind.footprint)))


def _ring(kind: ActorType, corner: Cell) -> list[Cell]:
    """The cells around the building's blocking cells, in order."""
    left, top, right, bottom = solid_bounds(kind.footprint)
    x, y = corner
    left, top, right, bottom = x + left - 1, y + top - 1, x + right + 1, y + bottom + 1
    return [
        *((x, top) for x in range(left, right)),
        *((right, y) for y in range(top, bottom)),
        *((x, bottom) for x in range(right, left, -1)),
        *((left, y) for y in range(bottom, top, -1)),
    ]


def deployment_site(state: SideState, building: ActorType, near: Cell) -> tuple[Cell | None, str | None]:
    """The nearest cell on which the MCV can deploy, as far as the side knows, and what rules out `near`."""
    terrain = state.terrain
    # Ore spreads while the MCV is on its way.
    by_ore = {cell for ore in {*terrain.map.ore, *state.seen.ore} for cell in (ore, *neighbours(ore))}
    actors = (*state.seen.own, *state.seen.others)
    taken = {cell for actor in actors for cell in footprint(state.kind(actor), actor.cell)}
    left, top = centre(building, (0, 0))

    def obstacle(cell: Cell) -> str | None:
        plot = footprint(building, (cell[0] - left, cell[1] - top))
        if not all((x, y) in terrain.from_start and terrain.map.terrain[y][x] == CLEAR for x, y in plot):
            return "reach onto rough or impassable ground"
        if not taken.isdisjoint(plot):
            return "overlap a building"
        return None if by_ore.isdisjoint(plot) else "stand where ore lies or may grow"

    steps = range(-SEARCH_RADIUS, SEARCH_RADIUS + 1)
    cells = [(near[0] + dx, near[1] + dy) for dx in steps for dy in steps]
    cells.sort(key=lambda cell: (squared_distance(cell, near), terrain.sort_key(cell)))
    return next((cell for cell in cells if not obstacle(cell)), None), obstacle(near)
