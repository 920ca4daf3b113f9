"""Tournaments between simulated players, to measure how wide and how reliable intervals are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from decision_ra.tournament.rating.fit import ELO_PER_LOGIT, MEAN_RATING, RESAMPLES, Pair, estimate

Meeting = tuple[int, int]
"""Two players, by number, who play one side-swapped pair."""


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
    """The share of intervals that held the true rating."""
    half_width: float
    """The median, in Elo."""


def simulate(
    meetings: Sequence[Meeting], assumed: Assumptions, tournaments: int, resamples: int = RESAMPLES
) -> IntervalQuality:
    random = np.random.default_rng(0)
    players = 1 + max(map(max, meetings))
    held, widths = [], []
    for _ in range(tournaments):
        truth = random.normal(0, assumed.spread, players)
        truth += MEAN_RATING - truth.mean()
        pairs = [_play(one, other, truth[one] - truth[other], assumed, random) for one, other in meetings]
        for true, found in zip(truth, estimate(players, pairs, resamples), strict=True):
            held.append(found.low <= true <= found.high)
            widths.append(found.high - found.low)
    return IntervalQuality(float(np.mean(held)), float(np.median(widths)) / 2)


def _play(one: int, other: int, lead: float, assumed: Assumptions, random: np.random.Generator) -> Pair:
    in_west, in_east = random.logistic(lead, ELO_PER_LOGIT, 2) > (-assumed.west_edge, assumed.west_edge)
    points = int(in_west) + int(in_west if random.random() < assumed.repeat_chance else in_east)
    return Pair(one, other, points, 2 - points)
