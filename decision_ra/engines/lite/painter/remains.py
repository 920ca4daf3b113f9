"""What a fight leaves: the dead, burning wrecks and rubble for a while, and scorched earth for good."""

import math
from functools import lru_cache

from decision_ra.engines.lite.painter.canvas import Canvas, Point
from decision_ra.engines.lite.painter.effects import burn, explode, plume
from decision_ra.engines.lite.painter.land.fog import FOG_BRIGHTNESS
from decision_ra.engines.lite.painter.land.ground import Ground
from decision_ra.engines.lite.painter.particles import DUST, chance, puff, scorch
from decision_ra.engines.lite.painter.pixels import Sprite
from decision_ra.engines.lite.painter.shots import blast_radius
from decision_ra.engines.lite.painter.wardrobe import RISE_STEPS, Outfit, Pose, Wardrobe
from decision_ra.engines.lite.scene import RISE_TICKS, Death, Scene

_MOST_REMAINS = 200
_BODY_TICKS, _WRECK_TICKS, _RUBBLE_TICKS = 250, 1100, 6000
_FADE_TICKS, _FADE_STEPS = 150, 6
_BLAST_TICKS = 55
_BURN_TICKS = 300


class Remains:
    def __init__(self, canvas: Canvas, wardrobe: Wardrobe, ground: Ground) -> None:
        self._canvas, self._wardrobe, self._ground = canvas, wardrobe, ground
        self._deaths: list[Death] = []
        self._tick = -math.inf

    def follow(self, scene: Scene) -> None:
        scale = self._canvas.scale
        for shot in scene.shots:
            if self._tick < shot.lands <= scene.tick and (radius := blast_radius(shot)) > 0.5:
                self._scorch(shot.end, 0.85 * radius * scale, 0.16 if radius < 1 else 0.5)
        for death in scene.deaths:
            if death.tick > self._tick:
                self._deaths.append(death)
                outfit = self._wardrobe[death.figure.type]
                if death.cause == "killed" and not outfit.is_infantry:
                    self._scorch(_middle(death, outfit), (0.5 + 0.6 * outfit.width) * scale, 0.75)
        self._tick = scene.tick
        self._deaths = [death for death in self._deaths if self._time_left(death) > 0][-_MOST_REMAINS:]

    def _scorch(self, place: Point, radius: float, depth: float) -> None:
        if self._canvas.sees(*place):
            self._ground.scar(scorch(radius, depth, sum(place)), *place)

    def _time_left(self, death: Death) -> float:
        outfit = self._wardrobe[death.figure.type]
        lasts = _RUBBLE_TICKS if outfit.is_building else _BODY_TICKS if outfit.is_infantry else _WRECK_TICKS
        return death.tick + (RISE_TICKS if death.cause == "sold" else lasts) - self._tick

    def draw_wrecks(self) -> None:
        for death in self._deaths:
            self._canvas.put(self._wreck(death, self._time_left(death)), death.figure.x, death.figure.y)

    def _wreck(self, death: Death, left: float) -> Sprite:
        figure, outfit = death.figure, self._wardrobe[death.figure.type]
        if death.cause == "sold":
            return outfit.sprite(
                figure.owner, "rising", 0, min(int(RISE_STEPS * left / RISE_TICKS), RISE_STEPS - 1)
            )
        # A few facings do for a wreck.
        facing = 0 if outfit.is_building else outfit.facing_step(figure.facing // 45 * 45)
        is_dim = outfit.is_infantry or not self._canvas.sees(*_middle(death, outfit))
        pose: Pose = "lying" if outfit.is_infantry else "wreck"
        sprite = outfit.sprite(figure.owner, pose, facing, 0, FOG_BRIGHTNESS if is_dim else 1)
        return sprite if left >= _FADE_TICKS else _faded(sprite, int(_FADE_STEPS * left / _FADE_TICKS))

    def draw_fires(self) -> None:
        for death in self._deaths:
            outfit, age = self._wardrobe[death.figure.type], self._tick - death.tick
            if age >= _BURN_TICKS or not self._canvas.sees(*(middle := _middle(death, outfit))):
                continue
            if death.cause == "killed" and not outfit.is_infantry:
                self._draw_fire(middle, outfit, age, death.figure.id)
            elif age < RISE_TICKS:
                share = age / RISE_TICKS
                self._canvas.put(
                    puff(DUST, outfit.width * (0.5 + 0.4 * share) * self._canvas.scale, 0.7 * (1 - share)),
                    *middle,
                )

    def _draw_fire(self, middle: Point, outfit: Outfit, age: float, seed: int) -> None:
        canvas, (x, y), width = self._canvas, middle, outfit.width
        strength = 1 - age / _BURN_TICKS
        plume(canvas, middle, age, seed, 0.3 + 0.15 * width, opacity=min(1.5 * strength, 0.8))
        if strength > 0.4:
            burn(canvas, middle, age, seed, (0.24 + 0.14 * width) * strength)
        explode(canvas, middle, 0.6 + 0.55 * width, age / _BLAST_TICKS)
        if outfit.is_building:
            for blast in range(1, 2 * int(width) + 1):
                place = (x + width * (chance(seed, blast) - 0.5), y + width * (chance(blast, seed) - 0.6))
                explode(canvas, place, 0.95, (age - 9 * blast) / _BLAST_TICKS)


def _middle(death: Death, outfit: Outfit) -> Point:
    return death.figure.x + outfit.middle[0], death.figure.y + outfit.middle[1]


@lru_cache(256)
def _faded(sprite: Sprite, step: int) -> Sprite:
    surface = sprite.surface.copy()
    surface.set_alpha(255 * (step + 1) // (_FADE_STEPS + 1))
    return sprite._replace(surface=surface)
