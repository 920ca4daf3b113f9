"""Asking the players, within the limits of cost and time, and never twice for one answer."""

import asyncio
import signal
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from decision_ra.errors import Suspended
from decision_ra.events import Emit, Event, Notice, Waiting
from decision_ra.game.base import Slot
from decision_ra.match.log import GameLog
from decision_ra.players.protocol import Driver, Intro, Turn
from decision_ra.records.config import Limits, PlayerConfig
from decision_ra.records.cost import Cost
from decision_ra.records.log import Answer, Call, JournalEntry
from decision_ra.records.privacy import public_facts
from decision_ra.system.control import AGAIN_TO_HURRY, POLL_S, RunControl


@dataclass(frozen=True)
class CostChanged(Event):
    """A call is about to be sent, or has ended."""

    cost_usd: dict[Slot, float]
    """Without the calls in flight."""
    call_usd: float = 0
    """What the call that has ended counts towards a limit."""


class PlayerPool:
    """The players of one run. It outlives a restart of the engine."""

    def __init__(
        self,
        drivers: Mapping[Slot, Driver],
        players: Mapping[Slot, PlayerConfig],
        limits: Limits,
        log: GameLog,
        emit: Emit,
        control: RunControl,
    ) -> None:
        self.drivers, self.players = drivers, players
        self._limits, self._log, self._emit, self._control = limits, log, emit, control
        self._began = time.monotonic()
        self._has_started = False
        self._waiting: frozenset[Slot] = frozenset()
        self._paying: set[Slot] = set()
        """The players with a paid call in flight."""

    async def get_ready(self, turn: int, intros: dict[Slot, Intro]) -> None:
        """Before each new turn: check the limits, and start the players if this is the run's first."""
        if turn > self._log.last_turn_begun:  # One that was begun may need no further call.
            self._check_cost()
        if self._has_started:  # However short the time limit, each run plays a turn.
            if self._limits.max_time is not None and time.monotonic() - self._began >= self._limits.max_time:
                raise self._out_of_time()
            return
        tasks = [asyncio.create_task(self.drivers[slot].start(intro)) for slot, intro in intros.items()]
        try:
            await asyncio.wait_for(asyncio.gather(*tasks), self._limits.max_time)
        except TimeoutError:
            raise self._out_of_time() from None
        finally:
            for task in tasks:
                task.cancel()
        self._has_started = True

    async def answers(self, turns: dict[Slot, Turn]) -> dict[Slot, Answer]:
        """If one player's turn is suspended, the other's is finished first, since it is paid for."""
        announcement = asyncio.create_task(self._announce_wait())
        try:
            replies = await asyncio.gather(
                *(self._answer(*each) for each in turns.items()), return_exceptions=True
            )
        finally:
            announcement.cancel()
        answers = {}
        for slot, reply in zip(turns, replies, strict=True):
            if isinstance(reply, BaseException):
                raise reply
            answers[slot] = reply
        return answers

    async def before_call(self) -> None:
        await self._control.before_call()
        self._check_cost()
        self._log.check_space()

    def journal(self, entry: JournalEntry) -> None:
        self._set_paying(entry.slot, False)
        self._log.journal(entry)
        if entry.pending:  # A server that lists no price may still have charged.
            self._set_paying(
                entry.slot, self._log.pending_usd[entry.slot] + self._log.cost_usd[entry.slot] > 0
            )
        if entry.answer is None:
            call_usd = Cost.of(entry.call.usage).charged_usd if entry.call else 0
            self._emit(CostChanged(dict(self._log.cost_usd), call_usd))

    def _set_paying(self, slot: Slot, is_paying: bool) -> None:
        if is_paying and slot not in self._paying:
            self._paying.add(slot)
            self._control.call_began()
        elif slot in self._paying and not is_paying:
            self._paying.remove(slot)
            self._control.call_ended()

    async def _announce_wait(self) -> None:
        while not (self._paying and self._control.awaits_calls and self._control.forbids_calls):
            await asyncio.sleep(POLL_S)
        names = " and ".join(self.players[slot].name for slot in sorted(self._paying))
        text = f"Waiting up to {self._limits.turn_timeout:g} s for the paid reply of {names}."
        self._emit(Notice(f"{text} {AGAIN_TO_HURRY}" if self._control.caught == signal.SIGINT else text))

    def _check_cost(self) -> None:
        spent, limit = sum(self._log.cost_usd.values()), self._limits.max_cost
        if limit is not None and round(spent, 9) >= limit:
            raise Suspended(
                f"${spent:.4f} is spent, and --max-cost is ${limit:g}.", "max_cost", hint="Raise it."
            )

    def _out_of_time(self) -> Suspended:
        return Suspended(f"This run has reached its --max-time of {self._limits.max_time:g} s.", "max_time")

    async def _answer(self, slot: Slot, turn: Turn) -> Answer:
        record = self._log.record_of(turn.turn, slot)
        if record.answer is not None:
            return record.answer
        ledger = _TurnLedger(self, turn.turn, slot, record.calls)
        self._wait_for(self._waiting | {slot})
        try:
            answer = public_facts(await self.drivers[slot].decide(turn, ledger), self.players[slot])
        finally:
            self._set_paying(slot, False)
            self._wait_for(self._waiting - {slot})
        self.journal(JournalEntry(turn=turn.turn, slot=slot, answer=answer))
        return answer

    def _wait_for(self, slots: frozenset[Slot]) -> None:
        self._waiting = slots
        self._emit(Waiting(slots))


@dataclass(frozen=True)
class _TurnLedger:
    pool: PlayerPool
    turn: int
    slot: Slot
    calls: Sequence[Call]

    async def begin(self, pending: Call) -> None:
        await self.pool.before_call()
        self.pool.journal(JournalEntry(turn=self.turn, slot=self.slot, pending=self._public(pending)))

    def record(self, call: Call) -> None:
        self.pool.journal(JournalEntry(turn=self.turn, slot=self.slot, call=self._public(call)))

    def _public(self, call: Call) -> Call:
        return public_facts(call, self.pool.players[self.slot])
