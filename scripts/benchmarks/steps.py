"""Stepping a Game against a script, beside the last release, and what a copy costs."""

import io
import os
import subprocess
import sys
import tarfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from decision_ra import Game
from decision_ra.engines import openra_is_set_up

from . import Figure

ROOT = Path(__file__).parents[2]
RELEASE = "af70dc5"
ROUNDS = 3
STEPS_A_SECOND = """
import time
from decision_ra import Game
Game(engine="lite").close()
steps, started = 0, time.process_time()
for seed, script in enumerate(["script:macro", "script:rush", "script:macro"], 11):
    with Game(script, "script:macro", engine="lite", seed=seed) as game:
        while game.step() is None:
            steps += 1
print(steps / (time.process_time() - started))
"""


def measure(scratch: Path) -> Iterator[Figure]:
    archive = subprocess.check_output(["git", "archive", RELEASE, "decision_ra"], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(scratch, filter="data")
    rounds = [(_steps_a_second(ROOT), _steps_a_second(scratch)) for _ in range(ROUNDS)]
    now, then = map(max, zip(*rounds, strict=True))
    yield Figure(f"{now:.0f} steps a second against the release's {then:.0f}", now / then, "x", at_least=2)

    with Game(b="script:macro", engine="lite", seed=11) as game:
        turns = []
        while game.verdict is None:
            turns.append(_copy_and_step(game))
    yield Figure("lite, a copy in the median turn", 1000 * median(copy for copy, _ in turns), "ms")
    yield Figure(
        "lite, a copy in the worst turn", max(copy / step for copy, step in turns), "steps", at_most=2
    )
    if openra_is_set_up():
        with Game("script:macro", "script:macro", engine="openra", seed=11) as game:
            for turn in (1, 70):
                while game.turn < turn:
                    game.step()
                started = time.perf_counter()
                with game.copy():
                    yield Figure(f"openra, a copy at turn {turn}", time.perf_counter() - started, "s")


def _steps_a_second(code: Path) -> float:
    environment = os.environ | {"PYTHONPATH": str(code)}
    return float(subprocess.check_output([sys.executable, "-c", STEPS_A_SECOND], env=environment, cwd=code))


def _copy_and_step(game: Game) -> tuple[float, float]:
    """Each at its quickest of three, since a garbage collection can fall into either."""
    replies, copies, steps = {"a": game.suggest("a", "script:macro")}, [], []
    for is_last in (False, False, True):
        started = time.perf_counter()
        twin = game.copy()
        copies.append((copied := time.perf_counter()) - started)
        (game if is_last else twin).step(replies)
        steps.append(time.perf_counter() - copied)
    return min(copies), min(steps)
