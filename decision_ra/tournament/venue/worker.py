"""The task that plays one game on a cluster's worker, and what it says to the tournament.

The task asks for the game, and then reports again and again. Each report must be answered before the game
pays for another turn. So when Dask starts the task again after losing a worker, the new run gets the files
as they are by then, and an old run that still lives is told, or finds, that the game is no longer its own.
"""

import tempfile
import time
import uuid
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from distributed import Queue, get_client, get_worker

from decision_ra.players.protocol import CallLimit
from decision_ra.tournament.venue.mirror import Piece, Source, store
from decision_ra.tournament.venue.process import GameProcess
from decision_ra.tournament.venue.protocol import STOPPED, Assignment, News, Order, Outcome

LEASE_S = 30
"""A run that gets no answer for so long ends its game."""

_REPORT_EVERY_S = 1


class Report(NamedTuple):
    ticket: str
    """Names the game to the tournament."""
    run: str
    """Names this run of the task, and the queue for its answers."""
    worker: str
    is_first: bool
    news: list[str]
    pieces: list[Piece]


class Reply(NamedTuple):
    order: str | None
    """None when the game is not this run's."""
    pieces: list[Piece]


class _Dismissed(Exception):
    pass


class _Uplink:
    def __init__(self, reports: str, ticket: str) -> None:
        self._ticket, self._run = ticket, f"decision-ra-{uuid.uuid4().hex}"
        self._reports: Any = Queue(reports, get_client())
        self._replies: Any = Queue(self._run, get_client())
        self._is_first = True

    def exchange(self, news: list[News], pieces: list[Piece]) -> tuple[Order, list[Piece]]:
        lines = [item.model_dump_json() for item in news]
        report = Report(self._ticket, self._run, get_worker().address, self._is_first, lines, pieces)
        self._is_first = False
        try:
            self._reports.put(report)
            reply = Reply(*self._replies.get(timeout=LEASE_S))
        except Exception as error:
            raise _Dismissed from error
        if reply.order is None:
            raise _Dismissed
        return Order.model_validate_json(reply.order), reply.pieces

    def close(self) -> None:
        self._reports.close()
        self._replies.close()


class _Relay:
    """Listens to the game on the tournament's behalf."""

    def __init__(self, uplink: _Uplink, folder: Path) -> None:
        self._uplink = uplink
        self._order, pieces = uplink.exchange([], [])
        self._last_report = time.monotonic()
        store(folder, pieces)
        self._source = Source(folder)
        self._source.skip_present()

    def listen(self, news: list[News]) -> Order:
        pieces = list(self._source.changes(in_play=True))
        if news or pieces or time.monotonic() - self._last_report >= _REPORT_EVERY_S:
            self._order, _ = self._uplink.exchange(news, pieces)
            self._last_report = time.monotonic()
        return self._order

    def hand_back(self, outcome: Outcome) -> None:
        for piece in self._source.changes():
            self._uplink.exchange([], [piece])
        self._uplink.exchange([News(outcome=outcome)], [])


def play_on_worker(reports: str, ticket: str, assignment_json: str) -> None:
    assignment = Assignment.model_validate_json(assignment_json)
    with (
        suppress(_Dismissed),
        closing(_Uplink(reports, ticket)) as uplink,
        tempfile.TemporaryDirectory(dir=get_worker().local_directory) as scratch,
    ):
        folder = Path(scratch) / "game"
        folder.mkdir()
        relay = _Relay(uplink, folder)
        with closing(GameProcess()) as process:
            outcome = process.play(_moved(assignment, folder), relay.listen)
        message = outcome.message.replace(str(folder), str(assignment.folder))
        if outcome.state != "finished" and outcome.cause != STOPPED.cause:
            message += f" (on worker {get_worker().address})"
        relay.hand_back(outcome.model_copy(update={"message": message}))


def _moved(assignment: Assignment, folder: Path) -> Assignment:
    limit = assignment.options.call_limit
    changes = {"out": folder, "call_limit": limit and CallLimit(folder.with_name("calls"), limit.calls)}
    return assignment.model_copy(update={"options": assignment.options.model_copy(update=changes)})
