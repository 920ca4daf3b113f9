"""Between numpy's arrays and pygame's surfaces. Arrays are indexed [y, x], and colours run from 0 to 255."""

from typing import Any, NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

Field = NDArray[np.floating[Any]]
Color = tuple[int, int, int]


class Sprite(NamedTuple):
    surface: pygame.Surface
    left: int
    top: int
    """Of its corner, in pixels from the place where it is put."""


def to_surface(colors: Field, opacity: Field | float = 1) -> pygame.Surface:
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


def centred(colors: Field, opacity: Field | float = 1) -> Sprite:
    return Sprite(to_surface(colors, opacity), -(colors.shape[1] // 2), -(colors.shape[0] // 2))


def trimmed(sprite: Sprite) -> Sprite:
    """Without its clear border."""
    drawn = sprite.surface.get_bounding_rect()
    return Sprite(sprite.surface.subsurface(drawn).copy(), sprite.left + drawn.left, sprite.top + drawn.top)


def ramp(values: Field, stops: dict[float, Color]) -> Field:
    """The colour of each value, on a gradient through `stops`."""
    low, high = min(stops), max(stops)
    steps = np.linspace(low, high, 256)
    table = np.stack(
        [np.interp(steps, list(stops), channel) for channel in zip(*stops.values(), strict=True)]
    )
    indexes = ((values - low) * (255 / (high - low))).clip(0, 255).astype(np.uint8)
    return np.take(table.T.astype(np.float32), indexes, axis=0)


def ease(values: Field, start: float, end: float) -> Field:
    """0 up to `start` and 1 from `end`, smoothly. `start` may be the greater."""
    share = ((values - start) / (end - start)).clip(0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def stretch(grid: Field, height: int, width: int) -> Field:
    """`grid` enlarged smoothly, each of its values landing in the middle of its share of the result."""
    for axis, size in ((1, width), (0, height)):
        count = grid.shape[axis]
        places = ((np.arange(size, dtype=np.float32) + 0.5) * count / size - 0.5).clip(0, count - 1)
        before = places.astype(int)
        share = np.expand_dims(places % 1, 1 - axis)
        first, second = grid.take(before, axis), grid.take(np.minimum(before + 1, count - 1), axis)
        grid = first + (second - first) * share
    return grid


def blur(grid: Field, passes: int = 1) -> Field:
    for _ in range(passes):
        wide = np.pad(grid, 1, mode="edge")
        rows = wide[:-2] + 2 * wide[1:-1] + wide[2:]
        grid = (rows[:, :-2] + 2 * rows[:, 1:-1] + rows[:, 2:]) / 16
    return grid


def noise(random: np.random.Generator, shape: tuple[int, ...], size: float, octaves: int = 1) -> Field:
    """Clouds of about `size` pixels across, mostly between -1 and 1. Each octave adds finer ones."""
    total: Field = np.zeros((1, 1), np.float32)
    for octave in range(octaves):
        rows, columns = (min(int(side * 2**octave / size) + 2, side) for side in shape)
        layer = random.standard_normal((rows, columns), np.float32) * 0.55 ** (octave + 1)
        total = stretch(total, rows, columns) + layer
    return stretch(total, shape[0], shape[1])
