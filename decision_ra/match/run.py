"""One run of a match, new or resumed: from its options to a locked folder, and on to a valid one."""

import asyncio
import itertools
import os
import re
import time
from collections.abc import Mapping
from contextlib import ExitStack, nullcontext
from pathlib import Path

from decision_ra.engines import load_backend
from decision_ra.engines.protocol import Backend
from decision_ra.errors import ArenaError, Refused
from decision_ra.events import Emit, Event, MatchEnded, MatchStarted, Notice, TurnReport, ignore
from decision_ra.game.base import Slot, turn_count
from decision_ra.match import plan
from decision_ra.match.failure import Rollback, explain, record_failure, recording_refusal
from decision_ra.match.fork import read_fork, require_outside, require_same_fork, write_fork
from decision_ra.match.options import MatchOptions
from decision_ra.match.outputs import finish_outputs
from decision_ra.match.runner import MatchRunner
from decision_ra.match.status import Heartbeat
from decision_ra.players.factory import DriverFactory, create_driver
from decision_ra.players.protocol import Context, Driver, Hosting
from decision_ra.players.source import has_changed
from decision_ra.players.trust import trust
from decision_ra.records.batch_folder import find_batch, read_batch
from decision_ra.records.config import PlayerConfig, RuntimeConfig
from decision_ra.records.folder import REPLAY_NAMES, GameFolder, write_record
from decision_ra.records.hidden import hiding, is_hidden, reveal
from decision_ra.records.log import Decision
from decision_ra.records.output import BATCHES, GAME, hold_folder
from decision_ra.records.privacy import public_text
from decision_ra.records.result import Result
from decision_ra.records.status import PlayerStatus, Status
from decision_ra.results.history import read_progress
from decision_ra.results.unfinished import continue_batch, continue_game
from decision_ra.system.control import RunControl
from decision_ra.system.logs import logging_to
from decision_ra.system.secrets import keep_variables_secret, redact


async def run_match(
    options: MatchOptions,
    emit: Emit = ignore,
    *,
    drivers: Mapping[Slot, DriverFactory] | None = None,
    control: RunControl | None = None,
) -> Result:
    """Raises Refused, Suspended or ArenaError. `drivers` makes those of the caller's own players."""
    if options.resume and options.out is None and options.game_id is None:
        raise Refused("--resume needs the game's folder.", hint="Add --out DIR.")
    run = _Run(options, emit, control or RunControl(), dict(drivers or {}))
    require_outside(options.fork_from, run.folder.path)
    if options.resume and (batch := read_batch(run.folder.path)):
        step = continue_batch(batch, run.folder.read_status())
        raise Refused(f"{batch.path} holds {BATCHES[batch.record.kind].what}.", hint=step.after("To resume"))
    if is_hidden(run.out) and not (options.resume or run.is_over_mcp):
        raise Refused(f"{run.out} holds an unfinished game over MCP.", hint="Choose another --out.")
    with (
        recording_refusal(options.out, options.fork_from),
        hold_folder(run.out, GAME),
        hiding(run.out) if run.must_hide else nullcontext(run.folder) as run.folder,
        logging_to(run.folder.engine_log.absolute()),
    ):
        return await run.run()


