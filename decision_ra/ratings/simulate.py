"""Games between simulated players, to measure how wide and how reliable intervals are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from decision_ra.ratings.fit import (
    ELO_PER_LOGIT,
    MEAN_RATING,
    Fit,
    Floats,
    Meeting,
    Pair,
    connected,
)

_FORECAST_PAIRS = 4000
_MOST_FORECASTS = 15


@dataclass(frozen=True)
class Assumptions:
    """What is assumed about the players and maps. All figures are in Elo."""

    spread: float = 100
    """The standard deviation of the true ratings."""
    west_edge: float = 0
    repeat_chance: float = 0
    """How often a pair's second game just repeats the first's winner."""


@dataclass(frozen=True)
class IntervalQuality:
    coverage: float
    """The share of intervals that held the truth."""
    half_width: float
    """The median, in Elo."""


def expected_half_width(meetings: Sequence[Meeting], *, is_sequential: bool = False) -> float | None:
    """Half the width of a rating's interval, if players of about equal strength play a pair for each meeting.

    It is None if there are no meetings, or if they do not connect their players.
    """
    groups = connected(meetings)
    if len(groups) != 1:
        return None
    random, players = np.random.default_rng(0), groups[0]
    numbered = [(players.index(one), players.index(other)) for one, other in meetings]
    widths = []
    for _ in range(max(1, min(_MOST_FORECASTS, _FORECAST_PAIRS // len(meetings)))):
        pairs = play(numbered, true_ratings(len(players), Assumptions(), random), Assumptions(), random)
        fit = Fit(len(players), pairs, is_sequential=is_sequential)
        widths += [found.high - found.low for found in fit.ratings()]
    return float(np.median(widths)) / 2


def simulate(
    meetings: Sequence[Meeting], assumed: Assumptions, tournaments: int, seed: int = 0
) -> tuple[IntervalQuality, IntervalQuality]:
    """The intervals of the last player's rating, and of its difference from each other player."""
    random, last = np.random.default_rng(seed), max(map(max, meetings))
    ratings, differences = [], []
    for _ in range(tournaments):
        truth = true_ratings(last + 1, assumed, random)
        fit = Fit(last + 1, play(meetings, truth, assumed, random))
        ratings.append((truth[last], *fit.ratings()[last]))
        leads = fit.differences([(last, other) for other in range(last)])
        differences += [(truth[last] - truth[other], *lead) for other, lead in enumerate(leads)]
    return _quality(np.array(ratings)), _quality(np.array(differences))


def _quality(rows: Floats) -> IntervalQuality:
    truth, _, low, high = rows.T
    return IntervalQuality(float(np.mean((low <= truth) & (truth <= high))), float(np.median(high - low)) / 2)


def true_ratings(players: int, assumed: Assumptions, random: np.random.Generator) -> Floats:
    truth = random.normal(0, assumed.spread, players)
    truth += MEAN_RATING - truth.mean()
    return truth


def play(
    meetings: Sequence[Meeting], truth: Floats, assumed: Assumptions, random: np.random.Generator
) -> list[Pair]:
    """A side-swapped pair for each meeting."""
    ones, others = np.array(meetings).T
    luck = random.logistic(0, ELO_PER_LOGIT, (2, len(meetings)))
    west_edge = assumed.west_edge * random.choice([-1, 1], len(meetings))  # Either may begin in the west.
    first, second = truth[ones] - truth[others] + luck + [west_edge, -west_edge] > 0
    points = first.astype(int) + np.where(random.random(len(meetings)) < assumed.repeat_chance, first, second)
    return [Pair(*meeting, won, 2 - won) for meeting, won in zip(meetings, points.tolist(), strict=True)]
