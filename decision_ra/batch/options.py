"""What the user asked of a batch."""

import math
from pathlib import Path
from typing import Any, Self

from pydantic import model_validator

from decision_ra.errors import Refused
from decision_ra.game.base import Frozen
from decision_ra.match.options import MatchOptions, flag, refuse_placeholder
from decision_ra.records.batch import MAX_BENCH_GAMES, MAX_GAMES, MAX_JOBS, MAX_REPEAT

_MOST = {
    "rounds": MAX_GAMES // 2,
    "games": MAX_BENCH_GAMES,
    "repeat": MAX_REPEAT,
    "jobs": MAX_JOBS,
    "max_calls": MAX_JOBS * 2,
}


class BatchOptions(Frozen):
    """Raises Refused for a bad value. None means that an option was not given, so the folder's applies."""

    out: Path | None = None
    like: Path | None = None
    players: tuple[str, ...] = ()
    anchor: str | None = None
    rounds: int | None = None
    games: int | None = None
    precision: float | None = None
    repeat: int | None = None
    maps: tuple[str, ...] = ()
    faction_pairs: tuple[str, ...] = ()
    jobs: int | None = None
    max_calls: int | None = None
    cluster: str | None = None
    until_separated: bool | None = None
    match: MatchOptions = MatchOptions()
    """The options of a single match. Its cost and time limits are for all games together."""

    @classmethod
    def from_flags(cls, **flags: Any) -> Self:
        """Takes the batch's own options and a match's alike."""
        given = {name: value for name, value in flags.items() if value is not None}
        own = {name: given.pop(name) for name in cls.model_fields if name in given}
        return cls(**own, match=MatchOptions(**given))

    @model_validator(mode="after")
    def _check(self) -> Self:
        texts = [("player", spec) for spec in self.players] + [("map", name) for name in self.maps]
        texts += [("factions", pair) for pair in self.faction_pairs]
        for name, text in [*texts, ("anchor", self.anchor), ("cluster", self.cluster), ("out", self.out)]:
            refuse_placeholder(name, text)
        for name, most in _MOST.items():
            if (count := getattr(self, name)) is not None and not 1 <= count <= most:
                raise Refused(f"{flag(name)} cannot be {count}.", hint=f"Give a number from 1 to {most}.")
        if self.precision is not None and not 0 < self.precision < math.inf:
            raise Refused(f"--precision cannot be {self.precision:g}.", hint="Give Elo above 0, such as 200.")
        return self
