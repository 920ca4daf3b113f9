"""The one reader of a game's folder. Whatever is derived from a game is derived from a `GameHistory`.

A player's *income* is the credits that it has harvested so far, which is a running total.
Its *cost* is `Cost.total_usd` over all its calls, whether or not the reply was used.
A fork's *inherited* turns were played and paid for in its source, so they count in no total of calls or cost.
"""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, takewhile
from pathlib import Path
from typing import TypeVar

from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS, Slot, turn_count
from decision_ra.game.standing import Stats, points
from decision_ra.game.win_probability import win_probability
from decision_ra.records.config import PlayerConfig, RuntimeConfig, SeatedPlayer
from decision_ra.records.cost import Cost
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import Call, Decision, Fault, Situation, Usage, calls_by_turn, total_usage
from decision_ra.records.public import PublicFolder
from decision_ra.records.result import ModelUse, Result
from decision_ra.records.sources import open_game
from decision_ra.system.files import whole_lines

T = TypeVar("T")


@dataclass(frozen=True)
class LoggedTurn:
    """A turn for which the log has both players' rows. Turns count from 1."""

    turn: int
    tick: int
    state_hash: str
    rows: dict[Slot, Decision]
    inherited: bool = False


@dataclass(frozen=True)
class InheritedTurns:
    """Turns in a row that a fork inherited from the same two players."""

    first_turn: int
    last_turn: int
    players: dict[Slot, SeatedPlayer]

    def describe(self) -> str:
        first, last = self.first_turn, self.last_turn
        return f"turn {first}" if first == last else f"turns {first} to {last}"


@dataclass(frozen=True, slots=True)
class TurnSummary:
    """One player's turn without its long texts. The stats are from before its commands."""

    turn: int
    tick: int
    stats: Stats
    was_asked: bool
    """False in a waited turn, and for the engine's own AI, which gets no briefing."""
    thoughts: str
    commands_sent: int
    commands_refused: int
    error: Fault | None
    latency_s: float
    cost: Cost
    """Of this turn's calls alone."""
    waited: bool = False
    inherited: bool = False
    refusals: tuple[str, ...] = ()
    """The code of each refused command, or `unknown` where it has none."""
    situation: Situation | None = None
    partly_read: bool = False
    """The reply was cut off or too long, and only the commands before that point were used."""

    @property
    def income(self) -> int:
        return self.stats.earned


@dataclass(frozen=True, slots=True)
class Snapshot:
    """Both players' stats at one tick."""

    tick: int
    stats: dict[Slot, Stats]

    def total(self, stat: str) -> int:
        return sum(getattr(stats, stat) for stats in self.stats.values())


