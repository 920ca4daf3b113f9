"""Which rung a player meets next. Only finished stages decide, so --jobs and pauses change nothing."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from decision_ra.ratings.fit import ELO_PER_LOGIT, Estimate, Fit, Pair
from decision_ra.records.ladder import Ladder, Rung

_FIRST_GUESS, _GUESS_SPREAD = 1400, 1200


class Played(NamedTuple):
    rung: Rung
    points: float


def stage_of(number: int) -> range:
    """The games that are chosen together with this one. They come singly while each can change the choice."""
    stage = range(1, 2)
    while number not in stage:
        stage = range(stage.stop, stage.stop + max(1, (stage.stop - 1) // 3))
    return stage


def choose_rungs(ladder: Ladder, played: Sequence[Played], count: int) -> list[Rung]:
    """Near the player's likely strength, where a game tells most, and in the styles that it has met least."""
    aim, uses = _likely_rating(ladder, played), Counter(game.rung.opponent for game in played)
    chosen: list[Rung] = []
    near = ladder.rungs_near(aim)
    for _ in range(count):
        chosen.append(min(near, key=lambda rung: uses[rung.opponent]))
        uses[chosen[-1].opponent] += 1
    return chosen


def estimate(ladder: Ladder, played: Sequence[Played]) -> Estimate:
    """The rating that these games alone give."""
    met = {game.rung.id for game in played}
    rungs = dict(enumerate((rung for rung in ladder.rungs if rung.id in met), 1))
    numbers = {rung.id: number for number, rung in rungs.items()}
    pairs = [Pair(0, numbers[rung.id], points, 1 - points) for rung, points in played]
    pins, errors = (
        {n: rung.rating for n, rung in rungs.items()},
        {n: rung.errors for n, rung in rungs.items()},
    )
    return Fit(1 + len(rungs), pairs, pins, errors=errors).ratings()[0]


def expected_reach(ladder: Ladder, games: int) -> float:
    """Half the interval of a middling player, who wins every other game."""
    played: list[Played] = []
    while len(played) < games:
        chosen = choose_rungs(ladder, played, len(stage_of(len(played) + 1)))
        played += [Played(rung, number % 2) for number, rung in enumerate(chosen, len(played))]
    _, low, high = estimate(ladder, played[:games])
    return (high - low) / 2


def _likely_rating(ladder: Ladder, played: Sequence[Played]) -> float:
    rated = {rung.id: rung.rating for rung in ladder.rungs}
    ratings = np.arange(ladder.rungs[0].rating - _GUESS_SPREAD, ladder.rungs[-1].rating + _GUESS_SPREAD, 10)
    doubt = ((ratings - _FIRST_GUESS) / _GUESS_SPREAD) ** 2 / 2
    for rung, points in played:
        if rung.id in rated:
            leads = (ratings - rated[rung.id]) / ELO_PER_LOGIT
            doubt += np.logaddexp(0, leads) - points * leads
    return float(np.average(ratings, weights=np.exp(doubt.min() - doubt)))
