"""A side's chance to win, from the referee's stats. studies.fit_win_probability fits the weights."""

from collections.abc import Sequence
from math import exp, log, sqrt

from decision_ra.game.base import TICKS_PER_SECOND
from decision_ra.game.standing import Stats

WEIGHTS = (3.2, 2.55, 0, 1.47, 12.12, 6.06)
"""One for each of the features."""

_TICKS_PER_MINUTE = 60 * TICKS_PER_SECOND


def win_probability(
    own: Stats, other: Stats, tick: int, max_ticks: int, edge: int, weights: Sequence[float] = WEIGHTS
) -> float:
    """It is 1 minus the other side's. `edge` is how much greater the other side's handicap is."""
    terms = zip(weights, features(own, other, tick, max_ticks, edge), strict=True)
    log_odds = sum(weight * feature for weight, feature in terms)
    return 1 / (1 + exp(-max(-30, min(30, log_odds))))


def features(own: Stats, other: Stats, tick: int, max_ticks: int, edge: int) -> list[float]:
    """Each changes its sign with the sides.

    What a side has built and done counts only while there is time left to use it, and an army counts for
    little while it is too early to attack. The lead in score counts for more as the time runs out.
    """
    played, left = tick / _TICKS_PER_MINUTE, max(0, max_ticks - tick) / _TICKS_PER_MINUTE
    usable, late = left / (left + 2), played / (played + 6)
    return [
        usable * late * _log_ratio(own.army_value, other.army_value, 6000),
        usable * _log_ratio(own.assets_value - own.army_value, other.assets_value - other.army_value, 5000),
        usable * _log_ratio(own.harvesters, other.harvesters, 2),
        usable * _log_ratio(own.value_destroyed, other.value_destroyed, 5000),
        _log_ratio(own.score, other.score, 10_000) / sqrt(left + 0.02),
        usable * late * edge / 100,
    ]


def _log_ratio(own: int, other: int, cushion: int) -> float:
    """The cushion keeps a difference between small amounts from looking decisive."""
    return log(max(own, 0) + cushion) - log(max(other, 0) + cushion)
