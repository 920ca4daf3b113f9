"""What model calls cost. `Cost.of` alone decides when a player's cost is unknown."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from decision_ra.game.base import Frozen
from decision_ra.records.config import PlayerConfig
from decision_ra.records.log import Decision, Usage
from decision_ra.records.result import ModelUse
from decision_ra.system.text import dollars

SELF_REPORTED = " (self-reported)"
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
    has_unpriced_calls: bool = False
    is_self_reported: bool = False

    @classmethod
    def of(cls, usage: Usage | ModelUse | None, player: PlayerConfig | None = None) -> "Cost":
        """With the `player`, it is unknown if that player may have made calls that the arena did not see."""
        has_usage = usage and (
            usage.prompt_tokens or usage.completion_tokens or usage.cost_usd or usage.self_reported
        )
        if player and player.traits.pays_for_itself and not has_usage:
            return cls(None, 0)
        if usage is None:
            return cls(0, 0)
        is_unpriced = usage.unpriced_calls > 0 if isinstance(usage, ModelUse) else usage.cost_usd is None
        return cls(usage.cost_usd, usage.estimated_cost_usd, False, is_unpriced, usage.self_reported)

    @classmethod
    def towards_limit(cls, charges: Iterable[tuple[PlayerConfig, float]]) -> "Cost":
        """What a cost limit sees of these players, given what it counts for each."""
        parts = [(usd, player.traits.pays_for_itself and not usd) for player, usd in charges]
        total = sum(usd for usd, _ in parts)
        return cls(total, total, any(is_unknown for _, is_unknown in parts))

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
            has_unpriced_calls=any(part.has_unpriced_calls for part in parts),
            is_self_reported=any(part.is_self_reported for part in parts),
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
    def known_usd(self) -> float | None:
        """For a table, where a gap is better than a figure that may be far too low."""
        return self.total_usd if self.is_known and (self.total_usd or not self.has_unpriced_calls) else None

    @property
    def is_estimate(self) -> bool:
        return self.total_usd > (self.reported_usd or 0) or (self.has_unpriced_calls and self.total_usd > 0)


class Spending(Frozen):
    """A `Cost.towards_limit`, as status.json and `status --json` give it."""

    cost_usd: float = 0
    has_unknown_cost: bool = False

    @staticmethod
    def fields_of(cost: Cost) -> dict[str, Any]:
        return {"cost_usd": cost.total_usd, "has_unknown_cost": cost.is_partial}

    @property
    def cost(self) -> Cost:
        return Cost(self.cost_usd, self.cost_usd, self.has_unknown_cost)


def cost_text(cost: Cost, limit_usd: float | None = None) -> str:
    if not (cost.is_known or cost.total_usd or limit_usd):
        return "unknown"
    of_limit = f" of {dollars(limit_usd)}" if limit_usd else ""
    amount = "about " * cost.is_estimate + dollars(cost.total_usd) + SELF_REPORTED * cost.is_self_reported
    return amount + of_limit + _AND_MORE * cost.is_partial


def spent_text(cost: Cost, limit_usd: float | None = None) -> str:
    """As `cost_text`, but it fits after "spent" or "for"."""
    text = cost_text(cost, limit_usd)
    return "an unknown amount" if text == "unknown" else text
