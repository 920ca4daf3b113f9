"""What a game is: its identity, its state, its pool and its batch. An entry holds nothing private."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from decision_ra.game.base import SLOTS, Frozen, Slot, clock, opponent
from decision_ra.game.standing import points
from decision_ra.records.batch import BatchSummary
from decision_ra.records.config import PlayerConfig, RuntimeConfig, id_with_handicap
from decision_ra.records.ladder import Rung
from decision_ra.records.public import changed
from decision_ra.records.result import PlayerResult, Result
from decision_ra.records.sources import GameSource
from decision_ra.system.text import digest

Reason = Literal[
    "unfinished",
    "damaged",
    "contradicted",
    "attempt",
    "copy",
    "no_public_copy",
    "self_play",
    "fork",
    "cutoff",
    "mixed",
    "changed_program",
    "unnamed",
    "stepped",
    "engine",
    "rules",
    "interface_version",
    "max_ticks",
]
REASONS: dict[Reason, str] = {
    "unfinished": "unfinished",
    "damaged": "damaged or unreadable",
    "contradicted": "contradicted by their own checks",
    "attempt": "set aside when the game was begun again",
    "copy": "copied from a game that is already counted",
    "no_public_copy": "with private text that cannot be taken out",
    "self_play": "played by one player on both sides",
    "fork": "forked from another game",
    "cutoff": "cut off undecided",
    "mixed": "begun with one interface version and finished with another",
    "changed_program": "begun by one version of a program and finished by another",
    "unnamed": "played over MCP without a --name for the model",
    "stepped": "stepped by a program, which could look ahead",
    "engine": "played on another engine",
    "rules": "played under other rules",
    "interface_version": "played with another interface version",
    "max_ticks": "played with another time limit",
}
"""Why a game is left out. Each completes "3 games that were ..."."""


def count_reasons(reasons: Iterable[Reason]) -> dict[Reason, int]:
    counts = Counter(reasons)
    return {reason: counts[reason] for reason in REASONS if counts[reason]}


def describe_left_out(counts: dict[Reason, int]) -> str:
    return ", ".join(f"{count} {REASONS[reason]}" for reason, count in counts.items())


class Pool(Frozen):
    """What games must share to be rated together."""

    interface_version: int = 1
    engine: str
    rules_hash: str
    lobby: tuple[tuple[str, str], ...]
    max_ticks: int

    @classmethod
    def of(cls, config: RuntimeConfig) -> "Pool":
        return cls(
            engine=config.engine.name,
            rules_hash=config.engine.rules_hash,
            lobby=tuple(sorted(config.engine.lobby.items())),
            interface_version=config.interface_version,
            max_ticks=config.limits.max_ticks,
        )

    def describe(self) -> str:
        engine = "OpenRA" if self.engine == "openra" else self.engine
        return (
            f"{engine} with rules {self.rules_hash[:8]}, interface version {self.interface_version}, "
            f"up to {clock(self.max_ticks)}"
        )

    def difference(self, other: "Pool") -> Reason:
        if self.engine != other.engine:
            return "engine"
        if (self.rules_hash, self.lobby) != (other.rules_hash, other.lobby):
            return "rules"
        return "interface_version" if self.interface_version != other.interface_version else "max_ticks"


def start_key(config: RuntimeConfig, player_ids: dict[Slot, str]) -> str:
    """Equal for all copies of one run of a game, however far each has come. `config` is the public one."""
    ids = [player_ids[slot] for slot in SLOTS]
    return digest(repr((config.game_id, config.started_at, config.seed, ids)))


def game_key(config: RuntimeConfig, player_ids: dict[Slot, str], pool: Pool, result: Result) -> str:
    """A finished game's identity. One that was played twice, alike to its last state, is still one game."""
    ids = [player_ids[slot] for slot in SLOTS]
    origin = (config.forked_from and config.first_turn, config.last_turn, len(config.mixed_with))
    outcome = (result.map, result.seed, result.end_tick, result.state_hash, result.winner_slot)
    return digest(repr((config.game_id, ids, origin, outcome, pool.model_dump_json())))


class UnfinishedGame(Frozen):
    """What ratings count of a game that has no result, so that suspending it hides no time-out."""

    conditions: Pool
    players: dict[Slot, PlayerConfig]
    sides: dict[Slot, PlayerResult]
    """Neither has a rung."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """A game that can be read, and that its own checks do not contradict."""

    source: GameSource
    key: str
    """Its identity: the `game_key`, or the `start_key` while it is unfinished."""
    start_key: str
    config: RuntimeConfig
    """The public one, without its players' system prompts."""
    pool: Pool
    ids_without_handicap: dict[Slot, str]
    """Who played, whatever its handicap."""
    sides: dict[Slot, PlayerResult]
    batch: BatchSummary | None
    """Of the batch that lists it where it lies."""
    is_copy: bool = False
    """An earlier entry is the same game, or has come further."""

    @property
    def path(self) -> Path:
        return self.source.path

    @property
    def handicaps(self) -> dict[Slot, int]:
        return {slot: self.config.players[slot].handicap for slot in SLOTS}

    @property
    def rung(self) -> Rung | None:
        return Rung.of(self.config)

    @property
    def player_ids(self) -> dict[Slot, str]:
        """What is rated: each player at its handicap. In a bench's game, both handicaps are the rung's."""
        own, players = self.ids_without_handicap, self.config.players
        if (benched := self.config.benched) and (rung := self.rung):
            return own | {opponent(benched): rung.id}
        return {slot: id_with_handicap(own[slot], players[slot].handicap) for slot in SLOTS}

    def rated_as(self, slot: Slot) -> PlayerConfig:
        """The player that `player_ids` means."""
        player = self.config.players[slot]
        if not (rung := self.rung):
            return player
        return player.with_handicap(0) if slot == self.config.benched else changed(player, name=rung.name)

    @property
    def is_sequential(self) -> bool:
        marks = (self.config.batch, self.batch, self.source)
        return any(mark and mark.is_sequential for mark in marks)

    @property
    def unrated(self) -> Reason | None:
        """Why it is in no pool's ratings, even once it has finished."""
        config = self.config
        obstacles: dict[Reason, object] = {
            "fork": config.forked_from,
            "cutoff": config.last_turn,
            "mixed": config.mixed_with,
            "changed_program": config.changed_programs,
            "unnamed": any(player.is_unnamed for player in config.players.values()),
            "stepped": config.stepped or config.reseeds,
        }
        return next((reason for reason, holds in obstacles.items() if holds), None)

    def as_unfinished(self) -> UnfinishedGame | None:
        slots = [self.config.benched] if self.config.benched else SLOTS
        players = {slot: PlayerConfig(**dict(self.rated_as(slot))) for slot in slots}
        sides = {slot: self.sides[slot] for slot in slots}
        return None if self.unrated else UnfinishedGame(conditions=self.pool, players=players, sides=sides)


@dataclass(frozen=True, slots=True, kw_only=True)
class FinishedEntry(Entry):
    result: Result
    contents: str
    """A hash of its files. Unlike `key`, it differs between a game and its public copy."""

    def points(self, slot: Slot) -> float:
        return points(self.result.winner_slot, slot)


@dataclass(frozen=True, slots=True)
class Rejected:
    """What lies where a game should, but is of no use to any command."""

    source: GameSource
    reason: Reason
    detail: str = ""
    """For the user, so it may hold a path."""
    start_key: str | None = None