class _Run:
    def __init__(
        self, options: MatchOptions, emit: Emit, control: RunControl, factories: dict[Slot, DriverFactory]
    ) -> None:
        self._options, self._listener, self._control, self._factories = options, emit, control, factories
        self._drivers: dict[Slot, Driver] = {}
        self._game_id = options.game_id or plan.new_game_id()
        self.out = options.out or Path("games") / self._game_id
        self.folder = GameFolder(self.out)
        """Where the game's files are, which is `out` unless they are hidden."""
        self._heartbeat: Heartbeat | None = None
        self._inherited: list[Decision] | None = None
        """The rows of a fork that this run makes."""
        self._rollback: Rollback | None = None
        """None once a refusal can no longer leave the folder as it was."""

    @property
    def is_over_mcp(self) -> bool:
        return isinstance(self._options.a, PlayerConfig) and self._options.a.kind == "mcp"

    @property
    def must_hide(self) -> bool:
        return is_hidden(self.out) or (self.is_over_mcp and not self.folder.result.exists())

    async def run(self) -> Result:
        if self.folder.result.exists() and not (self._options.resume and self.folder.config.exists()):
            raise Refused(
                f"{self.folder.path} holds a finished game, which is never overwritten.",
                hint="Choose another --out.",
            )
        self._control.folder = self.out.absolute()
        self._rollback = Rollback(self.folder)
        with ExitStack() as stack:
            try:
                return await self._control.run(self._work(stack))
            except BaseException as raised:
                error = explain(raised, self.folder, has_begun=self._heartbeat is not None)
                if isinstance(error, Refused) and self._rollback and self._rollback.is_possible():
                    stack.close()
                    self._rollback.restore()
                elif self._heartbeat is not None:
                    self._heartbeat.end_with(error)
                    record_failure(self.folder, error)
                await self._close_players(public_text(redact(error.message)))
                if error is raised or not isinstance(raised, Exception):
                    raise
                raise error from (None if isinstance(raised, ArenaError) else raised)

    async def _work(self, stack: ExitStack) -> Result:
        config, backend = await asyncio.to_thread(self._plan)
        keep_variables_secret(config.key_variables)
        was_hidden = self.folder.path != self.out
        if any(player.traits.in_process for player in config.players.values()):
            self.folder = GameFolder(self.folder.path.absolute())  # Its code may call os.chdir.
        result = self.folder.read_result()
        if result is None:
            await self._check_players(config)
            for slot, named in self._options.players().items():
                if named is not None and self._options.batch is None:
                    trust(config.players[slot])
            self._claim(config)
            config = self.folder.read_config()
        elif config != self.folder.read_config():
            write_record(self.folder.config, config)
        heartbeat = Heartbeat(self.folder.path, _first_status(config), config.players.values())
        self._heartbeat = stack.enter_context(heartbeat)
        if result is None:
            with heartbeat.timing("play"):
                runner = MatchRunner(config, self.folder, self._drivers, self._emit, self._control, heartbeat)
                result = await runner.play(backend)
            if result.end_reason == "cutoff":  # The players' protocols know only wins, losses and draws.
                await self._close_players("The game was cut off undecided.")
            finishing = list(self._drivers.values())
        else:
            finishing = []
            self._emit(MatchStarted(config, self.out, 0))
        heartbeat.update(state="finishing", **_final_status(config, result, heartbeat.status))
        if was_hidden:
            stack.close()
            self.folder, self._rollback = reveal(self.folder, self.out), None
            heartbeat = Heartbeat(self.out, heartbeat.status, config.players.values())
            self._heartbeat = stack.enter_context(heartbeat)
        with logging_to(self.folder.engine_log.absolute()):
            await asyncio.gather(*(driver.finish(result, self.folder) for driver in finishing))
            await self._close_players(None)
            self._emit(MatchEnded(result))
            await finish_outputs(self.folder, self._emit, self._control, heartbeat)
        heartbeat.update(state="finished")
        return result

    def _plan(self) -> tuple[RuntimeConfig, Backend]:
        options = plan.with_roster(self._options)
        if options.resume and (self.folder.config.exists() or not (options.a or options.fork_from)):
            recorded = self.folder.read_config()
            require_same_fork(recorded, options)
            backend = load_backend(recorded.engine.name)
            config = plan.resumed_config(recorded, options, backend)
            if not self.folder.result.exists():
                plan.check_same_rules(config, backend)
                plan.require_trusted_players(config, options)
                _require_cost_limit(config, options, self.folder.path)
                config = plan.with_present_interface(config, self.folder, self._emit)
                config = plan.with_present_sources(config, options, self.folder, self._emit)
                config = config.model_copy(update={"public_copy": False})
            elif recorded.public_copy:  # Nobody plays, so nothing private needs to be written.
                config = config.model_copy(update={"players": recorded.players, "key_variables": ()})
            return config, backend
        if self.folder.config.exists() and self.folder.read_config().game_id == self._game_id:
            raise Refused(
                f"{self.folder.path} holds the unfinished game {self._game_id}.",
                hint="Add --resume to continue it, or give a new --game-id to start again.",
            )
        if self.folder.config.exists() and options.batch is None and find_batch(self.folder.path):
            raise Refused(f"{self.folder.path} holds a game of a batch.", hint="Choose another --out.")
        if options.fork_from is not None:
            fork = read_fork(options, self._game_id)
            self._inherited = fork.rows
            return fork.config, fork.backend
        engine = plan.choose_engine(options.engine)
        backend = load_backend(engine)
        if engine == "lite" and plan.named_engine(options.engine) is None:
            self._emit(Notice(plan.LITE_NOTICE))
        config = plan.plan_game(options, plan.given_players(options), self._game_id, backend)
        for player in config.players.values():
            if options.batch and has_changed(player):
                raise plan.changed_since_entered(player, options.batch.kind)
        return config, backend

    async def _check_players(self, config: RuntimeConfig) -> None:
        options = self._options
        hosting = Hosting(options.listen, options.advertise)
        turns = range(config.first_turn, (config.last_turn or turn_count(config.limits.max_ticks)) + 1)
        for slot, player in config.players.items():
            if not player.traits.in_engine:
                context = Context(
                    slot,
                    config.limits,
                    self.folder,
                    self._emit,
                    hosting,
                    options.call_limit,
                    turns,
                    config.seed,
                    config.seated_at(slot),
                )
                self._drivers[slot] = self._factories.get(slot, create_driver)(player, context)
        for driver in self._drivers.values():
            await driver.check()

    def _claim(self, config: RuntimeConfig) -> None:
        """Make the folder this game's. Until now nothing of an earlier game was touched."""
        folder = self.folder
        if folder.config.exists():
            earlier = folder.read_config().game_id
            if earlier != config.game_id:
                self._rollback = None
                self._emit(
                    Notice(f"The unfinished game {earlier} was moved to {_set_aside(folder, earlier)}.")
                )
        elif folder.decisions.exists() or folder.journal.exists():
            self._rollback = None
            self._emit(
                Notice(f"A log without its configuration was moved to {_set_aside(folder, 'unknown')}.")
            )
        if self._inherited is None:
            write_record(folder.config, config)
        else:
            write_fork(config, self._inherited, folder)
        folder.validation.unlink(missing_ok=True)
        folder.engine_log.touch()

    def _emit(self, event: Event) -> None:
        if isinstance(event, TurnReport):
            self._rollback = None
        self._listener(Notice(redact(event.text), event.is_warning) if isinstance(event, Notice) else event)

    async def _close_players(self, reason: str | None) -> None:
        drivers, self._drivers = self._drivers, {}
        await asyncio.gather(*(driver.close(reason) for driver in drivers.values()), return_exceptions=True)


