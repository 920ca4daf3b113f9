"""Free games in memory. Each is kept in a file, so that a study can be stopped and continued."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from itertools import combinations
from pathlib import Path
from typing import NamedTuple, TypeVar

from pydantic import TypeAdapter

from decision_ra import Game
from decision_ra.bench.suite import MAPS
from decision_ra.game.base import SLOTS, Frozen, Slot
from decision_ra.game.setup import EngineName
from decision_ra.game.standing import Standing
from studies.flawed import BY_NAME

FULL_GAME = 30_000
Job = TypeVar("Job", bound=tuple[object, ...])
Kept = TypeVar("Kept")


class Pairing(NamedTuple):
    engine: EngineName
    a: str
    """A cpu: or script: spec, or the name of a flawed player."""
    b: str
    map: str
    seed: int


class PlayedGame(Frozen):
    winner: Slot | None
    standings: list[Standing]
    """At every turn, and at the end."""

    @property
    def turns(self) -> list[Standing]:
        return self.standings[:-1]


def round_robin(engine: EngineName, players: Iterable[str], games: int = 3) -> list[Pairing]:
    """Each pair's games alternate the sides and take the maps in turn."""
    pairings = []
    for number in range(games):
        for pair in combinations(sorted(players), 2):
            seed = sum(f"{pair}".encode()) * 1000 + number
            turn = seed // 1000 + number
            a, b = pair if turn % 2 else reversed(pair)
            pairings.append(Pairing(engine, a, b, MAPS[engine][turn % len(MAPS[engine])], seed))
    return pairings


def play(pairing: Pairing) -> PlayedGame:
    names = dict(zip(SLOTS, (pairing.a, pairing.b), strict=True))
    players = {slot: BY_NAME[name](f"{pairing}{slot}") for slot, name in names.items() if name in BY_NAME}
    specs = {slot: name for slot, name in names.items() if slot not in players}
    with Game(
        specs.get("a"), specs.get("b"), engine=pairing.engine, map=pairing.map, seed=pairing.seed
    ) as game:
        for slot, player in players.items():
            player.start(game.intros[slot])
        standings = [game.standing]
        while game.verdict is None:
            game.step({slot: players[slot].decide(turn) for slot, turn in game.turns.items()})
            standings.append(game.standing)
        return PlayedGame(winner=game.verdict.winner_slot, standings=standings)


def play_all(pairings: Iterable[Pairing], out: Path) -> list[PlayedGame]:
    return kept(play, pairings, PlayedGame, out / "games")


def games_between(engine: EngineName, players: list[str], out: Path, *, quick: bool) -> list[PlayedGame]:
    """A quick run plays only the first two, whose games a full run then reuses."""
    return play_all(round_robin(engine, players[:2] if quick else players), out)


def kept(work: Callable[[Job], Kept], jobs: Iterable[Job], kind: type[Kept], folder: Path) -> list[Kept]:
    """The result of `work` for each job, computed in parallel unless `folder` already has it."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = {job: folder / f"{'_'.join(map(str, job)).replace(':', '-')}.json" for job in jobs}
    missing = [job for job, path in paths.items() if not path.exists()]
    adapter = TypeAdapter(kind)
    with ProcessPoolExecutor(int(os.getenv("JOBS", 0)) or None) as pool:
        for job, result in zip(missing, pool.map(work, missing), strict=True):
            paths[job].write_bytes(adapter.dump_json(result))
    return [adapter.validate_json(path.read_bytes()) for path in paths.values()]
