"""Lite's picture alone, without the overlay or the encoder."""

import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks import Figure
from decision_ra.engines.film import FilmRequest
from decision_ra.engines.lite.backend import load
from decision_ra.engines.lite.painter.frames import film
from decision_ra.game.setup import GameSetup, Side

TICKS_PER_FRAME = 5


def measure(scratch: Path) -> Iterator[Figure]:
    backend, replay = load(), scratch / "replay.json.gz"
    sides = {"a": Side(name="A", cpu="normal"), "b": Side(name="B", cpu="normal")}
    engine = backend.start(GameSetup(map=backend.default_map, seed=1, sides=sides))
    end_tick = engine.advance(30_000).tick
    engine.finish(None, replay)
    engine.close()

    ticks, process = range(0, end_tick, TICKS_PER_FRAME), psutil.Process()
    started = time.process_time()
    frames = film(replay, FilmRequest(ticks, 1920, 900))
    held = [process.memory_info().rss for index, _ in enumerate(frames) if index % 100 == 0]
    each = 1000 * (time.process_time() - started) / len(ticks)
    yield Figure(f"a frame at 1920x900, mean of {len(ticks)} with the set-up", each, "ms of CPU", at_most=5)
    yield Figure(
        "memory gained in the film's second half", (held[-1] - held[len(held) // 2]) / 1e6, "MB", at_most=20
    )
