"""The referee's view: the true stats, and who has won."""

from typing import Literal

from decision_ra.game.base import SLOTS, Frozen, Slot, opponent

EndReason = Literal["elimination", "score", "surrender", "forfeit", "draw", "cutoff", "adjudication"]
"""A `cutoff` stops a game that is still undecided, so it is neither a win nor a draw."""


class Stats(Frozen):
    credits: int = 0
    earned: int = 0
    assets_value: int = 0
    """The cost of every unit and building owned, without cash."""
    army_value: int = 0
    value_destroyed: int = 0
    """Of enemy things only."""
    value_lost: int = 0
    units: int = 0
    buildings: int = 0
    harvesters: int = 0
    units_killed: int = 0
    units_lost: int = 0
    buildings_killed: int = 0
    buildings_lost: int = 0
    power_provided: int = 0
    power_drained: int = 0

    @property
    def score(self) -> int:
        return self.assets_value + self.value_destroyed


class Standing(Frozen):
    tick: int
    stats: dict[Slot, Stats]
    state_hash: str
    eliminated: tuple[Slot, ...] = ()
    """Sides with no building and no MCV. The stats are from before their remains are wiped."""
    woken: tuple[Slot, ...] = ()
    """Sides, not the engine's own, for which a building became ready or the buildable items changed."""


class Verdict(Frozen):
    winner_slot: Slot | None
    """None in a draw and after a cutoff."""
    end_reason: EndReason

    def points(self, slot: Slot) -> float:
        return points(self.winner_slot, slot)


def points(winner_slot: Slot | None, slot: Slot) -> float:
    return 0.5 if winner_slot is None else float(winner_slot == slot)


def by_score(standing: Standing) -> Verdict:
    ranks = {slot: (s.score, s.value_destroyed, s.credits) for slot, s in standing.stats.items()}
    if ranks["a"] == ranks["b"]:
        return Verdict(winner_slot=None, end_reason="draw")
    return Verdict(winner_slot=max(SLOTS, key=ranks.__getitem__), end_reason="score")


def by_losses(standing: Standing, losses: dict[Slot, EndReason]) -> Verdict | None:
    """The verdict when the given sides have just lost. Score settles it when both have."""
    if len(losses) == len(SLOTS):
        return by_score(standing)
    for loser, reason in losses.items():
        return Verdict(winner_slot=opponent(loser), end_reason=reason)
    return None
