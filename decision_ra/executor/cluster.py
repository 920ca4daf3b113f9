"""Matches on the workers of a Dask cluster, which share no disk with this process."""

import asyncio
import logging
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from typing import Any

from distributed import Client, Queue

from decision_ra.errors import ArenaError, Refused, Suspended
from decision_ra.events import Emit, Event, Notice
from decision_ra.executor.cluster_task import LEASE_S, TaskAnswer, TaskUpdate, run_on_worker
from decision_ra.executor.mirror import FolderChanges, store
from decision_ra.executor.protocol import (
    AsyncWork,
    ExitStatus,
    MatchJob,
    Supervisor,
    T,
    WorkerEvent,
    stopped,
    supervisor,
)
from decision_ra.records.folder import GameFolder
from decision_ra.records.output import hold_folder
from decision_ra.system.control import POLL_S, RunControl
from decision_ra.system.text import one_line

_CONNECT_S = 10
_COUNT_WORKERS_EVERY_S = 2
_SILENCE_S = LEASE_S + 15
_SILENCE_WHEN_STOPPING_S = 10
_MOST_SUBMISSIONS = 4

logger = logging.getLogger(__name__)


class ClusterMatch:
    """The executor's end of one match. Only the newest attempt of its task is listened to."""

    def __init__(
        self,
        folder: Path,
        supervise: Supervisor,
        submit: Callable[[], Any],
        answer: Callable[[str, TaskAnswer], Awaitable[None]],
    ) -> None:
        """`submit` returns a Dask future, and `answer` sends an answer to an attempt."""
        self.inbox: asyncio.Queue[TaskUpdate] = asyncio.Queue()
        self._folder, self._supervise, self._submit, self._answer = folder, supervise, submit, answer
        self._attempt: str | None = None
        self._worker: str | None = None
        self._heard_at = time.monotonic()

    async def run(self, is_connected: Callable[[], bool]) -> ExitStatus:
        for _ in range(_MOST_SUBMISSIONS):
            task, self._attempt = self._submit(), None
            try:
                if status := await self._follow(task, is_connected):
                    return status
            finally:
                task.release()  # So that Dask never runs a match that has ended.
            logger.warning("Lost contact with %s, which played %s.", self._worker, self._folder)
        raise ArenaError(
            f"Contact with the game's worker was lost {_MOST_SUBMISSIONS} times.",
            hint="Look in the workers' logs for the cause.",
        )

    async def _follow(self, task: Any, is_connected: Callable[[], bool]) -> ExitStatus | None:
        """Returns None when the task must be submitted again."""
        while is_connected():
            if update := await self._next_update():
                if status := await self._handle(update):
                    return status
                continue
            silent_s = time.monotonic() - self._heard_at
            is_stopping = (await self._supervise([])).stop_within_s is not None
            if is_stopping and (self._attempt is None or silent_s > _SILENCE_WHEN_STOPPING_S):
                raise stopped()
            if task.status == "error":
                return ExitStatus.of(await task.exception(), self._folder)
            if task.done() or (self._attempt is not None and silent_s > _SILENCE_S):
                return None
        raise ConnectionError

    async def _next_update(self) -> TaskUpdate | None:
        with suppress(TimeoutError):
            async with asyncio.timeout(POLL_S):
                return await self.inbox.get()
        return None

    async def _handle(self, update: TaskUpdate) -> ExitStatus | None:
        events, chunks = list(update.events), []
        if update.is_first:
            if self._worker is not None:
                notice = Notice(f"Worker {self._worker} was lost. {update.worker} resumes the game.")
                events.append(WorkerEvent(event=notice))
            self._attempt, self._worker = update.attempt, update.worker
            video = GameFolder(self._folder).video.name
            chunks = [chunk for chunk in FolderChanges(self._folder).read() if chunk.name != video]
        if update.attempt != self._attempt:
            await self._answer(update.attempt, TaskAnswer())
            return None
        try:
            await asyncio.to_thread(store, self._folder, update.chunks)
        except (OSError, ArenaError):
            await self._answer(update.attempt, TaskAnswer())
            raise
        await self._answer(update.attempt, TaskAnswer(control=await self._supervise(events), chunks=chunks))
        self._heard_at = time.monotonic()
        return next((event.exit for event in events if event.exit), None)


