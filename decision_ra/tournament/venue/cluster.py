"""Games on the workers of a Dask cluster, which share no disk with the tournament."""

import logging
import queue
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

from distributed import Client, Queue

from decision_ra.errors import ArenaError, Refused
from decision_ra.match.status import hold_folder
from decision_ra.system.text import one_line
from decision_ra.tournament.venue.protocol import Assignment, Listener, Outcome, P, T
from decision_ra.tournament.venue.remote_game import RemoteGame
from decision_ra.tournament.venue.worker import Reply, Report, play_on_worker

_CONNECT_S = 10
_COUNT_WORKERS_EVERY_S = 2
_SAME_INSTALL = (
    "The scheduler and every worker need the same Python and decision-ra[cluster] as this machine."
)


class ClusterVenue:
    shares_disk = False

    def __init__(self, address: str, jobs: int | None, notify: Callable[[str], None]) -> None:
        for name in ("distributed", "distributed.client"):  # Their tracebacks would bury our one line.
            logging.getLogger(name).setLevel(logging.CRITICAL)
        if not address.strip():
            raise Refused("--cluster needs the scheduler's address, as in --cluster tcp://HOST:8786.")
        try:
            self._client: Any = Client(address.strip(), timeout=_CONNECT_S, set_as_default=False)
            self._reports: Any = Queue(f"decision-ra-{uuid.uuid4().hex}", self._client)
        except Exception as error:
            raise Refused(
                f"No Dask scheduler answers at {one_line(address, 100)} ({one_line(str(error), 200)}). "
                "Start one with `dask scheduler`, and give the address that it prints."
            ) from None
        self._address, self._jobs, self._notify = address, jobs, notify
        self._threads, self._counted_at = 0, -float("inf")
        self._inboxes: dict[str, queue.SimpleQueue[Report]] = {}
        self._sorter = threading.Thread(target=self._sort_reports, daemon=True)
        self._sorter.start()

    def jobs(self) -> int:
        return self._jobs or max(1, self._worker_threads())

    def call(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        if not self._worker_threads():
            self._notify(f"Waiting for a worker to join {self._address}.")
        try:
            value: T = self._client.submit(function, *args, **kwargs, pure=False, priority=1).result()
        except Refused as error:
            raise Refused(f"On the cluster's worker: {error}") from None
        except ArenaError:
            raise
        except Exception as error:
            problem = one_line(f"{type(error).__name__}: {error}", 300)
            raise Refused(f"The cluster cannot run decision-ra ({problem}). {_SAME_INSTALL}") from None
        return value

    def play(self, assignment: Assignment, listen: Listener) -> Outcome:
        ticket = uuid.uuid4().hex

        def submit() -> Any:
            key = f"game-{assignment.options.game_id}-{uuid.uuid4().hex}"
            arguments = (self._reports.name, ticket, assignment.model_dump_json())
            return self._client.submit(play_on_worker, *arguments, key=key)

        self._inboxes[ticket] = queue.SimpleQueue()
        try:
            with hold_folder(assignment.folder):
                game = RemoteGame(assignment.folder, listen, submit, self._answer)
                return game.follow(self._inboxes[ticket], self._sorter.is_alive)
        except Exception:
            if self._is_reachable():
                raise
            message = f"The scheduler at {self._address} is gone. Start it again."
            return Outcome(state="suspended", message=message, cause="outage", stops_all=True)
        finally:
            del self._inboxes[ticket]

    def close(self) -> None:
        with suppress(Exception):
            if self._sorter.is_alive():
                self._reports.put(None)
                self._sorter.join(_CONNECT_S)
                self._reports.close()
        with suppress(Exception):
            self._client.close(timeout=_CONNECT_S)

    def _is_reachable(self) -> bool:
        self._sorter.join(1)  # It ends a moment after the connection does.
        return self._sorter.is_alive()

    def _worker_threads(self) -> int:
        if time.monotonic() - self._counted_at >= _COUNT_WORKERS_EVERY_S and self._sorter.is_alive():
            with suppress(Exception):
                self._threads = sum(self._client.nthreads().values())
            self._counted_at = time.monotonic()
        return self._threads

    def _answer(self, run: str, reply: Reply) -> None:
        with closing(Queue(run, self._client)) as replies:
            replies.put(reply)

    def _sort_reports(self) -> None:
        """Ends when the connection does, which is how the games learn of that."""
        with suppress(BaseException):
            while (fields := self._reports.get()) is not None:
                report = Report(*fields)
                if inbox := self._inboxes.get(report.ticket):
                    inbox.put(report)
                else:
                    self._answer(report.run, Reply(None, []))
