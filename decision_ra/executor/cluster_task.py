"""The Dask task that plays one match on a cluster's worker, and what it exchanges with the executor.

The task asks for the match's files, and then sends updates. Each must be answered before the match pays for
another call. So when Dask runs the task again after losing a worker, the new attempt gets the latest files,
and an old attempt that is still alive learns that the match is no longer its own.
"""

import asyncio
import json
import logging
import tempfile
import time
import uuid
from contextlib import closing
from pathlib import Path
from typing import Any

from distributed import Queue, get_client, get_worker

from decision_ra.executor.local import WorkerProcess
from decision_ra.executor.mirror import FileChunk, FolderChanges, store
from decision_ra.executor.protocol import ControlState, ExitStatus, MatchJob, WorkerEvent
from decision_ra.game.base import Frozen
from decision_ra.players.protocol import CallLimit

LEASE_S = 30
"""An attempt that gets no answer for this long ends its match."""

_UPDATE_EVERY_S = 1

logger = logging.getLogger(__name__)


class TaskUpdate(Frozen):
    match_id: str
    attempt: str
    """Names this run of the task, and the queue for its answers."""
    worker: str
    is_first: bool
    events: list[WorkerEvent]
    chunks: list[FileChunk]


class TaskAnswer(Frozen):
    control: ControlState | None = None
    """None when the match is not this attempt's."""
    chunks: list[FileChunk] = []


class _LeaseLost(Exception):
    pass


class _Attempt:
    def __init__(self, updates: Any, answers: Any, match_id: str, folder: Path) -> None:
        self._updates, self._answers, self._match_id, self._folder = updates, answers, match_id, folder
        self._changes = FolderChanges(folder)
        self._control = ControlState()
        self._answered_at: float | None = None

    async def run(self, job: MatchJob) -> None:
        await asyncio.to_thread(store, self._folder, await self._exchange([], []))
        self._changes.skip_present()
        with closing(await WorkerProcess.start()) as process:
            status = await process.run(_moved(job, self._folder), self._supervise)
        for chunk in self._changes.read():
            await self._exchange([], [chunk])
        await self._exchange([WorkerEvent(exit=self._for_the_user(status, job))], [])

    async def _supervise(self, events: list[WorkerEvent]) -> ControlState:
        chunks = list(self._changes.read(in_play=True))
        if events or chunks or time.monotonic() - (self._answered_at or 0) >= _UPDATE_EVERY_S:
            await self._exchange(events, chunks)
        return self._control

    async def _exchange(self, events: list[WorkerEvent], chunks: list[FileChunk]) -> list[FileChunk]:
        update = TaskUpdate(
            match_id=self._match_id,
            attempt=self._answers.name,
            worker=get_worker().address,
            is_first=self._answered_at is None,
            events=events,
            chunks=chunks,
        )
        try:
            async with asyncio.timeout(LEASE_S):
                await self._updates.put(update.model_dump())
                answer = TaskAnswer.model_validate(await self._answers.get(timeout=LEASE_S))
        except Exception as error:
            raise _LeaseLost from error
        if answer.control is None:
            raise _LeaseLost
        self._control, self._answered_at = answer.control, time.monotonic()
        return answer.chunks

    def _for_the_user(self, status: ExitStatus, job: MatchJob) -> ExitStatus:
        """The user knows the match's folder by another path, and needs to know which worker failed."""
        here, there = str(self._folder), str(job.folder)
        message, hint = status.message.replace(here, there), status.hint.replace(here, there)
        if status.code and status.cause != "stopped":
            message = f"On worker {get_worker().address}: {message}"
        return status.model_copy(update={"message": message, "hint": hint})


async def run_on_worker(queue_name: str, match_id: str, job_json: str) -> None:
    with (
        closing(await Queue(queue_name, get_client())) as updates,
        closing(await Queue(f"decision-ra-{uuid.uuid4().hex}", get_client())) as answers,
        tempfile.TemporaryDirectory(dir=get_worker().local_directory) as scratch,
    ):
        folder = Path(scratch) / "game"
        folder.mkdir()
        try:
            await _Attempt(updates, answers, match_id, folder).run(
                MatchJob.model_validate(json.loads(job_json))
            )
        except _LeaseLost:
            logger.warning("Ending match %s, which the executor no longer expects from here.", match_id)


def _moved(job: MatchJob, folder: Path) -> MatchJob:
    limit = job.options.call_limit
    changes = {"out": folder, "call_limit": limit and CallLimit(folder.with_name("calls"), limit.calls)}
    return job.model_copy(update={"options": job.options.model_copy(update=changes)})
