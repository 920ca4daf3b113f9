"""The worker program. It plays one match after another, so that Python starts only once."""

import asyncio
import os
import time
from collections.abc import Callable
from dataclasses import replace

from decision_ra.events import Event, MatchStarted, Notice, TurnReport
from decision_ra.executor.protocol import (
    ExitStatus,
    MatchJob,
    MatchProgress,
    WorkerCommand,
    WorkerEvent,
    clean,
    installed_version,
    stopped,
)
from decision_ra.match.pool import CostChanged
from decision_ra.match.run import run_match
from decision_ra.results.history import read_progress
from decision_ra.system.channel import Channel, ChannelLost
from decision_ra.system.control import RunControl

_FREE_MATCH_REPORTS_EVERY_S = 0.5


class _WorkerControl(RunControl):
    """It follows the executor, and starts no turn or call until all before it is counted and stored."""

    def __init__(self, channel: Channel) -> None:
        super().__init__()
        self._channel = channel
        self.progress = MatchProgress(0, 0, {})
        self._unacknowledged = 0
        self._acknowledged = asyncio.Event()
        self._acknowledged.set()
        self._all_are_paused = False

    def report(self, progress: MatchProgress) -> None:
        self.progress = progress
        self._unacknowledged += 1
        self._acknowledged.clear()
        self._channel.send(WorkerEvent(event=progress))

    def obey(self, command: WorkerCommand) -> None:
        state = command.control
        # Only a change is applied, because this one match can also be paused through its folder.
        if state.paused != self._all_are_paused:
            self.paused = self._all_are_paused = state.paused
        if state.stop_within_s is not None:
            self.stop(stopped(), state.stop_within_s)
            self.forbids_calls |= state.forbids_calls
            self.awaits_calls = state.awaits_calls
        self._unacknowledged -= command.acknowledges
        if not self._unacknowledged:
            self._acknowledged.set()

    async def checkpoint(self, on_pause: Callable[[], object] = lambda: None) -> None:
        await self._acknowledged.wait()
        await super().checkpoint(on_pause)

    async def before_call(self) -> None:
        """The acknowledgement tells whether the other matches have used up the budget."""
        self.report(self.progress)
        await self._acknowledged.wait()
        await super().before_call()


async def _play(job: MatchJob, control: _WorkerControl, channel: Channel) -> None:
    loop = asyncio.get_running_loop()
    has_started, report_every_s, reported_at = False, 0.0, 0.0

    def emit(event: Event) -> None:
        nonlocal has_started, report_every_s, reported_at
        match event:
            case MatchStarted(config):
                has_started = True
                earlier = read_progress(job.folder)
                control.progress = MatchProgress(earlier.turns, 0, earlier.charged_usd)
                if all(player.traits.is_built_in for player in config.players.values()):
                    report_every_s = _FREE_MATCH_REPORTS_EVERY_S
            # Earlier notices come from checking the players, which the caller does once for all matches.
            case Notice(text, is_warning) if has_started:
                loop.call_soon_threadsafe(channel.send, WorkerEvent(event=Notice(clean(text), is_warning)))
            case CostChanged(cost_usd) if cost_usd != control.progress.cost_usd:
                control.report(replace(control.progress, cost_usd=cost_usd))
            case TurnReport() if time.monotonic() - reported_at >= report_every_s:
                reported_at = time.monotonic()
                control.report(MatchProgress(event.turn, event.tick, event.cost_usd))

    status = ExitStatus()
    try:
        job.install.require(installed_version(job.install.engine))
        await run_match(job.options, emit, control=control)
    except Exception as error:
        status = ExitStatus.of(error, job.folder)
        await loop.shutdown_default_executor()  # This process is killed next, so its threads finish first.
    channel.send(WorkerEvent(exit=status))


async def _serve() -> None:
    channel = await Channel.over_stdio()
    control = _WorkerControl(channel)
    async with asyncio.TaskGroup() as matches:
        while True:
            try:
                command = await channel.receive(WorkerCommand)
            except ChannelLost:
                os._exit(1)  # The executor is gone, so nothing more may be paid for.
            if command.job is not None:
                control = _WorkerControl(channel)
                matches.create_task(_play(command.job, control, channel))
            control.obey(command)


if __name__ == "__main__":
    asyncio.run(_serve())
