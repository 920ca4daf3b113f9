"""Distances, footprints and clusters."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from decision_ra.game.base import Cell
from decision_ra.game.rules import ActorType

T = TypeVar("T")


def squared_distance(a: Cell, b: Cell) -> int:
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2


def middle(cells: Sequence[Cell]) -> Cell:
    """The first of the cells that lie nearest to their mean."""
    count = len(cells)
    total = sum(x for x, _ in cells), sum(y for _, y in cells)
    return min(cells, key=lambda cell: squared_distance((cell[0] * count, cell[1] * count), total))


def gather(things: Iterable[T], cell_of: Callable[[T], Cell], radius: int) -> list[list[T]]:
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
    return [
        (corner[0] + x, corner[1] + y)
        for y, row in enumerate(kind.footprint)
        for x, mark in enumerate(row)
        if mark in marks
    ]


def body(kind: ActorType) -> tuple[int, int, int, int]:
    """Left, top, right and bottom of the cells that block, from the top-left cell."""
    xs, ys = zip(*(footprint(kind, (0, 0), "x") or [(0, 0)]), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def centre(kind: ActorType, corner: Cell) -> Cell:
    left, top, right, bottom = body(kind)
    return corner[0] + (left + right) // 2, corner[1] + (top + bottom) // 2


def place(cell: Cell) -> str:
    return f"({cell[0]},{cell[1]})"
