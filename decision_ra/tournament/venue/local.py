"""Games in processes on this machine."""

import os
import threading
from collections.abc import Callable

from decision_ra.records.config import PlayerConfig
from decision_ra.tournament.venue.process import GameProcess
from decision_ra.tournament.venue.protocol import Assignment, Listener, Outcome, P, T


class LocalVenue:
    shares_disk = True

    def __init__(self, jobs: int | None) -> None:
        self._jobs = jobs or _cores()
        self._idle: list[GameProcess] = []
        self._lock = threading.Lock()

    def jobs(self) -> int:
        return self._jobs

    def call(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return function(*args, **kwargs)

    def play(self, assignment: Assignment, listen: Listener) -> Outcome:
        """A process plays again only after a game that ended well and left no user's code in it."""
        process = self._take_idle() or GameProcess()
        try:
            outcome = process.play(assignment, listen)
        except BaseException:
            process.close()
            raise
        seated = assignment.options.players().values()
        ran_users_code = any(isinstance(each, PlayerConfig) and each.kind == "python" for each in seated)
        if outcome.state == "finished" and not ran_users_code:
            self._idle.append(process)
        else:
            process.close()
        return outcome

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _take_idle(self) -> GameProcess | None:
        with self._lock:
            while self._idle:
                process = self._idle.pop()
                if process.is_alive:
                    return process
                process.close()
        return None


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