class GameHistory:
    """A finished or unfinished game. Each attribute is read on first use and then kept.

    To see more of a game that is still being played, call `read_game` again.
    """

    def __init__(self, path: str | Path | GameFolder) -> None:
        self.folder = path if isinstance(path, GameFolder) else open_game(Path(path))
        self.config: RuntimeConfig = self.folder.read_config()

    def __repr__(self) -> str:
        return f"GameHistory({str(self.folder.path)!r})"

    @cached_property
    def result(self) -> Result | None:
        """None while the game is unfinished."""
        return self.folder.read_result()

    def require_result(self) -> Result:
        """The result. An unfinished game is refused."""
        return self.result or self.folder.require_result()

    @cached_property
    def turns(self) -> list[LoggedTurn]:
        """Every whole turn, with its briefings and replies. `iter_turns` needs less memory."""
        return list(self.iter_turns())

    def iter_turns(self) -> Iterator[LoggedTurn]:
        """Read the whole turns one at a time. A crash can leave half a turn, which is left out."""
        for number, group in groupby(self.folder.read_decisions(), key=lambda row: row.turn):
            rows = {row.slot: row for row in group}
            if len(rows) == len(SLOTS):
                inherited = number < self.config.first_turn
                yield LoggedTurn(number, rows["a"].tick, rows["a"].state_hash, rows, inherited)

    def calls(self, slot: Slot) -> list[Call]:
        """The player's model calls in order, including retries and those of an interrupted turn."""
        return self._read_calls(slot, with_texts=True)

    @cached_property
    def series(self) -> dict[Slot, list[TurnSummary]]:
        """Each player's figures, with one entry for each whole turn."""
        series: dict[Slot, list[TurnSummary]] = {slot: [] for slot in SLOTS}
        for turn in self.iter_turns():
            players = self.config.players_at(turn.turn)
            for slot, row in turn.rows.items():
                series[slot].append(_summarize(row, players[slot], turn.inherited))
        return series

    def new_turns(self, slot: Slot) -> list[TurnSummary]:
        """The player's `series` without a fork's inherited turns."""
        return [turn for turn in self.series[slot] if not turn.inherited]

    @cached_property
    def inherited(self) -> list[InheritedTurns]:
        """In order. Only a fork of a fork can have more than one entry."""
        groups = groupby(range(1, self.config.first_turn), key=self.config.players_at)
        stretches = ((list(turns), players) for players, turns in groups)
        return [InheritedTurns(turns[0], turns[-1], players) for turns, players in stretches]

    @cached_property
    def snapshots(self) -> list[Snapshot]:
        """The stats at each whole turn and, if the game is finished, at its end."""
        pairs = zip(self.series["a"], self.series["b"], strict=True)
        snapshots = [Snapshot(a.tick, {"a": a.stats, "b": b.stats}) for a, b in pairs]
        if result := self.result:
            snapshots.append(Snapshot(result.end_tick, {slot: result.players[slot].stats for slot in SLOTS}))
        return snapshots

    @property
    def is_decided(self) -> bool:
        """False while the game is unfinished, and after a cutoff."""
        return self.result is not None and self.result.end_reason != "cutoff"

    @cached_property
    def win_probabilities(self) -> dict[Slot, list[float]]:
        """One for each of the `snapshots`. A decided game ends on 1 and 0, or on a half each in a draw."""
        max_ticks, edge = self.config.limits.max_ticks, self.config.edge_of_a
        of_a = [
            round(win_probability(each.stats["a"], each.stats["b"], each.tick, max_ticks, edge), 4)
            for each in self.snapshots
        ]
        if self.is_decided:
            of_a[-1] = points(self.require_result().winner_slot, "a")
        return {"a": of_a, "b": [round(1 - chance, 4) for chance in of_a]}

    def model_use(self, slot: Slot) -> ModelUse:
        """The totals of the player's `calls`. A finished game's come from its result."""
        if self.result:
            return self.result.players[slot].llm
        asked = [turn for turn in self.new_turns(slot) if turn.was_asked]
        latencies = sorted(turn.latency_s for turn in asked)
        # Without their texts, so that a long game's replies are never all in memory.
        calls = self._read_calls(slot, with_texts=False)
        # A program's missed deadlines and unreadable lines come without a call.
        failures = Counter(call.error for call in calls if call.error)
        failures |= Counter(turn.error for turn in asked if turn.error)
        use = ModelUse(
            calls=sum(call.error != "crash" for call in calls),
            unpriced_calls=sum(call.usage is not None and call.usage.cost_usd is None for call in calls),
            latency_total_s=round(sum(latencies), 3),
            latency_p50_s=_percentile(latencies, 0.5),
            latency_p95_s=_percentile(latencies, 0.95),
            failures={str(kind): count for kind, count in sorted(failures.items())},
            models=Counter(call.model for call in calls if call.model),
            providers=Counter(call.provider for call in calls if call.provider),
            formats=Counter(call.format for call in calls if call.format and call.error != "provider"),
            **dict(total_usage(calls) or Usage(cost_usd=0)),
        )
        return use.model_copy(update={"cost_usd": Cost.of(use, self.config.players[slot]).reported_usd})

    def cost(self, slot: Slot) -> Cost:
        """Of all the player's `calls`."""
        return Cost.of(self.model_use(slot))

    def inherited_cost(self, slot: Slot) -> Cost:
        """What this side's inherited turns cost in the game that they come from."""
        rows = takewhile(lambda row: row.turn < self.config.first_turn, self.folder.read_decisions())
        own = (row for row in rows if row.slot == slot)
        return Cost.sum(
            Cost.of(total_usage(Call(usage=row.usage) for row in played), player)
            for player, played in groupby(own, key=lambda row: self.config.players_at(row.turn)[slot])
        )

    def _read_calls(self, slot: Slot, *, with_texts: bool) -> list[Call]:
        rows = (row for row in self.folder.read_decisions() if row.turn >= self.config.first_turn)
        turns = calls_by_turn(self.folder.read_journal(), rows, with_texts=with_texts)
        return [call for (_, caller), calls in turns.items() if caller == slot for call in calls]


