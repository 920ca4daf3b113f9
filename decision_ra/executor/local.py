"""Matches in worker processes on this machine."""

import asyncio
import logging
import math
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from typing import IO, Self

from pydantic import ValidationError

from decision_ra.errors import ArenaError
from decision_ra.events import Emit
from decision_ra.executor.protocol import (
    AsyncWork,
    ControlState,
    ExitStatus,
    MatchJob,
    MatchProgress,
    Supervisor,
    T,
    WorkerCommand,
    WorkerEvent,
    stopped,
    supervisor,
)
from decision_ra.records.config import Limits, PlayerConfig
from decision_ra.system.channel import Channel, ChannelLost
from decision_ra.system.control import POLL_S, RunControl
from decision_ra.system.processes import Child

_TIME_TO_CLOSE_S = 20
# Matches are the unit of parallel work, and the idle threads of a maths library only waste time.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

logger = logging.getLogger(__name__)


class WorkerProcess:
    """It has this process's keys, and dies with it."""

    def __init__(self, child: Child, channel: Channel, stderr: IO[bytes], resources: ExitStack) -> None:
        self._child, self._channel, self._stderr = child, channel, stderr
        self.close = resources.close

    @classmethod
    async def start(cls) -> Self:
        with ExitStack() as stack:
            stderr = stack.enter_context(tempfile.TemporaryFile())
            argv = [sys.executable, "-P", "-m", "decision_ra.executor.worker"]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr}
            child = Child(argv, env=_ONE_THREAD | dict(os.environ), **pipes)
            stack.enter_context(child)
            channel = await Channel.over_pipes(child.stdout, child.stdin)
            stack.callback(channel.abort)
            return cls(child, channel, stderr, stack.pop_all())

    @property
    def is_alive(self) -> bool:
        return self._child.poll() is None

    async def run(self, job: MatchJob, supervise: Supervisor) -> ExitStatus:
        self._channel.send(WorkerCommand(job=job))
        sent, stop_at, kill_at = ControlState(), math.inf, math.inf
        call_s = job.options.turn_timeout or Limits().turn_timeout
        while time.monotonic() < kill_at:
            try:
                received = await self._receive()
            except ChannelLost:
                return ExitStatus.of(await self._crash(), job.folder)
            if received and received.exit:
                return received.exit
            state = await supervise([received] if received else [])
            acknowledges = received is not None and isinstance(received.event, MatchProgress)
            deadline = math.inf if state.stop_within_s is None else time.monotonic() + state.stop_within_s
            has_changed = state.model_copy(update={"stop_within_s": sent.stop_within_s}) != sent
            if acknowledges or has_changed or deadline < stop_at - POLL_S:
                self._channel.send(WorkerCommand(control=state, acknowledges=acknowledges))
                sent, stop_at = state, min(stop_at, deadline)
                kill_at = min(kill_at, deadline + call_s * state.awaits_calls + _TIME_TO_CLOSE_S)
        logger.warning("Killing the worker of %s, which did not stop in time.", job.folder)
        self._child.end()
        return ExitStatus.of(stopped(), job.folder)

    async def _receive(self) -> WorkerEvent | None:
        # A line that is not an event was printed while Python started.
        with suppress(TimeoutError, ValidationError):
            async with asyncio.timeout(POLL_S):
                return WorkerEvent.model_validate_json(await self._channel.receive_line())
        return None

    async def _crash(self) -> ArenaError:
        code = await asyncio.to_thread(self._child.wait)
        self._stderr.seek(0)
        output = self._stderr.read().decode(errors="replace").strip()
        logger.error("A worker ended with code %s: %s", code, output)
        how = f"was killed by signal {-code}" if code < 0 else f"ended with code {code}"
        last_line = output.rpartition("\n")[2]
        return ArenaError(f"The game's process {how}. {last_line}", hint="If memory ran out, lower --jobs.")


class LocalExecutor:
    shares_disk = True

    def __init__(self, jobs: int | None) -> None:
        self.capacity = jobs or _cores()
        self._idle: list[WorkerProcess] = []

    async def call(self, work: AsyncWork[T], emit: Emit) -> T:
        return await work(emit)

    async def run_match(self, job: MatchJob, emit: Emit, control: RunControl) -> None:
        """A process is used again only after a match that ended well and loaded none of the user's code."""
        with ExitStack() as stack:
            worker = await self._take_worker()
            stack.callback(worker.close)
            status = await worker.run(job, supervisor(emit, control))
            if status.code:
                raise status.error()
            players = job.options.players().values()
            if all(isinstance(player, PlayerConfig) and not player.traits.in_process for player in players):
                stack.pop_all()
                self._idle.append(worker)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    async def _take_worker(self) -> WorkerProcess:
        while self._idle:
            worker = self._idle.pop()
            if worker.is_alive:
                return worker
            worker.close()
        return await WorkerProcess.start()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
