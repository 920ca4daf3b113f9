"""What playing a replay again gives, with or without filming it."""

from decision_ra.game.base import Frozen, Slot
from decision_ra.game.setup import GameSetup


class Playback(Frozen):
    """What a replay's orders led to, taken at the tick when the game was decided."""

    end_tick: int
    state_hash: str
    winner: Slot | None
    in_sync: bool
    setup: GameSetup | None = None
    """What the replay says it was started with, where the engine tells."""
