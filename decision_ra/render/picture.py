"""Draws each frame of the video: the engine's map, and the overlay around it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pygame
from pygame import Rect, Surface

from decision_ra.engines.film import Frame, VersionedPixels, Viewport
from decision_ra.engines.tracking import Tracking
from decision_ra.game.base import TICKS_PER_SECOND
from decision_ra.records.config import RuntimeConfig
from decision_ra.records.result import Result
from decision_ra.render import cards, panels
from decision_ra.render.canvas import YuvCanvas
from decision_ra.render.layout import lay_out
from decision_ra.render.minimap import Minimap
from decision_ra.render.options import RenderOptions
from decision_ra.render.panels import BACKGROUND, Style
from decision_ra.render.timeline import Timeline, short_name

_MASKS = (0xFF0000, 0xFF00, 0xFF, 0)
_ENGINE_TITLES = {"openra": "OpenRA", "lite": "lite engine"}
_VIEWS = {"a": "Red view", "b": "Blue view"}


class Picture:
    def __init__(
        self,
        config: RuntimeConfig,
        result: Result,
        timeline: Timeline,
        options: RenderOptions,
        tracking: Tracking | None = None,
    ):
        """Given `tracking`, the camera `auto` gets a layout for close shots, with a minimap."""
        if (options.camera or config.camera) != "auto":
            tracking = None
        self._config, self._result, self._timeline = config, result, timeline
        self.layout = layout = lay_out(
            options.size,
            (config.map.width, config.map.height),
            camera=tracking is not None,
            highlights=bool(options.highlights),
        )
        self._style = Style(layout.scale, layout.smallest_type)
        self._canvas = YuvCanvas(options.size, int.from_bytes(BACKGROUND))
        self._minimap = tracking and Minimap(tracking, options.view, layout.map.size)
        self._drawn: dict[tuple[int, ...], tuple[Any, ...]] = {}
        self._engine = _ENGINE_TITLES[result.engine]
        self._view = options.view
        self._setting = f"{config.map.title} · {self._engine}"
        if config.forked_from:
            self._setting += f" · forked at turn {config.first_turn}"

    def show(self, tick: float, frame: Frame, viewport: Viewport | None = None) -> memoryview:
        """The picture at this tick, in yuv420p. Ticks must not fall."""
        layout, pixels = self.layout, _as_pixels(frame, self.layout.map)
        caption, is_over_map = self._timeline.caption(tick), layout.caption != layout.featured
        if caption:
            self._update(layout.caption, panels.draw_caption, caption)
            pixels = pixels[: -layout.caption.h] if is_over_map else pixels
        elif is_over_map:
            self._drawn.pop(tuple(layout.caption), None)
        versions = frame.obj.versions if isinstance(frame.obj, VersionedPixels) else None
        self._canvas.paint(pixels, *layout.map.topleft, versions)
        index = self._timeline.snapshot_index(tick)
        self._show_header(tick, index)
        if is_over_map or not caption:
            self._show_thoughts(tick, index)
        self._update(layout.chances, panels.draw_chances, self._timeline.chances_of_a[index])
        self._update(layout.table, self._draw_table, index)
        self._update(layout.graph, self._draw_graph, index)
        if self._minimap:
            self._update(layout.minimap, self._draw_minimap, self._minimap.advance(tick), viewport)
        return self._canvas.yuv()

    def show_title(self, frame: Frame) -> memoryview:
        """Both players' names over this frame, in yuv420p."""
        names = {slot: short_name(player.name) for slot, player in self._config.players.items()}
        return self._show_whole(cards.draw_title, names, self._setting, self._backdrop(frame))

    def show_card(self, frame: Frame) -> memoryview:
        """The closing card, in yuv420p."""
        content = self._result, self._timeline.last_chances, self._setting, self._backdrop(frame)
        if self.layout.is_for_phones:
            return self._show_whole(cards.draw_phone_card, *content)
        return self._show_whole(cards.draw_card, *content, self._timeline.last_caption)

    def save(self, path: Path) -> None:
        """Write what was last shown as a JPEG."""
        with path.open("wb") as file:
            pygame.image.save(_as_surface(self._canvas.pixels()), file, "jpg")

    def _backdrop(self, frame: Frame) -> Surface:
        return _as_surface(_as_pixels(frame, self.layout.map))

    def _show_whole(self, draw: Callable[..., None], *content: Any) -> memoryview:
        self._update(self.layout.whole, draw, *content)
        self._drawn.clear()
        return self._canvas.yuv()

    def _show_header(self, tick: float, index: int) -> None:
        layout, players = self.layout, self._config.players_at(index + 1)
        second = int(tick) // TICKS_PER_SECOND * TICKS_PER_SECOND
        is_inherited, speed = index + 1 < self._config.first_turn, f"{round(self._timeline.speed, 2):g}x"
        if layout.is_for_phones:
            note = "Inherited" if is_inherited else _VIEWS[self._view] if self._view else speed
            self._update(layout.clock, panels.draw_small_clock, second, note)
        else:
            title = f"{players[self._view].name}'s view" if self._view else self._config.map.title
            pace = "Inherited turn" if is_inherited else f"{self._engine} · {speed}"
            self._update(layout.clock, panels.draw_clock, second, title, pace)
        for slot, area in layout.names.items():
            score, is_mirrored = self._timeline.snapshots[index].stats[slot].score, area.x > layout.clock.x
            self._update(area, panels.draw_name, slot, short_name(players[slot].name), score, is_mirrored)

    def _show_thoughts(self, tick: float, index: int) -> None:
        players = self._config.players_at(index + 1)
        for slot, area in self.layout.thoughts.items():
            fallback = "The game's own AI does not explain itself." if players[slot].traits.in_engine else ""
            self._update(area, panels.draw_thought, slot, self._timeline.thought(slot, tick), fallback)
        if not self.layout.featured:
            return
        if featured := self._timeline.featured_thought(tick):
            slot, thought = featured
            self._update(
                self.layout.featured, panels.draw_featured, slot, short_name(players[slot].name), thought
            )
        else:
            self._update(self.layout.featured, self._draw_graph, index)

    def _draw_table(self, surface: Surface, style: Style, index: int) -> None:
        panels.draw_table(surface, style, self._timeline.snapshots[index])

    def _draw_graph(self, surface: Surface, style: Style, index: int) -> None:
        panels.draw_graph(surface, style, self._timeline.snapshots[: index + 1], self._result.end_tick)

    def _draw_minimap(self, surface: Surface, style: Style, _tick: int, viewport: Viewport | None) -> None:
        assert self._minimap
        self._minimap.draw(surface, style, viewport)

    def _update(self, area: Rect | None, draw: Callable[..., None], *content: Any) -> None:
        """Draw a panel, unless the layout has none or it already shows this content."""
        if area is None or self._drawn.get(tuple(area)) == content:
            return
        self._drawn[tuple(area)] = content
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
