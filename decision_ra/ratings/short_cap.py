"""Tick caps at which ratings can mislead."""

from decision_ra.game.base import clock

SHORTEST_SAFE_CAP = {"openra": 28_000, "lite": 16_000}
"""From this cap, script:greedy loses to every baseline that beats it at all. See studies.shortest_cap."""


def short_cap_warning(engine: str, max_ticks: int) -> str | None:
    """For those who read the ratings, and so in game time."""
    if max_ticks >= (shortest := SHORTEST_SAFE_CAP.get(engine, 0)):
        return None
    return (
        f"These ratings may not show who plays best, because each game ended by {clock(max_ticks)} of game "
        f"time. With less than {clock(shortest)}, a player who only builds refineries can win on score."
    )