class PublicGame(GameHistory):
    """A game as anyone may see it."""

    folder: PublicFolder

    def __init__(self, path: Path, stored: RuntimeConfig | None = None) -> None:
        super().__init__(PublicFolder(path, stored))


def read_game(path: str | Path) -> GameHistory:
    """Open the game in a folder or a zip. One that holds no game raises `Refused`."""
    return GameHistory(path)


@dataclass
class GameProgress:
    """How far a game has come, and how much of a cost limit it has used."""

    result: Result | None = None
    turns: int = 0
    """With a fork's inherited turns, although they are not charged."""
    charged_usd: dict[Slot, float] = field(default_factory=lambda: dict.fromkeys(SLOTS, 0.0))

    @property
    def total_charged_usd(self) -> float:
        return sum(self.charged_usd.values())


def read_progress(path: str | Path) -> GameProgress:
    """As much as can be read of a game that may be missing, in play or damaged."""
    folder = GameFolder(Path(path))
    with suppress(Refused, OSError, KeyError):
        if result := folder.read_result():
            turns = max(turn_count(result.end_tick), *(result.players[slot].turns for slot in SLOTS))
            return GameProgress(result, turns, {s: Cost.of(result.players[s].llm).charged_usd for s in SLOTS})
    progress = GameProgress()
    with suppress(Refused, OSError):
        progress.turns = sum(1 for _ in whole_lines(folder.decisions)) // len(SLOTS)
    first_turn = 1
    with suppress(Refused, OSError):
        first_turn = folder.read_config().first_turn
    rows = (row for row in _until_damaged(folder.read_decisions()) if row.turn >= first_turn)
    paid = calls_by_turn(_until_damaged(folder.read_journal()), rows)
    for (_, slot), calls in paid.items():
        progress.charged_usd[slot] += Cost.of(total_usage(calls)).charged_usd
    return progress


def _until_damaged(rows: Iterator[T]) -> Iterator[T]:
    with suppress(Refused, OSError):
        yield from rows


def _summarize(row: Decision, player: PlayerConfig, inherited: bool) -> TurnSummary:
    return TurnSummary(
        turn=row.turn,
        tick=row.tick,
        stats=row.stats,
        was_asked=row.briefing is not None,
        thoughts=row.thoughts,
        commands_sent=len(row.results),
        commands_refused=sum(not result.ok for result in row.results),
        error=row.error,
        latency_s=row.latency_s,
        cost=Cost.of_turn(row, player),
        waited=row.waited,
        inherited=inherited,
        refusals=tuple(result.code or "unknown" for result in row.results if not result.ok),
        situation=row.situation,
        partly_read=bool(row.error_detail) and row.error is None and not row.forfeit,
    )


def _percentile(ordered: list[float], share: float) -> float:
    """By nearest rank."""
    return round(ordered[math.ceil(share * len(ordered)) - 1], 3) if ordered else 0
