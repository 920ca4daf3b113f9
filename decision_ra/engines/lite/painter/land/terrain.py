"""Paints the map once: grass and earth, shores, water, cliffs and woods."""

import zlib

import numpy as np
import pygame

from decision_ra.engines.lite.painter.land.props import plant_props
from decision_ra.engines.lite.painter.land.trails import trail_map
from decision_ra.engines.lite.painter.pixels import Color, Field, blur, ease, noise, ramp, stretch, to_surface
from decision_ra.engines.lite.replay import Header

_LEAST_SCALE, _MOST_SCALE = 6, 26
"""Outside these pixels a cell, the terrain is painted at the limit and resized. It bounds the memory."""

_GRASS = {-1.4: (62, 86, 52), -0.3: (82, 104, 58), 0.5: (100, 116, 64), 1.5: (126, 130, 76)}
_EARTH = {-1.2: (106, 93, 64), 1.2: (142, 126, 88)}
_WATER = {0.45: (104, 160, 152), 0.62: (52, 120, 134), 0.8: (32, 88, 116), 1.05: (22, 60, 92)}
_SCREE = {0.2: (122, 112, 92), 0.55: (96, 88, 78), 0.9: (62, 58, 54)}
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
    land.strew_scree()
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
        self._grain = self._noise(0.14, 2)
        self.colors = ramp(self._broad + 0.3 * self._ragged + 0.36 * self._grain, _GRASS)

    def lay_earth(self) -> None:
        """Bare ground where it is rough, under ore, around the bases and in patches."""
        worn = self._where(",M")
        for x, y, _ in self._header.ore:
            worn[y, x] = 1
        rows, columns = np.indices(worn.shape, dtype=np.float32)
        bases = [ease(np.hypot(columns - x, rows - y), 11, 0) for x, y in self._header.starts.values()]
        bare = blur(worn, 2) + 0.42 * np.max(bases, axis=0) + 0.7 * blur(self._where("#"), 3)
        patches = self._spread(bare) + 0.24 * self._noise(6, 3) + 0.13 * self._ragged + 0.07 * self._grain
        patches = np.maximum(patches, self._trails() * (0.78 + 0.12 * self._ragged + 0.14 * self._grain))
        self._cover(ramp(self._ragged + 0.6 * self._grain, _EARTH), 0.9 * ease(patches, 0.2, 0.62))

        hills = self._noise(5, 2)
        hills = stretch(blur(hills[::4, ::4], 12), *self._shape)
        shade = (
            1 + self._slope(hills) * 0.2 + 0.045 * self._grain - 0.3 * self._spread(blur(self._where("T")))
        )
        self.colors *= shade[..., None]

    def flood(self) -> None:
        water = self._where("~")
        wet = self._spread(0.3 * water + 0.7 * blur(water)) + 0.1 * self._ragged
        beach = self._spread(blur(water, 2)) + 0.06 * (self._ragged + self._broad) + 0.03 * self._grain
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

    def strew_scree(self) -> None:
        """The dark ground between the crags that make up a cliff."""
        rock = self._spread(blur(self._where("#"))) + 0.1 * self._ragged + 0.08 * self._grain
        self._cover(ramp(rock + 0.12 * self._grain, _SCREE), ease(rock, 0.15, 0.4))

    def _trails(self) -> Field:
        blocked = self._where("#~T")
        whim = noise(self.random, blocked.shape, 5).clip(-0.7, 1)
        effort = np.where(blocked, np.inf, 1 + 0.6 * whim + 8 * blur(blocked, 3))
        mines = [(int(x), int(y)) for y, x in np.argwhere(self._cells == "M")]
        return self._spread(trail_map(effort, list(self._header.starts.values()), mines))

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
