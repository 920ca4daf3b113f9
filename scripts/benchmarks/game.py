"""Stepping a Game, against a bare engine that is given the same orders and asked for nothing else."""

import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from unittest import mock

from decision_ra import Game, play_match, read_game
from decision_ra.engines import load_backend, openra_is_set_up

from . import Figure

OPTIONS = {"seed": 1, "max_ticks": 30_000}
ROUNDS = 3
"""The fastest round counts on each side, since noise only ever adds time."""


def measure(scratch: Path) -> Iterator[Figure]:
    for engine in ("lite", "openra") if openra_is_set_up() else ("lite",):
        out = scratch / engine
        play_match("script:macro", "cpu:normal", engine=engine, out=out, video=False, **OPTIONS)
        replies = [{"a": turn.rows["a"].reply} for turn in read_game(out).turns]
        yield _compare(engine, "two cpu players", "cpu:normal", [])
        yield _compare(engine, "the caller against a cpu player", None, replies)


def _compare(engine: str, label: str, a: str | None, replies: list[dict]) -> Figure:
    backend, spies = load_backend(engine), []
    start = type(backend).start

    def spying_start(self, setup):
        spies.append(mock.Mock(wraps=start(self, setup)))
        return spies[0]

    with mock.patch.object(type(backend), "start", spying_start):
        _, game = _stepped(engine, a, replies)
    calls = [call for call in spies[0].method_calls if call[0] in ("submit", "advance")]
    stepped_times, bare_times = [], []
    for _ in range(ROUNDS):
        stepped_times.append(_stepped(engine, a, replies)[0])
        started = time.perf_counter()
        with closing(backend.start(game.config.setup())) as bare:
            for name, arguments, _ in calls:
                getattr(bare, name)(*arguments)
            bare_times.append(time.perf_counter() - started)
            if bare.advance(game.tick).state_hash != game.state_hash:
                raise RuntimeError("The bare engine did not play the same game.")
    name = f"{engine}, {label}: {min(stepped_times):.2f} s against {min(bare_times):.2f} s"
    return Figure(name, min(stepped_times) / min(bare_times), "x", at_most=1.15)


def _stepped(engine: str, a: str | None, replies: list[dict]) -> tuple[float, Game]:
    started = time.perf_counter()
    with Game(a, "cpu:normal", engine=engine, **OPTIONS) as game:
        while game.verdict is None:
            game.step(replies[game.turn - 1] if replies else {})
        return time.perf_counter() - started, game
