"""What is asked of an engine that draws a replay."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from decision_ra.game.base import Slot

Renderer = Literal["cpu", "xvfb"]

Frame = memoryview
"""Rows from the top, four bytes a pixel: blue, green, red, unused. Valid until the next frame is drawn."""


@dataclass(frozen=True)
class FilmRequest:
    """The whole playable map, as large as fits `width` by `height` and centred, once for each of `ticks`."""

    ticks: Sequence[float]
    """In rising order, and none past the game's end. An engine may round them down."""
    width: int
    height: int
    view: Slot | None = None
    """Through this side's fog."""
    renderer: Renderer = "cpu"


SIDE_COLORS: dict[Slot, tuple[int, int, int]] = {"a": (235, 64, 52), "b": (56, 148, 255)}

LETTERBOX = (14, 16, 20)
"""What fills a frame around the map."""
