"""Finds ground on which an MCV has room to deploy."""

from decision_ra.commander.board import Board
from decision_ra.commander.geometry import centre, footprint, squared_distance
from decision_ra.commander.terrain import neighbours
from decision_ra.game.base import Cell
from decision_ra.game.map import CLEAR
from decision_ra.game.rules import ActorType

SEARCH_RADIUS = 12


def deployment_site(board: Board, building: ActorType, near: Cell) -> Cell | None:
    """The nearest cell to stand on, by what the side knows, or None."""
    terrain = board.terrain
    # Ore spreads while the MCV is on its way.
    taken = {cell for ore in {*terrain.map.ore, *board.seen.ore} for cell in (ore, *neighbours(ore))}
    for actor in (*board.seen.own, *board.seen.others):
        taken.update(footprint(board.kind(actor), actor.cell))
    left, top = centre(building, (0, 0))

    def has_room(cell: Cell) -> bool:
        return all(
            (x, y) in terrain.from_start and terrain.map.terrain[y][x] == CLEAR and (x, y) not in taken
            for x, y in footprint(building, (cell[0] - left, cell[1] - top))
        )

    steps = range(-SEARCH_RADIUS, SEARCH_RADIUS + 1)
    cells = [(near[0] + dx, near[1] + dy) for dx in steps for dy in steps]
    cells.sort(key=lambda cell: (squared_distance(cell, near), terrain.facing(cell)))
    return next(filter(has_room, cells), None)
