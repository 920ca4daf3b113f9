"""Calling a Python player's code away from the match's event loop, which it must never block or end."""

import asyncio
import contextvars
import inspect
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress

from decision_ra.errors import ArenaError, Suspended
from decision_ra.system.threads import LoopThread, in_daemon_thread

_CLEAN_UP_S = 0.5
_POLL_S = 0.05
_LONGEST_BLOCK_S = 30


class PlayerLoop:
    """Where async methods run: on the calling program's event loop if that is given, or else in a thread."""

    def __init__(self, borrowed: asyncio.AbstractEventLoop | None = None) -> None:
        self._borrowed, self._thread = borrowed, LoopThread()
        self.owners: dict[asyncio.Task[None] | None, object] = {}
        """The player that each unfinished call belongs to."""

    def get(self) -> asyncio.AbstractEventLoop:
        return self._borrowed or self._thread.loop()

    def is_held_by_another(self, owner: object) -> bool:
        return self.owners.get(asyncio.current_task(self.get()), owner) is not owner

    async def close(self) -> None:
        await self._thread.close(_CLEAN_UP_S)


class PlayerCall:
    """It begins at once. When it has ended, it has a `value` or an `error`, which may even be SystemExit."""

    def __init__(
        self, loop: PlayerLoop, owner: object, work: Callable[[], object], *, in_thread: bool = False
    ) -> None:
        self._loop, self._owner = loop, owner
        self._task: asyncio.Task[None] | None = None
        self._is_cancelled = self._needs_loop = False
        self._ended: Future[None] = Future()
        self._waitable = asyncio.wrap_future(self._ended)
        self.value: object = None
        self.error: BaseException | None = None
        if in_thread:
            context = contextvars.copy_context()
            in_daemon_thread(lambda: context.run(self._call_in_thread, work))
        else:
            self._hand_to_loop(work)

    async def ends_within(self, timeout_s: float, serve: Callable[[], Awaitable[None]]) -> bool:
        """Time in `serve`, or in which the other player blocks a loop that they share, is not counted."""
        left_s, blocked_s = timeout_s, 0.0
        while left_s > 0 and not self._ended.done():
            await serve()
            began = time.monotonic()
            await asyncio.wait([self._waitable], timeout=min(left_s, _POLL_S))
            if self._needs_loop and self._loop.is_held_by_another(self._owner):
                blocked_s += time.monotonic() - began
            else:
                left_s -= time.monotonic() - began
            if blocked_s > timeout_s + _LONGEST_BLOCK_S:
                raise ArenaError(
                    f"One player's async method blocked the other's event loop for {blocked_s:.0f} s.",
                    hint="No turn is lost. Make the method that blocks a plain `def`, and resume the game.",
                )
        if isinstance(self.error, asyncio.CancelledError) and self._task and self._task.cancelling():
            # A program that ends cancels all the tasks of its loop, and that is not the player's fault.
            raise Suspended("The player's task was cancelled.", "interrupted")
        return self._ended.done()

    def cancel(self) -> None:
        """Only async code can be cancelled, and only once it awaits."""
        self._is_cancelled = True
        if self._needs_loop and not self._ended.done():
            with suppress(RuntimeError):  # The loop is closed.
                self._loop.get().call_soon_threadsafe(lambda: self._task and self._task.cancel())

    def _call_in_thread(self, work: Callable[[], object]) -> None:
        try:
            value = self.value = work()
            if inspect.isawaitable(value):
                self._hand_to_loop(lambda: value)
                return
        except BaseException as error:
            self.error = error
        self._ended.set_result(None)

    def _hand_to_loop(self, work: Callable[[], object]) -> None:
        self._needs_loop = True
        asyncio.run_coroutine_threadsafe(self._call_on_loop(work), self._loop.get())

    async def _call_on_loop(self, work: Callable[[], object]) -> None:
        self._task = asyncio.current_task()
        self._loop.owners[self._task] = self._owner
        try:
            if not self._is_cancelled:
                value = work()
                self.value = await value if inspect.isawaitable(value) else value
        except BaseException as error:
            if not (self._is_cancelled and isinstance(error, asyncio.CancelledError)):
                self.error = error
        finally:
            del self._loop.owners[self._task]
            self._ended.set_result(None)
