"""The layout of the ratings' charts. Positions are percentages of a chart's size."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from string import ascii_lowercase
from typing import Protocol, TypeVar

_FREE_AT, _PAID_FROM, _PAID_TO = 5, 18, 95
_LABEL_WIDTH, _LABEL_HEIGHT_PX = 14, 16


class Ranked(Protocol):
    """A player, with the interval of its rating."""

    @property
    def name(self) -> str: ...
    @property
    def low(self) -> float: ...
    @property
    def high(self) -> float: ...


class Rated(Ranked, Protocol):
    @property
    def rating(self) -> float: ...
    @property
    def group(self) -> int: ...
    @property
    def rank(self) -> int: ...
    @property
    def cost_per_game_usd(self) -> float | None: ...


class Pair(Protocol):
    """Two players' names, the higher first."""

    @property
    def a(self) -> str: ...
    @property
    def b(self) -> str: ...


_PairT = TypeVar("_PairT", bound=Pair, covariant=True)


class Ranking(Protocol[_PairT]):
    @property
    def players(self) -> Sequence[Ranked]: ...
    @property
    def pairs(self) -> Sequence[_PairT]: ...


@dataclass(frozen=True)
class Axis:
    low: float
    high: float

    @classmethod
    def of_ratings(cls, players: Sequence[Ranked]) -> "Axis":
        low, high = min(player.low for player in players), max(player.high for player in players)
        margin = max(5, (high - low) * 0.04)
        return cls(low - margin, high + margin)

    def at(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    def ticks(self) -> list[int]:
        steps = (digit * 10**power for power in range(6) for digit in (1, 2, 5))
        step = next(step for step in steps if (self.high - self.low) / step <= 6)
        first = math.ceil(self.low / step) * step
        return [tick for tick in range(first, math.floor(self.high) + 1, step) if 3 < self.at(tick) < 97]


@dataclass(frozen=True)
class CostChart:
    """Cost is on a log scale, with the free players in a column of their own."""

    points: list[tuple[Rated, float]]
    ticks: list[tuple[str, float]]

    @classmethod
    def of(cls, players: Sequence[Rated]) -> "CostChart | None":
        costs = [(player, cost) for player in players if (cost := player.cost_per_game_usd) is not None]
        powers = [math.log10(cost) for _, cost in costs if cost > 0]
        if not powers:
            return None
        low = math.floor(min(powers))
        high = max(low + 1, math.ceil(max(powers)))

        def across(power: float) -> float:
            return round(_PAID_FROM + (_PAID_TO - _PAID_FROM) * (power - low) / (high - low), 2)

        every = math.ceil((high - low) / 4)
        ticks = [(f"${10**p:,.{max(0, -p)}f}", across(p)) for p in range(low, high + 1, every)]
        points = [(player, across(math.log10(cost)) if cost > 0 else _FREE_AT) for player, cost in costs]
        return cls(points, [("free", _FREE_AT), *ticks])

    @property
    def height_px(self) -> int:
        return max(280, 24 * len(self.points))

    def labels(self, scale: Axis) -> list[list[tuple[Rated, float]]]:
        """Points whose labels would cover each other share one, which lists them from left to right."""
        labels: list[list[tuple[Rated, float]]] = []
        height = 100 * _LABEL_HEIGHT_PX / self.height_px
        for player, x in sorted(self.points, key=lambda point: point[1]):
            for label in labels:
                first, left = label[0]
                if x - left < _LABEL_WIDTH and abs(scale.at(first.rating) - scale.at(player.rating)) < height:
                    label.append((player, x))
                    break
            else:
                labels.append([(player, x)])
        return labels


@dataclass(frozen=True)
class RatingGroup:
    """Players whose ratings can be compared."""

    players: list[Rated]
    pairs: list[Pair]
    scale: Axis
    costs: CostChart | None


def rating_groups(players: Sequence[Rated], pairs: Sequence[Pair]) -> list[RatingGroup]:
    members: dict[int, list[Rated]] = defaultdict(list)
    for player in players:
        members[player.group].append(player)
    group_of = {player.name: player.group for player in players}
    return [
        RatingGroup(
            own, [p for p in pairs if group_of[p.a] == group], Axis.of_ratings(own), CostChart.of(own)
        )
        for group, own in members.items()
    ]


def neighbours(ranking: Ranking[_PairT]) -> list[_PairT]:
    """Each player's difference from the next in the table."""
    adjacent = set(pairwise(player.name for player in ranking.players))
    return [pair for pair in ranking.pairs if (pair.a, pair.b) in adjacent]


def rank_marks(players: Sequence[Rated]) -> dict[str, str]:
    """What stands for each name where there is no room for it: the rank, with a letter in a tie."""
    sharing = Counter((player.group, player.rank) for player in players)
    letters = {place: _letters() for place in sharing}
    places = {player.name: (player.group, player.rank) for player in players}
    return {
        name: f"{place[1]}{next(letters[place]) * (sharing[place] > 1)}" for name, place in places.items()
    }


def _letters() -> Iterator[str]:
    return (letter * length for length in count(1) for letter in ascii_lowercase)
