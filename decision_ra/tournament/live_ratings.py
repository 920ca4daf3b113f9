"""Keeping a tournament's leaderboard fresh while its games are played."""

import logging
import threading
import time
from collections.abc import Callable

SHORTEST_REST_S = 2.0
_REST_PER_SECOND_OF_WORK = 20

logger = logging.getLogger(__name__)


class LiveRatings:
    """Calls `write` from a thread after games have finished. Close it before the last write.

    The rests grow with the work, so that it takes a small share of the time however many games there are.
    """

    def __init__(self, write: Callable[[], object]) -> None:
        self._write = write
        self._is_stale, self._is_closed = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._keep_fresh, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def game_finished(self) -> None:
        self._is_stale.set()

    def close(self) -> None:
        self._is_closed.set()
        self._thread.join()

    def _keep_fresh(self) -> None:
        rest_s = SHORTEST_REST_S
        while not self._is_closed.wait(rest_s):
            began = time.monotonic()
            if self._is_stale.is_set():
                self._is_stale.clear()
                try:
                    self._write()
                except Exception:  # The write at the end of the run reports a fault that lasts.
                    logger.warning("The leaderboard was not updated.", exc_info=True)
            rest_s = max(SHORTEST_REST_S, _REST_PER_SECOND_OF_WORK * (time.monotonic() - began))
