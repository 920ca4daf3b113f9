"""The tournament's end of one game on a cluster. Only the newest run of its task is listened to."""

import queue
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from decision_ra.errors import ArenaError
from decision_ra.records.folder import GameFolder
from decision_ra.tournament.venue.mirror import Source, store
from decision_ra.tournament.venue.protocol import STOPPED, Listener, News, Outcome
from decision_ra.tournament.venue.worker import LEASE_S, Reply, Report

_POLL_S = 0.1
_SILENCE_S = LEASE_S + 15
_SILENCE_WHEN_STOPPING_S = 10
_MOST_SUBMISSIONS = 4


class RemoteGame:
    def __init__(
        self, folder: Path, listen: Listener, submit: Callable[[], Any], answer: Callable[[str, Reply], None]
    ) -> None:
        """`submit` returns a Dask future, and `answer` sends a reply to a run."""
        self._folder, self._listen, self._submit, self._answer = folder, listen, submit, answer
        self._task = submit()
        self._submissions = 1
        self._run: str | None = None
        self._worker: str | None = None
        self._heard_at = time.monotonic()

    def follow(self, inbox: "queue.SimpleQueue[Report]", is_connected: Callable[[], bool]) -> Outcome:
        """The task is dropped with this object, so Dask never runs a game that has ended."""
        try:
            while is_connected():
                try:
                    outcome = self._hear(inbox.get(timeout=_POLL_S))
                except queue.Empty:
                    outcome = self._mind_silence()
                if outcome is not None:
                    return outcome
            raise ConnectionError
        finally:
            self._task.release()

    def _hear(self, report: Report) -> Outcome | None:
        news = [News.model_validate_json(line) for line in report.news]
        pieces = []
        if report.is_first:
            if self._worker is not None:
                news.append(News(notice=f"Worker {self._worker} was lost. {report.worker} resumes the game."))
            self._run, self._worker = report.run, report.worker
            video = GameFolder(self._folder).video.name
            pieces = [piece for piece in Source(self._folder).changes() if piece.name != video]
        if report.run != self._run:
            self._answer(report.run, Reply(None, []))
            return None
        try:
            store(self._folder, report.pieces)
        except (OSError, ArenaError):
            self._answer(report.run, Reply(None, []))
            raise
        self._answer(report.run, Reply(self._listen(news).model_dump_json(), pieces))
        self._heard_at = time.monotonic()
        return next((item.outcome for item in news if item.outcome), None)

    def _mind_silence(self) -> Outcome | None:
        silent_s = time.monotonic() - self._heard_at
        is_stopping = self._listen([]).stop_within_s is not None
        if is_stopping and (self._run is None or silent_s > _SILENCE_WHEN_STOPPING_S):
            return Outcome.of(STOPPED)
        if self._task.status == "error":
            return Outcome.of(self._task.exception())
        if self._task.done() or (self._run is not None and silent_s > _SILENCE_S):
            if self._submissions == _MOST_SUBMISSIONS:
                raise ArenaError(f"Contact with the game's worker was lost {_MOST_SUBMISSIONS} times.")
            self._task.release()
            self._task, self._run = self._submit(), None
            self._submissions += 1
        return None
