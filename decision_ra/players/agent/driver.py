"""The `agent:COMMAND` player."""

import logging
import os
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress

from decision_ra.commander.schema import COMMAND_FORMS
from decision_ra.errors import ArenaError, Refused
from decision_ra.events import Notice
from decision_ra.players.agent.messages import ActionSubmitted, DecisionNeeded, GameFinished, GameStarted
from decision_ra.players.agent.process import MAX_ANSWER_BYTES, AgentDied, AgentProcess
from decision_ra.players.protocol import Context, Driver, Intro, Ledger, Turn
from decision_ra.players.reply import read_reply
from decision_ra.players.self_reported import SelfReports
from decision_ra.players.source import has_changed, with_source_hash
from decision_ra.records.config import PlayerConfig
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import Answer, Call, CommandResult
from decision_ra.records.result import Result

_SHUTDOWN_S = 2

logger = logging.getLogger(__name__)


class AgentDriver(Driver):
    _intro: Intro

    def __init__(self, config: PlayerConfig, context: Context) -> None:
        self._config, self._context = config, context
        # Its opponent may be a Python player that calls os.chdir.
        self._log = context.folder.path.absolute() / f"agent-{context.slot}.log"
        self._folder = config.working_folder()
        self._version = with_source_hash(config.anchored()) if config.source_hash else config
        self._process = AgentProcess()
        self._reports = SelfReports(config.name, context)
        self._was_restarted = False
        self._asked_turn: int | None = None
        self._last_error: str | None = None

    async def check(self) -> None:
        name = self._config.command[0]
        if shutil.which(self._folder / name if os.sep in name else name) is None:
            raise Refused(
                f"{self._config.name} cannot be started: {name!r} is not an executable file or on PATH.",
                hint="No shell runs the command, so name the interpreter, as in 'agent:python3 bot.py'.",
            )
        self._reports.warn_of_cost_limit("It counts only the `usage` that its replies report.")

    async def start(self, intro: Intro) -> None:
        """The program gets one turn's time to start up, which is not taken from its first turn."""
        await self._process.stop(0)
        if has_changed(self._version):
            raise ArenaError(
                f"{self._config.name} was not started, because its source has changed during the game.",
                hint="No turn is lost. Resume the game, which is rated only if one version plays all of it.",
            )
        self._intro, self._process = intro, AgentProcess()
        try:
            await self._process.start(self._config.command, self._folder, self._log)
        except (OSError, ValueError) as error:
            raise Refused(
                f"{self._config.name} cannot be started ({error}).",
                hint="Name the interpreter, as in 'agent:python3 bot.py', or give the script a #! line.",
            ) from None
        self._process.send(GameStarted(**dict(intro)))
        with suppress(AgentDied):  # Its first turn reports that.
            await self._process.catch_up(self._context.limits.turn_timeout)

    async def decide(self, turn: Turn, ledger: Ledger) -> Answer:
        began = time.monotonic()
        answer = await self._ask_or_restart(turn, ledger)
        self._last_error = answer.error and f"{answer.error}: {answer.error_detail}"
        return answer.model_copy(update={"latency_s": round(time.monotonic() - began, 3)})

    async def acknowledge(self, turn: Turn, results: Sequence[CommandResult]) -> None:
        if self._asked_turn == turn.turn:
            self._process.send(
                ActionSubmitted(turn=turn.turn, results=tuple(results), error=self._last_error)
            )

    async def finish(self, result: Result, folder: GameFolder) -> None:
        if self._process.is_started:
            self._process.send(GameFinished.of(result, self._context.slot))
            with suppress(AgentDied):
                await self._process.catch_up(_SHUTDOWN_S)

    async def close(self, reason: str | None) -> None:
        await self._process.stop(_SHUTDOWN_S)

    async def _ask_or_restart(self, turn: Turn, ledger: Ledger) -> Answer:
        try:
            return await self._ask(turn, ledger)
        except AgentDied as death:
            logger.warning("%s %s in turn %d.", self._config.name, death, turn.turn)
            ledger.record(Call(error="crash", detail=f"The program {death}."))
            outcome = "It forfeits" if self._was_restarted else "It is restarted"
            self._context.emit(
                Notice(f"{self._config.name} {death}. {outcome}. Its stderr is in {self._log}")
            )
            if self._was_restarted:
                return Answer(error="crash", error_detail=f"The program {death}.", forfeit=True)
        self._was_restarted = True
        await self.start(self._intro)
        return await self._ask_or_restart(turn, ledger)

    async def _ask(self, turn: Turn, ledger: Ledger) -> Answer:
        # Once it has read the last turn's results, it has written all that it had to say about that turn.
        if not await self._process.catch_up(turn.deadline_s):
            return Answer(error="timeout", error_detail="The program did not read its input in time.")
        self._asked_turn = turn.turn
        request = DecisionNeeded(**dict(turn), available_commands=COMMAND_FORMS)
        line = await self._process.ask(turn.turn, request, turn.deadline_s)
        if line is None:
            detail = f"No answer within {turn.deadline_s:g} s."
            if self._process.matcher.dropped:
                detail += " What came was taken for another turn's answer: echo `turn`."
            return Answer(error="timeout", error_detail=detail)
        if len(line) > MAX_ANSWER_BYTES:
            return Answer(error="unreadable", error_detail=f"The line is over {MAX_ANSWER_BYTES} bytes long.")
        self._reports.record(line, ledger)
        return read_reply(line.decode(errors="replace"))
