"""A replay's frames as the bridge draws them, and the X server that its OpenGL renderer needs."""

import itertools
import os
import select
import shutil
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import orjson

from decision_ra.engines.film import LETTERBOX, FilmRequest, Frame, VersionedPixels
from decision_ra.engines.openra.build import BuiltBridge
from decision_ra.engines.openra.process import Bridge
from decision_ra.engines.openra.programs import LoggedChild
from decision_ra.engines.playback import Playback
from decision_ra.errors import EngineFailure, Refused

_BLOCK = 8
"""The bridge sends only what has changed, in blocks of this many pixels a side."""
_BLOCK_ROW = np.dtype(f"V{4 * _BLOCK}")
# Films share the count, so that frames of two of them can go into one video.
_versions = itertools.count(1)

# The window must open on our server, unscaled, whatever the user's desktop is.
_X11 = {"SDL_VIDEODRIVER": "x11", "OPENRA_DISPLAY_SCALE": "1", "LIBGL_ALWAYS_SOFTWARE": "1"}

_START_LIMIT_S = 120
# Time for it to remove its socket.
_GRACE_S = 5


def film(bridge: BuiltBridge, replay: Path, request: FilmRequest) -> Generator[Frame, None, None]:
    with ExitStack() as stack:
        env = {}
        if request.renderer == "xvfb":
            bridge.install.require_libraries()
            env = _X11 | {"DISPLAY": stack.enter_context(virtual_display(request.width, request.height))}
        process = stack.enter_context(bridge.start("film", env))
        process.allow_running_ahead()
        process.send(
            {
                "replay": str(replay.absolute()),
                "ticks": [int(tick) for tick in request.ticks],
                "width": request.width,
                "height": request.height,
                "view": request.view,
                "renderer": request.renderer,
                "shots": [
                    each and each._asdict() for each in request.viewports or [None] * len(request.ticks)
                ],
                "letterbox": int.from_bytes(LETTERBOX),
                "checks": request.on_playback is not None,
            }
        )
        yield from _receive_frames(process, request)
        if request.on_playback:
            request.on_playback(Playback.model_validate_json(process.receive()))


def _receive_frames(process: Bridge, request: FilmRequest) -> Iterator[Frame]:
    width, height = request.width, request.height
    rows, columns = -(-height // _BLOCK), -(-width // _BLOCK)
    pixels = VersionedPixels(rows * columns * _BLOCK * _BLOCK_ROW.itemsize)
    pixels.versions = np.full((rows, columns), next(_versions))
    blocks = np.frombuffer(pixels, _BLOCK_ROW).reshape(rows, _BLOCK, columns).swapaxes(1, 2)
    padded = np.frombuffer(pixels, np.uint32).reshape(rows * _BLOCK, -1)
    numbers, received = np.empty(rows * columns, np.int32), np.empty((rows * columns, _BLOCK), _BLOCK_ROW)
    for _ in request.ticks:
        count = orjson.loads(process.receive())["blocks"]
        for part in (numbers, received):
            process.read_into(part[:count].reshape(-1).view(np.uint8).data)
        where = np.divmod(numbers[:count], columns)
        blocks[where], pixels.versions[where] = received[:count], next(_versions)
        yield memoryview(pixels if padded.shape == (height, width) else padded[:height, :width].tobytes())


def probe_renderer(bridge: BuiltBridge, display: str) -> str:
    """Start the engine's OpenGL renderer as a film does, and give its OpenGL version."""
    with bridge.start("renderer", _X11 | {"DISPLAY": display}) as process:
        return str(orjson.loads(process.receive())["version"])


@contextmanager
def virtual_display(width: int, height: int) -> Iterator[str]:
    """Yield the value for DISPLAY. The server picks a free number itself, so that renders cannot collide."""
    program = shutil.which("Xvfb")
    if program is None:
        raise Refused(
            "--renderer xvfb needs Xvfb and Mesa.",
            hint="Install them (Debian: apt install xvfb libgl1 libgl1-mesa-dri), or leave out the option.",
        )
    reading, writing = os.pipe()
    options = ["-displayfd", str(writing), "-screen", "0", f"{width}x{height}x24", "-nolisten", "tcp"]
    with os.fdopen(reading, "rb") as answer:
        with os.fdopen(writing, "wb"):
            server = LoggedChild([program, *options], pass_fds=[writing])
        try:
            ready, _, _ = select.select([answer], [], [], _START_LIMIT_S)
            number = answer.readline().strip() if ready else b""
            if not number.isdigit():
                server.end()
                raise EngineFailure(
                    f"Xvfb did not start. {server.last_output()}", hint="Use the default renderer."
                )
            yield f":{number.decode()}"
        finally:
            server.end(_GRACE_S)
