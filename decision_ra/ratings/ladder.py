"""The ladder's scale: which calibration applies, whom it fixes, and what a rating on it means."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from decision_ra.catalogue.entry import FinishedEntry
from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS
from decision_ra.game.setup import EngineInfo
from decision_ra.ratings.fit import connected
from decision_ra.records.folder import read_record
from decision_ra.records.ladder import ANCHOR, STRONGEST, Ladder, RatedRung, Rung
from decision_ra.system.home import home
from decision_ra.system.text import digest

SHIPPED_FOLDER = Path(__file__).with_name("ladders")
"""A file stays in it for good, so that an old season keeps its scale."""
_FAMILIARITY = {ANCHOR: 120, STRONGEST: 60}
"""These describe a rating better than another opponent that is up to so much nearer."""


@cache
def _read_shipped() -> list[Ladder]:
    return [read_record(path, Ladder) for path in SHIPPED_FOLDER.glob("*.json")]


def _shipped(engine: EngineInfo, interface_version: int) -> Ladder | None:
    fitting = (
        e for e in _read_shipped() if e.interface_version == interface_version and e.engine.plays_like(engine)
    )
    return max(fitting, key=lambda ladder: ladder.version, default=None)


def require_shipped(engine: EngineInfo, interface_version: int) -> Ladder:
    if ladder := _shipped(engine, interface_version):
        return ladder
    raise Refused(
        f"No ladder was made for {engine.name} {engine.version} with the rules {engine.rules_hash[:8]}.",
        hint="Install the engine that this release comes with: decision-ra setup",
    )


def own_path(shipped: Ladder, engine: EngineInfo) -> Path:
    """Where `bench --calibrate` puts its result."""
    return home() / "ladders" / f"{engine.name}-{shipped.version}-{digest(engine.rules_hash)[:8]}.json"


def as_calibrated_here(shipped: Ladder, engine: EngineInfo) -> Ladder:
    return read_record(path, Ladder) if (path := own_path(shipped, engine)).is_file() else shipped


@dataclass(frozen=True)
class Scale:
    """What one pool's ratings are measured from. Everyone is given by id."""

    ladder: Ladder | None
    rungs: dict[str, RatedRung]
    """Those that a bench's games were played against."""
    stand_ins: dict[str, RatedRung]
    """The players of other games that are a rung's opponent, unless they were benched themselves."""
    groups: list[list[str]]
    """Those whose ratings can be compared. The ladder joins all that it fixes."""

    @classmethod
    def of(cls, games: Sequence[FinishedEntry], *, has_pins: bool) -> "Scale":
        """Without a bench's games, pins set the scale, and so do built-in players among themselves."""
        config, meetings = games[0].config, [game.player_ids.values() for game in games]
        ladder = _shipped(config.engine, config.interface_version)
        if not ladder or ladder.max_ticks != config.limits.max_ticks:
            return cls(None, {}, {}, connected(meetings))
        ladder = as_calibrated_here(ladder, config.engine)
        rated = {rung.id: rung for rung in ladder.rungs}
        rungs = {key: rated[key] for meeting in meetings for key in meeting if key in rated}
        benched = {game.player_ids[game.config.benched] for game in games if game.config.benched}
        players = {
            game.player_ids[s]: game.config.players[s] for game in games if not game.rung for s in SLOTS
        }
        stand_ins = {
            key: rung
            for key, player in players.items()
            if key not in benched
            and (rung := rated.get(Rung(opponent=player.spec, handicap=player.handicap).id))
        }
        if not rungs and (has_pins or not stand_ins or all(e.traits.is_built_in for e in players.values())):
            return cls(None, {}, {}, connected(meetings))
        return cls(ladder, rungs, stand_ins, connected([*meetings, rungs | stand_ins]))

    @property
    def fixed(self) -> dict[str, RatedRung]:
        return self.rungs | self.stand_ins

    @property
    def free_groups(self) -> list[list[str]]:
        return [group for group in self.groups if self.fixed.keys().isdisjoint(group)]


def is_beyond(ladder: Ladder, rating: float, met: Collection[str], wins: int, games: int) -> int:
    """1 above the ladder, -1 below it, and otherwise 0. `met` are the ids of the player's opponents."""
    lowest, highest = ladder.rungs[0], ladder.rungs[-1]
    if rating > highest.rating or (highest.id in met and wins == games):
        return 1
    return -1 if rating < lowest.rating or (lowest.id in met and not wins) else 0


def describe_level(ladder: Ladder, rating: float, beyond: int) -> str:
    """It completes "The player is ..."."""
    if beyond > 0:
        return f"beyond the top of the ladder, which is a player {_level(ladder.rungs[-1])}"
    if beyond < 0:
        return f"off the bottom of the ladder, and no stronger than {ladder.rungs[0].opponent}"
    choices = [rung for rung in ladder.rungs if not rung.player_handicap or rung.opponent == STRONGEST]

    def distance(rung: RatedRung) -> float:
        return abs(rung.rating - rating) - _FAMILIARITY.get(rung.opponent, 0)

    return _level(min(choices, key=distance))


def _level(rung: Rung) -> str:
    if rung.player_handicap:
        return f"strong enough to match {rung.opponent} from {rung.player_handicap}% down"
    article = "an" if str(rung.handicap).startswith("8") else "a"
    handicap = f" with {article} {rung.handicap}% handicap" if rung.handicap else ""
    return f"about as strong as {rung.opponent}{handicap}"
