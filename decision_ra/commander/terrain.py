"""The ground as one side faces it."""

from collections.abc import Iterable, Set
from functools import cached_property, lru_cache

from decision_ra.game.base import Cell, Slot, opponent
from decision_ra.game.map import GameMap

STRAIGHT, DIAGONAL = 2, 3
"""The cost of a step, in half cells."""
_STEPS = [(dx, dy, DIAGONAL if dx and dy else STRAIGHT) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def walk(sources: Iterable[Cell], ground: Set[Cell], limit: int = 10**6) -> dict[Cell, int]:
    """The way from the nearest source to each cell within the limit, in half cells."""
    reached: dict[Cell, int] = {}
    frontier = {0: set(sources)}
    while frontier and (cost := min(frontier)) <= limit:
        cells = frontier.pop(cost).difference(reached)
        reached.update(dict.fromkeys(cells, cost))
        for dx, dy, step in _STEPS if cells else ():
            frontier.setdefault(cost + step, set()).update({(x + dx, y + dy) for x, y in cells} & ground)
    return reached


def neighbours(cell: Cell) -> list[Cell]:
    return [(cell[0] + dx, cell[1] + dy) for dx, dy, _ in _STEPS]


class Terrain:
    def __init__(self, game_map: GameMap, slot: Slot) -> None:
        self.map = game_map
        self.start = game_map.starts[slot]
        self.enemy_start = game_map.starts[opponent(slot)]
        left, top, width, height = game_map.bounds
        self.top_left = left, top
        self.bottom_right = left + width - 1, top + height - 1
        cells = ((x, y) for x in range(left, left + width) for y in range(top, top + height))
        self.ground = frozenset(filter(game_map.is_passable, cells))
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

    def facing(self, cell: Cell) -> Cell:
        """A sort key that orders cells alike for both sides of a symmetric map."""
        return cell[0] * self._east, cell[1] * self._south

    @cached_property
    def from_start(self) -> dict[Cell, int]:
        return walk([self.start], self.ground)

    @cached_property
    def from_enemy(self) -> dict[Cell, int]:
        return walk([self.enemy_start], self.ground)

    def patches(self, ore: Iterable[Cell]) -> list[list[Cell]]:
        """Ore cells in patches: those at most two cells apart belong together."""
        left = set(ore)
        around = [(dx, dy) for dx in range(-2, 3) for dy in range(-2, 3)]
        patches = []
        for seed in sorted(left, key=self.facing):
            if seed in left:
                left.remove(seed)
                patch = [seed]
                for x, y in patch:
                    found = left.intersection([(x + dx, y + dy) for dx, dy in around])
                    left -= found
                    patch.extend(found)
                patches.append(sorted(patch, key=self.facing))
        return patches


def terrain_of(game_map: GameMap, slot: Slot) -> Terrain:
    """Shared between games, since surveying a map is most of the cost of a new seat."""
    return _terrain_of(game_map.model_dump_json(), slot)


@lru_cache(maxsize=4)
def _terrain_of(map_json: str, slot: Slot) -> Terrain:
    return Terrain(GameMap.model_validate_json(map_json), slot)
