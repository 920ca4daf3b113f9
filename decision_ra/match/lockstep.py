"""The loop: stop, brief, ask, log, play on. Turns that are in the log already are replayed and checked."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from decision_ra.errors import Refused, Suspended
from decision_ra.game.base import SLOTS, Slot, turn_tick
from decision_ra.game.standing import EndReason, Standing, Verdict, by_losses, by_score
from decision_ra.match.log import GameLog
from decision_ra.match.observer import TurnReport
from decision_ra.match.panel import Panel
from decision_ra.match.streaks import TIMEOUTS_TO_SUSPEND, Streak
from decision_ra.match.table import Outcome, Table
from decision_ra.players.protocol import Intro, Turn
from decision_ra.records.config import RuntimeConfig
from decision_ra.records.log import Answer, Decision, total_usage

Checkpoint = Callable[[], Awaitable[None]]
"""Waits while the game is paused, and raises Suspended when it must stop."""


class Lockstep:
    def __init__(
        self,
        config: RuntimeConfig,
        table: Table,
        panel: Panel,
        log: GameLog,
        checkpoint: Checkpoint,
        on_turn: Callable[[TurnReport], None],
    ) -> None:
        self._config, self._table, self._panel, self._log = config, table, panel, log
        self._checkpoint, self._on_turn = checkpoint, on_turn
        self._logged = log.logged_turns()
        self._streaks = {slot: Streak(player.kind) for slot, player in config.players.items()}
        self._has_progressed = False
        self._turn_began = time.monotonic()

    async def play(self, intros: dict[Slot, Intro]) -> tuple[Standing, Verdict]:
        cap = self._config.limits.max_ticks
        turn = 0
        while True:
            turn += 1
            self._turn_began = time.monotonic()
            standing = await asyncio.to_thread(self._table.play_until, min(turn_tick(turn), cap))
            verdict = by_losses(standing, dict.fromkeys(standing.eliminated, "elimination"))
            if verdict is None and standing.tick >= cap:
                verdict = by_score(standing)
            verdict = verdict or by_losses(standing, await self._play_turn(turn, standing, intros))
            if verdict is not None:
                if self._logged:
                    raise _diverged(min(self._logged), "the game is over")
                return standing, verdict

    async def _play_turn(
        self, turn: int, standing: Standing, intros: dict[Slot, Intro]
    ) -> dict[Slot, EndReason]:
        """Returns the sides that give up in this turn."""
        await self._checkpoint()
        briefs = await asyncio.to_thread(self._table.brief, turn, standing.tick) if intros else {}
        logged = self._logged.pop(turn, {})
        _check_against_log(logged, standing, briefs)
        answers: dict[Slot, Answer] = {slot: row for slot, row in logged.items() if slot in briefs}
        is_new = len(logged) < len(SLOTS)
        if is_new:
            if self._logged:
                raise _diverged(turn, "the log has a gap")
            await self._get_ready(intros)
            answers |= await self._panel.answers({s: t for s, t in briefs.items() if s not in answers})
        outcomes = await asyncio.to_thread(self._table.execute, answers) if intros else {}
        for slot, answer in answers.items():
            self._streaks[slot].add(answer)
        losses = self._losses(answers, outcomes)
        if is_new:
            rows = {
                slot: self._row(turn, slot, standing, briefs.get(slot), answers.get(slot), outcomes.get(slot))
                for slot in SLOTS
                if slot not in logged
            }
            self._log.append(list(rows.values()))
            await self._announce(turn, standing.tick, logged | rows, briefs)
            if not losses:
                self._check_timeouts()
        return losses

    async def _get_ready(self, intros: dict[Slot, Intro]) -> None:
        self._panel.check_cost()
        if self._has_progressed:  # However short the time limit, each run plays a turn.
            self._panel.check_time()
        self._has_progressed = True
        await self._panel.seat(intros)

    def _row(
        self,
        turn: int,
        slot: Slot,
        standing: Standing,
        brief: Turn | None,
        answer: Answer | None,
        outcome: Outcome | None,
    ) -> Decision:
        return Decision(
            turn=turn,
            tick=standing.tick,
            slot=slot,
            stats=standing.stats[slot],
            state_hash=standing.state_hash,
            briefing=brief.briefing if brief else None,
            results=outcome.results if outcome else (),
            usage=total_usage(self._log.ledger(turn, slot).calls),
            **dict(answer or {}),
        )

    async def _announce(
        self, turn: int, tick: int, rows: dict[Slot, Decision], briefs: dict[Slot, Turn]
    ) -> None:
        for slot, brief in briefs.items():
            await self._panel.drivers[slot].acknowledge(brief, rows[slot].results)
        seconds = time.monotonic() - self._turn_began
        self._on_turn(TurnReport(turn, tick, rows, dict(self._log.cost_usd), seconds))

    def _losses(self, answers: dict[Slot, Answer], outcomes: dict[Slot, Outcome]) -> dict[Slot, EndReason]:
        losses: dict[Slot, EndReason] = {}
        for slot, answer in answers.items():
            if outcomes[slot].surrendered:
                losses[slot] = "surrender"
            elif answer.forfeit or self._streaks[slot].forfeits:
                losses[slot] = "forfeit"
        return losses

    def _check_timeouts(self) -> None:
        for slot, streak in self._streaks.items():
            if streak.suspends:
                raise Suspended(
                    f"{self._config.players[slot].name} timed out in {TIMEOUTS_TO_SUSPEND} turns running. "
                    f"Raise --turn-timeout (now {self._config.limits.turn_timeout_s:g} s) if it thinks "
                    "slowly, or wait if its provider has stalled.",
                    "timeouts",
                )


def _check_against_log(logged: dict[Slot, Decision], standing: Standing, briefs: dict[Slot, Turn]) -> None:
    for slot, row in logged.items():
        if row.state_hash != standing.state_hash:
            raise _diverged(row.turn, f"the state hash is {standing.state_hash}, not {row.state_hash}")
        if slot in briefs and row.briefing != briefs[slot].briefing:
            raise _diverged(row.turn, f"player {slot}'s briefing differs")


def _diverged(turn: int, how: str) -> Refused:
    return Refused(
        f"Cannot resume: replaying decisions.jsonl gives another game. At turn {turn} {how}. "
        "Restore the log and use the install that wrote it, or start again with a new --game-id."
    )
