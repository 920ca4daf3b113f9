"""The whole map in small, with both sides' actors and the frame of the camera's view."""

import numpy as np
import pygame
from pygame import Rect, Surface

from decision_ra.engines.film import Viewport
from decision_ra.engines.tracking import ORE, Sample, Tracking
from decision_ra.game.base import SIDE_COLORS, SLOTS, Slot
from decision_ra.game.map import BLOCKED, CLEAR, ROUGH, WATER
from decision_ra.render.panels import TEXT, Style, draw_backing, side_text_color

_GROUND = {
    CLEAR: (56, 72, 50),
    ROUGH: (66, 74, 54),
    BLOCKED: (30, 38, 32),
    WATER: (26, 54, 78),
    ORE: (150, 126, 48),
}
_CELLS_WIDE = {"base": 3.5, "building": 2.5, "defense": 1.5, "harvester": 1.5, "armed": 1.2, "unarmed": 1.2}
_BUILDINGS = ("base", "building", "defense")


class Minimap:
    def __init__(self, tracking: Tracking, view: Slot | None, view_size: tuple[int, int]) -> None:
        """`view_size` is that of the frames that the viewports describe."""
        self._terrain, self._view, self._view_size = tracking.terrain, view, view_size
        self._samples = tracking.samples()
        self._sample = Sample(0, [], [])
        self._next = next(self._samples, None)
        self._backdrop: tuple[Surface, Rect] | None = None

    def advance(self, tick: float) -> int:
        """Move to the latest sample at this tick, and return the sample's own. Ticks must not fall."""
        while self._next and self._next.tick <= tick:
            self._sample, self._next = self._next, next(self._samples, None)
        return self._sample.tick

    def draw(self, surface: Surface, style: Style, viewport: Viewport | None) -> None:
        self._backdrop = self._backdrop or self._draw_backdrop(surface.copy(), style)
        backdrop, place = self._backdrop
        surface.blit(backdrop)
        inside, cell = surface.subsurface(place), place.w / len(self._terrain[0])
        looks = {
            (slot, role): (
                inside.map_rgb(SIDE_COLORS[slot] if role in _BUILDINGS else side_text_color(slot)),
                max(2, round(cells * cell)),
            )
            for slot in SLOTS
            for role, cells in _CELLS_WIDE.items()
        }
        for owner, role, x, y, _, is_seen in self._sample.positions:
            if is_seen or self._view in (None, owner):
                color, side = looks[owner, role]
                inside.fill(color, (x * cell - side / 2, y * cell - side / 2, side, side))
        frame = inside.get_rect()
        if viewport:
            edges = (viewport.left, viewport.top, *self._view_size)
            frame = frame.clip([round(edge * cell / viewport.scale) for edge in edges])
        pygame.draw.rect(inside, TEXT, frame, style.px(4 if style.smallest_type else 2))

    def _draw_backdrop(self, surface: Surface, style: Style) -> tuple[Surface, Rect]:
        draw_backing(surface, style)
        colors = [[_GROUND.get(mark, _GROUND[BLOCKED]) for mark in row] for row in self._terrain]
        ground = pygame.surfarray.make_surface(np.array(colors, np.uint8).swapaxes(0, 1))
        place = ground.get_rect().fit(surface.get_rect().inflate(-style.px(16), -style.px(16)))
        surface.blit(pygame.transform.scale(ground, place.size), place)
        return surface, place
