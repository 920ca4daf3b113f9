"""The terrain, ore and fog under every frame. They are layers, repainted only in the cells that change."""

import math
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import product

import numpy as np
import pygame

from decision_ra.engines.lite.painter.canvas import (
    FloatArray,
    MapCanvas,
    Sprite,
    blur,
    ease,
    opaque,
    to_surface,
)
from decision_ra.engines.lite.painter.effects import chance, glint
from decision_ra.engines.lite.painter.models.scenery import deposit
from decision_ra.engines.lite.painter.raycast import render
from decision_ra.engines.lite.painter.terrain import paint_terrain, paint_with_border
from decision_ra.engines.lite.replay import Header
from decision_ra.engines.lite.scenes import Fog, Scene
from decision_ra.game.base import Cell, Slot

_ORE_VARIANTS = 5
_GLINT_TICKS = 130
_MAX_GLINTS = 24

FOG_BRIGHTNESS = 0.52
_LEVELS = 12


class Background:
    def __init__(self, header: Header, canvas: MapCanvas, view: Slot | None) -> None:
        self._header, self._canvas, self._view = header, canvas, view
        self._gems = set(header.gems)
        self._lumps = cache(self._draw_lumps)
        self._open_water = _open_water(header)
        self._changed = {cell for x, y, _ in header.ore for cell in _around(x, y)}

        self._terrain = (
            opaque(paint_terrain(header, canvas.size)) if view else paint_with_border(header, canvas)
        )
        self._with_ore = self._shown = self._terrain.copy()
        self._fog_layer = FogLayer(header.width, header.height)
        if view:
            self._shown = pygame.Surface(canvas.size, depth=32)
            canvas.sees = self._fog_layer.sees

    def follow(self, scene: Scene) -> None:
        for x, y in scene.ore_changed:
            self._changed.update(_around(x, y))
        if self._view:
            self._fog_layer.follow(scene.fog[self._view])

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
            cells.update(self._fog_layer.relight())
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
                self._shown.blit(self._fog_layer.tile(cell, area.size), area, None, pygame.BLEND_RGB_MULT)

    def _draw_glints(self, tick: float) -> None:
        canvas, water = self._canvas, self._open_water
        count = min(len(water) // 4, _MAX_GLINTS)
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


class FogLayer:
    """The light is known at the corners of cells. All four of an unexplored cell are dark."""

    def __init__(self, columns: int, rows: int) -> None:
        self._columns, self._rows = columns, rows
        self._fog = self._lit_for = Fog(0, 0)
        self._light = np.zeros((rows + 1, columns + 1), np.uint8)

    def sees(self, x: float, y: float) -> bool:
        is_on_map = 0 <= x < self._columns and 0 <= y < self._rows
        return is_on_map and bool(self._fog.visible >> (int(y) * self._columns + int(x)) & 1)

    def follow(self, fog: Fog) -> None:
        self._fog = fog

    def relight(self) -> Iterator[Cell]:
        """The cells whose light has changed since the last call."""
        if self._fog == self._lit_for:
            return iter(())
        self._lit_for = self._fog
        visible, explored = map(self._unpack, self._fog)
        clearing = ease(_at_corners(blur(explored, 3)).mean(axis=0), 0.55, 0.97) * _at_corners(explored).min(
            axis=0
        )
        sight = ease(_at_corners(blur(visible)).mean(axis=0), 0.15, 0.85)
        light = np.rint(clearing * (FOG_BRIGHTNESS + (1 - FOG_BRIGHTNESS) * sight) * _LEVELS).astype(np.uint8)
        moved, self._light = light != self._light, light
        rows, columns = np.nonzero(moved[:-1, :-1] | moved[:-1, 1:] | moved[1:, :-1] | moved[1:, 1:])
        return zip(columns.tolist(), rows.tolist(), strict=True)

    def tile(self, cell: Cell, size: tuple[int, int]) -> pygame.Surface:
        """To multiply the cell's pixels by."""
        x, y = cell
        return _tile(self._light[y : y + 2, x : x + 2].tobytes(), size)

    def _unpack(self, mask: int) -> FloatArray:
        count = self._columns * self._rows
        packed = np.frombuffer(mask.to_bytes((count + 7) // 8, "little"), np.uint8)
        return (
            np.unpackbits(packed, count=count, bitorder="little").reshape(self._rows, -1).astype(np.float32)
        )


def _at_corners(by_cell: FloatArray) -> FloatArray:
    """The four cells around each corner."""
    wide = np.pad(by_cell, 1, mode="edge")
    return np.stack([wide[:-1, :-1], wide[:-1, 1:], wide[1:, :-1], wide[1:, 1:]])


@lru_cache(4096)
def _tile(corners: bytes, size: tuple[int, int]) -> pygame.Surface:
    east, south = ((np.arange(side) + 0.5) / side for side in size)
    levels = np.frombuffer(corners, np.uint8).reshape(2, 2) / _LEVELS
    light = np.column_stack([1 - south, south]) @ levels @ np.stack([1 - east, east])
    # Blue fades last, which makes fog look like dusk.
    return to_surface(255 * light[..., None] ** np.array([1.08, 1, 0.78]))
