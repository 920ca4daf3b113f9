"""ratings.json, and how it is computed from the games."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, zip_longest
from typing import NamedTuple

from decision_ra.game.base import SLOTS, Frozen, Slot, opponent
from decision_ra.records import Record
from decision_ra.records.config import PlayerConfig
from decision_ra.records.result import PlayerResult
from decision_ra.results.baseline import Baseline
from decision_ra.results.history import Cost
from decision_ra.system.text import one_line
from decision_ra.tournament.names import Answerer, describe_settings, distinct_names
from decision_ra.tournament.rating.collect import (
    Conditions,
    LeftOut,
    RatedGame,
    Reason,
    Selection,
    count_reasons,
)
from decision_ra.tournament.rating.fit import Estimate, Pair, estimate
from decision_ra.tournament.rating.profiles import BaselineSource, Profile, build_profile, choose_baseline
from decision_ra.tournament.rating.unfinished import Unfinished, find_unfinished, unfinished_sides

JSON_NAME, CSV_NAME, PAGE_NAME = "ratings.json", "ratings.csv", "leaderboard.html"


class Tally(Frozen):
    wins: int = 0
    draws: int = 0
    losses: int = 0


class RatedPlayer(Answerer, Tally):
    name: str
    rating: float
    low: float
    high: float
    games: int
    id: str
    """The same for one model with the same settings and prompt, whatever it is called."""
    spec: str
    settings: str
    group: int
    """From 1. Ratings compare only within a group, since no game connects two groups."""
    rank: int
    """Within the group. Equal ratings share a rank."""
    tier: int
    """From 1, within the group. The games show each player to be better than all those in later tiers."""
    cost_per_game_usd: float | None
    """None when the player's calls came with no cost and none could be estimated."""
    cost_is_estimate: bool
    turns: int
    failed_turns: int
    idle_turns: int
    waited_turns: int = 0
    timeouts: int
    """These five counts include the player's unfinished games."""
    profile: Profile
    against: dict[str, Tally]
    """By the opponent's id."""

    @property
    def caption(self) -> str:
        """What plays under the name."""
        return self.describe(self.settings) or self.spec


class Comparison(Frozen):
    """How far `a` is rated above `b`, with the 95% interval. Both are names."""

    a: str
    b: str
    difference: float
    low: float
    high: float


class Ratings(Record):
    conditions: Conditions
    games: int
    swapped_pairs: int
    """Seeds that two players played from both sides."""
    connected: bool
    groups: list[list[str]]
    """The names in each set of players that games connect."""
    west_win_rate: float
    """A draw is half a win."""
    decided_on_score: float
    adjudicated_games: int
    baseline: BaselineSource
    unfinished: Unfinished
    players: list[RatedPlayer]
    pairs: list[Comparison]
    """Every two players of one group, whether or not they met. `a` comes before `b` in `players`."""
    left_out: dict[Reason, int]
    left_out_games: list[LeftOut]


class _Seat(NamedTuple):
    """One player's side of one game."""

    game: RatedGame
    slot: Slot

    @property
    def result(self) -> PlayerResult:
        return self.game.result.players[self.slot]


def compute_ratings(selection: Selection) -> Ratings:
    games = selection.games
    seats_of: dict[str, list[_Seat]] = defaultdict(list)
    for game in games:
        for slot in SLOTS:
            seats_of[game.player_ids[slot]].append(_Seat(game, slot))
    known_as = {key: _usual_config(seats) for key, seats in seats_of.items()}
    names = distinct_names(known_as)
    swapped = list(_side_swapped(games))
    groups = connected_groups(game.player_ids.values() for game in games)
    baseline, baseline_source = choose_baseline(games)
    players, pairs = [], []
    for number, members in enumerate(groups, 1):
        found = _estimates(members, swapped)
        order = sorted(members, key=lambda key: (-found[key].rating, key))
        compared = [_compare(names[a], names[b], found[a], found[b]) for a, b in combinations(order, 2)]
        pairs += compared
        tiers = _tiers([names[key] for key in order], compared)
        for key, tier in zip(order, tiers, strict=True):
            rank = 1 + sum(other.rating > found[key].rating for other in found.values())
            config = known_as[key].model_copy(update={"name": names[key]})
            sides = unfinished_sides(selection, key)
            players.append(
                _rated(key, config, seats_of[key], found[key], number, rank, tier, sides, baseline)
            )
    return Ratings(
        conditions=games[0].conditions,
        games=len(games),
        swapped_pairs=sum(len(pair) == 2 for pair in swapped),
        connected=len(groups) == 1,
        groups=[[p.name for p in players if p.group == number] for number in range(1, len(groups) + 1)],
        west_win_rate=sum(game.points("a") for game in games) / len(games),
        decided_on_score=sum(game.result.end_reason == "score" for game in games) / len(games),
        adjudicated_games=sum(game.result.end_reason == "adjudication" for game in games),
        baseline=baseline_source,
        unfinished=find_unfinished(selection, names),
        players=players,
        pairs=pairs,
        left_out=count_reasons(selection.left_out),
        left_out_games=selection.left_out,
    )


