"""One run of a match, new or resumed, from its options to a valid folder."""

import asyncio
import os
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from decision_ra.engines import load_backend
from decision_ra.engines.protocol import Backend
from decision_ra.errors import ArenaError, Refused, Suspended
from decision_ra.game.base import Slot
from decision_ra.match.attempts import set_aside
from decision_ra.match.control import Heartbeat, hold_folder
from decision_ra.match.failure import explain, record_failure
from decision_ra.match.halt import Halt
from decision_ra.match.observer import Observer
from decision_ra.match.options import MatchOptions, refuse_placeholder
from decision_ra.match.plan import LITE_NOTICE, choose_engine, named_engine, new_game_id, plan_game
from decision_ra.match.play import Game
from decision_ra.match.resume import check_same_prompt, check_same_rules, resumed_config
from decision_ra.match.wrap_up import timed, wrap_up
from decision_ra.players.factory import create_driver
from decision_ra.players.protocol import Context, Driver
from decision_ra.records.config import RuntimeConfig
from decision_ra.records.folder import GameFolder, write_record
from decision_ra.records.result import Result
from decision_ra.records.status import PlayerStatus, Status
from decision_ra.system.secrets import redact
from decision_ra.system.text import one_line


async def run_match(
    options: MatchOptions,
    observer: Observer | None = None,
    *,
    drivers: Mapping[Slot, Driver] | None = None,
    halt: Halt | None = None,
) -> Result:
    """Raises Refused, Suspended or ArenaError. `drivers` play the slots whose kind is `python`."""
    refuse_placeholder("out", options.out)
    if options.out is None:
        options.check()
        if options.resume and options.game_id is None:
            raise Refused("--resume needs the game's folder. Add --out DIR.")
    run = _Run(options, observer or Observer(), halt or Halt(), dict(drivers or {}))
    is_new_folder = not os.path.lexists(run.folder.path)
    try:
        with hold_folder(run.folder.path):
            return await run.run()
    except Refused:
        if is_new_folder and options.out is None:
            run.remove_unused_folder()
        raise


