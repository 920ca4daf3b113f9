"""The one async loop over a Game: replay what is logged, then ask the players, log the turn and play on."""

import asyncio
import logging
import shutil
import time
from collections.abc import Mapping
from functools import partial

from decision_ra.engines.protocol import Backend
from decision_ra.errors import EngineFailure, Refused, Suspended, disk_full
from decision_ra.events import Emit, Event, MatchStarted, Notice, Paused, TurnReport, Waiting
from decision_ra.game.base import SLOTS, Slot
from decision_ra.match.fork import inherited_rows_changed
from decision_ra.match.game import BaseGame, Diverged
from decision_ra.match.log import GameLog
from decision_ra.match.map_log import MapLog
from decision_ra.match.plan import require_same_install
from decision_ra.match.pool import CostChanged, PlayerPool
from decision_ra.match.status import Heartbeat
from decision_ra.players.protocol import Driver
from decision_ra.records.config import RuntimeConfig
from decision_ra.records.folder import GameFolder, write_record
from decision_ra.records.log import Decision, total_usage
from decision_ra.records.result import Result
from decision_ra.results.result import build_result
from decision_ra.system.control import RunControl

TIMEOUTS_TO_SUSPEND = 3
_NEARLY_FULL_BYTES = 64 * 1024

logger = logging.getLogger(__name__)


