"""How a player plays, over any number of games: what is counted, and the figures and flaws that follow."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from decision_ra.game.base import TICKS_PER_SECOND, Frozen
from decision_ra.game.standing import Stats
from decision_ra.records.result import PlayCounts
from decision_ra.results.history import TurnSummary

MAIN_QUEUES = ("building", "infantry", "vehicle")
"""A sound player may never use the others."""
LEAST_ATTACKERS = 3

Flaw = Literal["hoarding", "refusals", "empty_queues", "low_income", "no_attack"]
FLAWS: dict[Flaw, str] = {
    "hoarding": "Hoards credits",
    "refusals": "Many commands refused",
    "empty_queues": "Leaves queues empty",
    "low_income": "Low income",
    "no_attack": "Never attacks",
}


def count_play(turns: Sequence[TurnSummary]) -> PlayCounts:
    known = {turn.tick: turn.situation for turn in turns if turn.situation}
    if len(known) < len(turns):
        known = {}
    queues = [each.queues[name] for each in known.values() for name in MAIN_QUEUES if name in each.queues]
    scouting = (tick for tick, each in known.items() if each.enemy_buildings)
    attacking = (tick for tick, each in known.items() if each.attackers >= LEAST_ATTACKERS)
    return PlayCounts(
        turns=len(turns),
        credits=sum(turn.stats.credits for turn in turns),
        commands=sum(turn.commands_sent for turn in turns),
        refusals=Counter(sorted(code for turn in turns for code in turn.refusals)),
        queue_turns=len(queues) if known else None,
        empty_queue_turns=queues.count(0),
        first_scouting_tick=min(scouting, default=None),
        first_attack_tick=min(attacking, default=None),
    )


class PlayTotals(NamedTuple):
    """Sums over games. Each figure of a profile is a ratio of two of them."""

    games: float = 0
    ticks: float = 0
    earned: float = 0
    destroyed: float = 0
    lost: float = 0
    counted_games: float = 0
    turns: float = 0
    credits: float = 0
    commands: float = 0
    refused: float = 0
    observed_games: float = 0
    queue_turns: float = 0
    empty_queue_turns: float = 0
    scouting_games: float = 0
    scouting_ticks: float = 0
    attack_games: float = 0
    attack_ticks: float = 0

    @classmethod
    def of(cls, ticks: int, stats: Stats, play: PlayCounts | None) -> "PlayTotals":
        """One side of one game, with its stats after `ticks`."""
        overall = (1, ticks, stats.earned, stats.value_destroyed, stats.value_lost)
        if play is None:
            return cls(*overall)
        return cls(
            *overall,
            counted_games=1,
            turns=play.turns,
            credits=play.credits,
            commands=play.commands,
            refused=sum(play.refusals.values()),
            observed_games=int(play.queue_turns is not None),
            queue_turns=play.queue_turns or 0,
            empty_queue_turns=play.empty_queue_turns,
            scouting_games=int(play.first_scouting_tick is not None),
            scouting_ticks=play.first_scouting_tick or 0,
            attack_games=int(play.first_attack_tick is not None),
            attack_ticks=play.first_attack_tick or 0,
        )

    @classmethod
    def add(cls, totals: Iterable[Sequence[float]]) -> "PlayTotals":
        return cls(*map(sum, zip(*totals, strict=True)))


class FirstTime(Frozen):
    share_of_games: float
    """In which it happened at all."""
    seconds: float | None
    """The mean game time in those games."""


class PlayFigures(Frozen):
    """None is unknown, except that `value_traded` is also None when nothing was lost."""

    income_per_minute: float | None
    idle_credits: float | None
    empty_queues: float | None
    first_scouting: FirstTime | None
    first_attack: FirstTime | None
    destroyed_per_minute: float | None
    lost_per_minute: float | None
    value_traded: float | None
    refused: float | None

    @classmethod
    def of(cls, totals: PlayTotals) -> "PlayFigures":
        def first_time(games: float, ticks: float) -> FirstTime | None:
            share, seconds = _ratio(games, totals.observed_games), _ratio(ticks / TICKS_PER_SECOND, games)
            return None if share is None else FirstTime(share_of_games=share, seconds=seconds)

        minutes = totals.ticks / TICKS_PER_SECOND / 60
        return cls(
            income_per_minute=_ratio(totals.earned, minutes),
            idle_credits=_ratio(totals.credits, totals.turns),
            empty_queues=_ratio(totals.empty_queue_turns, totals.queue_turns),
            first_scouting=first_time(totals.scouting_games, totals.scouting_ticks),
            first_attack=first_time(totals.attack_games, totals.attack_ticks),
            destroyed_per_minute=_ratio(totals.destroyed, minutes),
            lost_per_minute=_ratio(totals.lost, minutes),
            value_traded=_ratio(totals.destroyed, totals.lost),
            refused=_ratio(totals.refused, totals.commands),
        )


def find_flaws(own: PlayTotals, expected: PlayTotals) -> list[Flaw]:
    """The margins are wide, so that a sound player's bad games raise none. The leaderboard states them."""
    player, baseline = PlayFigures.of(own), PlayFigures.of(expected)
    idle, empty, income = baseline.idle_credits, baseline.empty_queues, baseline.income_per_minute or 0
    found: dict[Flaw, bool] = {
        "hoarding": idle is not None and (player.idle_credits or 0) > idle + 1500,
        "refusals": own.refused >= 10 and (player.refused or 0) >= 0.15,
        "empty_queues": empty is not None and (player.empty_queues or 0) > empty + 0.35,
        "low_income": income >= 1000 and (player.income_per_minute or 0) < income / 3,
        "no_attack": own.observed_games == own.games and not own.attack_games and expected.attack_games >= 2,
    }
    return [flaw for flaw, is_found in found.items() if is_found]


def _ratio(amount: float, per: float) -> float | None:
    return round(amount / per, 3) if per else None