class _Run:
    def __init__(
        self, options: MatchOptions, observer: Observer, halt: Halt, drivers: dict[Slot, Driver]
    ) -> None:
        self._options, self._observer, self._halt, self._drivers = options, observer, halt, drivers
        self._game_id = options.game_id or new_game_id()
        self.folder = GameFolder(options.out or Path("games") / self._game_id)
        self._heartbeat: Heartbeat | None = None

    async def run(self) -> Result:
        if self.folder.result.exists() and not (self._options.resume and self.folder.config.exists()):
            raise Refused(
                f"{self.folder.path} holds a finished game, which is never overwritten. Choose another --out."
            )
        with ExitStack() as stack:
            try:
                return await self._halt.guard(self._work(stack), self.folder.path)
            except BaseException as raised:
                error = explain(raised, self.folder)
                self._record(error)
                await self._dismiss_players(one_line(redact(str(raised))) or "The match was cancelled.")
                if error is raised or not isinstance(raised, Exception):
                    raise
                raise error from (None if isinstance(raised, ArenaError) else raised)

    def remove_unused_folder(self) -> None:
        """A typing mistake should not leave a folder that nobody asked for."""
        if not self.folder.config.exists():
            with suppress(OSError):
                for path in self.folder.path.iterdir():
                    path.unlink()
                self.folder.path.rmdir()
                self.folder.path.parent.rmdir()

    async def _work(self, stack: ExitStack) -> Result:
        config, backend = await asyncio.to_thread(self._plan)
        result = self.folder.read_result()
        if result is None:
            await self._check_players(config)
            self._claim(config)
        elif config != self.folder.read_config():
            write_record(self.folder.config, config)
        self._heartbeat = heartbeat = stack.enter_context(Heartbeat(self.folder.path, _first_status(config)))
        if result is None:
            with timed(heartbeat, "play"):
                game = Game(config, self.folder, backend, self._observer, self._halt, heartbeat)
                result = await game.play(self._drivers)
            await asyncio.gather(*(driver.finish(result, self.folder) for driver in self._drivers.values()))
        else:
            self._observer.started(config, self.folder, 0)
        await self._dismiss_players(None)
        heartbeat.update(**_final_status(result))
        self._observer.ended(result)
        await wrap_up(self.folder, self._observer, self._halt, heartbeat)
        heartbeat.update(state="finished")
        return result

    def _plan(self) -> tuple[RuntimeConfig, Backend]:
        options = self._options
        options.check()
        if options.resume and (self.folder.config.exists() or options.a is None):
            recorded = self.folder.read_config()
            backend = load_backend(recorded.engine.name)
            config = resumed_config(recorded, options, backend)
            if not self.folder.result.exists():
                check_same_rules(config, backend)
                check_same_prompt(config)
            return config, backend
        if self.folder.config.exists() and self.folder.read_config().game_id == self._game_id:
            raise Refused(
                f"{self.folder.path} holds the unfinished game {self._game_id}. Add --resume to continue it, "
                "or give a new --game-id to start again."
            )
        engine = choose_engine(options.engine)
        backend = load_backend(engine)
        if engine == "lite" and named_engine(options.engine) is None:
            self._observer.notice(LITE_NOTICE)
        return plan_game(options, self._game_id, backend), backend

    async def _check_players(self, config: RuntimeConfig) -> None:
        for slot, player in config.players.items():
            if player.kind != "cpu" and slot not in self._drivers:
                options = self._options
                context = Context(
                    slot, config.limits, self.folder.path, self._notify, options.hosting, options.call_limit
                )
                self._drivers[slot] = create_driver(player, context)
        for driver in self._drivers.values():
            await driver.check()

    def _claim(self, config: RuntimeConfig) -> None:
        """Make the folder this game's. Until now nothing of an earlier game was touched."""
        if self.folder.config.exists():
            earlier = self.folder.read_config().game_id
            if earlier != config.game_id:
                self._notify(f"The unfinished game {earlier} was moved to {set_aside(self.folder, earlier)}.")
        elif self.folder.decisions.exists() or self.folder.journal.exists():
            self._notify(f"A log without its configuration was moved to {set_aside(self.folder, 'unknown')}.")
        write_record(self.folder.config, config)
        self.folder.validation.unlink(missing_ok=True)
        self.folder.engine_log.touch()

    def _notify(self, text: str) -> None:
        self._observer.notice(redact(text))

    def _record(self, error: ArenaError) -> None:
        if self._heartbeat is not None:
            suspended = isinstance(error, Suspended)
            self._heartbeat.update(
                state="suspended" if suspended else "refused" if isinstance(error, Refused) else "failed",
                message=one_line(redact(str(error))),
                cause=error.cause if isinstance(error, Suspended) else None,
            )
        if self._heartbeat is not None or not self.folder.result.exists():
            record_failure(self.folder, error)

    async def _dismiss_players(self, reason: str | None) -> None:
        drivers, self._drivers = self._drivers, {}
        await asyncio.gather(*(driver.close(reason) for driver in drivers.values()), return_exceptions=True)


def _first_status(config: RuntimeConfig) -> Status:
    return Status(
        game_id=config.game_id,
        state="starting",
        pid=os.getpid(),
        heartbeat=time.time(),
        max_ticks=config.limits.max_ticks,
        players={slot: PlayerStatus(name=player.name) for slot, player in config.players.items()},
    )


def _final_status(result: Result) -> dict[str, object]:
    players = {
        slot: PlayerStatus(name=player.name, score=player.score, cost_usd=player.llm.estimated_cost_usd)
        for slot, player in result.players.items()
    }
    cost_usd = sum(player.cost_usd for player in players.values())
    return {"tick": result.end_tick, "players": players, "cost_usd": cost_usd, "message": result.headline()}
