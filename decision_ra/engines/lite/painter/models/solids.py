"""Convex solids, and the designs made of them. Lengths are in cells: x runs east, y south and z up."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from decision_ra.engines.lite.painter.canvas import FloatArray
from decision_ra.engines.lite.painter.models.paints import Paint

Vector = tuple[float, float, float]


@dataclass(frozen=True)
class Solid:
    """The points p for which `normals @ p <= reaches`. `corners` are those of a box around them."""

    normals: FloatArray
    reaches: FloatArray
    corners: FloatArray
    paint: Paint


Model = list[Solid]


def box(base: Vector, size: Vector, paint: Paint, inset: tuple[float, float] = (0, 0)) -> Solid:
    """`base` is the middle of its bottom. Its top is drawn in by `inset` on each side, along x and y."""
    width, depth, height = size
    lean_x, lean_y = inset[0] / height, inset[1] / height
    sides = [(side, 0, lean_x, width / 2) for side in (-1, 1)] + [
        (0, side, lean_y, depth / 2) for side in (-1, 1)
    ]
    return _standing(base, size, sides, paint)


def drum(
    base: Vector, radius: float, height: float, paint: Paint, top: float | None = None, sides: int = 16
) -> Solid:
    """A cylinder, or a cone if `top` gives another radius."""
    top = radius if top is None else top
    planes = [(x, y, (radius - top) / height, radius) for x, y in _around(sides)]
    across = 2 * max(radius, top) / math.cos(math.pi / sides)
    return _standing(base, (across, across, height), planes, paint)


def dome(base: Vector, radius: float, height: float, paint: Paint) -> Solid:
    planes = [
        (x * math.cos(rise), y * math.cos(rise), math.sin(rise) * radius / height, radius)
        for rise in (0.15, 0.6, 1.05)
        for x, y in _around(12 if radius > 0.2 else 6)
    ]
    return _standing(base, (2.3 * radius, 2.3 * radius, height), planes, paint)


def ball(middle: Vector, radius: float, paint: Paint) -> Model:
    x, y, z = middle
    return [
        drum((x, y, z - 0.8 * radius), 0.6 * radius, 0.8 * radius, paint, radius),
        dome(middle, radius, radius, paint),
    ]


def rod(start: Vector, end: Vector, radius: float, paint: Paint, tip: float | None = None) -> Solid:
    """A drum that points anywhere."""
    along = np.subtract(end, start)
    length = float(np.linalg.norm(along))
    along = along / length
    across = np.cross(along, (0, 0, 1) if abs(along[2]) < 0.99 else (1, 0, 0))
    across /= np.linalg.norm(across)
    upright = drum((0, 0, 0), radius, length, paint, tip, sides=18 if radius > 0.2 else 6)
    return _transformed(upright, np.array([across, np.cross(along, across), along]).T, start)


def rock(base: Vector, radius: float, height: float, paint: Paint, random: np.random.Generator) -> Solid:
    planes = []
    for rise, count in ((0.25, 6), (0.9, 4)):
        for step in range(count):
            turn = (step + random.random() * 0.7) * math.tau / count
            lift = rise + random.uniform(-0.2, 0.3)
            x, y = math.cos(turn) * math.cos(lift), math.sin(turn) * math.cos(lift)
            planes.append((x, y, math.sin(lift) * radius / height, radius * random.uniform(0.7, 0.9)))
    return _standing(base, (2.8 * radius, 2.8 * radius, height), planes, paint)


def placed(
    model: Iterable[Solid], at: Vector = (0, 0, 0), degrees: float = 0, size: Vector = (1, 1, 1)
) -> Model:
    """Stretched by `size`, turned clockwise about the origin, and moved."""
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    matrix = np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]]) * size
    return [_transformed(solid, matrix, at) for solid in model]


def paired(*solids: Solid) -> Model:
    """With their mirror images on the other side of x = 0."""
    return [*solids, *placed(solids, size=(-1, 1, 1))]


def toppled(model: Iterable[Solid]) -> Model:
    """Lying face down, with its middle at the origin."""
    middle = tallest(model := list(model)) / 2
    return [
        _transformed(solid, np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]), (0, middle, 0.1))
        for solid in model
    ]


def repainted(model: Iterable[Solid], paint: Paint) -> Model:
    return [replace(solid, paint=paint) for solid in model]


def tallest(model: Iterable[Solid]) -> float:
    return max(float(solid.corners[:, 2].max()) for solid in model)


def _around(count: int) -> list[tuple[float, float]]:
    return [(math.cos(step * math.tau / count), math.sin(step * math.tau / count)) for step in range(count)]


def _standing(base: Vector, size: Vector, sides: Sequence[tuple[float, ...]], paint: Paint) -> Solid:
    width, depth, height = size
    planes = np.array([*sides, (0, 0, 1, height), (0, 0, -1, 0)], float)
    corners = np.array(list(product((-width / 2, width / 2), (-depth / 2, depth / 2), (0, height))))
    return Solid(planes[:, :3], planes[:, 3] + planes[:, :3] @ base, corners + base, paint)


def _transformed(solid: Solid, matrix: FloatArray, offset: Vector) -> Solid:
    normals = solid.normals @ np.linalg.inv(matrix)
    return Solid(normals, solid.reaches + normals @ offset, solid.corners @ matrix.T + offset, solid.paint)


@dataclass(frozen=True)
class Design:
    """A unit's origin is its middle, and it faces north. A building's origin is its top-left corner."""

    body: Model
    turret: Model = field(default_factory=list)
    """Turns about its own origin, which is put at `pivot`."""
    pivot: tuple[float, float] = (0, 0)
    spin: float = 0
    """Degrees a tick, for a turret that turns by itself."""
    strides: tuple[Model, ...] = ()
    """The body at each step of a walk."""
    spent: Model = field(default_factory=list)
    """The body while it reloads."""
    chimneys: tuple[Vector, ...] = ()
    coil: Vector | None = None
    """Glows while it has power."""