def _require_cost_limit(config: RuntimeConfig, options: MatchOptions, path: Path) -> None:
    """A game of a batch has no limit of its own, so alone it would spend past the batch's."""
    if (
        config.limits.max_cost
        or options.batch
        or not (config.is_paid or read_progress(path).total_charged_usd)
    ):
        return
    batch = find_batch(path)
    mark = batch.record.mark() if batch else config.batch
    if mark and mark.is_capped:
        raise Refused(
            f"The game in {path} was begun under its batch's --max-cost, and would have no limit alone.",
            hint=continue_game(path).after("To resume"),
        )


def _set_aside(folder: GameFolder, game_id: str) -> Path:
    """Move an unfinished game's files, and no others, to attempts/. Safe to repeat after a crash."""
    name = re.sub(r"[^\w.-]|^\.", "_", game_id)
    names = (name if number == 1 else f"{name}-{number}" for number in itertools.count(1))
    targets = (folder.path / "attempts" / name for name in names)
    target = next(path for path in targets if not (path / folder.config.name).exists())
    target.mkdir(parents=True, exist_ok=True)
    files = [
        folder.decisions,
        folder.journal,
        folder.map,
        folder.engine_log,
        folder.report,
        folder.validation,
        folder.status,
        *map(folder.replay, REPLAY_NAMES),
        folder.tracking,
        *folder.path.glob("agent-?.log"),
        folder.config,  # Last, since it is what marks the folder as holding a game.
    ]
    for path in files:
        if path.exists():
            path.replace(target / path.name)
    return target


def _first_status(config: RuntimeConfig) -> Status:
    return Status(
        game_id=config.game_id,
        state="starting",
        pid=os.getpid(),
        heartbeat=time.time(),
        max_ticks=config.limits.max_ticks,
        players={slot: PlayerStatus(name=player.name) for slot, player in config.players.items()},
    ).with_unknown_costs(config)


def _final_status(config: RuntimeConfig, result: Result, status: Status) -> dict[str, object]:
    sides = result.players.items()
    players = {slot: status.players[slot].model_copy(update={"score": side.score}) for slot, side in sides}
    charged = {slot: side.llm.estimated_cost_usd for slot, side in sides}
    costs = status.model_copy(update={"players": players}).cost_fields(config, charged)
    return {"tick": result.end_tick, "message": result.headline(), **costs}
