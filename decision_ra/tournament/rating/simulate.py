"""Tournaments between imagined players, to tell what intervals a schedule gives and how often they hold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from decision_ra.tournament.rating.fit import ELO_PER_LOGIT, MEAN_RATING, RESAMPLES, Pair, estimate

Meeting = tuple[int, int]
"""Two players, by number, who play one side-swapped pair."""


@dataclass(frozen=True)
class Field:
    """The imagined players and maps. All figures are in Elo."""

    spread: float = 100
    """The standard deviation of the true ratings."""
    west_edge: float = 0
    repeat_chance: float = 0
    """How often a pair's second game just repeats the first's winner."""


@dataclass(frozen=True)
class Trial:
    coverage: float
    """The share of intervals that held the true rating."""
    half_width: float
    """The median, in Elo."""


def simulate(
    meetings: Sequence[Meeting], field: Field, tournaments: int, resamples: int = RESAMPLES
) -> Trial:
    random = np.random.default_rng(0)
    players = 1 + max(map(max, meetings))
    held, widths = [], []
    for _ in range(tournaments):
        truth = random.normal(0, field.spread, players)
        truth += MEAN_RATING - truth.mean()
        pairs = [_play(one, other, truth[one] - truth[other], field, random) for one, other in meetings]
        for true, found in zip(truth, estimate(players, pairs, resamples), strict=True):
            held.append(found.low <= true <= found.high)
            widths.append(found.high - found.low)
    return Trial(float(np.mean(held)), float(np.median(widths)) / 2)


def _play(one: int, other: int, lead: float, field: Field, random: np.random.Generator) -> Pair:
    in_west, in_east = random.logistic(lead, ELO_PER_LOGIT, 2) > (-field.west_edge, field.west_edge)
    points = int(in_west) + int(in_west if random.random() < field.repeat_chance else in_east)
    return Pair(one, other, points, 2 - points)
