"""An X server of our own, for the engine's OpenGL renderer."""

import os
import select
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from decision_ra.engines.openra.process import LoggedChild
from decision_ra.errors import EngineFailure, Refused

_START_LIMIT_S = 120
# Time for it to remove its socket.
_GRACE_S = 5


@contextmanager
def virtual_display(width: int, height: int) -> Iterator[str]:
    """Yield the value for DISPLAY. The server picks a free number itself, so that renders cannot collide."""
    program = shutil.which("Xvfb")
    if program is None:
        raise Refused(
            "--renderer xvfb needs Xvfb and Mesa (on Debian: apt install xvfb libgl1 libgl1-mesa-dri). "
            "Install them, or use the default renderer."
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
