"""Adding up what a player's calls took and cost."""

import math
from collections import Counter
from collections.abc import Sequence

from decision_ra.records.log import Call, Decision, Usage
from decision_ra.records.result import ModelUse


def total_usage(calls: Sequence[Call]) -> Usage | None:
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


def model_use(calls: Sequence[Call], turns: Sequence[Decision]) -> ModelUse:
    usage = total_usage(calls) or Usage(cost_usd=0)
    latencies = sorted(row.latency_s for row in turns)
    failures = Counter(call.error for call in calls if call.error)
    # A program's missed deadlines and unreadable lines come without a call.
    failures |= Counter(row.error for row in turns if row.error)
    return ModelUse(
        calls=sum(call.error != "crash" for call in calls),
        unpriced_calls=sum(call.usage is not None and call.usage.cost_usd is None for call in calls),
        latency_total_s=round(sum(latencies), 3),
        latency_p50_s=_percentile(latencies, 0.5),
        latency_p95_s=_percentile(latencies, 0.95),
        failures={str(kind): count for kind, count in sorted(failures.items())},
        models=Counter(call.model for call in calls if call.model),
        providers=Counter(call.provider for call in calls if call.provider),
        **dict(usage),
    )


def _percentile(ordered: Sequence[float], share: float) -> float:
    """By nearest rank."""
    return round(ordered[math.ceil(share * len(ordered)) - 1], 3) if ordered else 0
