"""Bringing a match to a clean stop, from a signal or from another shell."""

import asyncio
import time
from collections.abc import Coroutine
from pathlib import Path
from typing import TypeVar

from decision_ra.errors import Suspended
from decision_ra.match.control import requested

T = TypeVar("T")

POLL_S = 0.1
# A call under way is paid for, so it gets a while to come back.
SIGNAL_GRACE_S = 3
STOP_GRACE_S = 20


class Halt:
    def __init__(self) -> None:
        self._reason: Suspended | None = None
        self._deadline = float("inf")

    def ask(self, reason: Suspended, grace_s: float) -> None:
        """Safe in a signal handler. Asking a second time ends the grace."""
        self._deadline = time.monotonic() + (0 if self._reason else grace_s)
        self._reason = self._reason or reason

    def check(self) -> None:
        if self._reason is not None:
            raise self._reason

    async def guard(self, work: Coroutine[object, object, T], folder: Path) -> T:
        """Run work that calls `check` now and then, and cancel it if it outlasts the grace."""
        task = asyncio.create_task(work)
        try:
            while not task.done() and time.monotonic() < self._deadline:
                await asyncio.wait([task], timeout=POLL_S)
                if self._reason is None and requested(folder) == "stop":
                    self.ask(Suspended("Stopped by `decision-ra stop`.", "stopped"), STOP_GRACE_S)
        finally:
            if not task.done():
                task.cancel()
                await asyncio.wait([task])
        if task.cancelled():
            self.check()
        return task.result()
