"""Playing a planned game to its result, with one restart of an engine that fails."""

import asyncio
import shutil
from collections.abc import Mapping

from decision_ra.engines.protocol import Backend
from decision_ra.errors import EngineFailure, Suspended
from decision_ra.game.base import Slot
from decision_ra.match.control import Heartbeat, requested
from decision_ra.match.halt import POLL_S, Halt
from decision_ra.match.lockstep import Lockstep
from decision_ra.match.log import GameLog
from decision_ra.match.observer import Observer, TurnReport
from decision_ra.match.panel import Panel
from decision_ra.match.resume import same_install
from decision_ra.match.table import Table
from decision_ra.players.protocol import Driver, Intro
from decision_ra.records.config import RuntimeConfig
from decision_ra.records.folder import GameFolder, write_record
from decision_ra.records.result import Result
from decision_ra.records.status import PlayerStatus
from decision_ra.results.result import build_result
from decision_ra.system.text import digest

_NEARLY_FULL_BYTES = 64 * 1024


def disk_full(folder: GameFolder) -> Suspended:
    return Suspended(f"The disk that holds {folder.path} is full. Free some space.", "disk_full")


class Game:
    def __init__(
        self,
        config: RuntimeConfig,
        folder: GameFolder,
        backend: Backend,
        observer: Observer,
        halt: Halt,
        heartbeat: Heartbeat,
    ) -> None:
        self._config, self._folder, self._backend = config, folder, backend
        self._observer, self._halt, self._heartbeat = observer, halt, heartbeat
        self._log = GameLog(folder)

    async def play(self, drivers: Mapping[Slot, Driver]) -> Result:
        """When this returns, the replay and result.json are on disk."""
        self._observer.started(self._config, self._folder, self._log.turns_logged)
        panel = Panel(drivers, self._config.limits, self._log, self._observer)
        self._log.reserve_space()
        try:
            try:
                return await self._attempt(panel)
            except EngineFailure as failure:
                self._observer.notice(f"The engine failed, and is restarted from the log: {failure}")
                return await self._attempt(panel)
        finally:
            self._log.release_space()
            self._heartbeat.update(cost_usd=sum(self._log.cost_usd.values()))

    async def _attempt(self, panel: Panel) -> Result:
        table = Table(self._config)
        try:
            intros = await asyncio.to_thread(table.open, self._backend)
            self._record_prompts(intros)
            lockstep = Lockstep(self._config, table, panel, self._log, self._checkpoint, self._report)
            standing, verdict = await lockstep.play(intros)
            replay = self._folder.replay(self._config.engine.name)
            await asyncio.to_thread(table.finish, verdict.winner, replay)
        except EngineFailure:
            if shutil.disk_usage(self._folder.path).free < _NEARLY_FULL_BYTES:
                raise disk_full(self._folder) from None
            raise
        finally:
            table.close()
        result = build_result(self._config, standing, verdict, self._folder)
        write_record(self._folder.result, result)
        return result

    def _record_prompts(self, intros: dict[Slot, Intro]) -> None:
        players = dict(self._config.players)
        for slot, intro in intros.items():
            prompt_hash = digest(intro.system_prompt)
            same_install("system prompt", players[slot].system_prompt_hash or prompt_hash, prompt_hash)
            prompt = {"system_prompt": intro.system_prompt, "system_prompt_hash": prompt_hash}
            players[slot] = players[slot].model_copy(update=prompt)
        if players != self._config.players:
            self._config = self._config.model_copy(update={"players": players})
            write_record(self._folder.config, self._config)

    async def _checkpoint(self) -> None:
        if self._log.ran_out_of_space:
            raise disk_full(self._folder)
        self._halt.check()
        if requested(self._folder.path) == "pause":
            self._heartbeat.update(state="paused")
            self._observer.notice(f"Paused. To go on: decision-ra resume {self._folder.path}")
            while requested(self._folder.path) != "run":
                self._halt.check()
                await asyncio.sleep(POLL_S)
        self._heartbeat.update(state="playing")

    def _report(self, report: TurnReport) -> None:
        players = {
            slot: PlayerStatus(
                name=self._config.players[slot].name, score=row.stats.score, cost_usd=report.cost_usd[slot]
            )
            for slot, row in report.players.items()
        }
        cost_usd = sum(report.cost_usd.values())
        self._heartbeat.update(turn=report.turn, tick=report.tick, cost_usd=cost_usd, players=players)
        self._observer.turn(report)
