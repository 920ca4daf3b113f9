"""Trees, stones and mines, set out on the terrain."""

from collections.abc import Callable
from functools import lru_cache

import pygame
from numpy.random import Generator, default_rng

from decision_ra.engines.lite.painter.models import scenery
from decision_ra.engines.lite.painter.models.solids import Model
from decision_ra.engines.lite.painter.pixels import Sprite
from decision_ra.engines.lite.painter.raycast import render
from decision_ra.engines.lite.replay import Header

Prop = Callable[[Generator], Model]

_VARIANTS = 6
_CHANCES: dict[str, dict[Prop, float]] = {
    ".": {scenery.tuft: 0.06, scenery.bush: 0.012, scenery.stones: 0.005},
    ",": {scenery.stones: 0.45, scenery.bush: 0.1},
    "#": {scenery.crag: 1, scenery.stones: 0.5, scenery.bush: 0.1},
    "^": {scenery.bluff: 1},
    "T": {scenery.fir: 1, scenery.oak: 0.55},
    "M": {scenery.mine: 1},
}
"""Of each prop, in a cell of each terrain. `^` is a cliff with more cliff on every side."""


def plant_props(surface: pygame.Surface, header: Header, random: Generator) -> None:
    scale = surface.get_width() / header.width
    planted = []
    for row, marks in enumerate(header.terrain):
        for column, mark in enumerate(marks):
            kind = "^" if mark == "#" and _is_enclosed(header.terrain, column, row) else mark
            for prop, chance in _CHANCES.get(kind, {}).items():
                if random.random() < chance:
                    east, south = (0, 0) if mark == "M" else random.uniform(-0.3, 0.3, 2)
                    y = row + south + 0.6
                    planted.append(
                        (y, column + east + 0.5, _sprite(prop, int(random.integers(_VARIANTS)), scale))
                    )
    for y, x, sprite in sorted(planted, key=lambda entry: entry[0]):
        surface.blit(sprite.surface, (x * scale + sprite.left, y * scale + sprite.top))


@lru_cache(128)
def _sprite(prop: Prop, variant: int, scale: float) -> Sprite:
    return render(prop(default_rng(variant)), scale, outline=0.25).sprite()


def _is_enclosed(terrain: tuple[str, ...], x: int, y: int) -> bool:
    across = terrain[y][max(x - 1, 0) : x + 2]
    down = [row[x] for row in terrain[max(y - 1, 0) : y + 2]]
    return {*across, *down} == {terrain[y][x]}
