"""Geometry on the little that a player is told of the map."""

from itertools import pairwise
from math import dist

from decision_ra.commander.view import MapOverview
from decision_ra.game.base import Cell


def main_way(world: MapOverview) -> list[Cell]:
    return [world.start, *world.route, world.enemy_start]


def progress(world: MapOverview, cell: Cell) -> int:
    """The place in `main_way` of its point nearest to the cell."""
    way = main_way(world)
    return min(range(len(way)), key=lambda number: dist(way[number], cell))


def ahead(world: MapOverview, origin: Cell, goal: Cell, distance: float) -> Cell:
    """The cell that far along the main way from the origin to the goal, or the goal."""
    way, here, there = main_way(world), progress(world, origin), progress(world, goal)
    between = way[here + 1 : there] if here < there else way[there + 1 : here][::-1]
    for start, end in pairwise([origin, *between, goal]):
        if dist(start, end) > distance:
            return offset(world, start, end, distance)
        distance -= dist(start, end)
    return goal


def offset(world: MapOverview, origin: Cell, facing: Cell, ahead: float, aside: float = 0) -> Cell:
    """The cell so far ahead of the origin and to its side, kept on the map."""
    length = max(dist(origin, facing), 1)
    dx, dy = (facing[0] - origin[0]) / length, (facing[1] - origin[1]) / length
    x, y = origin[0] + round(ahead * dx - aside * dy), origin[1] + round(ahead * dy + aside * dx)
    (left, top), (right, bottom) = world.top_left, world.bottom_right
    return min(max(x, left), right), min(max(y, top), bottom)


def clearance(origin: Cell, goal: Cell, cell: Cell) -> float:
    """How near the straight line from the origin to the goal comes to the cell."""
    dx, dy = goal[0] - origin[0], goal[1] - origin[1]
    share = ((cell[0] - origin[0]) * dx + (cell[1] - origin[1]) * dy) / max(dx * dx + dy * dy, 1)
    share = min(max(share, 0), 1)
    return dist(cell, (origin[0] + share * dx, origin[1] + share * dy))
