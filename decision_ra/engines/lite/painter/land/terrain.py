"""Paints the map once: grass and earth, shores, water, cliffs and woods."""

import zlib

import numpy as np
import pygame

from decision_ra.engines.lite.painter.land.props import plant_props
from decision_ra.engines.lite.painter.pixels import Color, Field, blur, ease, noise, ramp, stretch, to_surface
from decision_ra.engines.lite.replay import Header

_LEAST_SCALE, _MOST_SCALE = 6, 26
"""Outside these pixels a cell, the terrain is painted at the limit and resized. It bounds the memory."""
_CLIFF_HEIGHT = 0.62

_GRASS = {-1.4: (62, 86, 52), -0.3: (82, 104, 58), 0.5: (100, 116, 64), 1.5: (126, 130, 76)}
_EARTH = {-1.2: (104, 88, 62), 1.2: (142, 122, 86)}
_WATER = {0.45: (104, 160, 152), 0.62: (52, 120, 134), 0.8: (32, 88, 116), 1.05: (22, 60, 92)}
_ROCK_TOP = {-1.4: (112, 106, 96), 0.2: (146, 138, 122), 1.4: (172, 164, 146)}
_SAND = (186, 168, 122)
_FOAM = (214, 232, 226)


def paint_terrain(header: Header, size: tuple[int, int]) -> pygame.Surface:
    scale = min(max(size[0] / header.width, _LEAST_SCALE), _MOST_SCALE)
    in_limits = scale == size[0] / header.width
    land = _Landscape(
        header, size if in_limits else (round(header.width * scale), round(header.height * scale))
    )
    land.lay_earth()
    land.flood()
    land.raise_cliffs()
    surface = to_surface(land.colors)
    plant_props(surface, header, land.random)
    return surface if in_limits else pygame.transform.smoothscale(surface, size)


class _Landscape:
    def __init__(self, header: Header, size: tuple[int, int]) -> None:
        self.random = np.random.default_rng(zlib.crc32("".join(header.terrain).encode()))
        self._header = header
        self._cells = np.array([list(row) for row in header.terrain])
        self._shape = (size[1], size[0])
        self._scale = size[0] / header.width
        self._broad = self._noise(13, 4)
        self._ragged = self._noise(1.1, 3)
        self._grain = self._noise(0.2, 2)
        self.colors = ramp(self._broad + 0.3 * self._ragged + 0.22 * self._grain, _GRASS)

    def lay_earth(self) -> None:
        """Bare ground where it is rough, under ore, around the bases and in patches."""
        worn = self._where(",M")
        for x, y, _ in self._header.ore:
            worn[y, x] = 1
        rows, columns = np.indices(worn.shape, dtype=np.float32)
        bases = [ease(np.hypot(columns - x, rows - y), 11, 0) for x, y in self._header.starts.values()]
        bare = blur(worn, 2) + 0.42 * np.max(bases, axis=0) + 0.7 * blur(self._where("#"), 3)
        patches = self._spread(bare) + 0.24 * self._noise(6, 3) + 0.13 * self._ragged + 0.07 * self._grain
        self._cover(ramp(self._ragged + 0.6 * self._grain, _EARTH), 0.9 * ease(patches, 0.2, 0.62))

        hills = self._noise(5, 2)
        hills = stretch(blur(hills[::4, ::4], 12), *self._shape)
        shade = (
            1 + self._slope(hills) * 0.2 + 0.035 * self._grain - 0.3 * self._spread(blur(self._where("T")))
        )
        self.colors *= shade[..., None]

    def flood(self) -> None:
        water = self._where("~")
        wet = self._spread(0.55 * water + 0.45 * blur(water)) + 0.07 * self._ragged
        beach = self._spread(blur(water, 2)) + 0.06 * self._ragged + 0.03 * self._grain
        self._cover(_SAND, 0.9 * ease(np.maximum(beach, wet), 0.13, 0.3))
        self._cover((124, 112, 82), 0.7 * ease(wet, 0.33, 0.46))
        ripples = stretch(
            noise(self.random, (self._shape[0], self._shape[1] // 4 + 1), self._scale / 5), *self._shape
        )
        depth = 0.35 * wet + 0.65 * self._spread(blur(water, 5)) + 0.022 * ripples + 0.02 * self._broad
        self._cover(ramp(depth, _WATER), ease(wet, 0.45, 0.5))
        self._cover(
            _FOAM, ease(np.abs(wet - 0.52), 0.06, 0) * ease(self._ragged + self._grain, -1.2, 1) * 0.8
        )

    def raise_cliffs(self) -> None:
        """A stack of slices, each one pixel further up the screen, with a lit slab on top."""
        rock = self._where("#")
        body = self._spread(0.7 * rock + 0.3 * blur(rock)) + 0.16 * self._ragged
        outline = ease(body, 0.44, 0.52)
        tall = round(_CLIFF_HEIGHT * self._scale)
        foot = tall // 3

        shadow = np.max([_shifted(outline, step, foot + step // 4) for step in range(1, tall + 2, 2)], axis=0)
        self.colors *= 1 - 0.42 * blur(shadow, 2)[..., None]

        streaks = stretch(
            noise(self.random, (self._shape[0] // 5 + 1, self._shape[1]), self._scale / 3, 2), *self._shape
        )
        wall = 1 + 0.22 * streaks + (0.3 * np.gradient(body, axis=1) * self._scale).clip(-0.25, 0.3)
        for step in range(tall):
            lower, upper = _shifted(outline, 0, foot - step), _shifted(outline, 0, foot - step - 1)
            shows = np.nonzero(lower > upper)
            tone = wall[shows][:, None] * (0.5 + 0.5 * step / tall) * (116, 102, 88)
            self.colors[shows] += (tone - self.colors[shows]) * lower[shows][:, None]

        inland = self._spread(blur(rock, 2))
        ledges = 2.6 * inland + 0.5 * self._noise(1.7, 3)
        ledges = np.floor(ledges * 2) + ease(ledges * 2 % 1, 0.6, 1)
        relief = 1 + (0.085 * self._slope(blur(ledges))).clip(-0.42, 0.25) + 0.05 * self._grain
        top = ramp(0.45 * ledges - 1.7 + 0.3 * self._ragged, _ROCK_TOP) * relief[..., None]
        top *= (1 + 0.2 * ease(body, 0.66, 0.5))[..., None]
        self._cover(_shifted(top, 0, foot - tall), _shifted(outline, 0, foot - tall))

    def _noise(self, cells: float, octaves: int) -> Field:
        return noise(self.random, self._shape, cells * self._scale, octaves)

    def _where(self, marks: str) -> Field:
        return np.isin(self._cells, list(marks)).astype(np.float32)

    def _spread(self, by_cell: Field) -> Field:
        return stretch(by_cell, *self._shape)

    def _slope(self, heights: Field) -> Field:
        """Positive where the ground faces the sun."""
        south, east = np.gradient(heights)
        return np.asarray((east + 0.6 * south) * self._scale)

    def _cover(self, colors: Field | Color, share: Field) -> None:
        covered = np.nonzero(share)
        paint = colors if isinstance(colors, tuple) else colors[covered]
        under = self.colors[covered]
        self.colors[covered] = under + (paint - under) * share[covered][:, None]


def _shifted(field: Field, east: int, south: int) -> Field:
    """Moved by whole pixels, repeating its edge."""
    height, width = field.shape[:2]
    moved = field.take(np.arange(height) - south, axis=0, mode="clip")
    return moved.take(np.arange(width) - east, axis=1, mode="clip") if east else moved
