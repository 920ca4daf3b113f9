"""The loop that keeps the executor busy until every game of a batch is played or something stops them all."""

import asyncio
import logging
import os
import shutil
import signal
import time
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from decision_ra.batch.budget import Budget, GameQueue
from decision_ra.batch.games import Batch, BatchGame, Session
from decision_ra.batch.preflight import check_players
from decision_ra.errors import ArenaError, Refused, Suspended, SuspensionCause, disk_full
from decision_ra.events import Emit, Event, Notice, Paused, ignore
from decision_ra.executor.protocol import Executor, ExitStatus, MatchJob, MatchProgress
from decision_ra.match.options import MatchOptions
from decision_ra.match.status import Heartbeat
from decision_ra.players.protocol import CallLimit, Hosting
from decision_ra.records.status import Status
from decision_ra.results.history import GameProgress, read_progress
from decision_ra.results.unfinished import NextStep, continue_batch
from decision_ra.system.control import AGAIN_TO_HURRY, POLL_S, STOP_GRACE_S, RunControl
from decision_ra.system.text import one_line, shell_word

_REPORT_EVERY_S = 0.5
_NEARLY_FULL_BYTES = 512 * 1024
_CAUSES_THAT_STOP_ALL: tuple[SuspensionCause, ...] = (
    "disk_full",
    "bad_key",
    "no_credit",
    "daily_cap",
    "wrong_url",
)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class BatchGameStarted(Event):
    game: BatchGame


@dataclass(frozen=True)
class BatchGameEnded(Event):
    game: BatchGame
    batch: Batch


@dataclass(frozen=True)
class BatchPlayed(Event):
    """This run plays no more games."""

    batch: Batch


@dataclass(frozen=True)
class BatchProgress(Event):
    """Emitted twice a second."""

    batch: Batch
    is_paused: bool


