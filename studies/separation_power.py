"""Simulates tournaments, and prints the errors and savings of --until-separated."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import combinations, count
from statistics import fmean

import numpy as np

from decision_ra.ratings.fit import Fit, Floats, Meeting, Pair
from decision_ra.ratings.simulate import Assumptions, play
from decision_ra.tournament.sequential import Ending, next_meetings
from studies.command import make_parser, run

SEED = 2
GAP = 200
INDEPENDENT = Assumptions()
SCENARIOS = {
    "Independent games": INDEPENDENT,
    "Uneven maps": Assumptions(west_edge=100, repeat_chance=0.5),
    "Mirrored games": Assumptions(repeat_chance=1),
}


def round_robin(players: int) -> list[Meeting]:
    return list(combinations(range(players), 2))


@cache
def decide(results: frozenset[tuple[Pair, int]], players: int, rounds: int) -> list[Meeting] | Ending:
    """The product's decision. Two players reach the same results again and again, so it is cached."""
    pairs = list(Counter(dict(results)).elements())
    played = Counter(pair[:2] for pair in pairs)
    return next_meetings(pairs, round_robin(players), {each for each in played if played[each] == rounds})


def until_separated(
    truth: Floats, assumed: Assumptions, rounds: int, random: np.random.Generator
) -> list[Pair]:
    results: Counter[Pair] = Counter()
    while not isinstance(choice := decide(frozenset(results.items()), len(truth), rounds), str):
        results.update(play(choice, truth, assumed, random))
    return list(results.elements())


def lows(pairs: list[Pair], players: int, *, is_sequential: bool) -> Floats:
    """For every two players, the lower bound of the first one's lead and that of the second one's."""
    leads = Fit(players, pairs, is_sequential=is_sequential).differences(round_robin(players))
    return np.array([(lead.rounded().low, -lead.rounded().high) for lead in leads])


def error_rate(players: int, assumed: Assumptions, rounds: int, tournaments: int) -> float:
    random = np.random.default_rng(SEED)
    played = (until_separated(np.zeros(players), assumed, rounds, random) for _ in range(tournaments))
    return fmean((lows(pairs, players, is_sequential=True) > 0).any() for pairs in played)


def power_of(played: Iterable[list[Pair]], players: int, *, is_sequential: bool) -> float:
    """How often every player gets its own tier, in the true order."""
    return fmean((lows(pairs, players, is_sequential=is_sequential)[:, 0] > 0).all() for pairs in played)


def binomial_games(power: float) -> int:
    """The fewest games with which the exact two-sided binomial test at 5% has this power."""
    chance = 1 / (1 + 10 ** (-GAP / 400))

    def power_with(games: int) -> float:
        ways = [math.comb(games, wins) for wins in range(games + 1)]
        enough = [wins for wins in range(games + 1) if sum(ways[wins:]) <= 0.025 * 2**games]
        return sum(ways[wins] * chance**wins * (1 - chance) ** (games - wins) for wins in enough)

    return next(games for games in count(2, 2) if power_with(games) >= power)


def round_robin_games(power: float, truth: Floats, tournaments: int) -> int:
    """The fewest games with which a plain round robin and its narrower intervals have this power."""
    too_few, enough = 0, 64
    while enough - too_few > 1:
        rounds, random = (too_few + enough) // 2, np.random.default_rng(SEED)
        meetings = round_robin(len(truth)) * rounds
        played = (play(meetings, truth, INDEPENDENT, random) for _ in range(tournaments))
        if power_of(played, len(truth), is_sequential=False) >= power:
            enough = rounds
        else:
            too_few = rounds
    return 2 * enough * len(round_robin(len(truth)))


def main() -> None:
    divisor = 100 if make_parser(__doc__, quick=True).parse_args().quick else 1
    print("| Equal players | `--rounds` | Tournaments |", " | ".join(SCENARIOS), "|\n" + "|---" * 6 + "|")
    for players, rounds, full in [(2, 50, 3000), (5, 10, 400), (5, 50, 100)]:
        tournaments = full // divisor
        rates = (f"{error_rate(players, each, rounds, tournaments):.1%}" for each in SCENARIOS.values())
        print(f"| {players} | {rounds} | {tournaments:,} |", " | ".join(rates), "|", flush=True)
    worst = error_rate(5, SCENARIOS["Mirrored games"], 50, 600 // divisor)
    print(f"| 5 | 50 | {600 // divisor} | | | {worst:.1%} |", flush=True)
    print(
        "\n| Players | `--rounds` | Tournaments | Power | Mean games | Fixed design | Share |\n"
        + "|---" * 7
        + "|"
    )
    for players, rounds, full in [(2, 50, 6000), (2, 40, 3000), (2, 30, 3000), (5, 50, 600)]:
        tournaments = full // divisor
        truth, random = -GAP * np.arange(players, dtype=float), np.random.default_rng(SEED)
        played = [until_separated(truth, INDEPENDENT, rounds, random) for _ in range(tournaments)]
        power, games = power_of(played, players, is_sequential=True), 2 * np.mean([*map(len, played)])
        fixed = binomial_games(power) if players == 2 else round_robin_games(power, truth, tournaments)
        cells = f"{tournaments:,} | {power:.1%} | {games:.0f} | {fixed} | {games / fixed:.0%}"
        print(f"| {players} | {rounds} | {cells} |", flush=True)


if __name__ == "__main__":
    run(main)
