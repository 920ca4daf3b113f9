"""The background of every frame. It is kept in layers, and repainted only in the cells that change."""

import math
from collections.abc import Iterable
from functools import cache
from itertools import product

import numpy as np
import pygame

from decision_ra.engines.lite.painter.canvas import Canvas
from decision_ra.engines.lite.painter.land.fog import Veil
from decision_ra.engines.lite.painter.land.outskirts import paint_with_outskirts
from decision_ra.engines.lite.painter.land.terrain import paint_terrain
from decision_ra.engines.lite.painter.models.scenery import deposit
from decision_ra.engines.lite.painter.particles import chance, glint
from decision_ra.engines.lite.painter.pixels import Sprite, opaque
from decision_ra.engines.lite.painter.raycast import render
from decision_ra.engines.lite.replay import Header
from decision_ra.engines.lite.scene import Scene
from decision_ra.game.base import Cell, Slot

_ORE_VARIANTS = 5
_GLINT_TICKS = 130
_MOST_GLINTS = 24


class Ground:
    def __init__(self, header: Header, canvas: Canvas, view: Slot | None) -> None:
        self._header, self._canvas, self._view = header, canvas, view
        self._gems = set(header.gems)
        self._lumps = cache(self._draw_lumps)
        self._open_water = _open_water(header)
        self._changed = {cell for x, y, _ in header.ore for cell in _around(x, y)}

        self._terrain = (
            opaque(paint_terrain(header, canvas.size)) if view else paint_with_outskirts(header, canvas)
        )
        self._with_ore = self._shown = self._terrain.copy()
        self._veil = Veil(header.width, header.height)
        if view:
            self._shown = pygame.Surface(canvas.size, depth=32)
            canvas.sees = self._veil.sees

    def follow(self, scene: Scene) -> None:
        for x, y in scene.ore_changed:
            self._changed.update(_around(x, y))
        if self._view:
            self._veil.follow(scene.fog[self._view])

    def scar(self, mark: Sprite, x: float, y: float) -> None:
        """Marks the terrain for good."""
        scale = self._canvas.scale
        area = self._terrain.blit(mark.surface, (round(x * scale) + mark.left, round(y * scale) + mark.top))
        columns = range(int(area.left / scale), math.ceil(area.right / scale))
        self._changed.update(product(columns, range(int(area.top / scale), math.ceil(area.bottom / scale))))

    def draw(self, scene: Scene) -> None:
        cells = {
            (x, y) for x, y in self._changed if 0 <= x < self._header.width and 0 <= y < self._header.height
        }
        self._changed.clear()
        for cell in cells:
            self._repaint(cell, scene.ore)
        if self._view:
            cells.update(self._veil.relight())
            self._darken(cells)
        for cell in cells:
            self._canvas.expire(self._area(cell))
        self._canvas.wipe(self._shown)
        self._draw_glints(scene.tick)

    def _area(self, cell: Cell) -> pygame.Rect:
        (x, y), scale = cell, self._canvas.scale
        left, top = round(x * scale), round(y * scale)
        return pygame.Rect(left, top, round((x + 1) * scale) - left, round((y + 1) * scale) - top)

    def _repaint(self, cell: Cell, ore: dict[Cell, int]) -> None:
        area, scale = self._area(cell), self._canvas.scale
        self._with_ore.set_clip(area)
        self._with_ore.blit(self._terrain, area, area)
        # Lumps spill over the edges of their cells.
        for x, y in _around(*cell):
            if bales := ore.get((x, y)):
                lumps, left, top = self._lumps((x, y) in self._gems, int(chance(x, y) * _ORE_VARIANTS), bales)
                self._with_ore.blit(lumps, (round((x + 0.5) * scale) + left, round((y + 0.5) * scale) + top))

    def _draw_lumps(self, gems: bool, variant: int, bales: int) -> Sprite:
        full = deposit(np.random.default_rng(variant), gems=gems)
        count = math.ceil(len(full) * bales / self._header.most_bales)
        return render(full[:count], self._canvas.scale, outline=0.1).sprite()

    def _darken(self, cells: Iterable[Cell]) -> None:
        for cell in cells:
            if area := self._area(cell):
                self._shown.blit(self._with_ore, area, area)
                self._shown.blit(self._veil.tile(cell, area.size), area, None, pygame.BLEND_RGB_MULT)

    def _draw_glints(self, tick: float) -> None:
        canvas, water = self._canvas, self._open_water
        count = min(len(water) // 4, _MOST_GLINTS)
        for index in range(count):
            wave, age = divmod(tick / _GLINT_TICKS + index / count, 1)
            x, y = water[int(chance(index, wave) * len(water))]
            if canvas.sees(x, y):
                canvas.put(glint(canvas.scale, age), x + 0.2 + 0.6 * age, y + chance(wave, index))


def _around(x: int, y: int) -> list[Cell]:
    return [(x + east, y + south) for south in (-1, 0, 1) for east in (-1, 0, 1)]


def _open_water(header: Header) -> list[Cell]:
    water = {(x, y) for y, row in enumerate(header.terrain) for x, mark in enumerate(row) if mark == "~"}
    return sorted(cell for cell in water if water.issuperset(_around(*cell)))
