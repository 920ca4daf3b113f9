"""Where things go. Nothing lies over the map, whatever its shape."""

from dataclasses import dataclass

from pygame import Rect

from decision_ra.game.base import Slot
from decision_ra.render.canvas import BLOCK

# Lengths are pixels at 1920x1080.
_HEADER = 56
_CLOCK = 480
_BAND = 208
_COLUMN = 400


@dataclass(frozen=True)
class Layout:
    scale: float
    """Pixels of this video to one at 1920x1080."""
    map: Rect
    clock: Rect
    names: dict[Slot, Rect]
    thoughts: dict[Slot, Rect]
    table: Rect
    graph: Rect


def lay_out(size: tuple[int, int], map_cells: tuple[int, int]) -> Layout:
    """Panels go below the map or on both sides of it, whichever leaves it larger."""
    frame = Rect(0, 0, _snap(size[0]), _snap(size[1]))
    frame.topleft = ((size[0] - frame.w) // 4 * 2, (size[1] - frame.h) // 4 * 2)
    scale = min(size[0] / 1920, size[1] / 1080)
    header, body = _cut_top(frame, _HEADER * scale)
    name_a, clock, name_b = _flank(header, (header.w - _CLOCK * scale) / 2)

    def zoom(areas: tuple[Rect, ...]) -> float:
        return min(areas[0].w / map_cells[0], areas[0].h / map_cells[1])

    world, thoughts_a, thoughts_b, table, graph = max(_below(body, scale), _beside(body, scale), key=zoom)
    return Layout(
        scale, world, clock, {"a": name_a, "b": name_b}, {"a": thoughts_a, "b": thoughts_b}, table, graph
    )


def _below(body: Rect, scale: float) -> tuple[Rect, ...]:
    world, band = _cut_top(body, body.h - _snap(_BAND * scale))
    thoughts_a, middle, thoughts_b = _flank(band, band.w * 0.3)
    table = Rect(middle.topleft, (_snap(middle.w / 2), middle.h))
    graph = Rect(table.topright, (middle.w - table.w, middle.h))
    return world, thoughts_a, thoughts_b, table, graph


def _beside(body: Rect, scale: float) -> tuple[Rect, ...]:
    left, world, right = _flank(body, _COLUMN * scale)
    thoughts_a, table = _cut_top(left, body.h * 0.62)
    thoughts_b, graph = _cut_top(right, body.h * 0.62)
    return world, thoughts_a, thoughts_b, table, graph


def _snap(length: float) -> int:
    return max(BLOCK, int(length) // BLOCK * BLOCK)


def _cut_top(area: Rect, height: float) -> tuple[Rect, Rect]:
    top = Rect(area.topleft, (area.w, _snap(height)))
    return top, Rect(top.bottomleft, (area.w, area.h - top.h))


def _flank(area: Rect, width: float) -> tuple[Rect, Rect, Rect]:
    left = Rect(area.topleft, (_snap(width), area.h))
    return left, area.inflate(-2 * left.w, 0), left.move(area.w - left.w, 0)
