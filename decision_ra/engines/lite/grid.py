"""Cells, sets of cells and angles, in whole numbers that come out alike in a mirror.

A cell is the number `y * WIDTH + x`, and a set of cells is an int with those bits set. A `hand` is 1 for the
west and -1 for the east: ties between left and right are broken by it, so that neither has an advantage.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from math import isqrt

from decision_ra.engines.lite.replay import FULL_TURN
from decision_ra.game.base import STEPS_PER_CELL, Cell

WIDTH, HEIGHT = 104, 48
"""Of every map."""
AREA = WIDTH * HEIGHT
HALF_CELL = STEPS_PER_CELL // 2
_WHOLE = (1 << AREA) - 1
INLAND = sum(((1 << WIDTH - 2) - 1) << y * WIDTH + 1 for y in range(1, HEIGHT - 1))
"""All but the outermost cells. Those are never passable, so a set's shift cannot wrap to another row."""

_COMPASS = ((1, 0), (0, -1), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, -1), (-1, 1))
AROUND = {hand: tuple(dy * WIDTH + dx * hand for dx, dy in _COMPASS) for hand in (1, -1)}
"""Offsets to the eight neighbours, the four straight ones first."""

Point = tuple[int, int]
"""In steps."""


def index(cell: Cell) -> int:
    return cell[1] * WIDTH + cell[0]


_CELLS = [(x, y) for y in range(HEIGHT) for x in range(WIDTH)]
_MIDDLES = [(x * STEPS_PER_CELL + HALF_CELL, y * STEPS_PER_CELL + HALF_CELL) for x, y in _CELLS]
# A look-up is several times quicker than a call.
coordinates: Callable[[int], Cell] = _CELLS.__getitem__
middle: Callable[[int], Point] = _MIDDLES.__getitem__


def mask_of(cells: Iterable[int]) -> int:
    mask = 0
    for cell in cells:
        mask |= 1 << cell
    return mask


def cells_of(mask: int) -> list[int]:
    return [found.start() for found in re.finditer("1", f"{mask:b}"[::-1])]


def grown(mask: int) -> int:
    """With all its neighbours."""
    wide = mask | mask << 1 | mask >> 1
    return (wide | wide << WIDTH | wide >> WIDTH) & INLAND


@lru_cache(maxsize=16384)
def disc(x: int, y: int, radius: int) -> int:
    """The cells whose middles are within `radius` of a point."""
    reach = radius // STEPS_PER_CELL + 1
    column, row = x // STEPS_PER_CELL - reach, y // STEPS_PER_CELL - reach
    if column >= 0 and row >= 0 and (column or row) and column + 2 * reach < WIDTH:
        in_corner = disc(x - column * STEPS_PER_CELL, y - row * STEPS_PER_CELL, radius)
        return in_corner << row * WIDTH + column & _WHOLE
    mask = 0
    top, bottom = (y - radius) // STEPS_PER_CELL, (y + radius) // STEPS_PER_CELL
    for row in range(max(top, 0), min(bottom + 1, HEIGHT)):
        room = radius**2 - (row * STEPS_PER_CELL + HALF_CELL - y) ** 2
        if room >= 0:
            reach = isqrt(room)
            left = max(-((reach + HALF_CELL - x) // STEPS_PER_CELL), 0)
            right = min((x + reach - HALF_CELL) // STEPS_PER_CELL, WIDTH - 1)
            if left <= right:
                mask |= ((1 << right - left + 1) - 1) << row * WIDTH + left
    return mask


def squared(a: Point, b: Point) -> int:
    dx, dy = a[0] - b[0], a[1] - b[1]
    return dx * dx + dy * dy


def nearest(mask: int, point: Point, hand: int) -> int:
    return min(cells_of(mask), key=lambda cell: (squared(middle(cell), point), cell // WIDTH, -hand * cell))


def scaled(value: int, numerator: int, denominator: int) -> int:
    """Rounded towards zero, where `//` would lean to the west."""
    return value * numerator // denominator if value >= 0 else -(-value * numerator // denominator)


def bearing(dx: int, dy: int) -> int:
    """Clockwise from north, by a quadratic that is within a degree of the arc tangent."""
    across, along = abs(dx), abs(dy)
    slope = 256 * min(across, along) // (max(across, along) or 1)
    angle = (128 * 256 * slope + 44 * slope * (256 - slope)) >> 16
    if across > along:
        angle = FULL_TURN // 4 - angle
    if dy > 0:
        angle = FULL_TURN // 2 - angle
    return -angle % FULL_TURN if dx < 0 else angle


def swing(facing: int, to: int) -> int:
    """The smaller angle between two facings."""
    return abs((to - facing + FULL_TURN // 2) % FULL_TURN - FULL_TURN // 2)
