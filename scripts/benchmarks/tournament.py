"""Tournaments: how they scale with cores and with slow replies, and how fast games are rated."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from tests.support.chat_server import ChatServer
from tests.support.written import player, write_random_results

from . import DECISION_RA, Figure, watch

CPU_ROUNDS = 12
REPLY_S = 2
THIRTY_TURNS = "6000"
RATED_GAMES = 10_000
SYSTEM_PROMPT = "x" * 10_000


def measure(scratch: Path) -> Iterator[Figure]:
    yield from _two_cores(scratch)
    yield from _slow_replies(scratch)
    yield from _rating(scratch)


def _tournament(out: Path, players: tuple[str, str], rounds: int, jobs: int, *more: str) -> float:
    entries = [f"--player={spec}" for spec in players]
    sizes = [f"--rounds={rounds}", f"--jobs={jobs}"]
    seconds = watch(
        [*DECISION_RA, "tournament", *entries, *sizes, "--engine=lite", "--out", out, *more]
    ).seconds
    _require_rated(out, 2 * rounds)
    return seconds


def _require_rated(out: Path, games: int) -> None:
    rated = json.loads((out / "ratings.json").read_text())["games"]
    if rated != games:
        raise RuntimeError(f"{out} has {rated} rated games, not {games}.")


def _two_cores(scratch: Path) -> Iterator[Figure]:
    players = ("cpu:normal", "cpu:medium")
    one, two = (_tournament(scratch / f"jobs-{jobs}", players, CPU_ROUNDS, jobs) for jobs in (1, 2))
    yield Figure("Tournament of cpu players on lite, one job", 2 * CPU_ROUNDS * 60 / one, "games a minute")
    yield Figure("Tournament's games a minute, two jobs against one", one / two, "times", at_least=1.7)


def _slow_replies(scratch: Path) -> Iterator[Figure]:
    with ChatServer(delay=REPLY_S) as server:
        a, b = (f"local:test/{name}@{server.url}" for name in "ab")
        settings = ["--max-ticks", THIRTY_TURNS, "--no-video"]
        match = [*DECISION_RA, "match", "--a", a, "--b", b, "--engine=lite", "--out", scratch / "one"]
        one = watch([*match, *settings]).seconds
        sixteen = _tournament(scratch / "sixteen", (a, b), 8, 16, *settings)
        if len(server.requests) != 17 * 30 * 2:
            raise RuntimeError(f"The games made {len(server.requests)} calls, so not all had 30 turns.")
    yield Figure("One game of 30 turns at 2 s a reply", one, "s")
    yield Figure("16 such games at once, against one", sixteen / one, "times", at_most=1.5)


def _rating(scratch: Path) -> Iterator[Figure]:
    games = scratch / "many"
    players = [player(f"model/{n}").model_copy(update={"system_prompt": SYSTEM_PROMPT}) for n in range(12)]
    write_random_results(games, players, RATED_GAMES, random.Random(0))
    run = watch([*DECISION_RA, "rate", games])
    _require_rated(games, RATED_GAMES)
    yield Figure("Rating 10,000 game folders of 12 players", run.seconds, "s", at_most=10)
