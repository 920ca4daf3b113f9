"""The embedded engine: a whole game beside OpenRA's, and flatness at ten times the ticks."""

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from decision_ra.engines import load_backend, openra_is_set_up
from decision_ra.game.base import SLOTS, TICKS_PER_TURN
from decision_ra.game.setup import GameSetup, Side

from . import DECISION_RA, Figure, watch

TICKS = 30_000
LONG_TICKS = 10 * TICKS
SEEDS = range(1, 13)


def measure(scratch: Path) -> Iterator[Figure]:
    yield from _whole_game(scratch, "lite", at_most_s=20, at_most_mb=300)
    if openra_is_set_up():
        yield from _whole_game(scratch, "openra")
    yield from _long_game(scratch)


def _whole_game(
    scratch: Path, engine: str, at_most_s: float | None = None, at_most_mb: float | None = None
) -> Iterator[Figure]:
    """The first seed on which cpu:normal against itself lasts to the tick cap."""
    for seed in SEEDS:
        out = scratch / f"whole-{engine}-{seed}"
        players = ["--a", "cpu:normal", "--b", "cpu:normal"]
        options = ["--engine", engine, "--seed", str(seed), "--max-ticks", str(TICKS), "--no-video"]
        run = watch([*DECISION_RA, "match", *players, *options, "--out", out])
        if json.loads((out / "result.json").read_bytes())["end_tick"] >= TICKS:
            name = f"{engine}: a game of {TICKS:,} ticks between two cpu:normal"
            yield Figure(name, run.seconds, "s", at_most=at_most_s)
            yield Figure(f"{name}, memory", run.peak_mb, "MB", at_most=at_most_mb)
            return
    raise RuntimeError(f"No game on {engine} lasted {TICKS} ticks.")


def _long_game(scratch: Path) -> Iterator[Figure]:
    """In a process of its own, so that its memory is its own."""
    report = scratch / "long-game.json"
    watch([sys.executable, "-c", _LONG_GAME, report], cwd=Path(__file__).parents[1])
    tenths = json.loads(report.read_bytes())
    (first_s, first_mb), (whole_s, last_mb) = tenths[0], tenths[-1]
    name = f"lite: {LONG_TICKS:,} ticks against the first {TICKS:,}"
    yield Figure(f"{name}, time per tick", whole_s / len(tenths) / first_s, "x", at_most=1.5)
    yield Figure(f"{name}, memory", last_mb / first_mb, "x", at_most=1.25)


_LONG_GAME = "import sys; from benchmarks.lite import play_long_game; play_long_game(sys.argv[1])"


def play_long_game(report: str) -> None:
    """Two cpu:normal fight on, observed at every turn. Cash and repaired buildings keep both in the game."""
    sides = {slot: Side(name=slot, cpu="normal") for slot in SLOTS}
    backend = load_backend("lite")
    engine = backend.start(GameSetup(map=backend.default_map, seed=1, sides=sides))
    began, tenths = time.process_time(), []
    for tick in range(TICKS_PER_TURN, LONG_TICKS + 1, TICKS_PER_TURN):
        for side in engine.world.sides.values():
            side.funds.cash = max(side.funds.cash, 1000)
            for building in side.buildings.values():
                building.health = building.kind.health
        if engine.advance(tick).tick != tick:
            raise RuntimeError(f"The long game ended before tick {tick}.")
        for slot in SLOTS:
            engine.observe(slot)
        if not tick % TICKS:
            tenths.append((time.process_time() - began, psutil.Process().memory_info().rss / 1e6))
    engine.close()
    Path(report).write_text(json.dumps(tenths))
