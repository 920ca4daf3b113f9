"""Lite's picture. All of its art is made in code, at the size of the frame that is asked for."""

import os
from collections.abc import Iterator
from pathlib import Path

from decision_ra.engines.film import FilmRequest, Frame

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")


def film(replay: Path, request: FilmRequest) -> Iterator[Frame]:
    # Late, so that pygame finds its greeting turned off.
    from decision_ra.engines.lite.painter.picture import frames

    return frames(replay, request)
