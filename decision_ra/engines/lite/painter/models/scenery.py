"""Trees, stones, ore and rubble. No two are alike, and each stands around its origin."""

import numpy as np
from numpy.random import Generator

from decision_ra.engines.lite.painter.models import paints as p
from decision_ra.engines.lite.painter.models.solids import Model, box, drum, placed, rock, rod

STONE = p.Paint((138, 128, 114))
PALE_STONE = p.Paint((164, 156, 140))
ORES = [p.Paint((206, 158, 52)), p.Paint((172, 126, 44)), p.Paint((190, 146, 56)), p.Paint((236, 196, 88))]
GEMS = [p.Paint((168, 96, 210)), p.Paint((72, 196, 176)), p.Paint((206, 156, 232))]
_SPOTS = (-0.38, -0.13, 0.13, 0.38)
CHARRED = [p.Paint((54, 50, 48)), p.Paint((84, 77, 72)), p.Paint((126, 118, 108))]


def _varied(color: tuple[int, int, int], random: Generator) -> p.Paint:
    red, green, blue = np.multiply(color, random.uniform(0.85, 1.15) + random.uniform(-0.07, 0.07, 3))
    return p.Paint((int(red), int(green), int(blue)))


def _tinted(paint: p.Paint, random: Generator) -> p.Paint:
    red, green, blue = np.multiply(paint.color, random.uniform(0.88, 1.1))
    return p.Paint((int(red), int(green), int(blue)))


def fir(random: Generator) -> Model:
    needles = _varied((46, 92, 56), random)
    tiers = [
        drum((0, 0, 0.18 + 0.3 * tier), 0.44 - 0.1 * tier, 0.58, needles, 0.02, sides=9) for tier in range(3)
    ]
    size = random.uniform(0.85, 1.2)
    return placed(
        [drum((0, 0, 0), 0.07, 0.3, p.WOOD), *tiers], (0, 0, 0), random.uniform(0, 360), (size, size, size)
    )


def oak(random: Generator) -> Model:
    leaves = _varied((78, 116, 50), random).color
    crown = [
        rock((x, y, 0.72 - 1.1 * float(np.hypot(x, y))), 0.3, 0.36, _varied(leaves, random), random)
        for x, y in [(0, 0), *random.uniform(-0.28, 0.28, (8, 2))]
    ]
    return [drum((0, 0, 0), 0.08, 0.6, p.WOOD), *crown]


def bush(random: Generator) -> Model:
    places = random.uniform(-0.12, 0.12, (3, 2))
    return [rock((x, y, 0), 0.14, 0.15, _varied((72, 104, 52), random), random) for x, y in places]


def stones(random: Generator) -> Model:
    places = random.uniform((-0.3, -0.3, 0.06), (0.3, 0.3, 0.15), (3, 3))
    return [rock((x, y, 0), size, size, STONE, random) for x, y, size in places]


def crag(random: Generator) -> Model:
    """At the edge of a cliff."""
    places = random.uniform((-0.25, -0.2, 0.36), (0.25, 0.2, 0.58), (3, 3))
    return [rock((x, y, 0), size, 1.25 * size, _tinted(STONE, random), random) for x, y, size in places]


def bluff(random: Generator) -> Model:
    """In the heart of a cliff: layers of rock, each set back from the one below."""
    layers = []
    for level in range(random.integers(2, 4)):
        paint = _tinted(STONE if level < 2 else PALE_STONE, random)
        layers.append(rock((0, 0, 0.42 * level), 0.95 - 0.17 * level, 0.62, paint, random))
    return layers


def tuft(random: Generator) -> Model:
    places = random.uniform(-0.3, 0.3, (5, 2))
    return [drum((x, y, 0), 0.05, 0.15, _varied((112, 136, 72), random), 0.01, sides=4) for x, y in places]


def mine(random: Generator) -> Model:
    legs = [
        rod((x, y, 0.1), (x / 4, y / 4, 1.1), 0.045, p.SILVER) for x in (-0.3, 0.3) for y in (-0.25, 0.25)
    ]
    return [
        drum((0, 0, 0), 0.56, 0.12, STONE, 0.46, sides=8),
        drum((0, 0, 0.12), 0.3, 0.01, p.IRON),
        *legs,
        box((0, 0, 0.55), (0.46, 0.4, 0.05), p.WOOD),
        box((0, 0, 1.05), (0.3, 0.26, 0.14), p.YELLOW),
        *(rock((x, 0.42, 0), 0.16, 0.22, p.GOLD, random) for x in (-0.35, 0.3)),
    ]


def deposit(random: Generator, *, gems: bool) -> Model:
    """A full cell of ore. Any first few of its lumps are a thinner one."""
    spots = random.permutation([(x, y) for x in _SPOTS for y in _SPOTS])
    lumps = []
    for index, (x, y) in enumerate(spots + random.uniform(-0.13, 0.13, spots.shape)):
        size = random.uniform(0.08, 0.14)
        if gems:
            lumps.append(drum((x, y, 0), size, 2.6 * size, GEMS[index % 3], 0.02, sides=5))
        else:
            lumps.append(rock((x, y, 0), size, 0.8 * size, ORES[index % 4], random))
    return lumps


def rubble(random: Generator, footprint: tuple[str, ...]) -> Model:
    """Of a building, so its origin is the top-left corner."""
    heap: Model = []
    for y, row in enumerate(footprint):
        for x in (x for x, mark in enumerate(row) if mark == "x"):
            for paint in (*CHARRED, *CHARRED[1:], p.Paint((40, 36, 34), team=0.3)):
                east, south, size = random.uniform((0.15, 0.15, 0.12), (0.85, 0.85, 0.3))
                heap.append(rock((x + east, y + south, 0), size, size, paint, random))
            wall = box((0, 0, 0), (0.6, 0.1, random.uniform(0.15, 0.45)), CHARRED[2], (0.15, 0))
            heap += placed([wall], (x + 0.5, y + 0.5, 0), random.uniform(0, 180))
    return heap or stones(random)