class MatchRunner:
    def __init__(
        self,
        config: RuntimeConfig,
        folder: GameFolder,
        drivers: Mapping[Slot, Driver],
        emit: Emit,
        control: RunControl,
        heartbeat: Heartbeat,
    ) -> None:
        self._config, self._folder = config, folder
        self._emit, self._control, self._heartbeat = emit, control, heartbeat
        self._log = GameLog(folder, config.first_turn)
        self._players = PlayerPool(
            drivers, config.players, config.limits, self._log, self._on_player_event, control
        )

    async def play(self, backend: Backend) -> Result:
        """When this returns, the replay and result.json are on disk. A failed engine is restarted once."""
        self._emit(MatchStarted(self._config, self._folder.path, self._log.turns_logged))
        self._show_costs()
        self._log.reserve_space()
        try:
            try:
                return await self._attempt(backend)
            except EngineFailure as failure:
                logger.error("Restarting the engine: %s", failure.message)
                self._emit(Notice(f"The engine failed, and is restarted from the log: {failure}"))
                return await self._attempt(backend)
        finally:
            self._log.release_space()

    def _on_player_event(self, event: Event) -> None:
        if isinstance(event, CostChanged):
            self._show_costs()
        elif isinstance(event, Waiting):
            self._heartbeat.update(thinking=tuple(sorted(event.slots)))
        self._emit(event)

    def _show_costs(self) -> None:
        """Calls in flight count at their estimate, so that the status stays true after a kill."""
        costs = {slot: self._log.cost_usd[slot] + self._log.pending_usd[slot] for slot in SLOTS}
        self._heartbeat.update(**self._heartbeat.status.cost_fields(self._config, costs))

    async def _attempt(self, backend: Backend) -> Result:
        try:
            with await _start_game(self._config, backend) as game:
                self._record_prompts(game)
                self._map = await asyncio.to_thread(MapLog, self._folder, game)
                logged = await self._replay_log(game)
                self._turn_began = time.monotonic()
                while game.verdict is None:
                    await self._play_turn(game, logged)
                    logged = {}
                replay = self._folder.replay(self._config.engine.name)
                await asyncio.to_thread(game.save_replay, replay, with_tracking=True)
        except EngineFailure:
            if shutil.disk_usage(self._folder.path).free < _NEARLY_FULL_BYTES:
                raise disk_full(self._folder.path) from None
            raise
        result = build_result(self._config, game.standing, game.verdict, self._folder)
        write_record(self._folder.result, result)
        return result

    async def _replay_log(self, game: BaseGame) -> dict[Slot, Decision]:
        """Returns the rows of a last turn that a crash cut in half."""
        turns = list(self._log.logged_turns().values())
        half_turn = turns.pop() if turns and len(turns[-1]) < len(SLOTS) else {}
        try:
            if inherited_rows_changed(self._config, self._folder):
                raise Diverged("Its inherited rows have changed since the fork was made.")
            for rows in turns:
                await self._checkpoint()
                await asyncio.to_thread(game.replay, rows, self._map.record)
            game.check(half_turn)
        except Diverged as error:
            action = "fork" if game.turn < self._config.first_turn else "resume"
            raise Refused(
                f"Cannot {action}, because replaying decisions.jsonl gives another game. {error.message}",
                hint="Restore the log and use the install that wrote it, "
                "or start a new game with another --game-id.",
            ) from None
        return half_turn

    async def _play_turn(self, game: BaseGame, logged: dict[Slot, Decision]) -> None:
        await self._checkpoint()
        for slot, driver in self._players.drivers.items():
            driver.see(game.turn, game.board, partial(game.scene, slot))
        await self._players.get_ready(game.turn, game.intros)
        asked = {slot: turn for slot, turn in game.turns.items() if slot not in logged}
        answers = {**logged, **await self._players.answers(asked)}
        await asyncio.to_thread(game.submit, answers)
        rows = {
            slot: game.row(slot, total_usage(self._log.record_of(game.turn, slot).calls))
            for slot in SLOTS
            if slot not in logged
        }
        self._log.append(list(rows.values()))
        await asyncio.to_thread(self._map.record)
        for slot, turn in game.turns.items():
            await self._players.drivers[slot].acknowledge(turn, game.results[slot])
        self._report(game, logged | rows)
        if game.verdict is None:
            self._check_timeouts(game)
        await asyncio.to_thread(game.advance)

    async def _checkpoint(self) -> None:
        self._log.check_space()
        await self._control.checkpoint(self._announce_pause)
        self._heartbeat.update(state="playing")

    def _announce_pause(self) -> None:
        self._heartbeat.update(state="paused")
        self._emit(Paused(self._folder.path))

    def _record_prompts(self, game: BaseGame) -> None:
        config = game.config_with_prompts()
        for slot, player in self._config.players.items():
            now = config.players[slot].system_prompt_hash
            require_same_install("system prompt", player.system_prompt_hash or now, now)
        if config != self._config:
            self._config = config
            write_record(self._folder.config, config)

    def _report(self, game: BaseGame, rows: dict[Slot, Decision]) -> None:
        players = {
            slot: player.model_copy(update={"score": game.stats[slot].score})
            for slot, player in self._heartbeat.status.players.items()
        }
        self._heartbeat.update(turn=game.turn, tick=game.tick, players=players)
        self._show_costs()
        began, self._turn_began = self._turn_began, time.monotonic()
        self._emit(TurnReport(game.turn, game.tick, rows, dict(self._log.cost_usd), self._turn_began - began))

    def _check_timeouts(self, game: BaseGame) -> None:
        for slot, count in game.timeouts_in_a_row.items():
            # At every third, so that a resumed game gets three more tries.
            if count and count % TIMEOUTS_TO_SUSPEND == 0 and slot not in game.waiting:
                raise Suspended(
                    f"{self._config.players[slot].name} timed out in {TIMEOUTS_TO_SUSPEND} turns in a row.",
                    "timeouts",
                    hint=f"Raise --turn-timeout (now {self._config.limits.turn_timeout:g} s) if it thinks "
                    "slowly, or wait if its provider has stalled.",
                )


async def _start_game(config: RuntimeConfig, backend: Backend) -> BaseGame:
    starting = asyncio.create_task(asyncio.to_thread(BaseGame.from_config, config, backend))
    try:
        return await asyncio.shield(starting)
    except asyncio.CancelledError:
        (await starting).close()  # A thread cannot be cancelled, and its engine must not be left running.
        raise
