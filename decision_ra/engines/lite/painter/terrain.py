"""Paints the map once: grass and earth, trails, water, cliffs, trees, and a border around it."""

import heapq
import math
import zlib
from collections.abc import Callable
from functools import lru_cache
from itertools import product

import numpy as np
import pygame
from numpy.random import Generator, default_rng

from decision_ra.engines.film import LETTERBOX
from decision_ra.engines.lite.painter.canvas import (
    Color,
    FloatArray,
    MapCanvas,
    Sprite,
    blur,
    ease,
    noise,
    opaque,
    ramp,
    stretch,
    to_surface,
)
from decision_ra.engines.lite.painter.models import scenery
from decision_ra.engines.lite.painter.models.solids import Model
from decision_ra.engines.lite.painter.raycast import render
from decision_ra.engines.lite.replay import Header
from decision_ra.game.base import Cell

_MIN_SCALE, _MAX_SCALE = 6, 26
"""Outside these pixels a cell, the terrain is painted at the limit and resized. It bounds the memory."""

_GRASS = {-1.4: (62, 86, 52), -0.3: (82, 104, 58), 0.5: (100, 116, 64), 1.5: (126, 130, 76)}
_EARTH = {-1.2: (106, 93, 64), 1.2: (142, 126, 88)}
_WATER = {0.45: (104, 160, 152), 0.62: (52, 120, 134), 0.8: (32, 88, 116), 1.05: (22, 60, 92)}
_SCREE = {0.2: (122, 112, 92), 0.55: (96, 88, 78), 0.9: (62, 58, 54)}
_SAND = (186, 168, 122)
_FOAM = (214, 232, 226)

_DETAIL = 4
"""Points a cell."""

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

_MAX_BORDER_CELLS = 7


def paint_terrain(header: Header, size: tuple[int, int]) -> pygame.Surface:
    scale = min(max(size[0] / header.width, _MIN_SCALE), _MAX_SCALE)
    in_limits = scale == size[0] / header.width
    landscape = _Landscape(
        header, size if in_limits else (round(header.width * scale), round(header.height * scale))
    )
    landscape.lay_earth()
    landscape.flood()
    landscape.strew_scree()
    surface = to_surface(landscape.colors)
    plant_props(surface, header, landscape.random)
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

    def _trails(self) -> FloatArray:
        blocked = self._where("#~T")
        variation = noise(self.random, blocked.shape, 5).clip(-0.7, 1)
        effort = np.where(blocked, np.inf, 1 + 0.6 * variation + 8 * blur(blocked, 3))
        mines = [(int(x), int(y)) for y, x in np.argwhere(self._cells == "M")]
        return self._spread(trail_map(effort, list(self._header.starts.values()), mines))

    def _noise(self, cells: float, octaves: int) -> FloatArray:
        return noise(self.random, self._shape, cells * self._scale, octaves)

    def _where(self, marks: str) -> FloatArray:
        return np.isin(self._cells, list(marks)).astype(np.float32)

    def _spread(self, by_cell: FloatArray) -> FloatArray:
        return stretch(by_cell, *self._shape)

    def _slope(self, heights: FloatArray) -> FloatArray:
        """Positive where the ground faces the sun."""
        south, east = np.gradient(heights)
        return np.asarray((east + 0.6 * south) * self._scale)

    def _cover(self, colors: FloatArray | Color, share: FloatArray) -> None:
        covered = np.nonzero(share)
        paint = colors if isinstance(colors, tuple) else colors[covered]
        under = self.colors[covered]
        self.colors[covered] = under + (paint - under) * share[covered][:, None]


def trail_map(effort: FloatArray, starts: list[Cell], mines: list[Cell]) -> FloatArray:
    """1 on the decorative trails from bases to mines, else 0. `effort` is the cost of crossing each cell."""
    came_from = _easiest_ways(effort, starts)
    drawing = pygame.Surface((effort.shape[1] * _DETAIL, effort.shape[0] * _DETAIL), depth=32)
    for mine in mines:
        way = [mine]
        while way[-1] in came_from:
            way.append(came_from[way[-1]])
        points = np.array(way) + 0.5
        for _ in range(5):
            points[1:-1] = (points[:-2] + points[1:-1] + points[2:]) / 3
        if len(way) > 1:
            pygame.draw.lines(drawing, "white", False, (points * _DETAIL).tolist(), _DETAIL)
    return blur(pygame.surfarray.array_red(drawing).T.astype(np.float32) / 255, 2)


def _easiest_ways(effort: FloatArray, starts: list[Cell]) -> dict[Cell, Cell]:
    """For each cell, the one before it on the way from the nearest start."""
    efforts = {(x, y): cost for y, row in enumerate(effort.tolist()) for x, cost in enumerate(row)}
    best = dict.fromkeys(starts, 0.0)
    came_from: dict[Cell, Cell] = {}
    frontier = sorted((0.0, start) for start in starts)
    while frontier:
        spent, (x, y) = heapq.heappop(frontier)
        for east, south in product((-1, 0, 1), repeat=2) if spent == best[x, y] else ():
            cell = (x + east, y + south)
            total = spent + efforts.get(cell, math.inf) * math.hypot(east, south)
            if total < best.get(cell, math.inf):
                best[cell], came_from[cell] = total, (x, y)
                heapq.heappush(frontier, (total, cell))
    return came_from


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


def paint_with_border(header: Header, canvas: MapCanvas) -> pygame.Surface:
    """Fills the canvas's margins with woods that fade into the dark, and returns the map's own terrain."""
    east, south = (min(math.ceil(margin / canvas.scale), _MAX_BORDER_CELLS) for margin in canvas.margins)
    inner = pygame.Rect((round(east * canvas.scale), round(south * canvas.scale)), canvas.size)
    landscape = opaque(
        paint_terrain(_widened(header, east, south), inner.inflate(2 * inner.x, 2 * inner.y).size)
    )
    terrain = landscape.subsurface(inner).copy()
    landscape.blit(_fade_out(inner, canvas.scale), (0, 0))
    canvas.surround(landscape, inner.topleft)
    return terrain


def _widened(header: Header, east: int, south: int) -> Header:
    cells = np.array([list(row) for row in header.terrain])
    wide = np.pad(np.where(np.isin(cells, ("#", "~")), cells, "T"), ((south, south), (east, east)), "edge")
    wide[south : south + header.height, east : east + header.width] = cells
    return header.model_copy(
        update={
            "terrain": tuple("".join(row) for row in wide),
            "starts": {slot: (x + east, y + south) for slot, (x, y) in header.starts.items()},
            "ore": tuple((x + east, y + south, bales) for x, y, bales in header.ore),
        }
    )


def _fade_out(inner: pygame.Rect, scale: float) -> pygame.Surface:
    east, south = (
        np.abs(np.arange(2 * start + length, dtype=np.float32) + 0.5 - start - length / 2) - length / 2
        for start, length in ((inner.x, inner.width), (inner.y, inner.height))
    )
    cells_out = np.maximum(east, south[:, None]) / scale
    darkness = ease(cells_out, 0, 1) * 0.2 + ease(cells_out, 0, _MAX_BORDER_CELLS) * 0.8
    return to_surface(np.broadcast_to(np.array(LETTERBOX, np.float32), (*darkness.shape, 3)), darkness)
