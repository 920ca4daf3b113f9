"""Bradley-Terry strengths and their bootstrap intervals, for players who are connected by games."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

MEAN_RATING = 1500
ELO_PER_LOGIT = 400 / math.log(10)
RESAMPLES = 2000
PRIOR_WINS = 0.5
"""Each player gets at least this many virtual wins and as many losses: one drawn game."""

_PRIOR_FLOOR = 0.02  # The share of the prior that no resample can take away.
_TOLERANCE = 1e-6
_LONGEST_STEP = 2.0
_MOST_STEPS = 200
_CELLS_AT_ONCE = 250_000


class Pair(NamedTuple):
    """The points from one seed played from both sides, or from a game played from one side only."""

    first: int
    second: int
    first_points: float
    second_points: float

    def renumbered(self, numbers: list[int]) -> "Pair":
        first, second = numbers[self.first], numbers[self.second]
        if first < second:
            return Pair(first, second, self.first_points, self.second_points)
        return Pair(second, first, self.second_points, self.first_points)


class Estimate(NamedTuple):
    rating: float
    low: float
    high: float


@dataclass(frozen=True)
class _PairCounts:
    """Equal pairs are held once with their count, so the work does not grow with the games."""

    players: int
    kinds: Counter[Pair]
    prior: Floats

    @classmethod
    def of(cls, players: int, pairs: Iterable[Pair]) -> "_PairCounts":
        kinds = Counter(sorted(pairs))
        met = np.zeros((players, players))
        for pair in kinds:
            met[pair.first, pair.second] = met[pair.second, pair.first] = 1
        opponents = met.sum(axis=1)
        return cls(players, kinds, met * PRIOR_WINS / np.minimum.outer(opponents, opponents))

    def wins(self) -> Floats:
        counts = np.array([list(self.kinds.values())], dtype=float)
        return self._add_points(self.prior[None].copy(), counts)

    def resampled_wins(self, count: int, random: np.random.Generator) -> Floats:
        """Each pair gets an exponential weight, and k of those add up to a gamma variate."""
        weights = random.gamma(list(self.kinds.values()), size=(count, len(self.kinds)))
        # The virtual games come in pairs too.
        prior = 2 * random.gamma(self.prior / 2, size=(count, self.players, self.players))
        return self._add_points(_PRIOR_FLOOR * self.prior + (1 - _PRIOR_FLOOR) * prior, weights)

    def _add_points(self, wins: Floats, weights: Floats) -> Floats:
        first, second, first_points, second_points = map(np.array, zip(*self.kinds, strict=True))
        tables = np.arange(len(wins))[:, None]
        np.add.at(wins, (tables, first, second), weights * first_points)
        np.add.at(wins, (tables, second, first), weights * second_points)
        return wins


def estimate(players: int, pairs: list[Pair], resamples: int = RESAMPLES) -> list[Estimate]:
    """Ratings with 95% intervals. Players are numbered from 0."""
    strengths = fit(_PairCounts.of(players, pairs).wins())[0]
    # Numbered by strength, the players get the same random weights however they were listed.
    ranks: list[int] = np.argsort(np.argsort(strengths.round(5), kind="stable")).tolist()
    counted = _PairCounts.of(players, (pair.renumbered(ranks) for pair in pairs))
    samples = _bootstrap(counted, np.sort(strengths), resamples)[:, ranks]
    below, above = np.quantile(samples - strengths, [0.025, 0.975], axis=0) * _widening(players, len(pairs))
    rows = np.stack([strengths, strengths + np.minimum(below, 0), strengths + np.maximum(above, 0)], axis=1)
    return [Estimate(*row) for row in (MEAN_RATING + ELO_PER_LOGIT * rows).tolist()]


def _widening(players: int, pairs: int) -> float:
    """A bootstrap understates the spread when there are few pairs for each rating. Set by simulation."""
    return math.sqrt(1 + 2 * players / (pairs + players))


def _bootstrap(counted: _PairCounts, start: Floats, resamples: int) -> Floats:
    random = np.random.default_rng(0)
    at_once = max(1, _CELLS_AT_ONCE // counted.players**2)
    sizes = [min(at_once, resamples - done) for done in range(0, resamples, at_once)]
    return np.concatenate([fit(counted.resampled_wins(size, random), start) for size in sizes])


def fit(wins: Floats, start: Floats | None = None) -> Floats:
    """The most likely log-strengths, with mean 0, for each table of `wins[table, winner, loser]`.

    Newton's method. A step that passes the peak by too much is taken back by half.
    """
    tables, players, _ = wins.shape
    strengths = np.zeros((tables, players)) if start is None else np.tile(start, (tables, 1))
    steps = np.zeros_like(strengths)
    best = np.full(tables, -np.inf)
    open_tables = np.arange(tables)
    for _ in range(_MOST_STEPS):
        trial = strengths[open_tables] + steps[open_tables]
        likelihood, step = _newton_step(wins[open_tables], trial)
        better = likelihood >= best[open_tables] - 1e-9
        improved = open_tables[better]
        steps[open_tables] /= 2
        strengths[improved], steps[improved], best[improved] = trial[better], step[better], likelihood[better]
        open_tables = open_tables[np.abs(steps[open_tables]).max(axis=1) > _TOLERANCE]
        if not len(open_tables):
            break
    return strengths + steps


def _newton_step(wins: Floats, strengths: Floats) -> tuple[Floats, Floats]:
    """The log-likelihood at `strengths`, and the step from there."""
    players = strengths.shape[1]
    power = np.exp(strengths)
    chance = power[:, :, None] / (power[:, :, None] + power[:, None, :])
    surprise = wins * chance.swapaxes(1, 2)
    slope = surprise.sum(axis=2) - surprise.sum(axis=1)
    information = surprise * chance
    information = information + information.swapaxes(1, 2)
    # Adding a constant makes the matrix regular and keeps the mean at 0.
    curvature = 1 / players - information
    curvature[:, range(players), range(players)] += information.sum(axis=2) + 1e-12
    step = np.linalg.solve(curvature, slope[:, :, None])[:, :, 0]
    step /= np.maximum(1, np.abs(step).max(axis=1, keepdims=True) / _LONGEST_STEP)
    return (wins * np.log(chance)).sum(axis=(1, 2)), step
