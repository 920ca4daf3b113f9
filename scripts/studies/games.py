"""Free games in memory. Each is kept in a file, so that a study can be stopped and continued."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from decision_ra import Game
from decision_ra.bench.suite import MAPS
from decision_ra.game.base import SLOTS
from studies.flawed import BY_NAME


class Pairing(NamedTuple):
    engine: str
    a: str
    """A cpu: or script: spec, or the name of a flawed player."""
    b: str
    map: str
    seed: int


def round_robin(engine: str, players: Iterable[str], games: int = 3) -> list[Pairing]:
    """Each pair's games alternate the sides and take the maps in turn."""
    pairings = []
    for number in range(games):
        for pair in combinations(sorted(players), 2):
            seed = sum(f"{pair}".encode()) * 1000 + number
            turn = seed // 1000 + number
            a, b = pair if turn % 2 else reversed(pair)
            pairings.append(Pairing(engine, a, b, MAPS[engine][turn % len(MAPS[engine])], seed))
    return pairings


def play(pairing: Pairing) -> dict[str, Any]:
    """The winner, and the tick and both sides' stats at every turn and at the end."""
    names = dict(zip(SLOTS, (pairing.a, pairing.b), strict=True))
    players = {slot: BY_NAME[name](f"{pairing}{slot}") for slot, name in names.items() if name in BY_NAME}
    specs = {slot: name for slot, name in names.items() if slot not in players}
    with Game(**specs, engine=pairing.engine, map=pairing.map, seed=pairing.seed) as game:
        for slot, player in players.items():
            player.start(game.intros[slot])
        standings = [game.standing]
        while game.verdict is None:
            game.step({slot: players[slot].decide(turn) for slot, turn in game.turns.items()})
            standings.append(game.standing)
    dumped = [standing.model_dump(include={"tick", "stats"}) for standing in standings]
    return {"winner": game.verdict.winner_slot, "standings": dumped}


def kept(work: Callable[[Any], Any], jobs: Iterable[tuple], folder: Path) -> Iterator[Any]:
    """The result of `work` for each job, computed in parallel unless `folder` already has it."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = {job: folder / f"{'_'.join(map(str, job)).replace(':', '-')}.json" for job in jobs}
    missing = [job for job, path in paths.items() if not path.exists()]
    with ProcessPoolExecutor(int(os.getenv("JOBS", os.cpu_count()))) as pool:
        for job, result in zip(missing, pool.map(work, missing), strict=True):
            paths[job].write_text(json.dumps(result))
    return (json.loads(path.read_bytes()) for path in paths.values())
