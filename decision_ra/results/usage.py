"""Adding up a player's model calls. This is the only definition of what they cost."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from decision_ra.records.log import Call, Fault, Usage
from decision_ra.records.result import ModelUse


@dataclass(frozen=True)
class Cost:
    """What some calls cost, whether or not their replies were used."""

    reported_usd: float | None
    """As providers reported it, which is `cost_usd` in a game's files. None if no billed call had a price."""
    charged_usd: float
    """What counts towards a cost limit, which is `estimated_cost_usd`. A remote guest pays for itself."""

    @classmethod
    def of(cls, usage: Usage | ModelUse | None) -> "Cost":
        return cls(usage.cost_usd, usage.estimated_cost_usd) if usage else cls(0, 0)

    @property
    def total_usd(self) -> float:
        """The cost: what was reported, plus an estimate for each call that came without a price."""
        return max(self.charged_usd, self.reported_usd or 0)


def total_usage(calls: Iterable[Call]) -> Usage | None:
    """None when nothing can have been billed."""
    billed = [call.usage for call in calls if call.usage is not None]
    if not billed:
        return None
    costs = [usage.cost_usd for usage in billed if usage.cost_usd is not None]
    return Usage(
        prompt_tokens=sum(usage.prompt_tokens for usage in billed),
        completion_tokens=sum(usage.completion_tokens for usage in billed),
        cached_tokens=sum(usage.cached_tokens for usage in billed),
        reasoning_tokens=sum(usage.reasoning_tokens for usage in billed),
        cost_usd=round(sum(costs), 9) if costs else None,
        estimated_cost_usd=round(sum(usage.estimated_cost_usd for usage in billed), 9),
    )


def model_use(calls: Iterable[Call], latencies: Sequence[float], errors: Iterable[Fault]) -> ModelUse:
    """`latencies` and `errors` are those of the turns that the player was asked to play."""
    # Without their texts, so that a long game's replies are never all in memory.
    calls = [call.model_copy(update={"content": "", "reasoning": None}) for call in calls]
    # A program's missed deadlines and unreadable lines come without a call.
    failures = Counter(call.error for call in calls if call.error) | Counter(errors)
    return ModelUse(
        calls=sum(call.error != "crash" for call in calls),
        unpriced_calls=sum(call.usage is not None and call.usage.cost_usd is None for call in calls),
        latency_total_s=round(sum(latencies), 3),
        latency_p50_s=_percentile(latencies, 0.5),
        latency_p95_s=_percentile(latencies, 0.95),
        failures={str(kind): count for kind, count in sorted(failures.items())},
        models=Counter(call.model for call in calls if call.model),
        providers=Counter(call.provider for call in calls if call.provider),
        **dict(total_usage(calls) or Usage(cost_usd=0)),
    )


def _percentile(values: Sequence[float], share: float) -> float:
    """By nearest rank."""
    return round(sorted(values)[math.ceil(share * len(values)) - 1], 3) if values else 0
