"""A short game that a new install must play before it takes the old one's place."""

from contextlib import closing

from decision_ra.engines.protocol import Backend
from decision_ra.errors import ArenaError
from decision_ra.game.base import SLOTS
from decision_ra.game.setup import GameSetup, Side

TICKS = 300


def play_smoke_game(backend: Backend) -> None:
    sides = {slot: Side(name=slot.upper(), cpu="normal") for slot in SLOTS}
    setup = GameSetup(map=backend.default_map, seed=1, sides=sides)
    with closing(backend.start(setup)) as engine:
        if (reached := engine.advance(TICKS).tick) != TICKS:
            raise ArenaError(f"The game stopped at tick {reached} of {TICKS}.")