class BatchRunner:
    def __init__(
        self, batch: Batch, budget: Budget, executor: Executor, emit: Emit, hosting: Hosting
    ) -> None:
        self._hosting = hosting
        self.control = RunControl()
        self.control.folder = self._out = batch.out
        self._batch, self._budget, self._executor, self._emit = batch, budget, executor, emit
        self._limits = batch.record.limits
        self._queue = GameQueue(batch, budget, None if executor.shares_disk else batch.record.max_calls)
        self._playing: dict[asyncio.Task[None], BatchGame] = {}
        self._began = time.monotonic()
        self._reported_at = 0.0
        self._stop_notice = ""

    async def run(self) -> None:
        """Call it with the folder locked. It concludes, and then raises if a game is unfinished."""
        batch, session = self._batch, Session(self._executor, self.control, self._emit)
        name = one_line(self._out.resolve().name)
        status = Status(
            game_id=name, state="starting", pid=os.getpid(), heartbeat=time.time(), **self._figures()
        )
        with Heartbeat(self._out, status, batch.record.players.values()) as heartbeat, self.control.signals():
            try:
                await batch.prepare(session)
            except ArenaError as failure:
                if failure is not self.control.reason:
                    heartbeat.end_with(failure)
                    raise
            await self._play(heartbeat)
            heartbeat.update(state="finishing", playing=(), **self._figures())
            error = self._why_unfinished(heartbeat.status)
            self._emit(BatchPlayed(batch))
            try:
                await batch.conclude(session)
            except ArenaError as failure:
                if error not in (None, failure):
                    self._emit(Notice(str(failure)))
                error = error or failure
            if error is not None:
                heartbeat.end_with(error)
                raise error
            heartbeat.update(state="finished", message=batch.summary())

    def _figures(self) -> dict[str, Any]:
        batch = self._batch
        upcoming = [*batch.games_in("suspended"), *self._queue.next_group]
        needed_usd = self._budget.still_needed(upcoming if self._limits.max_cost else batch.games)
        return {"outlook": batch.outlook(), "needed_usd": needed_usd, **Status.fields_of(batch.cost())}

    def _why_unfinished(self, status: Status) -> ArenaError | None:
        batch, reason = self._batch, self.control.reason
        if len(batch.games_in("finished")) == len(batch.games):
            return None
        if reason is not None:
            reason.how_to_resume = (
                f"{batch.summary()}. {self._next_step(status, reason.cause).after('To resume')}"
            )
            return reason
        game = (batch.games_in("failed") or batch.games_in("suspended"))[0]
        assert game.error is not None
        message, hint = f"{batch.summary()}. {game.game_id}: {game.error.message}", game.error.hint
        cause = game.error.cause if isinstance(game.error, Suspended) else None
        error = Suspended(message, cause, hint=hint) if cause else ArenaError(message, hint=hint)
        error.how_to_resume = self._next_step(status, cause).after("To try those games again")
        return error

    def _next_step(self, status: Status, cause: SuspensionCause | None) -> NextStep:
        record = self._batch.record
        step = continue_batch(self._batch.stored(), status.model_copy(update={"cause": cause}))
        flags = {"--jobs": record.jobs, "--cluster": record.cluster}
        given = "".join(f" {flag} {shell_word(value)}" for flag, value in flags.items() if value)
        return replace(step, command=f"{step.command}{given}")

    async def _play(self, heartbeat: Heartbeat) -> None:
        while True:
            self._poll_control()
            if not self._playing:
                self._queue.refill()
            self._start_games()
            if not self._playing and (self.control.reason or not self._queue.next_group):
                return
            self._report(heartbeat)
            if self._playing:
                await asyncio.wait(self._playing, timeout=POLL_S, return_when=asyncio.FIRST_COMPLETED)
            else:
                await asyncio.sleep(POLL_S)
            for task in [task for task in self._playing if task.done()]:
                await self._end_game(self._playing.pop(task), task.exception())

    def _poll_control(self) -> None:
        was_paused = self.control.paused
        self.control.poll()
        if self.control.paused != was_paused:
            self._emit(Paused(self._out) if self.control.paused else Notice("Resumed."))
        most_s = self._limits.max_time
        if most_s is not None and time.monotonic() - self._began >= most_s:
            self._stop_after_turn(
                Suspended(f"This run has reached its --max-time of {most_s:g} s.", "max_time")
            )
        if self.control.reason and self._playing:
            can_hurry = self.control.awaits_calls and self.control.caught == signal.SIGINT
            notice = "Suspending the games in play." + f" {AGAIN_TO_HURRY}" * can_hurry
            if notice not in self._stop_notice:
                self._stop_notice = notice
                self._emit(Notice(notice))

    def _stop_after_turn(self, reason: Suspended) -> None:
        """Nobody is waiting, so every game may finish the turn that it is paying for."""
        self.control.stop_after_calls(
            reason, max(STOP_GRACE_S, self._limits.turn_timeout), finishes_turn=True
        )

    def _start_games(self) -> None:
        while (
            not (self.control.reason or self.control.paused) and len(self._playing) < self._executor.capacity
        ):
            game = self._queue.take(list(self._playing.values()))
            if game is None:
                if not self._playing and self._queue.next_group:
                    self._stop_after_turn(self._over_budget())
                return
            game.state = "playing"
            self._emit(BatchGameStarted(game))
            match = self._executor.run_match(self._job(game), partial(self._on_event, game), self.control)
            self._playing[asyncio.create_task(match)] = game

    def _job(self, game: BatchGame) -> MatchJob:
        # A game keeps the adjudication that it began with, whatever the batch has now.
        own = game.options | {"adjudicate": None} if game.was_started else game.options
        record = self._batch.record
        options = MatchOptions(
            a=game.players["a"],
            b=game.players["b"],
            game_id=game.game_id,
            out=game.folder.path,
            engine=record.install.engine,
            video=record.video,
            resume=True,
            batch=record.mark(game.benched),
            call_limit=CallLimit(self._out.absolute() / ".calls", record.max_calls),
            key_variables=record.key_variables,
            turn_timeout=self._limits.turn_timeout,
            outage_limit=self._limits.outage_limit,
            listen=self._hosting.listen,
            advertise=self._hosting.advertise,
            **own,
        )
        return MatchJob(options=options, install=record.install)

    def _on_event(self, game: BatchGame, event: Event) -> None:
        match event:
            case Notice():
                self._emit(Notice(f"[{game.game_id}] {event}"))
            case MatchProgress(turn, tick, cost_usd):
                game.tick = tick
                self._count(game, GameProgress(None, turn, cost_usd))

    def _count(self, game: BatchGame, progress: GameProgress) -> None:
        """Each call waits for this, so none starts once the budget is used up. Free games never use it up."""
        paid_before, game.progress = game.progress.total_charged_usd, progress
        if round(progress.total_charged_usd - paid_before, 9) > 0 and self._budget.is_used_up():
            self._stop_after_turn(self._over_budget())
            self.control.forbids_calls = True

    def _over_budget(self) -> Suspended:
        spent = f"${self._batch.spent_usd():.4f} of the --max-cost of ${self._budget.limit_usd:g} is spent"
        if not self._budget.is_used_up():
            group = self._queue.next_group
            what = "pair" if len(group) == 2 else "game" if len(group) == 1 else "games"
            spent += f", and the next {what} may need ${self._budget.still_needed(group):.4f}"
        return Suspended(f"{spent}.", "max_cost", hint="Raise it.")

    async def _end_game(self, game: BatchGame, raised: BaseException | None) -> None:
        self._count(game, read_progress(game.folder.path))
        self._budget.learn(game)
        game.state = "finished"
        if raised is not None:
            if not isinstance(raised, ArenaError):
                logger.error("Unexpected error in %s", game.game_id, exc_info=raised)
            game.error = ExitStatus.of(raised, game.folder.path).error()
            game.state = "suspended" if isinstance(game.error, Suspended) else "failed"
            if not self.control.reason and (reason := await self._reason_to_stop_all(game)):
                game.state = "suspended"
                self._stop_after_turn(reason)
        if game.progress.result:
            self._batch.game_finished()
        self._emit(BatchGameEnded(game, self._batch))

    async def _reason_to_stop_all(self, game: BatchGame) -> Suspended | None:
        """What ended this game, if it would end the others too."""
        if isinstance(game.error, Suspended):
            return game.error if game.error.cause in _CAUSES_THAT_STOP_ALL else None
        if shutil.disk_usage(self._out).free < _NEARLY_FULL_BYTES:
            return disk_full(self._out)
        if isinstance(game.error, Refused):
            # Both players passed this check before the first game, so a failure means a key has gone bad.
            players, key_variables = list(game.players.values()), self._batch.record.key_variables
            check = partial(check_players, players, self._limits, key_variables)
            try:
                await self._executor.call(check, ignore)
            except Suspended as error:
                return error
            except ArenaError as error:
                return Suspended(error.message, "rejected", hint=error.hint)
        return None

    def _report(self, heartbeat: Heartbeat) -> None:
        if time.monotonic() - self._reported_at >= _REPORT_EVERY_S:
            self._reported_at = time.monotonic()
            for game in self._playing.values():
                self._budget.learn(game)
            is_paused = self.control.paused and not self.control.reason
            heartbeat.update(
                state="paused" if is_paused else "playing",
                playing=tuple(game.game_id for game in self._playing.values()),
                message=self._batch.summary(),
                outlook=self._batch.outlook(),
                **Status.fields_of(self._batch.cost()),
            )
            self._emit(BatchProgress(self._batch, is_paused))
