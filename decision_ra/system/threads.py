"""Awaiting code that may block and never return."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")


class _DaemonExecutor(ThreadPoolExecutor):
    """Python waits for a real pool's threads when it exits. An event loop accepts only this base class."""

    def submit(self, function: Callable[..., T], /, *arguments: Any, **options: Any) -> Future[T]:
        future: Future[T] = Future()
        future.set_running_or_notify_cancel()

        def call() -> None:
            try:
                future.set_result(function(*arguments, **options))
            except BaseException as error:
                future.set_exception(error)

        threading.Thread(target=call, daemon=True).start()
        return future


def in_daemon_thread(function: Callable[[], T]) -> asyncio.Future[T]:
    """Unlike `asyncio.to_thread`, it occupies no pool and cannot keep this process alive."""
    return asyncio.wrap_future(_DaemonExecutor().submit(function))


class LoopThread:
    """An event loop for other people's code. It starts when needed, and cannot keep this process alive."""

    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._starting = threading.Lock()
        self._stopped: Future[None] = Future()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def loop(self) -> asyncio.AbstractEventLoop:
        with self._starting:
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                self._loop.set_default_executor(_DaemonExecutor())
                self._thread.start()
            return self._loop

    async def close(self, timeout_s: float) -> None:
        """Cancel its tasks, and give them this long to clean up."""
        if self._loop is not None:
            if not self._stopped.done():
                self._stopped.set_result(None)
            await in_daemon_thread(lambda: self._thread.join(timeout_s))

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=self.loop) as runner:
            stopped = asyncio.wrap_future(self._stopped, loop=runner.get_loop())
            while not stopped.done():
                # These escape from a task to the loop. Whoever awaits that task gets them too.
                with suppress(SystemExit, KeyboardInterrupt, RuntimeError):
                    runner.get_loop().run_until_complete(stopped)
