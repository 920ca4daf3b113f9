"""The rows of decisions.jsonl and journal.jsonl."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Literal

from pydantic import field_validator

from decision_ra.game.base import Frozen, Slot
from decision_ra.game.order import RefusalCode
from decision_ra.game.rules import QueueName
from decision_ra.game.standing import Stats
from decision_ra.records import Record

Fault = Literal["unreadable", "truncated", "refused", "timeout", "crash", "provider", "abandoned"]
"""Only an agent can `crash`. `provider` and `abandoned` (cut short by a stop or a kill) never fail a turn."""

ReplyFormat = Literal["schema", "json", "text"]

_MAX_DEPTH = 100
"""No reply is read this deep, and JSON writers fail at 255."""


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

    @field_validator("commands")
    @classmethod
    def _can_be_written(cls, commands: tuple[Any, ...]) -> tuple[Any, ...]:
        if _is_deeper(commands, _MAX_DEPTH):
            raise ValueError(f"they are nested more than {_MAX_DEPTH} deep")
        return commands


def _is_deeper(value: Any, depth: int) -> bool:
    items = value.values() if isinstance(value, dict) else value
    nested = (item for item in items if isinstance(item, dict | list))
    return not depth or any(_is_deeper(item, depth - 1) for item in nested)


ResultCode = Literal["ok", "partial", RefusalCode]


class CommandResult(Frozen):
    ok: bool
    message: str
    code: ResultCode | None = None
    """The cause, for programs. Results from interface version 1 have none."""


class Situation(Frozen):
    """What a side's stats do not tell about the start of its turn."""

    queues: dict[QueueName, int]
    """The number of items in each queue for which it has a building."""
    enemy_buildings: int
    """Those that it has seen, and believes to be standing."""
    attackers: int
    """Its armed units that are at most half as far from the enemy's start as from its own."""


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
    waited: bool = False
    """The player was not asked, because of its `wait`. Such a row has no briefing and no reply."""
    situation: Situation | None = None
    """None for the engine's own AI, and in rows of interface version 1."""


class JournalEntry(Record):
    """A row of journal.jsonl: a call that is about to be sent, a call that has ended, or an answer."""

    turn: int
    slot: Slot
    pending: Call | None = None
    """What counts in a call's place if the process dies before the `call` that follows is written."""
    call: Call | None = None
    answer: Answer | None = None


def calls_by_turn(
    journal: Iterable[JournalEntry], decisions: Iterable[Decision], *, with_texts: bool = False
) -> dict[tuple[int, Slot], list[Call]]:
    """Every call that may have been billed, in order. All costs are sums over this.

    Where the journal lacks some of a logged turn's usage, one call made from its row stands for the turn.
    """
    calls: dict[tuple[int, Slot], list[Call]] = defaultdict(list)
    still_pending = set()
    without = {} if with_texts else {"content": "", "reasoning": None}
    for entry in journal:
        key = entry.turn, entry.slot
        if entry.pending:
            calls[key].append(entry.pending)
            still_pending.add(key)
        elif entry.call:
            if key in still_pending:
                still_pending.remove(key)
                calls[key].pop()
            calls[key].append(entry.call.model_copy(update=without))
    for row in decisions:
        key = row.turn, row.slot
        if row.usage and (key in still_pending or _is_less(total_usage(calls[key]), row.usage)):
            calls[key] = [
                Call(usage=row.usage, latency_s=row.latency_s, model=row.model, provider=row.provider)
            ]
    return dict(sorted(calls.items()))


def _is_less(usage: Usage | None, than: Usage) -> bool:
    return usage is None or any((amount or 0) < (getattr(than, name) or 0) for name, amount in usage)
