"""leaderboard.html. Positions in its charts are percentages of the chart's size."""

import math
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from pathlib import Path
from string import ascii_lowercase
from urllib.parse import quote

from decision_ra.game.base import SLOTS
from decision_ra.ratings.collect import REASONS, RatedGame
from decision_ra.ratings.table import (
    Comparison,
    RatedPlayer,
    Ratings,
    describe_intervals,
    describe_tiers,
)
from decision_ra.records.folder import GameFolder
from decision_ra.results.pages import write_page
from decision_ra.results.profile import FLAWS

TEMPLATE = Path(__file__).with_name("page") / "leaderboard.html"
_FREE_AT, _PAID_FROM, _PAID_TO = 5, 18, 95
_LABEL_WIDTH, _LABEL_HEIGHT_PX = 14, 16


@dataclass(frozen=True)
class RatingAxis:
    low: float
    high: float

    @classmethod
    def of(cls, players: Sequence[RatedPlayer]) -> "RatingAxis":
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

    @property
    def height_px(self) -> int:
        return max(280, 24 * len(self.points))

    def labels(self, scale: RatingAxis) -> list[list[tuple[RatedPlayer, float]]]:
        """Points whose labels would cover each other share one, which lists them from left to right."""
        labels: list[list[tuple[RatedPlayer, float]]] = []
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
class _Group:
    players: list[RatedPlayer]
    scale: RatingAxis
    costs: CostChart | None
    pairs: list[Comparison]

    @classmethod
    def of(cls, players: list[RatedPlayer], pairs: list[Comparison]) -> "_Group":
        names = {player.name for player in players}
        return cls(players, RatingAxis.of(players), CostChart.of(players), [p for p in pairs if p.a in names])

    def neighbours(self) -> list[Comparison]:
        adjacent = set(pairwise(player.name for player in self.players))
        return [pair for pair in self.pairs if (pair.a, pair.b) in adjacent]


def write_leaderboard(path: Path, ratings: Ratings, games: list[RatedGame]) -> None:
    home = path.parent.resolve()
    values = leaderboard_values(ratings, games, lambda game: _report_link(game, home))
    write_page(path, TEMPLATE, site=None, **values)


def leaderboard_values(
    ratings: Ratings,
    games: list[RatedGame],
    report_link: Callable[[RatedGame], str | None],
    player_pages: Mapping[str, str] | None = None,
) -> dict[str, object]:
    """What the templates in page/ need. A site gives the address of each player's page, by id."""
    members: dict[int, list[RatedPlayer]] = defaultdict(list)
    for player in ratings.players:
        members[player.group].append(player)
    return {
        "ratings": ratings,
        "groups": [_Group.of(each, ratings.pairs) for each in members.values()],
        "matchups": _matchups(ratings.players, games),
        "names": {player.id: player.name for player in ratings.players},
        "report_link": report_link,
        "player_pages": player_pages or {},
        "marks": _marks(ratings.players),
        "describe_tiers": describe_tiers,
        "interval_notes": describe_intervals(ratings),
        "reasons": REASONS,
        "flaws": FLAWS,
    }


def _marks(players: list[RatedPlayer]) -> dict[str, str]:
    """What stands for each name where there is no room for it: the rank, with a letter in a tie."""
    sharing = Counter((player.group, player.rank) for player in players)
    letters = {place: _letters() for place in sharing}
    places = {player.name: (player.group, player.rank) for player in players}
    return {
        name: f"{place[1]}{next(letters[place]) * (sharing[place] > 1)}" for name, place in places.items()
    }


def _letters() -> Iterator[str]:
    return (letter * length for length in count(1) for letter in ascii_lowercase)


def _matchups(
    players: list[RatedPlayer], games: list[RatedGame]
) -> list[tuple[RatedPlayer, RatedPlayer, list[RatedGame]]]:
    places = {player.id: place for place, player in enumerate(players)}
    played: dict[tuple[int, ...], list[RatedGame]] = defaultdict(list)
    for game in sorted(games, key=lambda game: game.result.game_id):
        played[tuple(sorted(places[game.player_ids[slot]] for slot in SLOTS))].append(game)
    return [(players[upper], players[lower], played[upper, lower]) for upper, lower in sorted(played)]


def _report_link(game: RatedGame, home: Path) -> str | None:
    """Relative, so that the page and its games can be moved or published together."""
    report = GameFolder(game.path).report
    if not report.is_file():
        return None
    try:
        return quote(os.fsencode(os.path.relpath(report, home).replace(os.sep, "/")))
    except ValueError:  # On another Windows drive.
        return report.as_uri()
