"""What a match adds to the bare OpenRA engine, on the same 30,000-tick game of two normal bots."""

import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from decision_ra.engines import load_backend, openra_is_set_up
from decision_ra.game.base import SLOTS
from decision_ra.game.setup import GameSetup, Side
from decision_ra.game.standing import Standing
from decision_ra.records.folder import GameFolder
from decision_ra.records.status import Status

from . import DECISION_RA, Figure, watch

TICKS = 30_000
SEED = 1
ROUNDS = 2
"""The faster round counts on each side, since noise only ever adds time."""


def measure(scratch: Path) -> Iterator[Figure]:
    if not openra_is_set_up():
        print("overhead: skipped, because OpenRA is not set up")
        return
    bare_times, match_times, peaks = [], [], []
    for number in range(ROUNDS):
        bare_seconds, standing = _bare_game()
        folder = GameFolder(scratch / f"match-{number}")
        match_seconds, peak_mb = _match(folder)
        if (standing.tick, standing.state_hash) != (TICKS, folder.require_result().state_hash):
            raise RuntimeError(f"The two runs did not play the same game of {TICKS} ticks.")
        bare_times.append(bare_seconds)
        match_times.append(match_seconds)
        peaks.append(peak_mb)
    bare, match = min(bare_times), min(match_times)
    yield Figure("OpenRA alone, 30,000 ticks with loading", bare, "s")
    yield Figure("run-match on that game, without the replay check", match, "s")
    yield Figure("Time that the orchestrator adds", 100 * (match / bare - 1), "%", at_most=15)
    yield Figure("Peak memory of an OpenRA match, all processes", max(peaks), "MB", at_most=400)


def _bare_game() -> tuple[float, Standing]:
    """From starting the engine's process to its last tick, which is asked for in one request."""
    backend = load_backend("openra")
    sides = {slot: Side(name=slot, cpu="normal") for slot in SLOTS}
    started = time.perf_counter()
    with closing(backend.start(GameSetup(map=backend.default_map, seed=SEED, sides=sides))) as engine:
        standing = engine.advance(TICKS)
        return time.perf_counter() - started, standing


def _match(folder: GameFolder) -> tuple[float, float]:
    """The whole command, Python's start and every output file included."""
    players = ["--a", "cpu:normal", "--b", "cpu:normal"]
    game = ["--engine", "openra", "--seed", str(SEED), "--max-ticks", str(TICKS)]
    run = watch([*DECISION_RA, "match", *players, *game, "--no-video", "--out", folder.path])
    timings = Status.model_validate_json(folder.status.read_bytes()).timings
    return run.seconds - timings["verify"], run.peak_mb
