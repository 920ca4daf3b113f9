"""What the seed decides."""

from dataclasses import dataclass
from hashlib import sha256

from decision_ra.players.script.turn import ScriptTurn

BARRACKS = "barracks"
OPENINGS = {
    "an early factory": ("proc", BARRACKS, "proc", "weap", "proc"),
    "early soldiers": (BARRACKS, "proc", "proc", "weap", "proc"),
    "two refineries": ("proc", "proc", BARRACKS, "weap", "proc"),
    "three refineries": ("proc", BARRACKS, "proc", "proc", "weap"),
}
"""What follows the first power plant."""


@dataclass(frozen=True)
class Plan:
    opening: str
    first_soldiers: int
    """The riflemen that are kept while the economy grows."""
    marching_worth: int
    """At this value the army sets out even without a clear lead."""
    raiding_worth: int
    """No raid leaves before the army has this value."""

    def describe(self) -> str:
        return f"The plan: {self.opening}, and a siege once the army is worth {self.marching_worth}."


def choose_plan(turn: ScriptTurn) -> Plan:
    """The two sides of a game never have the same opening or the same number of first soldiers."""
    side = turn.guide.map.start < turn.guide.map.enemy_start
    # Neighbouring seeds take the openings in turn, so that a few games already differ.
    step = 1 + turn.seed // len(OPENINGS) % (len(OPENINGS) - 1)
    number = turn.seed + side * step
    dice = sha256(f"{turn.seed} {side}".encode()).digest()
    return Plan(
        opening=list(OPENINGS)[number % len(OPENINGS)],
        first_soldiers=7 + number % 5,
        marching_worth=22_000 + 1000 * (dice[0] % 4),
        raiding_worth=6000 + 1000 * (dice[1] % 6),
    )
