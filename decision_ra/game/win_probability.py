"""A side's chance to win, from the referee's stats. scripts/fit_win_probability fits the weights."""

from math import exp, log, sqrt

from decision_ra.game.base import TICKS_PER_SECOND
from decision_ra.game.setup import EngineName
from decision_ra.game.standing import Stats

WEIGHTS = (1.0, 3.0, 2.0, 2.0, 1.0, 1.0, 0.3, 0.3, 2.0, 2.0, 2.0, 20.0)
"""One for each of the features."""

_TICKS_PER_MINUTE = 60 * TICKS_PER_SECOND


def win_probability(own: Stats, other: Stats, tick: int, max_ticks: int, engine: EngineName) -> float:
    """It is 1 minus the other side's."""
    terms = zip(WEIGHTS, features(own, other, tick, max_ticks), strict=True)
    log_odds = sum(weight * feature for weight, feature in terms)
    return 1 / (1 + exp(-max(-30, min(30, log_odds))))


def features(own: Stats, other: Stats, tick: int, max_ticks: int) -> list[float]:
    """Each changes its sign with the sides.

    What a side has counts only while there is time to use it, and differently early and late in a game.
    The lead in score counts for more as the time runs out.
    """
    played, left = tick / _TICKS_PER_MINUTE, max(0, max_ticks - tick) / _TICKS_PER_MINUTE
    usable, late = left / (left + 2), played / (played + 6)
    advantages = [
        _log_ratio(own.army_value, other.army_value, 3000),
        _log_ratio(own.assets_value - own.army_value, other.assets_value - other.army_value, 5000),
        _log_ratio(own.harvesters, other.harvesters, 2),
        _log_ratio(own.credits, other.credits, 5000),
        _log_ratio(own.earned, other.earned, 5000),
    ]
    lead = _log_ratio(own.score, other.score, 10_000)
    timed = [usable * share * advantage for advantage in advantages for share in (1 - late, late)]
    return [*timed, lead * late, lead / sqrt(left + 0.02)]


def _log_ratio(own: int, other: int, cushion: int) -> float:
    """The cushion keeps a difference between small amounts from looking decisive."""
    return log(max(own, 0) + cushion) - log(max(other, 0) + cushion)
