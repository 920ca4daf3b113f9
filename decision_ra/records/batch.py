"""batch.json: the settings of a tournament, a bench or repeated forks, and the list of its games.

Like runtime_config.json, it holds its players' commands, folders and addresses.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from decision_ra.errors import Refused
from decision_ra.game.base import Frozen, Slot
from decision_ra.game.setup import EngineName
from decision_ra.records import Record
from decision_ra.records.config import BatchKind, BatchMark, Limits, PlayerConfig, RuntimeConfig
from decision_ra.records.privacy import public_text
from decision_ra.system.text import one_line

BATCH_NAME = "batch.json"
GAMES_FOLDER = "games"
DEFAULT_MAX_CALLS = 32
MAX_JOBS = 1000
MAX_GAMES = 100_000
MAX_BENCH_GAMES = 1000
MAX_REPEAT = 1000


class InstallVersion(Frozen):
    """What makes games comparable, and so must be the same on every worker and in every run."""

    interface_version: int = 1
    engine: EngineName
    rules_hash: str

    def require(self, found: Self) -> None:
        for field, what in (("rules_hash", "engine rules"), ("interface_version", "interface version")):
            if getattr(self, field) != getattr(found, field):
                raise Refused(
                    f"These games began with {what} {getattr(self, field)}, and this install has "
                    f"{getattr(found, field)}.",
                    hint="Use the install that began them, or choose another --out.",
                )


class TournamentPlan(Frozen):
    kind: Literal["tournament"] = "tournament"
    maps: tuple[str, ...] = Field(min_length=1)
    factions: tuple[str, ...] = Field(min_length=1)
    """Pairs, as --factions takes them."""
    seed: int
    """Of the first round."""
    rounds: int = Field(ge=1, le=MAX_GAMES // 2)
    anchor: str | None
    until_separated: bool = False
    adjudicate: bool = False
    """For the games that begin from now on."""
    stage: tuple[str, ...] = ()
    """With `until_separated`, the ids of the games that were chosen last."""

    @field_validator("factions", mode="before")
    @classmethod
    def _upgrade_one_pair(cls, value: object) -> object:
        return (value,) if isinstance(value, str) else value


class BenchPlan(Frozen):
    kind: Literal["bench"] = "bench"
    games: int = Field(ge=1, le=MAX_BENCH_GAMES)
    """The most for each player."""
    precision: float | None
    seed: int
    """Of each player's first game."""


class PositionsPlan(Frozen):
    """A bench that scored short positions. Its games can be read, and none can be added."""

    kind: Literal["positions"] = "positions"


class ForksPlan(Frozen):
    kind: Literal["forks"] = "forks"
    repeat: int = Field(ge=1, le=MAX_REPEAT)
    config: RuntimeConfig
    """Each fork gets a copy with a numbered id."""

    def names(self, number: int) -> tuple[str, str]:
        """A fork's game id, and its folder."""
        return f"{self.config.game_id[:95]}-{number:02d}", f"fork-{number:02d}"


Plan = TournamentPlan | BenchPlan | PositionsPlan | ForksPlan


class Member(Frozen):
    game_id: str
    folder: str = Field(pattern=r"^(games/)?\w[\w.-]*$")
    """Inside the batch's."""
    player_ids: dict[Slot, str]
    """A bench's rungs have none."""
    is_due: bool = True
    """False for a game that has begun, but that the present settings no longer ask for."""


class BatchRecord(Record):
    MAX_BYTES = 64_000_000

    plan: Plan = Field(discriminator="kind")
    install: InstallVersion
    players: dict[str, PlayerConfig]
    """By id, everyone who was ever entered."""
    labels: dict[str, str]
    """Each player's name in game ids. A new display name does not change it."""
    entered: tuple[str, ...] = Field(min_length=1)
    """The ids of those who still get games."""
    limits: Limits
    """The cost and time limits are for all games together."""
    max_calls: int = Field(default=DEFAULT_MAX_CALLS, ge=1)
    video: bool
    key_variables: tuple[str, ...] = ()
    """The names of the variables that are known to hold keys, also of players who are not entered."""
    jobs: int | None = Field(default=None, ge=1, le=MAX_JOBS)
    cluster: str | None = None
    """`jobs` and `cluster` are those of the last run. Only `decision-ra resume` uses them again."""
    is_sequential: bool = False
    """It has at some time chosen games by their results."""
    games: tuple[Member, ...] = ()
    """Those that have begun or are due. No other game counts, wherever it lies."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        named = {*self.entered, *(key for game in self.games for key in game.player_ids.values())}
        if not named <= self.players.keys():
            raise ValueError("it names someone who is not among its players")
        for key, player in self.players.items():
            if not re.fullmatch(r"\w[\w.-]*", self.labels.get(key, "")):
                raise ValueError(f"{player.name} has no label that can be part of a folder's name")
        if len(set(self.labels.values())) < len(self.labels):
            raise ValueError("two players have the same label")
        if isinstance(self.plan, TournamentPlan):
            if len(self.entered) < 2:
                raise ValueError("it has fewer than two players")
            if self.plan.anchor not in (None, *self.entered):
                raise ValueError("its anchor is not one of its players")
        return self

    @property
    def kind(self) -> BatchKind:
        return "bench" if self.plan.kind == "positions" else self.plan.kind

    @property
    def is_paid(self) -> bool:
        return any(self.players[key].traits.is_model for key in self.entered)

    def entrants(self) -> dict[str, PlayerConfig]:
        return {key: self.players[key] for key in self.entered}

    def mark(self, benched: Slot | None = None) -> BatchMark:
        is_capped = self.limits.max_cost is not None
        return BatchMark(
            kind=self.kind, is_capped=is_capped, is_sequential=self.is_sequential, benched=benched
        )


class BatchSummary(Frozen):
    """What may be shown of the batch that a game belongs to."""

    kind: BatchKind
    name: str = ""
    """Of its folder."""
    is_sequential: bool = False
    finished_games: int = 0
    games: int = 0
    """Those that are due."""


@dataclass(frozen=True)
class StoredBatch:
    path: Path
    record: BatchRecord

    @cached_property
    def _members(self) -> dict[Path, Member]:
        root = self.path.resolve()
        return {root / member.folder: member for member in self.record.games}

    def lists(self, game: Path) -> bool:
        return game.resolve() in self._members

    def is_due(self, game: Path) -> bool:
        return self._members[game.resolve()].is_due

    def begun(self) -> Iterator[tuple[Member, Path]]:
        folders = ((member, self.path / member.folder) for member in self.record.games)
        return ((member, path) for member, path in folders if path.is_dir())

    @cached_property
    def summary(self) -> BatchSummary:
        due = [self.path / member.folder for member in self.record.games if member.is_due]
        return BatchSummary(
            kind=self.record.kind,
            name=public_text(one_line(self.path.resolve().name)),
            is_sequential=self.record.is_sequential,
            finished_games=sum((path / "result.json").is_file() for path in due),
            games=len(due),
        )
