"""Measures lite's cpu ladder and the fairness of its starts: python -m tests.lite.balance ladder|fairness."""

import argparse
import sys
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path

from decision_ra.engines.lite.backend import LiteBackend
from decision_ra.engines.lite.cpu.levels import LEVELS
from decision_ra.engines.lite.maps import TITLES
from decision_ra.game.standing import by_losses, by_score
from tests.conformance.game import Game

MAX_TICKS = 30_000


def play(folder, seed, west, east):
    """The seed also picks the map, so that each gets its share."""
    maps = list(TITLES)
    with Game(LiteBackend(), folder, seed, maps[seed % len(maps)], a=west, b=east) as game:
        game.run(MAX_TICKS - game.tick)
    return by_losses(game.standing, dict.fromkeys(game.standing.eliminated, "elimination")) or by_score(
        game.standing
    )


def ladder(folder, first_seed):
    held = True
    for weaker, stronger in pairwise(LEVELS):
        wins = Counter()
        for seed in range(first_seed, first_seed + 10):
            for slot, sides in (("a", (stronger, weaker)), ("b", (weaker, stronger))):
                verdict = play(folder, seed, *sides)
                wins[verdict.reason] += verdict.winner == slot
        print(
            f"{stronger} beats {weaker} in {wins.total()} of 20, {wins['elimination']} by elimination",
            flush=True,
        )
        held &= wins.total() >= 15
    return held


def fairness(folder, first_seed):
    seeds = range(first_seed, first_seed + 100)
    winners = Counter(play(folder, seed, "normal", "normal").winner for seed in seeds)
    print(f"normal against itself: west {winners['a']}, east {winners['b']}, drawn {winners[None]}")
    return 40 <= winners["a"] <= 60


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=("ladder", "fairness"))
    parser.add_argument("--first-seed", type=int, default=1001)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure = ladder if options.measure == "ladder" else fairness
        sys.exit(0 if measure(Path(scratch), options.first_seed) else 1)
