"""The free games that calibrate the ladder: playing one, and the table of their results."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import NamedTuple

from pydantic import TypeAdapter

from decision_ra.game.base import SLOTS, Slot
from decision_ra.game.setup import EngineName
from decision_ra.game.standing import Standing
from decision_ra.match.stepped import Game
from decision_ra.players.script.driver import answer as script_answer
from decision_ra.records.log import Answer
from decision_ra.system.files import write_atomically


class Contestant(NamedTuple):
    spec: str
    handicap: int = 0
    passes: int = 0
    """The percentage of its turns that a script passes at random, to be as uneven as real players are."""


class FreeGame(NamedTuple):
    a: Contestant
    b: Contestant
    map: str
    seed: int
    points: float = 0
    """Of `a`. This and the rest are known once it is played."""
    end_tick: int = 0
    state_hash: str = ""


def play(engine: EngineName, planned: FreeGame) -> tuple[FreeGame, list[Standing]]:
    """With the standing at every turn, and at the end."""
    sides, random = dict(zip(SLOTS, planned[:2], strict=True)), Random(planned.seed)
    a, b = (None if side.passes else side.spec for side in sides.values())
    handicap = f"{planned.a.handicap},{planned.b.handicap}"
    with Game(a, b, engine=engine, map=planned.map, seed=planned.seed, handicap=handicap) as game:

        def answer(slot: Slot) -> Answer:
            if 100 * random.random() < sides[slot].passes:
                return Answer()
            script = sides[slot].spec.removeprefix("script:")
            return script_answer(script, game.intros[slot].guide, game.turns[slot].view, planned.seed)

        standings = [game.standing]
        while game.verdict is None:
            game.submit({slot: answer(slot) for slot in game.turns})
            game.advance()
            standings.append(game.standing)
        points = game.verdict.points("a")
        return planned._replace(points=points, end_tick=game.tick, state_hash=game.state_hash), standings


def read_games(path: Path) -> list[FreeGame]:
    """A missing table has no games."""
    _, *rows = csv.reader(path.read_text().splitlines()) if path.exists() else [[]]
    return TypeAdapter(list[FreeGame]).validate_python([(row[:3], row[3:6], *row[6:]) for row in rows])


def write_games(path: Path, games: Iterable[FreeGame]) -> None:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    rows.writerow(
        [*(f"{slot}_{name}" for slot in SLOTS for name in Contestant._fields), *FreeGame._fields[2:]]
    )
    rows.writerows([*game.a, *game.b, game.map, game.seed, f"{game.points:g}", *game[5:]] for game in games)
    write_atomically(path, text.getvalue().encode())
