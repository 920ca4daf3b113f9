"""A replay's frames, as the bridge draws them."""

from collections.abc import Generator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import orjson

from decision_ra.engines.film import LETTERBOX, FilmRequest, Frame
from decision_ra.engines.openra.build import BuiltBridge
from decision_ra.engines.openra.xvfb import virtual_display

_STRIP = np.dtype("V64")
"""The bridge sends only what has changed, in strips of 16 pixels."""

# The window must open on our server, unscaled, whatever the user's desktop is.
_X11 = {"SDL_VIDEODRIVER": "x11", "OPENRA_DISPLAY_SCALE": "1", "LIBGL_ALWAYS_SOFTWARE": "1"}


def film(bridge: BuiltBridge, replay: Path, request: FilmRequest) -> Generator[Frame, None, None]:
    frame = np.full(request.width * request.height, int.from_bytes(LETTERBOX), np.uint32)
    strip_at = np.ndarray(frame.size - _STRIP.itemsize // 4 + 1, _STRIP, frame, strides=frame.strides)
    with ExitStack() as stack:
        env = {}
        if request.renderer == "xvfb":
            env = _X11 | {"DISPLAY": stack.enter_context(virtual_display(request.width, request.height))}
        process = stack.enter_context(bridge.start("film", env))
        process.send(
            {
                "replay": str(replay.absolute()),
                "ticks": [int(tick) for tick in request.ticks],
                "width": request.width,
                "height": request.height,
                "view": request.view,
                "renderer": request.renderer,
            }
        )
        for _ in request.ticks:
            count = orjson.loads(process.receive())["strips"]
            starts, strips = np.empty(count, np.int32), np.empty(count, _STRIP)
            for part in (starts, strips):
                process.read_into(part.view(np.uint8).data)
            strip_at[starts] = strips
            yield frame.view(np.uint8).data
