"""Geometry on the map: footprints, clusters, and distances by land."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, lru_cache
from typing import TypeVar

from decision_ra.game.base import Cell, Slot, opponent
from decision_ra.game.map import GameMap
from decision_ra.game.rules import ActorType
from decision_ra.system.copying import Unchanging

T = TypeVar("T")

STRAIGHT, DIAGONAL = 2, 3
"""The cost of a step, in half cells."""
UNREACHED = 10**6
_STEPS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def squared_distance(a: Cell, b: Cell) -> int:
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2


def middle(cells: Sequence[Cell]) -> Cell:
    """The first of the cells that lie nearest to their mean."""
    count = len(cells)
    if count <= 2:
        return cells[0]
    across, down = map(sum, zip(*cells, strict=True))
    return min(cells, key=lambda cell: (cell[0] * count - across) ** 2 + (cell[1] * count - down) ** 2)


def cluster_nearby(things: Iterable[T], cell_of: Callable[[T], Cell], radius: int) -> list[list[T]]:
    """Each thing joins the first cluster whose first member is within the radius."""
    clusters: list[tuple[Cell, list[T]]] = []
    for thing in things:
        cell = cell_of(thing)
        for leader, members in clusters:
            if squared_distance(leader, cell) <= radius * radius:
                members.append(thing)
                break
        else:
            clusters.append((cell, [thing]))
    return [members for _, members in clusters]


def footprint(kind: ActorType, corner: Cell, marks: str = "x=") -> list[Cell]:
    """The cells of a building: `x` marks those that block the way, and `=` those that can be driven on."""
    return [(corner[0] + x, corner[1] + y) for x, y in _marked(kind.footprint, marks)]


@cache
def _marked(rows: tuple[str, ...], marks: str) -> list[Cell]:
    return [(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark in marks]


@cache
def solid_bounds(rows: tuple[str, ...]) -> tuple[int, int, int, int]:
    """Left, top, right and bottom of a footprint's blocking cells, counted from its top-left cell."""
    xs, ys = zip(*(_marked(rows, "x") or [(0, 0)]), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def centre(kind: ActorType, corner: Cell) -> Cell:
    left, top, right, bottom = solid_bounds(kind.footprint)
    return corner[0] + (left + right) // 2, corner[1] + (top + bottom) // 2


def cell_text(cell: Cell) -> str:
    return f"({cell[0]},{cell[1]})"


def neighbours(cell: Cell) -> list[Cell]:
    return [(cell[0] + dx, cell[1] + dy) for dx, dy in _STEPS]


class Distances:
    """The distance by land, in half cells, to each cell that a search reached."""

    def __init__(self, within: list[int], bit: Callable[[Cell], int]) -> None:
        """`within[n]` is the bit mask of the cells at a distance of at most n."""
        self._within, self._bit = within, bit

    def __contains__(self, cell: Cell) -> bool:
        return bool(self._within[-1] & self._bit(cell))

    def __getitem__(self, cell: Cell) -> int:
        """UNREACHED for a cell that the search did not reach."""
        if not (bit := self._within[-1] & self._bit(cell)):
            return UNREACHED
        return bisect_left(self._within, bit, key=bit.__and__)


class Terrain(Unchanging):
    """The map as one side sees it from its start."""

    def __init__(self, game_map: GameMap, slot: Slot) -> None:
        self.map = game_map
        self.start = game_map.starts[slot]
        self.enemy_start = game_map.starts[opponent(slot)]
        left, top, width, height = game_map.bounds
        self.top_left = left, top
        self.bottom_right = left + width - 1, top + height - 1
        cells = ((x, y) for x in range(left, left + width) for y in range(top, top + height))
        self.ground = frozenset(filter(game_map.is_passable, cells))
        # Each row of a bit mask ends in an unused bit, so that a shift cannot wrap into the next row.
        self._row_bits = len(game_map.terrain[0]) + 1
        self._ground_mask = self._mask(self.ground)
        self._east = 1 if self.enemy_start[0] >= self.start[0] else -1
        self._south = 1 if self.enemy_start[1] >= self.start[1] else -1
        if self.enemy_start[1] == self.start[1] and self._is_same_upside_down():
            self._south = self._east

    def _is_same_upside_down(self) -> bool:
        across, down = (self.top_left[axis] + self.bottom_right[axis] for axis in (0, 1))
        turned_start = across - self.start[0], down - self.start[1]
        return turned_start == self.enemy_start and all(
            (across - x, down - y) in self.ground for x, y in self.ground
        )

    def sort_key(self, cell: Cell) -> Cell:
        """A sort key that orders cells alike for both sides of a symmetric map."""
        return cell[0] * self._east, cell[1] * self._south

    def _bit(self, cell: Cell) -> int:
        x, y = cell
        return 1 << y * self._row_bits + x if 0 <= x < self._row_bits - 1 and y >= 0 else 0

    def _mask(self, cells: Iterable[Cell]) -> int:
        return sum(map(self._bit, set(cells)))

    def distances(
        self,
        sources: Iterable[Cell],
        limit: int = UNREACHED,
        avoid: Iterable[Cell] = (),
        *,
        wide: bool = False,
    ) -> Distances:
        """From the nearest source, up to the limit. With `wide`, only over cells with ground all around.

        Sets of cells are bit masks here, so that one shift moves a whole frontier by a step.
        """
        row, ground = self._row_bits, self._ground_mask
        for shift in (1, row) if wide else ():
            ground &= ground << shift & ground >> shift
        ground &= ~self._mask(avoid)
        within = [0] * DIAGONAL + [self._mask(sources)]
        while len(within) - DIAGONAL <= limit and within[-1] != within[-1 - DIAGONAL]:
            near, far = within[-STRAIGHT], within[-DIAGONAL]
            sideways = far << 1 | far >> 1
            stepped = near << 1 | near >> 1 | (near | sideways) << row | (near | sideways) >> row
            within.append(within[-1] | stepped & ground)
        return Distances(within[DIAGONAL:], self._bit)

    def way(self, origin: Cell, goal: Cell, to_goal: Distances) -> list[Cell]:
        """The cells of a shortest way, or none."""
        if origin not in to_goal:
            return []
        way = [origin]
        while left := to_goal[here := way[-1]]:
            onward = [
                cell for cell in neighbours(here) if to_goal[cell] == left - 1 - squared_distance(cell, here)
            ]
            if not onward:
                break
            way.append(min(onward, key=lambda cell: (squared_distance(cell, goal), self.sort_key(cell))))
        return way

    @cached_property
    def from_start(self) -> Distances:
        return self.distances([self.start])

    @cached_property
    def from_enemy(self) -> Distances:
        return self.distances([self.enemy_start])

    def patches(self, ore: Iterable[Cell]) -> list[list[Cell]]:
        """Ore cells in patches: those at most two cells apart belong together."""
        left = set(ore)
        around = [(dx, dy) for dx in range(-2, 3) for dy in range(-2, 3)]
        patches = []
        for seed in sorted(left, key=self.sort_key):
            if seed in left:
                left.remove(seed)
                patch = [seed]
                for x, y in patch:
                    found = left.intersection([(x + dx, y + dy) for dx, dy in around])
                    left -= found
                    patch.extend(found)
                patches.append(sorted(patch, key=self.sort_key))
        return patches


def terrain_of(game_map: GameMap, slot: Slot) -> Terrain:
    """Shared between games, since analysing a map is most of the cost of a new seat."""
    return _terrain_of(game_map.model_dump_json(), slot)


@lru_cache(maxsize=8)
def _terrain_of(map_json: str, slot: Slot) -> Terrain:
    return Terrain(GameMap.model_validate_json(map_json), slot)
