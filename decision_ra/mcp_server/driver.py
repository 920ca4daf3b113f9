"""The side that an MCP client plays. The match offers a turn here, and a tool call answers it."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from decision_ra.game.base import Slot
from decision_ra.players.protocol import Driver, Intro, Ledger, Turn
from decision_ra.records.folder import GameFolder
from decision_ra.records.hidden import locate
from decision_ra.records.log import Answer, CommandResult
from decision_ra.records.result import Result
from decision_ra.system.control import POLL_S, RunControl

SLOT: Slot = "a"


@dataclass(frozen=True)
class AnsweredTurn:
    turn: int
    answer: Answer
    results: tuple[CommandResult, ...] | None = None
    """None until the opponent has answered too."""


class ClientDriver(Driver):
    def __init__(
        self,
        folder: GameFolder,
        control: RunControl,
        deadline_s: float | None,
        on_finish: Callable[[Result], Awaitable[None]],
    ) -> None:
        self._folder, self._control = folder, control
        self.deadline_s, self._on_finish = deadline_s, on_finish
        self.intro: Intro | None = None
        self.open_turn: Turn | None = None
        """The turn that waits for the client's answer."""
        self.last: AnsweredTurn | None = None
        self.has_offered = False
        """Whether this run has reached a turn for the client."""
        self.has_news = asyncio.Event()
        """Set while a turn is open. The driver's owner also sets it when there will be no more."""
        self._answered = asyncio.Event()
        self._offered_at = 0.0

    async def check(self) -> None:
        self.last = await asyncio.to_thread(_last_answered, locate(self._folder.path))

    async def start(self, intro: Intro) -> None:
        self.intro = intro

    async def decide(self, turn: Turn, ledger: Ledger) -> Answer:
        self.open_turn, self.has_offered, self._offered_at = turn, True, time.monotonic()
        self._answered.clear()
        self.has_news.set()
        answered = asyncio.create_task(self._answered.wait())
        try:
            while self.open_turn is not None:
                self._control.check()  # The client's thinking is not a paid call, so a stop does not wait.
                if self.deadline_s and time.monotonic() - self._offered_at >= self.deadline_s:
                    detail = f"No answer within {self.deadline_s:g} s."
                    self.submit(Answer(error="timeout", error_detail=detail))
                await asyncio.wait([answered], timeout=POLL_S)
        finally:
            answered.cancel()
            self._withdraw()
        assert self.last is not None
        return self.last.answer

    def submit(self, answer: Answer) -> None:
        """Answer the open turn. It closes at once, so that no second call can answer it."""
        assert self.open_turn is not None
        latency_s = round(time.monotonic() - self._offered_at, 3)
        self.last = AnsweredTurn(self.open_turn.turn, answer.model_copy(update={"latency_s": latency_s}))
        self._withdraw()
        self._answered.set()

    async def acknowledge(self, turn: Turn, results: Sequence[CommandResult]) -> None:
        if self.last is not None:
            self.last = replace(self.last, results=tuple(results))

    async def finish(self, result: Result, folder: GameFolder) -> None:
        await self._on_finish(result)

    def _withdraw(self) -> None:
        self.open_turn = None
        self.has_news.clear()


def _last_answered(folder: GameFolder) -> AnsweredTurn | None:
    """Of an earlier run, whose client may repeat the call that it got no answer to."""
    last = None
    for row in folder.read_decisions():
        if row.slot == SLOT and not row.waited:
            last = AnsweredTurn(row.turn, row, row.results)
    for entry in folder.read_journal():
        if entry.slot == SLOT and entry.answer and (last is None or entry.turn > last.turn):
            last = AnsweredTurn(entry.turn, entry.answer)
    return last
