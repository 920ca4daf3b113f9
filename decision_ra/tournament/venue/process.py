"""The tournament's end of a process that plays games."""

import math
import os
import queue
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from decision_ra.errors import ArenaError
from decision_ra.system.control import requested, send
from decision_ra.system.processes import Child
from decision_ra.tournament.venue.protocol import STOPPED, Assignment, Instruction, Listener, News, Outcome

_POLL_S = 0.1
_TIME_TO_CLOSE_S = 20
# Games are the unit of parallel work, and idle maths threads only spin.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class GameProcess:
    """It has this process's keys, and dies with it."""

    def __init__(self) -> None:
        with ExitStack() as stack:
            self._errors = stack.enter_context(tempfile.TemporaryFile())
            argv = [sys.executable, "-P", "-m", "decision_ra.tournament.venue.child"]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self._errors}
            self._child = Child(argv, env=_ONE_THREAD | dict(os.environ), **pipes)
            stack.enter_context(self._child)
            self._resources = stack.pop_all()
        self._news: queue.SimpleQueue[News] = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def is_alive(self) -> bool:
        return self._child.poll() is None

    def play(self, assignment: Assignment, listen: Listener) -> Outcome:
        self._tell(Instruction(play=assignment))
        was_paused, stop_within_s, deadline = False, None, math.inf
        while time.monotonic() < deadline:
            try:
                news = [self._news.get(timeout=_POLL_S)]
            except queue.Empty:
                news = []
            if news and news[0].outcome is not None:
                return news[0].outcome
            order = listen(news)
            if order.stop_within_s is not None and order.stop_within_s != stop_within_s:
                stop_within_s = order.stop_within_s
                deadline = min(deadline, time.monotonic() + stop_within_s + _TIME_TO_CLOSE_S)
                self._tell(Instruction(stop_within_s=stop_within_s))
            if order.paused or was_paused:
                _set_paused(assignment.folder, order.paused)
            was_paused = order.paused
            if news and news[0].progress is not None:
                self._tell(Instruction(go_on=True))
        self._child.end()
        return Outcome.of(STOPPED)

    def close(self) -> None:
        self._child.end()
        self._reader.join()
        self._resources.close()

    def _tell(self, instruction: Instruction) -> None:
        assert self._child.stdin is not None
        with suppress(OSError):  # The reader reports a death.
            self._child.stdin.write(instruction.model_dump_json().encode() + b"\n")
            self._child.stdin.flush()

    def _read(self) -> None:
        assert self._child.stdout is not None
        for line in self._child.stdout:
            with suppress(ValueError):  # A torn line, or something printed while Python started.
                self._news.put(News.model_validate_json(line))
        code = self._child.wait()
        self._errors.seek(0)
        last_words = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        how = f"was killed by signal {-code}" if code < 0 else f"ended with code {code}"
        self._news.put(News(outcome=Outcome.of(ArenaError(f"The game's process {how}. {last_words}"))))


def _set_paused(folder: Path, paused: bool) -> None:
    """Repeated while paused, since a game that is just starting clears any request."""
    with suppress(OSError):
        if requested(folder) == ("run" if paused else "pause"):
            send(folder, "pause" if paused else "run")
