"""Bradley-Terry ratings and their profile-likelihood intervals, for players who are connected by games.

docs/methods/ratings.md gives the method. Strengths are in logits, and players are numbered from 0.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Player = TypeVar("Player", int, str)
Meeting = tuple[int, int]
"""Two players, by number."""

MEAN_RATING = 1500
ELO_PER_LOGIT = 400 / math.log(10)
PRIOR_WINS = 0.5
"""Each player gets at least this many virtual wins and as many losses: one drawn game."""

DEVIATIONS = 1.96
"""So many standard deviations make half of a 95% interval."""

_ERROR_RATE = 0.05
_CHI_SQUARED = 3.8415  # With one degree of freedom, it is exceeded at that rate.
_PRIOR_INFORMATION = 2.0  # As much as four pairs between equal players give.
_LONGEST_STEP = 3.0
_MOST_STEPS = 200
_CELLS_AT_ONCE = 100_000


class Pair(NamedTuple):
    """The points from one seed played from both sides, or from a game played from one side only."""

    first: int
    second: int
    first_points: float
    second_points: float


class Estimate(NamedTuple):
    """A rating or a difference in Elo, with its 95% interval."""

    rating: float
    low: float
    high: float

    def rounded(self) -> "Estimate":
        return Estimate(*(round(value, 1) for value in self))


def connected(meetings: Iterable[Iterable[Player]]) -> list[list[Player]]:
    """The sets of players that meetings connect, each sorted, and the largest first."""
    groups: list[set[Player]] = []
    for met in set(map(frozenset, meetings)):
        joined = set(met).union(*(group for group in groups if group & met))
        groups = [group for group in groups if not group & met] + [joined]
    return sorted((sorted(group) for group in groups), key=lambda group: (-len(group), group))


class Fit:
    def __init__(
        self,
        players: int,
        pairs: Iterable[Pair],
        pins: Mapping[int, float] | None = None,
        *,
        errors: Mapping[int, Sequence[float]] | None = None,
        is_sequential: bool = False,
    ) -> None:
        """`errors` are those of the pins that the ladder gives, as a RatedRung has them.

        `is_sequential` asks for intervals that hold although results decided when the games stopped.
        """
        errors = errors or {}
        self._errors = np.zeros((players, max(map(len, errors.values()), default=0)))
        for player, row in errors.items():
            self._errors[player] = row
        self._is_sequential = is_sequential
        wins, squares, splits = np.zeros((3, players, players))
        for (first, second, won, lost), count in sorted(Counter(pairs).items()):
            wins[first, second] += count * won
            wins[second, first] += count * lost
            squares[first, second] += count * (won + lost) ** 2
            splits[first, second] += count * won * lost
        self._games, self._squares, self._splits = wins + wins.T, squares + squares.T, splits + splits.T
        met = self._games > 0
        opponents = met.sum(axis=1)
        opponents[list(errors)] = players  # A rung needs no virtual draw.
        self._wins = wins + met * PRIOR_WINS / np.minimum.outer(opponents, opponents)
        self._pinned = sorted(pins or ())
        self._origin = float(np.mean(list(pins.values()))) if pins else MEAN_RATING
        start = np.zeros(players)
        for player, rating in (pins or {}).items():
            start[player] = (rating - self._origin) / ELO_PER_LOGIT
        self.strengths = fit(self._wins, start, self._pinned)

    def ratings(self) -> list[Estimate]:
        """Relative to the mean, or to the pins if there are any."""
        players = len(self.strengths)
        rows = self._intervals(np.eye(players) - (0 if self._pinned else 1 / players))
        return [Estimate(*row) for row in (self._origin + rows).tolist()]

    def differences(self, meetings: Sequence[Meeting]) -> list[Estimate]:
        """How far the first player of each is above the second."""
        each = np.eye(len(self.strengths))
        contrasts = np.array([each[one] - each[other] for one, other in meetings]).reshape(-1, len(each))
        return [Estimate(*row) for row in self._intervals(contrasts).tolist()]

    def _intervals(self, contrasts: Floats) -> Floats:
        """For each row of weights, the weighted sum of the strengths with its two bounds, in Elo."""
        free = contrasts.copy()
        free[:, self._pinned] = 0
        likelihood, _, curvature = _derivatives(self._wins, self.strengths[None], self._pinned)
        shifts = np.linalg.solve(curvature[0], free.T).T
        reaches, moving = np.zeros((len(free), 2)), np.flatnonzero(free.any(axis=1))
        at_once = max(1, _CELLS_AT_ONCE // self._wins.size)
        for first in range(0, len(moving), at_once):
            part = moving[first : first + at_once]
            floors = np.tile(likelihood - self._deviance_limits(shifts[part]) / 2, 2)
            aims = np.concatenate([-free[part], free[part]])
            ends = _maximize(self._wins, self.strengths, self._pinned, aims, floors, tolerance=0.01)
            reaches[part] = ((ends - self.strengths) * aims).sum(axis=1).reshape(2, -1).T
        # A rung's error moves a player by that rung's share in its games, so a difference may cancel it.
        chance = _chances(self.strengths[None])[0]
        moved = (contrasts + shifts @ ((self._wins + self._wins.T) * chance * chance.T)) @ self._errors
        reaches = np.hypot(ELO_PER_LOGIT * reaches, DEVIATIONS * np.linalg.norm(moved, axis=1)[:, None])
        values = ELO_PER_LOGIT * contrasts @ self.strengths
        return np.column_stack([values, values - reaches[:, 0], values + reaches[:, 1]])

    def _deviance_limits(self, shifts: Floats) -> Floats:
        """How much worse than the best fit an interval's end may fit, for each figure.

        A row of `shifts` tells how the strengths move with one figure, and so which games that rests on.
        """
        chance = _chances(self.strengths[None])[0]
        variance = chance * chance.T
        weights = ((shifts[:, :, None] - shifts[:, None, :]) ** 2).reshape(len(shifts), -1)
        per_meeting = (self._games * variance).ravel()
        # Scaled so that each sum counts the games that matter, once each.
        weights *= (weights @ per_meeting / (weights**2 @ per_meeting) / 2)[:, None]
        information = weights @ per_meeting
        # The variance is greatest if one player always wins both games of a pair. Split pairs lower it.
        most = weights @ (self._squares * variance).ravel()
        splits = np.minimum(weights @ self._splits.ravel(), most)
        dispersion = most / information - splits / (information + _PRIOR_INFORMATION)
        # The constants 3, 12 and 0.25 were set by the exact error rates for two players.
        if self._is_sequential:
            neighbours = len(self.strengths) - 1
            limits = 2 * math.log(neighbours / _ERROR_RATE) + np.log(3 + information)
        else:
            limits = _CHI_SQUARED * (1 + dispersion / (12 * np.maximum(information, 0.25)))
        return np.asarray(limits * dispersion)


def fit(wins: Floats, start: Floats, pinned: Sequence[int] = ()) -> Floats:
    """The most likely strengths for `wins[winner, loser]`. Pins, or else the mean, stay at `start`."""
    best: Floats = _maximize(wins, start, pinned, np.zeros((1, len(wins))), np.zeros(1), tolerance=1e-7)[0]
    return best


def _maximize(
    wins: Floats, start: Floats, pinned: Sequence[int], aims: Floats, floors: Floats, tolerance: float
) -> Floats:
    """For each aim, the strengths furthest along it whose log-likelihood is at least its floor.

    An aim of zeros gives the most likely strengths. This is Newton's method as Venzon and Moolgavkar
    (1988) use it for profile likelihoods, with steps that get shorter whenever they turn back.
    """
    strengths = np.tile(start, (len(aims), 1))
    last, longest = np.zeros_like(strengths), np.full(len(aims), _LONGEST_STEP)
    todo = np.arange(len(aims))
    for number in range(_MOST_STEPS):
        # All aims start from one point, so the first step needs its derivatives only once.
        likelihood, slope, curvature = _derivatives(wins, strengths[todo if number else [0]], pinned)
        aim = aims[todo]
        solved = np.linalg.solve(curvature, np.stack(np.broadcast_arrays(slope, aim), axis=2))
        uphill, along = solved[:, :, 0], solved[:, :, 1]
        room = np.maximum(0, 2 * (likelihood - floors[todo]) + (slope * uphill).sum(axis=1))
        step = uphill + along * np.sqrt(room / np.maximum((aim * along).sum(axis=1), 1e-30))[:, None]
        longest[todo] *= np.where((step * last[todo]).sum(axis=1) < 0, 0.5, 1)
        length = np.abs(step).max(axis=1)
        last[todo] = step / np.maximum(1, length / longest[todo])[:, None]
        strengths[todo] += last[todo]
        todo = todo[np.minimum(length, longest[todo]) > tolerance]
        if not len(todo):
            break
    return strengths


def _chances(strengths: Floats) -> Floats:
    power: Floats = np.exp(strengths)
    return power[:, :, None] / (power[:, :, None] + power[:, None, :])


def _derivatives(wins: Floats, strengths: Floats, pinned: Sequence[int]) -> tuple[Floats, Floats, Floats]:
    """The log-likelihood at each row of `strengths`, its slope and its curvature."""
    players = len(wins)
    chance = _chances(strengths)
    expected = (wins + wins.T) * chance
    slope = wins.sum(axis=1) - expected.sum(axis=2)
    curvature = -expected * chance.swapaxes(1, 2)
    curvature[:, range(players), range(players)] = 1e-9 - curvature.sum(axis=2)
    if pinned:
        slope[:, pinned] = curvature[:, pinned] = curvature[:, :, pinned] = 0
        curvature[:, pinned, pinned] = 1
    else:
        curvature += 1 / players  # This makes the matrix regular, and keeps the mean still.
    return np.log(chance).reshape(len(strengths), -1) @ wins.ravel(), slope, curvature
