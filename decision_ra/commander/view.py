"""What a player is told, as data."""

from decision_ra.game.base import Frozen


class Guide(Frozen):
    """All that the system prompt says."""


class View(Frozen):
    """All that one turn's briefing says."""
