"""Shots, from the muzzle's flash to the impact."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from decision_ra.engines.lite.painter import effects
from decision_ra.engines.lite.painter.canvas import THIN_LINE, Color, MapCanvas, Point, Sprite
from decision_ra.engines.lite.painter.effects import chance, explode
from decision_ra.engines.lite.scenes import Scene, Shot
from decision_ra.game.base import SIDE_COLORS

# A frame of the usual video is five ticks, and anything briefer could fall between two.
_FLASH_TICKS = 6
_BOLT_TICKS = 16
_TRAIL_TICKS = 22
_GUN_HEIGHT = 0.27
_COIL_HEIGHT = 1.0


class _Flight:
    """One shot at one moment. Whatever it draws is left out where the viewer cannot see."""

    def __init__(
        self, canvas: MapCanvas, shot: Shot, style: "_ShotStyle", tick: float, height: float
    ) -> None:
        self.canvas, self.shot, self.style, self.tick = canvas, shot, style, tick
        self.age = tick - shot.fired
        self.ticks = max(shot.lands - shot.fired, _FLASH_TICKS if style.blast == 0 else 1)
        self.share = self.age / self.ticks
        self.seed = shot.fired + shot.start[0] + shot.start[1]
        self.length = max(math.dist(shot.start, shot.end), 0.01)
        self._muzzle = min(style.muzzle / self.length, 0.5)
        self._height = height

    def at(self, share: float) -> Point:
        """Where it appears when it has flown this share of its way."""
        (x, y), (end_x, end_y) = self.shot.start, self.shot.end
        along = self._muzzle + (1 - self._muzzle) * share
        height = (
            self._height * (1 - share) + 0.15 * share + self.style.arc * self.length * 4 * share * (1 - share)
        )
        return x + (end_x - x) * along, y + (end_y - y) * along - height

    def put(self, sprite: Sprite, share: float) -> None:
        if self.canvas.sees(*(place := self.at(share))):
            self.canvas.put(sprite, *place)

    def shine(self, color: Color, radius: float, strength: float, share: float) -> None:
        if self.canvas.sees(*(place := self.at(share))):
            self.canvas.shine(effects.glow(color, radius * self.canvas.scale, strength), *place)

    def stroke(self, color: Color, points: list[Point], width: float, tip: float = 1) -> None:
        for ends in pairwise(points):
            if all(self.canvas.sees(*end) for end in ends):
                self.canvas.line(color, ends, width, tip)

    def streak(self, color: Color, cells: float, width: float = THIN_LINE) -> None:
        """It narrows towards its tail."""
        if self.share < 1:
            self.stroke(color, [self.at(self.share), self.at(self.behind(cells))], width, tip=0.3)

    def behind(self, cells: float) -> float:
        return max(self.share - cells / self.length, 0)

    def trail(self, apart: float) -> list[tuple[float, float]]:
        """The shares of the way that it has passed lately, each with an age from 0 to 1."""
        count = math.ceil(self.length / apart)
        ages = (
            (step / count, (self.age - self.ticks * step / count) / _TRAIL_TICKS) for step in range(count + 1)
        )
        return [(share, age) for share, age in ages if 0 <= age < 1]


def _bullet(flight: _Flight) -> None:
    flight.streak((255, 226, 140), 0.5, 0.07)
    if 1 <= flight.share < 3:
        flight.put(effects.puff(effects.DUST, 0.12 * flight.share * flight.canvas.scale, 0.6), 1)


def _shell(flight: _Flight) -> None:
    flight.streak((255, 170, 70), 1.3, 0.07)
    flight.streak((255, 248, 210), 0.4, 0.11)
    if flight.share < 1:
        flight.shine(effects.FIRELIGHT, 0.45, 0.7, flight.share)


def _grenade(flight: _Flight) -> None:
    if flight.share < 1:
        flight.put(effects.puff(effects.SOOT, 0.16 * flight.canvas.scale, 1), flight.share)


def _rocket(flight: _Flight) -> None:
    size, scale = flight.style.blast, flight.canvas.scale
    for share, age in flight.trail(0.18 + 0.14 * size):
        flight.put(
            effects.puff(effects.STEAM, (0.1 + 0.12 * size) * (1 + age) * scale, 0.6 * (1 - age)), share
        )
    if flight.share < 1:
        tail = flight.behind(0.55 * size)
        flight.shine(effects.FIRELIGHT, 0.7 * size, 0.9, tail)
        flight.put(effects.flash(0.22 * size * scale), tail)
        end, neck, nose = (flight.at(flight.behind(cells * size)) for cells in (0.5, 0.16, 0))
        flight.stroke((250, 250, 245), [end, neck], 0.13 * size)
        flight.stroke(SIDE_COLORS[flight.shot.owner], [neck, nose], 0.15 * size, tip=0)


def _flame(flight: _Flight) -> None:
    for share, age in flight.trail(0.3):
        radius = (0.2 + 0.35 * share) * flight.canvas.scale
        flight.put(effects.fireball(radius, 0.1 + 0.9 * age, share), share)


def _bolt(flight: _Flight) -> None:
    if flight.age >= _BOLT_TICKS:
        return
    count = math.ceil(flight.length * 2.2) + 1
    shares = [step / count for step in range(count + 1)]
    for share in shares[::2]:
        flight.shine(effects.ARCLIGHT, 0.9, 0.4, share)
    for strand, (color, width) in enumerate((((110, 170, 255), THIN_LINE), ((240, 250, 255), 0.1))):
        seed = flight.seed + flight.age // 3 + 50 * strand
        points = []
        for share in shares:
            (x, y), sway = flight.at(share), 0.75 if 0 < share < 1 else 0
            points.append((x + sway * (chance(seed, share) - 0.5), y + sway * (chance(share, seed) - 0.5)))
        flight.stroke(color, points, width)
    for end in (0, 1):
        flight.shine((200, 226, 255), 0.8, 1, end)


@dataclass(frozen=True)
class _ShotStyle:
    """Lengths are in cells."""

    draw: Callable[[_Flight], None]
    muzzle: float = 0
    flash: float = 0
    arc: float = 0
    blast: float = 0


_STYLES = {
    "bullet": _ShotStyle(_bullet, muzzle=0.45, flash=0.2),
    "shell": _ShotStyle(_shell, muzzle=0.9, flash=0.45, blast=0.6),
    "flak": _ShotStyle(_shell, muzzle=0.5, flash=0.3, blast=0.35),
    "grenade": _ShotStyle(_grenade, arc=0.25, blast=0.55),
    "missile": _ShotStyle(_rocket, muzzle=0.35, flash=0.25, arc=0.06, blast=0.6),
    "rocket": _ShotStyle(_rocket, flash=0.5, arc=0.2, blast=1.4),
    "flame": _ShotStyle(_flame, muzzle=0.35, blast=0.6),
    "tesla": _ShotStyle(_bolt),
}


def blast_radius(shot: Shot) -> float:
    return _STYLES[shot.kind].blast if shot.kind in _STYLES else 0


def draw_shots(canvas: MapCanvas, scene: Scene) -> None:
    towers = {(figure.x + 0.5, figure.y + 0.5) for figure in scene.figures if figure.type in ("tsla", "ftur")}
    for shot in scene.shots:
        style = _STYLES.get(shot.kind)
        if style is None or scene.tick - shot.lands > _TRAIL_TICKS + 20 * style.blast:
            continue
        (x, y), (end_x, end_y) = shot.start, shot.end
        if not canvas.shows((x + end_x) / 2, (y + end_y) / 2, 0.7 * math.dist(shot.start, shot.end) + 4):
            continue
        tower_height = _COIL_HEIGHT if shot.kind == "tesla" else 2 * _GUN_HEIGHT
        flight = _Flight(
            canvas, shot, style, scene.tick, tower_height if shot.start in towers else _GUN_HEIGHT
        )
        style.draw(flight)
        if style.flash and flight.age < _FLASH_TICKS:
            # Up close, a squad's flashes would hide it if they all stayed at their full size.
            size = style.flash * (1 - 0.1 * int(flight.age) if canvas.viewport else 1)
            flight.shine(effects.FIRELIGHT, 2.4 * size, 0.55, 0)
            flight.put(effects.flash(size * canvas.scale), 0)
        if style.blast:
            explode(canvas, shot.end, style.blast, (scene.tick - shot.lands) / (16 + 20 * style.blast))
