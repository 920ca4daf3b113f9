"""What is asked of an engine that draws a replay."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from decision_ra.engines.playback import Playback
from decision_ra.game.base import Slot

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Renderer = Literal["cpu", "xvfb"]

Frame = memoryview
"""Rows from the top, four bytes a pixel: blue, green, red, unused. Valid until the next frame is drawn."""


class VersionedPixels(bytearray):
    """What a `Frame` is a view of, when its engine knows what has changed. That saves comparing frames."""

    versions: "NDArray[np.int64]"
    """For each block of 8 by 8 pixels, by row and column: a positive number, new after each change."""


class Viewport(NamedTuple):
    """A close shot. The pixel at the frame's top left shows the cell at (`left`, `top`) / `scale`."""

    left: int
    top: int
    """In pixels from the playable map's top-left corner. Negative where the map does not fill the frame."""
    scale: int
    """Pixels to a cell. A film uses few different ones, so an engine can keep what it has drawn for each."""


@dataclass(frozen=True)
class FilmRequest:
    """A frame of `width` by `height` for each of `ticks`."""

    ticks: Sequence[float]
    """They never fall, and none is past the game's end. An engine may round them down."""
    width: int
    height: int
    view: Slot | None = None
    """Through this side's fog."""
    renderer: Renderer = "cpu"
    viewports: Sequence[Viewport | None] = ()
    """One for each tick, or empty. A frame without one has the whole map, as large as fits and centred."""
    on_playback: Callable[[Playback], None] | None = None
    """An engine that `films_by_playing` calls this after the last frame, with what `play_back` would return
    for the last tick."""


LETTERBOX = (14, 16, 20)
"""What fills a frame around the map."""
