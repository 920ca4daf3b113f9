"""From one group's games to its order, the differences between its players, and its tiers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations, zip_longest

from decision_ra.catalogue.entry import FinishedEntry
from decision_ra.ratings.fit import Estimate, Fit, Pair


class Ranking:
    """Players are given by id."""

    def __init__(
        self,
        members: list[str],
        games: list[FinishedEntry],
        pins: Mapping[str, float],
        *,
        is_sequential: bool,
    ) -> None:
        pairs = numbered_pairs(members, games)
        numbers = {key: number for number, key in enumerate(members)}
        pinned = {numbers[key]: pins[key] for key in members if key in pins}
        found = Fit(len(members), pairs, pinned, is_sequential=is_sequential).ratings()
        self.ratings = {key: found[numbers[key]].rounded() for key in members}
        self.ratings |= {key: Estimate(*[pins[key]] * 3) for key in members if key in pins}
        self.order = sorted(members, key=lambda key: (-self.ratings[key].rating, key))
        # A pin is not evidence, so the intervals of differences come from the games alone.
        compared = list(combinations(self.order, 2))
        unpinned = Fit(len(members), pairs, is_sequential=is_sequential)
        leads = unpinned.differences([(numbers[a], numbers[b]) for a, b in compared])
        self.differences: dict[tuple[str, str], Estimate] = {}
        for (a, b), (_, low, high) in zip(compared, leads, strict=True):
            lead = self.ratings[a].rating - self.ratings[b].rating
            self.differences[a, b] = Estimate(lead, min(low, lead), max(high, lead)).rounded()

    def tiers(self) -> dict[str, int]:
        """A tier ends only where every player above is shown to be better than every player below."""
        places = {key: place for place, key in enumerate(self.order)}
        unsettled = (pair for pair, lead in self.differences.items() if lead.low <= 0)
        joined = {place for a, b in unsettled for place in range(places[a], places[b])}
        return {key: 1 + sum(above not in joined for above in range(place)) for key, place in places.items()}


def numbered_pairs(members: list[str], games: list[FinishedEntry]) -> list[Pair]:
    """`members` are the sorted ids of a group, and their places are their numbers."""
    numbers = {key: number for number, key in enumerate(members)}
    pairs = []
    for pair in side_swapped([game for game in games if game.player_ids["a"] in numbers]):
        first, second = sorted(pair[0].player_ids.values())
        points = sum(game.points("a" if game.player_ids["a"] == first else "b") for game in pair)
        pairs.append(Pair(numbers[first], numbers[second], points, len(pair) - points))
    return pairs


def side_swapped(games: list[FinishedEntry]) -> Iterator[list[FinishedEntry]]:
    """Pairs of games with the same players, map and seed and the sides swapped. Other games come alone."""
    sides: dict[tuple[object, ...], tuple[list[FinishedEntry], list[FinishedEntry]]] = defaultdict(
        lambda: ([], [])
    )
    for game in sorted(games, key=lambda game: (game.result.state_hash, game.points("a"))):
        west, east = game.player_ids["a"], game.player_ids["b"]
        sides[frozenset((west, east)), game.result.map, game.result.seed][west < east].append(game)
    for one_way, other_way in sides.values():
        for pair in zip_longest(one_way, other_way):
            yield [game for game in pair if game is not None]
