"""Trees, stones and mines, set out on the terrain."""

from collections.abc import Callable

import pygame
from numpy.random import Generator

from decision_ra.engines.lite.painter.models import scenery
from decision_ra.engines.lite.painter.models.solids import Model
from decision_ra.engines.lite.painter.raycast import render
from decision_ra.engines.lite.replay import Header

Prop = Callable[[Generator], Model]

_VARIANTS = 5
_CHANCES: dict[str, dict[Prop, float]] = {
    ".": {scenery.bush: 0.012, scenery.stones: 0.004},
    ",": {scenery.stones: 0.45, scenery.bush: 0.1},
    "#": {scenery.crag: 0.22, scenery.bush: 0.08},
    "T": {scenery.fir: 1, scenery.oak: 0.55},
    "M": {scenery.mine: 1},
}
"""Of each prop, in a cell of each terrain."""


def plant_props(surface: pygame.Surface, header: Header, random: Generator) -> None:
    scale = surface.get_width() / header.width
    props = dict.fromkeys(prop for chances in _CHANCES.values() for prop in chances)
    sprites = {
        prop: [render(prop(random), scale, outline=0.25).sprite() for _ in range(_VARIANTS)] for prop in props
    }
    planted = []
    for row, marks in enumerate(header.terrain):
        for column, mark in enumerate(marks):
            for prop, chance in _CHANCES.get(mark, {}).items():
                if random.random() < chance:
                    east, south = (0, 0) if mark == "M" else random.uniform(-0.3, 0.3, 2)
                    y = row + south + (0.2 if mark == "#" else 0.6)
                    planted.append((y, column + east + 0.5, sprites[prop][random.integers(_VARIANTS)]))
    for y, x, sprite in sorted(planted, key=lambda entry: entry[0]):
        surface.blit(sprite.surface, (x * scale + sprite.left, y * scale + sprite.top))
