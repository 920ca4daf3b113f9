"""From a pool of games to its ratings."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from decision_ra.game.base import SLOTS, Slot, opponent
from decision_ra.records.config import PlayerConfig
from decision_ra.records.result import PlayerResult
from decision_ra.system.text import one_line
from decision_ra.tournament.names import describe_settings, distinct_names
from decision_ra.tournament.rating.collect import Game, Pool, count_reasons
from decision_ra.tournament.rating.fit import Estimate, Pair, estimate
from decision_ra.tournament.rating.table import RatedPlayer, Ratings, Tally


class _Appearance(NamedTuple):
    game: Game
    slot: Slot

    @property
    def result(self) -> PlayerResult:
        return self.game.result.players[self.slot]


def compute(pool: Pool) -> Ratings:
    games = pool.games
    careers: dict[str, list[_Appearance]] = defaultdict(list)
    for game in games:
        for slot in SLOTS:
            careers[game.player_ids[slot]].append(_Appearance(game, slot))
    known_as = {key: _usual_config(career) for key, career in careers.items()}
    names = distinct_names(known_as)
    twins = list(_side_swapped(games))
    groups = _groups(games)
    players = []
    for number, members in enumerate(groups, 1):
        found = _estimates(members, twins)
        for key in sorted(members, key=lambda key: (-found[key].rating, key)):
            rank = 1 + sum(other.rating > found[key].rating for other in found.values())
            config = known_as[key].model_copy(update={"name": names[key]})
            players.append(_rated(key, config, careers[key], found[key], number, rank))
    return Ratings(
        conditions=games[0].conditions,
        games=len(games),
        swapped_pairs=sum(len(twin) == 2 for twin in twins),
        connected=len(groups) == 1,
        groups=[[p.name for p in players if p.group == number] for number in range(1, len(groups) + 1)],
        west_win_rate=sum(game.points("a") for game in games) / len(games),
        decided_on_score=sum(game.result.end_reason == "score" for game in games) / len(games),
        players=players,
        left_out=count_reasons(pool.left_out),
        left_out_games=pool.left_out,
    )


def _usual_config(career: list[_Appearance]) -> PlayerConfig:
    """The player under the name that it has most often had, or else the later one."""
    uses = Counter(played.result.name for played in career)
    usual = max(career, key=lambda p: (uses[p.result.name], p.game.result.finished_at, p.result.name))
    return usual.game.players[usual.slot].model_copy(update={"name": usual.result.name})


def _side_swapped(games: list[Game]) -> Iterator[list[Game]]:
    """The games in twos with the same players, map and seed and the sides swapped; the rest singly."""
    sides: dict[tuple[object, ...], tuple[list[Game], list[Game]]] = defaultdict(lambda: ([], []))
    for game in sorted(games, key=lambda game: (game.result.state_hash, game.points("a"))):
        west, east = game.player_ids["a"], game.player_ids["b"]
        sides[frozenset((west, east)), game.result.map, game.result.seed][west < east].append(game)
    for one_way, other_way in sides.values():
        for twin in zip_longest(one_way, other_way):
            yield [game for game in twin if game is not None]


def _groups(games: list[Game]) -> list[list[str]]:
    """The sets of players that games connect, largest first."""
    groups: list[set[str]] = []
    for met in {frozenset(game.player_ids.values()) for game in games}:
        joined = set(met).union(*(group for group in groups if group & met))
        groups = [group for group in groups if not group & met] + [joined]
    return sorted((sorted(group) for group in groups), key=lambda group: (-len(group), group))


def _estimates(members: list[str], twins: list[list[Game]]) -> dict[str, Estimate]:
    numbers = {key: number for number, key in enumerate(members)}
    pairs = []
    for twin in twins:
        first, second = sorted(twin[0].player_ids.values())
        if first in numbers:
            points = sum(game.points("a" if game.player_ids["a"] == first else "b") for game in twin)
            pairs.append(Pair(numbers[first], numbers[second], points, len(twin) - points))
    found = estimate(len(members), pairs)
    return {key: Estimate(*(round(value, 1) for value in found[numbers[key]])) for key in members}


def _rated(
    key: str, config: PlayerConfig, career: list[_Appearance], found: Estimate, group: int, rank: int
) -> RatedPlayer:
    results = [played.result for played in career]
    against: dict[str, list[_Appearance]] = defaultdict(list)
    for played in career:
        against[played.game.player_ids[opponent(played.slot)]].append(played)
    cost = sum(max(result.llm.estimated_cost_usd, result.llm.cost_usd or 0) for result in results)
    unpriced = any(result.llm.unpriced_calls for result in results)
    return RatedPlayer(
        **found._asdict(),
        **_tally(career).model_dump(),
        name=config.name,
        games=len(career),
        id=key,
        spec=one_line(config.spec),
        settings=one_line(describe_settings(config)),
        group=group,
        rank=rank,
        cost_per_game_usd=None if unpriced and not cost else round(cost / len(career), 6),
        cost_is_estimate=unpriced,
        turns=sum(result.turns for result in results),
        failed_turns=sum(result.failed_turns for result in results),
        idle_turns=sum(result.idle_turns for result in results),
        against={other: _tally(against[other]) for other in sorted(against)},
    )


def _tally(career: list[_Appearance]) -> Tally:
    points = Counter(played.game.points(played.slot) for played in career)
    return Tally(wins=points[1], draws=points[0.5], losses=points[0])
