"""Counts the west's wins when cpu:normal plays itself on 100 seeds: python -m tests.lite.fairness."""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from decision_ra.engines.lite.maps import TITLES
from decision_ra.game.standing import by_losses, by_score
from tests.lite.stage import Stage

MAX_TICKS = 30_000
GAMES = 100


def winner(folder, seed):
    """The maps take turns."""
    with Stage(folder, seed, list(TITLES)[seed % len(TITLES)], a="normal", b="normal") as stage:
        stage.run(MAX_TICKS - stage.tick)
    losses = dict.fromkeys(stage.standing.eliminated, "elimination")
    verdict = by_losses(stage.standing, losses) or by_score(stage.standing)
    print(f"seed {seed}: {verdict.winner_slot} by {verdict.end_reason} at tick {stage.tick}", flush=True)
    return verdict.winner_slot


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=1)
    first = parser.parse_args().first_seed
    with tempfile.TemporaryDirectory() as scratch:
        wins = Counter(winner(Path(scratch), seed) for seed in range(first, first + GAMES))
    print(f"west {wins['a']}, east {wins['b']}, drawn {wins[None]}")
    sys.exit(0 if 40 <= wins["a"] <= 60 else 1)
