"""The frame to draw on, and helpers for its pixels. Arrays are indexed [y, x], with colours 0 to 255."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from decision_ra.engines.film import LETTERBOX

FloatArray = NDArray[np.floating[Any]]
Color = tuple[int, int, int]

Point = tuple[float, float]
"""In cells."""


class Sprite(NamedTuple):
    surface: pygame.Surface
    left: int
    top: int
    """Of its corner, in pixels from the place where it is put."""


def to_surface(colors: FloatArray, opacity: FloatArray | float = 1) -> pygame.Surface:
    height, width = colors.shape[:2]
    pixels = np.empty((height, width, 4), np.uint8)
    pixels[..., 2::-1] = colors.clip(0, 255)
    pixels[..., 3] = np.clip(opacity, 0, 1) * 255
    return pygame.image.frombuffer(pixels.data, (width, height), "BGRA").copy()


def opaque(surface: pygame.Surface) -> pygame.Surface:
    """A copy without opacity, which is much faster to draw from."""
    copy = pygame.Surface(surface.get_size(), depth=32)
    copy.blit(surface, (0, 0))
    return copy


def centred(colors: FloatArray, opacity: FloatArray | float = 1) -> Sprite:
    return Sprite(to_surface(colors, opacity), -(colors.shape[1] // 2), -(colors.shape[0] // 2))


def trimmed(sprite: Sprite) -> Sprite:
    """Without its clear border."""
    drawn = sprite.surface.get_bounding_rect()
    return Sprite(sprite.surface.subsurface(drawn).copy(), sprite.left + drawn.left, sprite.top + drawn.top)


def ramp(values: FloatArray, stops: dict[float, Color]) -> FloatArray:
    """The colour of each value, on a gradient through `stops`."""
    low, high = min(stops), max(stops)
    steps = np.linspace(low, high, 256)
    table = np.stack(
        [np.interp(steps, list(stops), channel) for channel in zip(*stops.values(), strict=True)]
    )
    indexes = ((values - low) * (255 / (high - low))).clip(0, 255).astype(np.uint8)
    return np.take(table.T.astype(np.float32), indexes, axis=0)


def ease(values: FloatArray, start: float, end: float) -> FloatArray:
    """0 up to `start` and 1 from `end`, smoothly. `start` may be the greater."""
    share = ((values - start) / (end - start)).clip(0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def stretch(grid: FloatArray, height: int, width: int) -> FloatArray:
    """`grid` enlarged smoothly, each of its values landing in the middle of its share of the result."""
    for axis, size in ((1, width), (0, height)):
        count = grid.shape[axis]
        places = ((np.arange(size, dtype=np.float32) + 0.5) * count / size - 0.5).clip(0, count - 1)
        before = places.astype(int)
        share = np.expand_dims(places % 1, 1 - axis)
        first, second = grid.take(before, axis), grid.take(np.minimum(before + 1, count - 1), axis)
        grid = first + (second - first) * share
    return grid


def blur(grid: FloatArray, passes: int = 1) -> FloatArray:
    for _ in range(passes):
        wide = np.pad(grid, 1, mode="edge")
        rows = wide[:-2] + 2 * wide[1:-1] + wide[2:]
        grid = (rows[:, :-2] + 2 * rows[:, 1:-1] + rows[:, 2:]) / 16
    return grid


def noise(random: np.random.Generator, shape: tuple[int, ...], size: float, octaves: int = 1) -> FloatArray:
    """Clouds of about `size` pixels across, mostly between -1 and 1. Each octave adds finer ones."""
    total: FloatArray = np.zeros((1, 1), np.float32)
    for octave in range(octaves):
        rows, columns = (min(int(side * 2**octave / size) + 2, side) for side in shape)
        layer = random.standard_normal((rows, columns), np.float32) * 0.55 ** (octave + 1)
        total = stretch(total, rows, columns) + layer
    return stretch(total, shape[0], shape[1])


class MapCanvas:
    """The frame, with the map fitted into it. It remembers what was drawn, so that only that is wiped."""

    def __init__(self, width: int, height: int, columns: int, rows: int) -> None:
        self.scale = min(width / columns, height / rows)
        """Pixels a cell."""
        self.size = (max(round(columns * self.scale), 1), max(round(rows * self.scale), 1))
        self.pixels = memoryview(bytearray(width * height * 4))
        self.sees: Callable[[float, float], bool] = lambda x, y: True
        """Whether what happens at a place may be shown."""
        self.margins = ((width - self.size[0]) // 2, (height - self.size[1]) // 2)
        self._frame = pygame.image.frombuffer(self.pixels, (width, height), "BGRA")
        self._frame.fill(LETTERBOX)
        self._map = self._frame.subsurface(self.margins, self.size)
        self._stale = [self._map.get_rect()]

    def surround(self, picture: pygame.Surface, map_corner: tuple[int, int]) -> None:
        """Fills the margins from a picture that reaches past the map."""
        self._frame.blit(picture, (self.margins[0] - map_corner[0], self.margins[1] - map_corner[1]))

    def expire(self, area: pygame.Rect) -> None:
        """The background has changed here."""
        self._stale.append(area)

    def wipe(self, background: pygame.Surface) -> None:
        self._map.blits([(background, area, area) for area in self._stale], doreturn=False)
        self._stale.clear()

    def put(self, sprite: Sprite, x: float, y: float, blend: int = 0) -> None:
        surface, left, top = sprite
        place = (round(x * self.scale) + left, round(y * self.scale) + top)
        self._stale.append(self._map.blit(surface, place, None, blend))

    def shine(self, light: Sprite, x: float, y: float) -> None:
        self.put(light, x, y, pygame.BLEND_RGB_ADD)

    def line(self, color: Color, ends: Sequence[Point], width: float = 0) -> None:
        """`width` is in cells. A line is never thinner than a pixel."""
        start, end = ((x * self.scale, y * self.scale) for x, y in ends)
        thickness = round(width * self.scale)
        if thickness > 1:
            area = pygame.draw.line(self._map, color, start, end, thickness)
        else:
            area = pygame.draw.aaline(self._map, color, start, end)
        self._stale.append(area.inflate(2, 2).clip(self._map.get_rect()))
