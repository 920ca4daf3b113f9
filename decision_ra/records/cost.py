"""What model calls cost. `Cost.of` alone decides when a player's cost is unknown."""

from collections.abc import Iterable
from dataclasses import dataclass

from decision_ra.records.config import PlayerConfig
from decision_ra.records.log import Decision, Usage
from decision_ra.records.result import ModelUse
from decision_ra.system.text import dollars

_AND_MORE = " plus an unknown amount"


@dataclass(frozen=True, slots=True)
class Cost:
    """What some model calls cost."""

    reported_usd: float | None
    """As providers reported it, which is `cost_usd` in a game's files. None if no price is known."""
    charged_usd: float
    """What counts towards a cost limit, which is `estimated_cost_usd`. A remote guest pays for itself."""
    is_partial: bool = False
    """True for a sum that leaves out an unknown cost."""

    @classmethod
    def of(cls, usage: Usage | ModelUse | None, player: PlayerConfig | None = None) -> "Cost":
        """With the `player`, it is unknown if that player may have made calls that the arena did not see."""
        has_usage = usage and (usage.prompt_tokens or usage.completion_tokens or usage.cost_usd)
        if player and player.pays_for_itself and not has_usage:
            return cls(None, 0)
        return cls(usage.cost_usd, usage.estimated_cost_usd) if usage else cls(0, 0)

    @classmethod
    def of_turn(cls, row: Decision, player: PlayerConfig) -> "Cost":
        """A turn in which the player was not asked is free."""
        return cls.of(row.usage, None if row.briefing is None else player)

    @classmethod
    def sum(cls, costs: Iterable["Cost"]) -> "Cost":
        """For showing, and not for a cost limit: its `charged_usd` includes what a guest paid."""
        parts = list(costs)
        reported = [part.reported_usd for part in parts if part.reported_usd is not None]
        return cls(
            round(sum(reported), 9) if reported or not parts else None,
            round(sum(part.total_usd for part in parts), 9),
            is_partial=not all(part.is_known for part in parts),
        )

    @property
    def is_known(self) -> bool:
        """If not, `total_usd` is only the part that is known."""
        return not self.is_partial and (self.reported_usd is not None or self.charged_usd > 0)

    @property
    def total_usd(self) -> float:
        """The cost: what was reported, plus an estimate for each call that came without a price."""
        return max(self.charged_usd, self.reported_usd or 0)

    @property
    def is_estimate(self) -> bool:
        return self.total_usd > (self.reported_usd or 0)


def cost_text(cost: Cost) -> str:
    if not cost.is_known and not cost.total_usd:
        return "unknown"
    return "about " * cost.is_estimate + dollars(cost.total_usd) + _AND_MORE * cost.is_partial


def spent_text(amount: float, has_unknown_cost: bool, limit: float | None = None) -> str:
    """What counts towards a cost limit, which an unknown cost never does."""
    if has_unknown_cost and not (amount or limit):
        return "an unknown amount"
    return dollars(amount) + (f" of {dollars(limit)}" if limit else "") + _AND_MORE * has_unknown_cost
