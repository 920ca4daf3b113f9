"""What both players know of the map before the game starts."""

from decision_ra.game.base import Cell, Frozen, Slot

CLEAR = "."
ROUGH = ","
"""Passable, but nothing can be built on it."""
BLOCKED = "#"
WATER = "~"


class NeutralBuilding(Frozen):
    type: str
    cell: Cell
    """Its top-left cell."""


class GameMap(Frozen):
    name: str
    terrain: tuple[str, ...]
    """One character a cell, as `terrain[y][x]`. Cells outside the bounds are blocked."""
    bounds: tuple[int, int, int, int]
    """The playable area: left, top, width, height."""
    starts: dict[Slot, Cell]
    ore: tuple[Cell, ...]
    """Cells that hold ore or gems at the start."""
    mines: tuple[Cell, ...] = ()
    """Ore or gems grow back around these cells, and nowhere else."""
    neutrals: tuple[NeutralBuilding, ...] = ()
    """Those that can be captured."""

    def contains(self, cell: Cell) -> bool:
        left, top, width, height = self.bounds
        return left <= cell[0] < left + width and top <= cell[1] < top + height

    def is_passable(self, cell: Cell) -> bool:
        return self.contains(cell) and self.terrain[cell[1]][cell[0]] in (CLEAR, ROUGH)
