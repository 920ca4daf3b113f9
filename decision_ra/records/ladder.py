"""A ladder's file: its rungs, and the rating that free games gave each."""

import math

from decision_ra.game.base import Frozen, Slot, opponent
from decision_ra.game.setup import EngineInfo, EngineName, Handicap
from decision_ra.records import Record
from decision_ra.records.config import RuntimeConfig
from decision_ra.system.text import digest

MAPS: dict[EngineName, tuple[str, ...]] = {
    "lite": ("fords", "crater", "passes"),
    "openra": ("singles", "keep-off-the-grass-2", "siberian-pass"),
}
ANCHOR, ANCHOR_RATING = "script:macro", 2000
STRONGEST = "script:expert"
_NEAR = 200
"""A rung this near to a player tells nearly as much as the nearest."""


class Rung(Frozen):
    """A free opponent, and a handicap on at most one side."""

    opponent: str
    """A spec."""
    handicap: Handicap = 0
    player_handicap: Handicap = 0

    @staticmethod
    def of(config: RuntimeConfig) -> "Rung | None":
        """The one that a bench's game was played against."""
        if not (slot := config.benched):
            return None
        own, other = config.players[slot], config.players[opponent(slot)]
        return Rung(opponent=other.spec, handicap=other.handicap, player_handicap=own.handicap)

    @property
    def id(self) -> str:
        """It is no player's, so a script can be benched against itself."""
        return digest(f"rung {self.opponent} {self.handicap} {self.player_handicap}")

    @property
    def name(self) -> str:
        if self.player_handicap:
            return f"rung {self.opponent} (player at {self.player_handicap}% handicap)"
        return f"rung {self.opponent}" + f" ({self.handicap}% handicap)" * bool(self.handicap)

    def handicaps(self, player: Slot) -> dict[Slot, int]:
        return {player: self.player_handicap, opponent(player): self.handicap}


class RatedRung(Rung):
    rating: int
    errors: tuple[int, ...]
    """How far one standard deviation of each of the ladder's independent errors moves the rating."""

    @property
    def deviation(self) -> float:
        return math.hypot(*self.errors)


class Ladder(Record):
    version: int
    engine: EngineInfo
    interface_version: int
    max_ticks: int
    games: int
    own_games: int = 0
    """Those of `games` that `bench --calibrate` played again, on the install that has this file."""
    rungs: tuple[RatedRung, ...]
    """The weakest first."""

    def rungs_near(self, rating: float) -> list[RatedRung]:
        """At least one, and the nearest first."""
        by_distance = sorted(self.rungs, key=lambda rung: abs(rung.rating - rating))
        return [rung for rung in by_distance if abs(rung.rating - rating) <= _NEAR] or by_distance[:1]

    def describe(self) -> str:
        art = f", with {self.engine.art} art" * (self.engine.name == "openra")
        if not self.own_games:
            return f"ladder {self.version} as shipped, calibrated by {self.games:,} free games{art}"
        share = f"{self.own_games:,} of its " * (self.own_games < self.games)
        return f"ladder {self.version}, calibrated on this install by {share}{self.games:,} free games{art}"
