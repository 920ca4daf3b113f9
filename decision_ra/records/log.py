"""The rows of decisions.jsonl and journal.jsonl."""

from collections.abc import Iterable
from typing import Any, Literal

from decision_ra.game.base import Frozen, Slot
from decision_ra.game.order import RefusalCode
from decision_ra.game.standing import Stats
from decision_ra.records import Record

Fault = Literal["unreadable", "truncated", "refused", "timeout", "crash", "provider", "abandoned"]
"""Only an agent can `crash`. `provider` and `abandoned` (cut short by a suspension) never fail a turn."""

ReplyFormat = Literal["schema", "json", "text"]


class Usage(Frozen):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0
    reasoning_tokens: int = 0
    cost_usd: float | None = None
    """As the provider reported it; None when it did not."""
    estimated_cost_usd: float = 0
    """What counts towards the cost limit: the reported cost, or else an estimate. 0 for a remote guest."""


class Call(Frozen):
    """One request to a model."""

    purpose: Literal["decide", "correct"] = "decide"
    latency_s: float = 0
    usage: Usage | None = None
    """None when the request cannot have been billed."""
    model: str | None = None
    provider: str | None = None
    content: str = ""
    reasoning: str | None = None
    finish_reason: str | None = None
    format: ReplyFormat | None = None
    """What the request asked for; None when that was not recorded."""
    error: Fault | None = None
    detail: str | None = None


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


class Answer(Frozen):
    """A player's part of one turn. Its text is well-formed, bounded and free of keys."""

    reply: str = ""
    reasoning: str | None = None
    thoughts: str = ""
    notes: str | None = None
    """None keeps the earlier notes."""
    commands: tuple[Any, ...] = ()
    """Plain JSON values, as they were written; the commander checks them."""
    latency_s: float = 0
    model: str | None = None
    provider: str | None = None
    error: Fault | None = None
    error_detail: str | None = None
    forfeit: bool = False
    """The player has left the game for good."""


ResultCode = Literal["ok", "partial", RefusalCode]


class CommandResult(Frozen):
    ok: bool
    message: str
    code: ResultCode | None = None
    """The cause, for programs. Results from interface version 1 have none."""


class Decision(Answer, Record):
    """A row of decisions.jsonl. For the engine's own AI it holds only the fields without a default."""

    turn: int
    tick: int
    slot: Slot
    stats: Stats
    state_hash: str
    briefing: str | None = None
    results: tuple[CommandResult, ...] = ()
    usage: Usage | None = None
    """Of all the turn's calls."""


class JournalEntry(Record):
    """A row of journal.jsonl: a call or an answer, written the moment it came."""

    turn: int
    slot: Slot
    call: Call | None = None
    answer: Answer | None = None
