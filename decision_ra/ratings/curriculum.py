"""Varied games for training: a seed gives the map, the side and a rung of the ladder."""

from random import Random
from typing import NamedTuple

from decision_ra.commander import INTERFACE_VERSION
from decision_ra.engines import load_backend
from decision_ra.game.base import SLOTS, Slot, opponent
from decision_ra.game.setup import EngineName
from decision_ra.match.stepped import Game
from decision_ra.ratings.ladder import require_shipped
from decision_ra.records.ladder import Rung

TRAINING_SEEDS, HELD_OUT_SEEDS = range(10**9), range(10**9, 2 * 10**9)
_FIRST_GAME_SEED = 10**8
"""So that no game of a bench or of the calibration is trained on."""


class Pairing(NamedTuple):
    engine: EngineName
    seed: int
    map: str
    slot: Slot
    rung: Rung

    def start(self, player: str | None = None) -> Game:
        specs, handicaps = (
            {self.slot: player, opponent(self.slot): self.rung.opponent},
            self.rung.handicaps(self.slot),
        )
        return Game(
            specs["a"],
            specs["b"],
            engine=self.engine,
            seed=_FIRST_GAME_SEED + self.seed,
            map=self.map,
            factions="random,random",
            handicap=f"{handicaps['a']},{handicaps['b']}",
        )


def draw_pairing(engine: EngineName, seed: int, rating: float) -> Pairing:
    """Each style that has a rung near the rating is as likely. The rating does not change map or side."""
    random, backend = Random(f"{seed} pairing"), load_backend(engine)
    where, slot = random.choice(backend.maps()).name, random.choice(SLOTS)
    near = require_shipped(backend.info(), INTERFACE_VERSION).rungs_near(rating)
    style = random.choice(sorted({rung.opponent for rung in near}))
    return Pairing(
        engine, seed, where, slot, random.choice([each for each in near if each.opponent == style])
    )
