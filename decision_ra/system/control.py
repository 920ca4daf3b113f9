"""Stopping and pausing a run, whether a signal, another shell or the calling program asks for it."""

import asyncio
import math
import signal
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Literal, Self, TypeVar

from decision_ra.errors import Suspended
from decision_ra.system.files import write_atomically

T = TypeVar("T")
Request = Literal["run", "pause", "stop"]

POLL_S = 0.1
# The time for work to reach a checkpoint. A paid call in flight is awaited beyond it.
SIGNAL_GRACE_S = 3
STOP_GRACE_S = 20
HANG_UP_GRACE_S = 300  # Nobody is waiting at a terminal that was closed.
AGAIN_TO_HURRY = "Press Ctrl-C again to stop at once and lose what is in flight."

_STALL_S = 0.5

_REQUEST_FILE = ".control"


def send(folder: Path, request: Request) -> None:
    """Leave a request for the run that has locked the folder."""
    if request == "run":
        (folder / _REQUEST_FILE).unlink(missing_ok=True)
    else:
        write_atomically(folder / _REQUEST_FILE, request, durable=False)


def requested(folder: Path) -> Request:
    try:
        return "stop" if (folder / _REQUEST_FILE).read_bytes() == b"stop" else "pause"
    except OSError:
        return "run"


@asynccontextmanager
async def running_timeout(seconds: float) -> AsyncIterator[None]:
    """Like `asyncio.timeout`, but it does not count time in which this process was stopped or blocked.

    After such a stall there is always a moment left to read what arrived during it.
    """
    loop = asyncio.get_running_loop()
    timer: asyncio.TimerHandle

    def count(left_s: float, since: float) -> None:
        nonlocal timer
        now = loop.time()
        left_s = max(left_s, _STALL_S) if now - since > _STALL_S else left_s - (now - since)
        if left_s > 0:
            timer = loop.call_later(min(left_s, POLL_S), count, left_s, now)
        else:
            timeout.reschedule(now)

    async with asyncio.timeout(None) as timeout:
        timer = loop.call_later(min(seconds, POLL_S), count, seconds, loop.time())
        try:
            yield
        finally:
            timer.cancel()


class RunControl:
    """Signal handlers and other threads write to it, so it takes no lock."""

    def __init__(self) -> None:
        self.reason: Suspended | None = None
        """Set once the run must stop."""
        self.paused = False
        self.forbids_calls = False
        """Set with `reason`, unless the turn may be finished."""
        self.awaits_calls = False
        """Whether the grace period lasts as long as a paid call is in flight."""
        self.paid_calls = 0
        """Those in flight. Each has a deadline of its own."""
        self.caught: signal.Signals | None = None
        """The first signal."""
        self.folder: Path | None = None
        """Where `poll` looks for the requests of `decision-ra pause`, `resume` and `stop`."""
        self._last_request: Request = "run"
        self._deadline = math.inf
        self._is_hurried = False
        self._last_call_ended = -math.inf

    @property
    def grace_left_s(self) -> float:
        now, deadline = time.monotonic(), self._deadline
        if self.awaits_calls:
            deadline = max(deadline, (now if self.paid_calls else self._last_call_ended) + SIGNAL_GRACE_S)
        return max(0, deadline - now)

    def call_began(self) -> None:
        self.paid_calls += 1

    def call_ended(self) -> None:
        self._last_call_ended = time.monotonic()
        self.paid_calls -= 1

    def stop(self, reason: Suspended, grace_s: float) -> None:
        """The first reason stands. A later one can only shorten the time for calls in flight."""
        self._deadline = min(self._deadline, time.monotonic() + grace_s)
        self.reason = self.reason or reason

    def stop_after_calls(self, reason: Suspended, grace_s: float, *, finishes_turn: bool = False) -> None:
        """Stop without losing a call that is paid for."""
        self.awaits_calls = not self._is_hurried
        self.forbids_calls |= not finishes_turn
        self.stop(reason, grace_s)

    def hurry(self, reason: Suspended, grace_s: float) -> None:
        """Stop within the time, even if a paid call is lost."""
        self._is_hurried, self.awaits_calls, self.forbids_calls = True, False, True
        self.stop(reason, grace_s)

    def poll(self) -> None:
        if self.folder is not None and (request := requested(self.folder)) != self._last_request:
            self._last_request = request
            if request == "stop":
                self.stop_after_calls(Suspended("Stopped by `decision-ra stop`.", "stopped"), STOP_GRACE_S)
            else:
                self.paused = request == "pause"

    def check(self) -> None:
        """Raise the reason if the run must stop."""
        self.poll()
        if self.reason is not None:
            raise self.reason

    async def checkpoint(self, on_pause: Callable[[], object] = lambda: None) -> None:
        """Like `check`, but it first waits while the run is paused."""
        self.check()
        if self.paused:
            on_pause()
        while self.paused:
            await asyncio.sleep(POLL_S)
            self.check()

    async def before_call(self) -> None:
        """Raise the reason if no more calls may be paid for."""
        if self.forbids_calls or time.monotonic() >= self._deadline:
            self.check()

    async def run(self, work: Coroutine[object, object, T]) -> T:
        """Run work that stops by itself at a checkpoint, and cancel it if the grace period ends first."""
        task = asyncio.create_task(work)
        try:
            while not task.done() and self.grace_left_s:
                await asyncio.wait([task], timeout=POLL_S)
                self.poll()
        finally:
            if not task.done():
                task.cancel()
                await asyncio.wait([task])
        if task.cancelled():
            self.check()
        return task.result()

    @contextmanager
    def signals(self, *, raising: bool = False) -> Iterator[Self]:
        """Make Ctrl-C, SIGTERM and a hang-up stop the run. A second signal ends the grace period.

        Blocking work that has nothing paid to wait for sets `raising`, and gets a KeyboardInterrupt at once.
        """

        def handle(number: int, _: object) -> None:
            caught = signal.Signals(number)
            is_first, self.caught = self.caught is None, self.caught or caught
            reason = Suspended(f"Interrupted by {caught.name}.", "interrupted")
            if caught.name == "SIGHUP":  # It often comes twice, from the shell and from the system.
                self.stop_after_calls(reason, HANG_UP_GRACE_S)
            elif is_first and caught == signal.SIGINT:
                self.stop_after_calls(reason, SIGNAL_GRACE_S)
            else:  # A kill follows SIGTERM, in Docker after 10 s, and would leave no status or report.
                self.hurry(reason, SIGNAL_GRACE_S if is_first else 0)
            if raising:
                raise KeyboardInterrupt

        numbers = [signal.SIGINT, signal.SIGTERM]
        # Under nohup the hang-up is ignored, and must stay so.
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            numbers.append(signal.SIGHUP)
        earlier = {number: signal.signal(number, handle) for number in numbers}
        try:
            yield self
        finally:
            for number, handler in earlier.items():
                signal.signal(number, handler)
