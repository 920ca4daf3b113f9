"""A dry run's answers: what a tournament will cost, how far its budget goes, and how sure its ratings get."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from decision_ra.batch.budget import Budget
from decision_ra.batch.games import BatchGame
from decision_ra.batch.preflight import reserves
from decision_ra.game.base import Slot
from decision_ra.players.model.catalog import TurnPrice
from decision_ra.ratings.fit import connected
from decision_ra.ratings.simulate import expected_half_width
from decision_ra.records.cost import Cost
from decision_ra.results.history import GameProgress, read_progress
from decision_ra.tournament.schedule import Tournament

_ROUNDING_USD = 1e-9


@dataclass(frozen=True)
class Forecast:
    """It assumes that every game runs to the tick cap."""

    tournament: Tournament
    prices: dict[str, TurnPrice]
    turns: Counter[str]
    """What each player still has to play. Like `prices`, it is by player id."""
    unplayed: list[BatchGame]
    affordable: list[BatchGame]
    half_width: float | None
    """Of a 95% interval in Elo, after the affordable games. None if they do not connect all the players."""

    def cost(self, key: str) -> Cost:
        player = self.tournament.record.players[key]
        return Cost.towards_limit([(player, self.turns[key] * self.prices[key].expected_usd)])


def make_forecast(tournament: Tournament, listed: Mapping[str, TurnPrice]) -> Forecast:
    begun = (
        (each.player_ids, read_progress(tournament.out / each.folder)) for each in tournament.earlier.values()
    )
    finished = [(player_ids, progress) for player_ids, progress in begun if progress.result]
    prices = {**listed, **_measured_prices(listed, finished)}
    started_first = sorted(tournament.groups, key=lambda group: not any(game.was_started for game in group))
    groups: list[list[BatchGame]] = [[g for g in group if not g.progress.result] for group in started_first]
    unplayed = [game for group in groups for game in group]
    affordable = _affordable(tournament, groups, prices)
    sides = [player_ids for player_ids, _ in finished] + [game.player_ids for game in affordable]
    half_width = _half_width(tournament, [frozenset(ids.values()) for ids in sides])
    return Forecast(tournament, prices, _turns_left(unplayed), unplayed, affordable, half_width)


def _measured_prices(
    listed: Mapping[str, TurnPrice], finished: list[tuple[dict[Slot, str], GameProgress]]
) -> dict[str, TurnPrice]:
    played: dict[str, list[tuple[float, int]]] = defaultdict(list)
    for player_ids, progress in finished:
        for slot, key in player_ids.items():
            played[key].append((progress.charged_usd[slot], progress.turns))
    prices = {}
    for key in listed.keys() & played.keys():
        costs, turns = zip(*played[key], strict=True)
        if any(costs) or listed[key].reserved_usd != 0:
            basis = f"measured in {len(costs)} finished game{'s' * (len(costs) != 1)} of this folder"
            prices[key] = replace(listed[key], expected_usd=sum(costs) / max(1, sum(turns)), basis=basis)
    return prices


def _turns_left(games: Iterable[BatchGame]) -> Counter[str]:
    turns: Counter[str] = Counter()
    for game in games:
        turns.update(dict.fromkeys(game.player_ids.values(), len(game.turns) - game.turns_played))
    return turns


def _affordable(
    tournament: Tournament, groups: list[list[BatchGame]], prices: Mapping[str, TurnPrice]
) -> list[BatchGame]:
    """As in a run, a pair needs its reserve to start, and that falls once its players have been measured."""
    limit = tournament.record.limits.max_cost
    left = float("inf") if limit is None else limit - tournament.spent_usd()
    budget = Budget(tournament, reserves(prices))
    reserved = {key: max(budget.turn_cost(key) or 0, price.expected_usd) for key, price in prices.items()}
    games = []
    for group in groups:
        turns = _turns_left(group).items()
        if sum(reserved[key] * count for key, count in turns) > max(0, left) + _ROUNDING_USD:
            break
        games += group
        for key, count in turns:
            left -= prices[key].expected_usd * count
            if budget.turn_cost(key) == prices[key].reserved_usd:
                reserved[key] = prices[key].expected_usd
    return games


def _half_width(tournament: Tournament, games: list[frozenset[str]]) -> float | None:
    """`games` has the two players of each game."""
    pairs = [sorted(two) for two, count in Counter(games).items() for _ in range(count // 2)]
    group = next((group for group in connected(pairs) if set(tournament.record.entered) <= set(group)), None)
    if group is None:
        return None
    numbers = {key: number for number, key in enumerate(group)}
    meetings = [(numbers[one], numbers[other]) for one, other in pairs if one in numbers]
    return expected_half_width(meetings, is_sequential=tournament.plan.until_separated)
