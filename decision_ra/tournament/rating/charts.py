"""Where things go in the leaderboard's charts, in percent of the chart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from decision_ra.tournament.rating.table import RatedPlayer

_FREE_AT, _PAID_FROM, _PAID_TO = 5, 18, 95


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    @classmethod
    def of_ratings(cls, players: Sequence[RatedPlayer]) -> "Scale":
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
    """Cost runs on a log scale, with the free players in a column of their own."""

    points: list[tuple[RatedPlayer, float]]
    ticks: list[tuple[str, float]]

    @classmethod
    def of(cls, players: Sequence[RatedPlayer]) -> "CostChart | None":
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
