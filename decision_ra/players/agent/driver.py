"""`agent:COMMAND`"""

import asyncio
import os
import shutil
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Literal

from decision_ra.commander.schema import COMMAND_FORMS
from decision_ra.errors import Refused
from decision_ra.events import Notice
from decision_ra.players.agent.inbox import MAX_LINE_BYTES, Inbox
from decision_ra.players.agent.messages import ActionSubmitted, DecisionNeeded, GameFinished, GameStarted
from decision_ra.players.agent.program import Program
from decision_ra.players.protocol import Context, Driver, Intro, Ledger, Turn
from decision_ra.players.reply import read_reply
from decision_ra.records.config import PlayerConfig
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import Answer, Call, CommandResult
from decision_ra.records.result import Result

_FAREWELL_S = 2
_FIRST_POLL_S, _SLOWEST_POLL_S = 0.001, 0.02


class _Died(Exception):
    pass


class AgentDriver(Driver):
    _intro: Intro

    def __init__(self, config: PlayerConfig, context: Context) -> None:
        self._config, self._context = config, context
        self._log = context.folder / f"agent-{context.slot}.log"
        self._running: Program | None = None
        self._inbox = Inbox()
        self._was_restarted = False
        self._asked_turn: int | None = None
        self._last_error: str | None = None

    async def check(self) -> None:
        name = self._config.command[0]
        if shutil.which(self._config.working_folder() / name if os.sep in name else name) is None:
            raise Refused(
                f"{self._config.name} cannot be started: {name!r} is not an executable file or on PATH. "
                "No shell runs the command, so name the interpreter, as in 'agent:python3 bot.py'."
            )

    async def start(self, intro: Intro) -> None:
        self._intro = intro
        await self._launch()

    async def decide(self, turn: Turn, ledger: Ledger) -> Answer:
        began = time.monotonic()
        while True:
            try:
                answer = await self._ask(turn)
                break
            except _Died as death:
                ledger.record(Call(error="crash", detail=f"The program {death}."))
                verdict = "It forfeits" if self._was_restarted else "It is restarted"
                self._context.emit(
                    Notice(f"{self._config.name} {death}. {verdict}. Its stderr is in {self._log}")
                )
                if self._was_restarted:
                    answer = Answer(error="crash", error_detail=f"The program {death}.", forfeit=True)
                    break
                self._was_restarted = True
                await self._launch()
        self._last_error = answer.error and f"{answer.error}: {answer.error_detail}"
        return answer.model_copy(update={"latency_s": round(time.monotonic() - began, 3)})

    async def acknowledge(self, turn: Turn, results: Sequence[CommandResult]) -> None:
        if self._asked_turn == turn.turn:
            message = ActionSubmitted(turn=turn.turn, results=tuple(results), error=self._last_error)
            self._program.send(message.model_dump_json())

    async def finish(self, result: Result, folder: GameFolder) -> None:
        if self._running is None:
            return
        outcome: Literal["won", "lost", "draw"] = (
            "won" if result.winner_slot == self._context.slot else "lost"
        )
        message = GameFinished(
            outcome=outcome if result.winner_slot else "draw",
            winner=result.winner,
            winner_slot=result.winner_slot,
            end_reason=result.end_reason,
            end_tick=result.end_tick,
            scores={slot: player.score for slot, player in result.players.items()},
        )
        self._program.send(message.model_dump_json())
        with suppress(_Died):
            await self._until(self._program.has_read_everything, time.monotonic() + _FAREWELL_S)

    async def close(self, reason: str | None) -> None:
        if self._running is not None:
            try:
                self._program.close_input()
                with suppress(_Died):
                    await self._until(self._program.has_exited, time.monotonic() + _FAREWELL_S)
            finally:
                self._stop()

    @property
    def _program(self) -> Program:
        assert self._running is not None
        return self._running

    def _stop(self) -> None:
        if self._running is not None:
            self._running.end()
            self._running = None

    async def _launch(self) -> None:
        """Gives it one deadline's time to start up, which its first turn does not pay for."""
        self._stop()
        try:
            self._running = Program(self._config.command, self._config.working_folder(), self._log)
        except (OSError, ValueError) as error:
            raise Refused(
                f"{self._config.name} cannot be started ({error}). Name the interpreter, as in "
                "'agent:python3 bot.py', or begin the script with a #! line."
            ) from None
        self._inbox = Inbox()
        self._program.send(GameStarted(**dict(self._intro)).model_dump_json())
        with suppress(_Died):
            deadline = time.monotonic() + self._context.limits.turn_timeout
            await self._until(self._program.has_read_everything, deadline)

    async def _ask(self, turn: Turn) -> Answer:
        # Once it has read its last results, all that it wrote for that turn is out, and is set aside.
        if not await self._until(self._program.has_read_everything, time.monotonic() + turn.deadline_s):
            return Answer(error="timeout", error_detail="The program did not read its input in time.")
        deadline = time.monotonic() + turn.deadline_s
        request = DecisionNeeded(**dict(turn), available_commands=COMMAND_FORMS)
        self._asked_turn = turn.turn
        self._inbox.expect(turn.turn)
        self._program.send(request.model_dump_json())
        try:
            await self._until(lambda: self._inbox.answer is not None, deadline)
        finally:
            self._inbox.stop_expecting()
        return self._read_answer(turn)

    def _read_answer(self, turn: Turn) -> Answer:
        line = self._inbox.answer
        if line is None:
            hint = (
                " What came was taken for another turn's answer: echo `turn`." if self._inbox.dropped else ""
            )
            return Answer(error="timeout", error_detail=f"No answer within {turn.deadline_s:g} s.{hint}")
        if len(line) > MAX_LINE_BYTES:
            return Answer(error="unreadable", error_detail=f"The line is over {MAX_LINE_BYTES} bytes long.")
        return read_reply(line.decode(errors="replace"))

    async def _until(self, condition: Callable[[], bool], deadline: float) -> bool:
        """Work the pipes until the condition holds, or return False at the deadline."""
        pause = _FIRST_POLL_S
        while True:
            self._program.write_more()
            # In this order: what it wrote before it died, or before it read on, must be in the inbox.
            death, held = self._program.death(), condition()
            output = self._program.read()
            self._inbox.feed(output)
            if held:
                return True
            if death is not None and not output:
                raise _Died(death)
            if time.monotonic() >= deadline:
                return False
            await asyncio.sleep(_FIRST_POLL_S if output else pause)
            pause = min(pause * 1.5, _SLOWEST_POLL_S)