def _compare(a: str, b: str, first: Estimate, second: Estimate) -> Comparison:
    lead = first.rating - second.rating
    low, high = first.low - second.high, first.high - second.low
    return Comparison(a=a, b=b, difference=round(lead, 1), low=round(low, 1), high=round(high, 1))


def _tiers(names: list[str], pairs: list[Comparison]) -> list[int]:
    """A tier ends only where every player above is shown to be better than every player below."""
    places = {name: place for place, name in enumerate(names)}
    joined = {n for pair in pairs if pair.low <= 0 for n in range(places[pair.a], places[pair.b])}
    return [1 + sum(n not in joined for n in range(place)) for place in range(len(names))]


def describe_tiers(players: list[RatedPlayer]) -> str:
    """The tiers of one group's players, in plain text."""
    tiers: dict[int, list[str]] = defaultdict(list)
    for player in players:
        tiers[player.tier].append(player.name)
    if len(tiers) == 1:
        return "The games do not split these players into tiers. That does not show that they are equal."
    listed = "; then ".join(_listed(names) for names in tiers.values())
    text = f"The games show {len(tiers)} tiers, with each player better than all in later tiers: {listed}."
    return text + " Players who share a tier may still differ." * (len(tiers) < len(players))


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _usual_config(seats: list[_Seat]) -> PlayerConfig:
    """The player under the name that it has most often had, or the latest name in a tie."""
    uses = Counter(seat.result.name for seat in seats)
    usual = max(seats, key=lambda p: (uses[p.result.name], p.game.result.finished_at, p.result.name))
    return usual.game.players[usual.slot].model_copy(update={"name": usual.result.name})


def _side_swapped(games: list[RatedGame]) -> Iterator[list[RatedGame]]:
    """Pairs of games with the same players, map and seed and the sides swapped. Other games come alone."""
    sides: dict[tuple[object, ...], tuple[list[RatedGame], list[RatedGame]]] = defaultdict(lambda: ([], []))
    for game in sorted(games, key=lambda game: (game.result.state_hash, game.points("a"))):
        west, east = game.player_ids["a"], game.player_ids["b"]
        sides[frozenset((west, east)), game.result.map, game.result.seed][west < east].append(game)
    for one_way, other_way in sides.values():
        for pair in zip_longest(one_way, other_way):
            yield [game for game in pair if game is not None]


def connected_groups(meetings: Iterable[Iterable[str]]) -> list[list[str]]:
    """The sets of players that games connect, largest first."""
    groups: list[set[str]] = []
    for met in set(map(frozenset, meetings)):
        joined = set(met).union(*(group for group in groups if group & met))
        groups = [group for group in groups if not group & met] + [joined]
    return sorted((sorted(group) for group in groups), key=lambda group: (-len(group), group))


def _estimates(members: list[str], swapped: list[list[RatedGame]]) -> dict[str, Estimate]:
    numbers = {key: number for number, key in enumerate(members)}
    pairs = []
    for pair in swapped:
        first, second = sorted(pair[0].player_ids.values())
        if first in numbers:
            points = sum(game.points("a" if game.player_ids["a"] == first else "b") for game in pair)
            pairs.append(Pair(numbers[first], numbers[second], points, len(pair) - points))
    found = estimate(len(members), pairs)
    return {key: Estimate(*(round(value, 1) for value in found[numbers[key]])) for key in members}


def _rated(
    key: str,
    config: PlayerConfig,
    seats: list[_Seat],
    found: Estimate,
    group: int,
    rank: int,
    tier: int,
    unfinished: list[PlayerResult],
    baseline: Baseline,
) -> RatedPlayer:
    results = [seat.result for seat in seats]
    against: dict[str, list[_Seat]] = defaultdict(list)
    for seat in seats:
        against[seat.game.player_ids[opponent(seat.slot)]].append(seat)
    cost = sum(Cost.of(result.llm).total_usd for result in results)
    unpriced = any(result.llm.unpriced_calls for result in results)
    played = results + unfinished
    return RatedPlayer(
        **dict(Answerer.of(config, [result.llm for result in results])),
        **found._asdict(),
        **_tally(seats).model_dump(),
        name=config.name,
        games=len(seats),
        id=key,
        spec=one_line(config.spec),
        settings=one_line(describe_settings(config)),
        group=group,
        rank=rank,
        tier=tier,
        cost_per_game_usd=None if unpriced and not cost else round(cost / len(seats), 6),
        cost_is_estimate=unpriced,
        turns=sum(result.turns for result in played),
        failed_turns=sum(result.failed_turns for result in played),
        idle_turns=sum(result.idle_turns for result in played),
        waited_turns=sum(result.waited_turns for result in played),
        timeouts=sum(result.llm.timeouts for result in played),
        profile=build_profile(seats, baseline),
        against={other: _tally(against[other]) for other in sorted(against)},
    )


def _tally(seats: list[_Seat]) -> Tally:
    points = Counter(seat.game.points(seat.slot) for seat in seats)
    return Tally(wins=points[1], draws=points[0.5], losses=points[0])
