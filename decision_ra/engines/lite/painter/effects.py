"""Explosions, smoke and fire. Each is drawn from its age alone, so it looks the same at any speed."""

import math
from functools import lru_cache

import pygame

from decision_ra.engines.lite.painter.canvas import Canvas, Point
from decision_ra.engines.lite.painter.particles import (
    FIRELIGHT,
    SOOT,
    chance,
    fireball,
    glow,
    puff,
    shock_wave,
)
from decision_ra.engines.lite.painter.pixels import Color, Sprite, trimmed

_PUFFS, _PUFF_TICKS, _PLUME_PHASES = 4, 40, 8
_FLICKER_TICKS = 36
_SPARK_COLOR = (255, 214, 120)


def explode(canvas: Canvas, place: Point, radius: float, age: float) -> None:
    """`radius` is in cells. Outside an `age` of 0 to 1 there is nothing to see."""
    x, y = place
    if not (0 <= age < 1 and canvas.sees(x, y)):
        return
    pixels = radius * canvas.scale
    if age < 0.5:
        canvas.shine(glow(FIRELIGHT, 2.2 * pixels, 0.75 - 1.4 * age), x, y)
        if radius >= 1:
            canvas.put(shock_wave(1.9 * pixels, 2 * age), x, y)
    canvas.put(fireball(pixels, age, x + y), x, y - 0.1 - 0.4 * radius * age)
    if radius >= 0.8 and 0.1 < age < 0.6:
        _throw_sparks(canvas, place, radius, age)


def _throw_sparks(canvas: Canvas, place: Point, radius: float, age: float) -> None:
    x, y = place
    for spark in range(5):
        angle, speed = math.tau * chance(x + spark, y), radius * (2 + 1.5 * chance(y + spark, x))
        east, south = speed * math.cos(angle), speed * math.sin(angle) - 1.2 * radius
        path = [(x + east * time, y + south * time + 2.5 * radius * time**2) for time in (age - 0.05, age)]
        canvas.line(_SPARK_COLOR, path)


def plume(
    canvas: Canvas,
    place: Point,
    tick: float,
    seed: float,
    size: float,
    color: Color = SOOT,
    opacity: float = 0.75,
) -> None:
    """Smoke that rises and drifts with the wind."""
    phase = int((tick / _PUFF_TICKS + chance(seed)) * _PLUME_PHASES) % _PLUME_PHASES
    canvas.put(_plume(color, size * canvas.scale, round(opacity, 1), phase), *place)


@lru_cache(1024)
def _plume(color: Color, size: float, opacity: float, phase: int) -> Sprite:
    reach = math.ceil(6 * size) + 2
    sheet = pygame.Surface((2 * reach, 2 * reach), pygame.SRCALPHA)
    for index in range(_PUFFS):
        age = (index + phase / _PLUME_PHASES) / _PUFFS
        smoke, left, top = puff(color, size * (0.5 + age), opacity * min(8 * age, 1 - age**2))
        sheet.blit(
            smoke, (reach + left + size * age * (1 + 1.6 * age), reach + top - size * (0.3 + 3.2 * age))
        )
    return trimmed(Sprite(sheet, -reach, -reach))


def burn(canvas: Canvas, place: Point, tick: float, seed: float, size: float) -> None:
    x, y = place
    canvas.shine(glow(FIRELIGHT, 2.2 * size * canvas.scale, 0.3 + 0.15 * chance(tick // 6, seed)), x, y)
    for index in range(3):
        age = (tick / _FLICKER_TICKS + index / 3 + chance(seed)) % 1
        tongue = fireball(size * canvas.scale * (1 - 0.5 * age), 0.2 + 0.4 * age, index)
        canvas.put(tongue, x + 0.5 * size * (chance(seed, index) - 0.5), y - 1.5 * size * age)
