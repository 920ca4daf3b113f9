"""The living: units and buildings, with their smoke and their health bars."""

import math
from functools import lru_cache

import pygame

from decision_ra.engines.lite.painter.canvas import Canvas
from decision_ra.engines.lite.painter.effects import burn, plume
from decision_ra.engines.lite.painter.land.fog import FOG_BRIGHTNESS
from decision_ra.engines.lite.painter.particles import ARCLIGHT, DUST, STEAM, chance, flash, glow, puff
from decision_ra.engines.lite.painter.pixels import Sprite
from decision_ra.engines.lite.painter.raycast import TILT
from decision_ra.engines.lite.painter.wardrobe import RISE_STEPS, Outfit, Pose, Wardrobe
from decision_ra.engines.lite.scene import Figure, Scene

_SMOKING_HEALTH, _BURNING_HEALTH = 55, 28
_WOUNDED_HEALTH = 50
_STRIDE_TICKS = 6
_RECOIL_TICKS, _RECOIL_CELLS = 10, 0.12
_RELOAD_TICKS = 150
_BAR_COLORS = ((50, (92, 226, 96)), (25, (250, 208, 56)), (-1, (250, 72, 52)))


class Figures:
    def __init__(self, canvas: Canvas, wardrobe: Wardrobe) -> None:
        self._canvas, self._wardrobe = canvas, wardrobe

    def draw(self, scene: Scene) -> None:
        cast = [(figure, self._wardrobe[figure.type]) for figure in scene.figures]
        cast.sort(key=lambda entry: entry[0].y + entry[1].front)
        for figure, outfit in cast:
            if outfit.is_building:
                self._draw_building(figure, outfit, scene.tick)
            else:
                self._draw_unit(figure, outfit, scene.tick)
        for figure, outfit in cast:
            if not (outfit.is_infantry or figure.remembered):
                self._draw_activity(figure, outfit, scene.tick)
                self._draw_damage(figure, outfit, scene.tick)

    def draw_health(self, scene: Scene) -> None:
        scale = self._canvas.scale
        for figure in scene.figures:
            outfit = self._wardrobe[figure.type]
            # Splash grazes a whole squad at once, which would vanish under its bars.
            if figure.health < (_WOUNDED_HEALTH if outfit.is_infantry else 100) and not figure.remembered:
                width = max(round(0.9 * outfit.width * scale), 3)
                bar = _health_bar(
                    width, max(round(scale / (18 if outfit.is_infantry else 9)), 1), figure.health
                )
                self._canvas.put(bar, figure.x + outfit.middle[0], figure.y + outfit.top)

    def _draw_building(self, figure: Figure, outfit: Outfit, tick: float) -> None:
        design, owner, x, y = outfit.design, figure.owner, figure.x, figure.y
        if figure.built < 1:
            self._canvas.put(outfit.sprite(owner, "rising", 0, int(figure.built * RISE_STEPS)), x, y)
            return
        is_dim = figure.remembered or figure.state == "offline"
        brightness = FOG_BRIGHTNESS if is_dim else 0.8 if figure.health < _SMOKING_HEALTH else 1
        self._canvas.put(outfit.sprite(owner, "body", 0, 0, brightness), x, y)
        if design.turret:
            facing = outfit.facing_step(0 if is_dim else design.spin * tick + 70 * figure.id)
            self._canvas.put(
                outfit.sprite(owner, "turret", facing, 0, brightness),
                x + design.pivot[0],
                y + design.pivot[1],
            )

    def _draw_unit(self, figure: Figure, outfit: Outfit, tick: float) -> None:
        design, x, y = outfit.design, figure.x, figure.y
        pose: Pose = "body"
        step = 0
        if figure.state == "prone":
            pose = "crouching"
        elif figure.moving and design.strides:
            pose, step = "stride", int(tick / _STRIDE_TICKS + figure.id) % len(design.strides)
        elif design.spent and figure.since_shot < _RELOAD_TICKS:
            pose = "spent"
        if figure.moving and not outfit.is_infantry:
            self._draw_dust(figure, tick, -0.6)
        self._canvas.put(outfit.sprite(figure.owner, pose, outfit.facing_step(figure.facing), step), x, y)
        if design.turret:
            if figure.since_shot < _RECOIL_TICKS:
                x, y = _ahead(figure, figure.turret, _RECOIL_CELLS * (figure.since_shot / _RECOIL_TICKS - 1))
            self._canvas.put(outfit.sprite(figure.owner, "turret", outfit.facing_step(figure.turret)), x, y)

    def _draw_dust(self, figure: Figure, tick: float, ahead: float) -> None:
        for offset in (0, 0.5):
            age = (tick / 30 + offset + chance(figure.id)) % 1
            dust = puff(DUST, (0.3 + 0.25 * age) * self._canvas.scale, 0.45 * (1 - age))
            self._canvas.put(dust, *_ahead(figure, figure.facing, ahead * (1 + age)))

    def _draw_activity(self, figure: Figure, outfit: Outfit, tick: float) -> None:
        canvas, design, x, y = self._canvas, outfit.design, figure.x, figure.y
        if outfit.is_building and figure.built < 1:
            for column in range(int(outfit.width) + 1):
                canvas.put(
                    puff(DUST, (0.5 + 0.5 * figure.built) * canvas.scale, 0.8 - 0.6 * figure.built),
                    x + column,
                    y + outfit.front + 0.5,
                )
        elif figure.state != "offline":
            for east, south, up in design.chimneys:
                plume(canvas, (x + east, y + south - up * TILT), tick, figure.id + east, 0.27, STEAM, 0.42)
            if design.coil:
                east, south, up = design.coil
                pulse = 0.5 + 0.2 * math.sin(tick / 12 + figure.id)
                canvas.shine(glow(ARCLIGHT, 0.65 * canvas.scale, pulse), x + east, y + south - up * TILT)
        if figure.state == "harvesting":
            self._draw_dust(figure, tick, 0.55)
        elif figure.state == "repairing":
            east, south = (
                outfit.width * 0.7 * (chance(tick // 8, figure.id + axis) - 0.5) for axis in (0, 1)
            )
            canvas.put(
                flash(0.3 * canvas.scale), x + outfit.middle[0] + east, y + outfit.middle[1] + south - 0.3
            )

    def _draw_damage(self, figure: Figure, outfit: Outfit, tick: float) -> None:
        x, y = figure.x + outfit.middle[0], figure.y + outfit.middle[1] - 0.3
        if not outfit.is_building:
            if figure.health < _BURNING_HEALTH:
                plume(self._canvas, (x, y), tick, figure.id, 0.3)
        elif figure.health < _SMOKING_HEALTH:
            spread = 0.6 * (outfit.width - 0.7)
            for spot in range(math.ceil(outfit.width * 0.6)):
                place = (
                    x + spread * (chance(figure.id, spot) - 0.5),
                    y + spread * (chance(spot, figure.id) - 0.5),
                )
                plume(self._canvas, place, tick, figure.id + spot, 0.55, opacity=0.95)
                if figure.health < _BURNING_HEALTH:
                    burn(self._canvas, place, tick, figure.id + spot, 0.45)


def _ahead(figure: Figure, degrees: float, cells: float) -> tuple[float, float]:
    angle = math.radians(degrees)
    return figure.x + cells * math.sin(angle), figure.y - cells * math.cos(angle)


@lru_cache(1024)
def _health_bar(width: int, height: int, percent: int) -> Sprite:
    bar = pygame.Surface((width + 2, height + 2), pygame.SRCALPHA)
    bar.fill((12, 14, 12, 170))
    color = next(color for least, color in _BAR_COLORS if percent > least)
    bar.fill(color, (1, 1, math.ceil(width * percent / 100), height))
    return Sprite(bar, -width // 2 - 1, -height)
