"""Trees, stones, ore and rubble. No two are alike, and each stands around its origin."""

import numpy as np
from numpy.random import Generator

from decision_ra.engines.lite.painter.models import paints as p
from decision_ra.engines.lite.painter.models.solids import Model, box, drum, placed, rock, rod

STONE = p.Paint((136, 128, 116))
ORES = [p.Paint((240, 190, 60)), p.Paint((214, 156, 44)), p.Paint((255, 220, 104))]
GEMS = [p.Paint((196, 96, 240)), p.Paint((70, 226, 200)), p.Paint((236, 170, 255))]
CHARRED = [p.Paint((44, 41, 40)), p.Paint((70, 64, 60)), p.Paint((104, 96, 88))]


def _varied(color: tuple[int, int, int], random: Generator) -> p.Paint:
    red, green, blue = np.multiply(color, random.uniform(0.85, 1.15) + random.uniform(-0.07, 0.07, 3))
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
    places = random.uniform((-0.25, -0.2, 0.22), (0.25, 0.2, 0.42), (3, 3))
    return [rock((x, y, 0), size, 1.4 * size, STONE, random) for x, y, size in places]


def mine(random: Generator) -> Model:
    derrick = [
        rod((x, y, 0.1), (x / 5, y / 5, 1.0), 0.04, p.WOOD) for x in (-0.3, 0.3) for y in (-0.25, 0.25)
    ]
    return [
        drum((0, 0, 0), 0.56, 0.2, p.Paint((120, 92, 56)), 0.38),
        drum((0, 0, 0.2), 0.28, 0.01, p.BLACK),
        *derrick,
        box((0, 0, 0.95), (0.3, 0.26, 0.12), p.GOLD),
        *(rock((x, 0.42, 0), 0.14, 0.2, p.GOLD, random) for x in (-0.35, 0.3)),
    ]


def deposit(random: Generator, *, gems: bool) -> Model:
    """A full cell of ore. Any first few of its lumps are a thinner one."""
    spots = random.permutation([(x, y) for x in (-0.33, 0, 0.33) for y in (-0.33, 0, 0.33)])
    lumps = []
    for index, (x, y) in enumerate(spots + random.uniform(-0.15, 0.15, spots.shape)):
        size = random.uniform(0.09, 0.13) + 0.006 * index
        if gems:
            lumps.append(drum((x, y, 0), size, 2.6 * size, GEMS[index % 3], 0.02, sides=5))
        else:
            lumps.append(rock((x, y, 0), size, 1.1 * size, ORES[index % 3], random))
    return lumps


def rubble(random: Generator, footprint: tuple[str, ...]) -> Model:
    """Of a building, so its origin is the top-left corner."""
    heap: Model = []
    for y, row in enumerate(footprint):
        for x in (x for x, mark in enumerate(row) if mark == "x"):
            for paint in (*CHARRED, CHARRED[1]):
                east, south, size = random.uniform((0.15, 0.15, 0.12), (0.85, 0.85, 0.3))
                heap.append(rock((x + east, y + south, 0), size, size, paint, random))
            wall = box((0, 0, 0), (0.6, 0.1, random.uniform(0.15, 0.45)), CHARRED[2], (0.15, 0))
            heap += placed([wall], (x + 0.5, y + 0.5, 0), random.uniform(0, 180))
    return heap or stones(random)
