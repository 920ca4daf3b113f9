"""The frame, with the map fitted into it. It keeps track of what was drawn, so that only that is wiped."""

from collections.abc import Callable, Sequence

import pygame

from decision_ra.engines.lite.painter.pixels import Color, Sprite

Point = tuple[float, float]
"""In cells."""

MARGIN_COLOR = (14, 16, 20)


class Canvas:
    def __init__(self, width: int, height: int, columns: int, rows: int) -> None:
        self.scale = min(width / columns, height / rows)
        """Pixels a cell."""
        self.size = (max(round(columns * self.scale), 1), max(round(rows * self.scale), 1))
        self.pixels = memoryview(bytearray(width * height * 4))
        self.sees: Callable[[float, float], bool] = lambda x, y: True
        """Whether what happens at a place may be shown."""
        self.margins = ((width - self.size[0]) // 2, (height - self.size[1]) // 2)
        self._frame = pygame.image.frombuffer(self.pixels, (width, height), "BGRA")
        self._frame.fill(MARGIN_COLOR)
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
