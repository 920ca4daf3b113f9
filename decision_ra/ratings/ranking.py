"""From one group's games to its order, the differences between its players, and its tiers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import combinations, zip_longest

from decision_ra.catalogue.entry import FinishedEntry
from decision_ra.ratings.fit import Estimate, Fit, Pair
from decision_ra.ratings.ladder import Scale


class Ranking:
    """Players are given by id. Rungs are in the fit, and not in the ranking."""

    def __init__(
        self,
        members: list[str],
        games: list[FinishedEntry],
        pins: Mapping[str, float],
        scale: Scale,
        *,
        is_sequential: bool,
    ) -> None:
        pairs = numbered_pairs(members, games)
        numbers = {key: number for number, key in enumerate(members)}
        rungs = {numbers[key]: rung for key, rung in scale.fixed.items() if key in numbers}
        fixed = {number: rung.rating for number, rung in rungs.items()}
        errors = {number: rung.errors for number, rung in rungs.items()}
        fit = partial(Fit, len(members), pairs, errors=errors, is_sequential=is_sequential)
        found = fit(fixed | {numbers[key]: pins[key] for key in members if key in pins}).ratings()
        self.ratings = {key: found[numbers[key]].rounded() for key in members if key not in scale.rungs}
        self.ratings |= {key: Estimate(*[pins[key]] * 3) for key in self.ratings if key in pins}
        self.order = sorted(self.ratings, key=lambda key: (-self.ratings[key].rating, key))
        # A user's pin is not evidence, so the intervals of differences come from the games and the ladder.
        compared = list(combinations(self.order, 2))
        leads = fit(fixed).differences([(numbers[a], numbers[b]) for a, b in compared])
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
