"""Where the frame is larger than the map, the land goes on a little way, wooded and fading into the dark."""

import math

import numpy as np
import pygame

from decision_ra.engines.lite.painter.canvas import MARGIN_COLOR, Canvas
from decision_ra.engines.lite.painter.land.terrain import paint_terrain
from decision_ra.engines.lite.painter.pixels import ease, opaque, to_surface
from decision_ra.engines.lite.replay import Header

_MOST_CELLS = 7


def paint_with_outskirts(header: Header, canvas: Canvas) -> pygame.Surface:
    """Paints the outskirts on the canvas, and returns the map's own terrain."""
    east, south = (min(math.ceil(margin / canvas.scale), _MOST_CELLS) for margin in canvas.margins)
    inner = pygame.Rect((round(east * canvas.scale), round(south * canvas.scale)), canvas.size)
    land = opaque(paint_terrain(_widened(header, east, south), inner.inflate(2 * inner.x, 2 * inner.y).size))
    terrain = land.subsurface(inner).copy()
    land.blit(_dusk(inner, canvas.scale), (0, 0))
    canvas.surround(land, inner.topleft)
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


def _dusk(inner: pygame.Rect, scale: float) -> pygame.Surface:
    east, south = (
        np.abs(np.arange(2 * start + length, dtype=np.float32) + 0.5 - start - length / 2) - length / 2
        for start, length in ((inner.x, inner.width), (inner.y, inner.height))
    )
    cells_out = np.maximum(east, south[:, None]) / scale
    darkness = ease(cells_out, 0, 1) * 0.2 + ease(cells_out, 0, _MOST_CELLS) * 0.8
    return to_surface(np.broadcast_to(np.array(MARGIN_COLOR, np.float32), (*darkness.shape, 3)), darkness)