class ClusterExecutor:
    shares_disk = False

    def __init__(self, client: Any, updates: Any, address: str, jobs: int | None) -> None:
        self.capacity = jobs or 1
        self._client, self._updates, self._address, self._jobs = client, updates, address, jobs
        self._matches: dict[str, ClusterMatch] = {}
        self._router = asyncio.create_task(self._route_updates())
        self._counter = asyncio.create_task(self._keep_counting_threads())

    async def call(self, work: AsyncWork[T], emit: Emit) -> T:
        try:
            if not await self._count_threads():
                emit(Notice(f"Waiting for a worker to join {self._address}."))
            returned: tuple[T, list[Event]] = await self._client.submit(_call, work, pure=False, priority=1)
            await self._count_threads()
        except Refused as error:
            raise Refused(f"On the cluster's worker: {error.message}", hint=error.hint) from None
        except ArenaError:
            raise
        except Exception as error:
            raise Refused(
                f"The cluster cannot run decision-ra ({one_line(f'{type(error).__name__}: {error}', 300)}).",
                hint="Give the scheduler and every worker the same Python and decision-ra[cluster] as here.",
            ) from None
        value, events = returned
        for event in events:
            emit(event)
        return value

    async def run_match(self, job: MatchJob, emit: Emit, control: RunControl) -> None:
        match_id = f"{job.folder.name}-{uuid.uuid4().hex}"

        def submit() -> Any:
            arguments = (self._updates.name, match_id, job.model_dump_json())
            return self._client.submit(run_on_worker, *arguments, key=f"game-{match_id}-{uuid.uuid4().hex}")

        self._matches[match_id] = ClusterMatch(job.folder, supervisor(emit, control), submit, self._answer)
        try:
            with hold_folder(job.folder):
                status = await self._matches[match_id].run(lambda: not self._router.done())
        except Exception as error:
            await asyncio.wait([self._router], timeout=1)  # It ends a moment after the connection does.
            if not self._router.done():
                raise
            gone = Suspended(f"The scheduler at {self._address} is gone.", "outage", hint="Start it again.")
            control.stop(gone, 0)
            raise gone from error
        finally:
            del self._matches[match_id]
        if status.code:
            raise status.error()

    def close(self) -> None:
        self._router.cancel()
        self._counter.cancel()
        with suppress(Exception):  # The scheduler may be gone.
            self._updates.close()

    async def _count_threads(self) -> int:
        threads: int = sum((await self._client.nthreads()).values())
        self.capacity = self._jobs or max(1, threads)
        return threads

    async def _keep_counting_threads(self) -> None:
        while True:
            await asyncio.sleep(_COUNT_WORKERS_EVERY_S)
            with suppress(Exception):
                await self._count_threads()

    async def _answer(self, attempt: str, answer: TaskAnswer) -> None:
        with closing(await Queue(attempt, self._client)) as answers:
            await answers.put(answer.model_dump())

    async def _route_updates(self) -> None:
        """Ends when the connection does, which is how the matches learn of that."""
        with suppress(Exception):
            while True:
                update = TaskUpdate.model_validate(await self._updates.get())
                if match := self._matches.get(update.match_id):
                    match.inbox.put_nowait(update)
                else:
                    await self._answer(update.attempt, TaskAnswer())


@asynccontextmanager
async def connect(address: str, jobs: int | None) -> AsyncIterator[ClusterExecutor]:
    for name in ("distributed", "distributed.client"):  # Their tracebacks would bury our one line.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    if not address.strip():
        raise Refused("--cluster has no address.", hint="Give the scheduler's, as in tcp://HOST:8786.")
    try:
        client: Any = await Client(
            address.strip(), timeout=_CONNECT_S, set_as_default=False, asynchronous=True
        )
        updates = await Queue(f"decision-ra-{uuid.uuid4().hex}", client)
    except Exception as error:
        raise Refused(
            f"No Dask scheduler answers at {one_line(address, 100)} ({one_line(str(error), 200)}).",
            hint="Start one with `dask scheduler`, and give the address that it prints.",
        ) from None
    try:
        with closing(ClusterExecutor(client, updates, address, jobs)) as executor:
            yield executor
    finally:
        with suppress(Exception):
            await client.close(timeout=_CONNECT_S)


def _call(work: AsyncWork[T]) -> tuple[T, list[Event]]:
    """In a thread with its own loop, since the work may block and the worker must stay responsive."""
    events: list[Event] = []
    return asyncio.run(work(events.append)), events
