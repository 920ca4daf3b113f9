"""One frame of the video after another: the engine's map, and the overlay around it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pygame
from pygame import Rect, Surface

from decision_ra.engines.film import Frame
from decision_ra.game.base import SLOTS, TICKS_PER_SECOND
from decision_ra.records.config import RuntimeConfig
from decision_ra.records.result import Result
from decision_ra.render import panels
from decision_ra.render.canvas import Canvas
from decision_ra.render.card import draw_card
from decision_ra.render.layout import lay_out
from decision_ra.render.options import RenderOptions
from decision_ra.render.style import BACKGROUND, Style
from decision_ra.render.timeline import Timeline

_MASKS = (0xFF0000, 0xFF00, 0xFF, 0)
_ENGINE_TITLES = {"openra": "OpenRA", "lite": "lite engine"}


class Picture:
    def __init__(self, config: RuntimeConfig, result: Result, timeline: Timeline, options: RenderOptions):
        self._config, self._result, self._timeline = config, result, timeline
        self.layout = lay_out(options.size, (config.map.width, config.map.height))
        self._style = Style(self.layout.scale)
        self._canvas = Canvas(options.size, int.from_bytes(BACKGROUND))
        self._drawn: dict[tuple[int, int], tuple[Any, ...]] = {}
        self._engine = _ENGINE_TITLES[result.engine]
        self._title = (
            config.map.title if options.view is None else f"{config.players[options.view].name}'s view"
        )
        self._pace = f"{self._engine} · {options.speed:g}x"

    def show(self, tick: float, frame: Frame) -> memoryview:
        """The picture at this tick, in yuv420p."""
        layout, timeline = self.layout, self._timeline
        self._canvas.paint(_as_pixels(frame, layout.map), *layout.map.topleft)
        index = timeline.snapshot_index(tick)
        sample = timeline.snapshots[index]
        second = int(tick) // TICKS_PER_SECOND * TICKS_PER_SECOND
        self._update(layout.clock, panels.draw_clock, second, self._title, self._pace)
        self._update(layout.table, panels.draw_table, sample)
        self._update(layout.graph, self._draw_graph, index)
        for slot in SLOTS:
            player = self._config.players[slot]
            silence = "The game's own AI does not explain itself." if player.kind == "cpu" else ""
            self._update(layout.names[slot], panels.draw_name, slot, player.name, sample.stats[slot].score)
            self._update(
                layout.thoughts[slot], panels.draw_thought, slot, timeline.thought(slot, tick), silence
            )
        return self._canvas.yuv()

    def show_card(self, frame: Frame) -> memoryview:
        """The closing card, in yuv420p. Nothing can be shown after it."""
        last_frame = _as_surface(_as_pixels(frame, self.layout.map))
        whole = self.layout.map.unionall([*self.layout.names.values(), self.layout.table])
        setting = f"{self._config.map.title} · {self._engine}"
        self._update(whole, draw_card, self._result, setting, last_frame)
        return self._canvas.yuv()

    def save(self, path: Path) -> None:
        """Write what was last shown as a JPEG."""
        with path.open("wb") as file:
            pygame.image.save(_as_surface(self._canvas.pixels()), file, "jpg")

    def _draw_graph(self, surface: Surface, style: Style, index: int) -> None:
        panels.draw_graph(surface, style, self._timeline.snapshots[: index + 1], self._result.end_tick)

    def _update(self, area: Rect, draw: Callable[..., None], *content: Any) -> None:
        """Draw a panel, unless it already shows this content."""
        if self._drawn.get(area.topleft) == content:
            return
        self._drawn[area.topleft] = content
        surface = Surface(area.size, 0, 32, _MASKS)
        surface.fill(BACKGROUND)
        draw(surface, self._style, *content)
        self._canvas.paint(_as_pixels(np.asarray(surface.get_view("1")).data, area), *area.topleft)


def _as_pixels(frame: Frame, area: Rect) -> np.ndarray[Any, np.dtype[np.uint32]]:
    return np.frombuffer(frame, np.uint32).reshape(area.h, area.w)


def _as_surface(pixels: np.ndarray[Any, np.dtype[np.uint32]]) -> Surface:
    surface = Surface(pixels.shape[::-1], 0, 32, _MASKS)
    surface.get_buffer().write(pixels.tobytes())
    return surface
