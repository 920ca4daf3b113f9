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

Fallback = Literal["caching", "system_role", "max_tokens", "token_limit", "reasoning", "history", "echo"]
"""A part of a request that a server may reject. Without `max_tokens`, the limit goes under its newer name."""

Message = dict[str, Any]
"""A `role`, a text as `content`, and in a model's message any reasoning that is handed back."""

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
    self_reported: bool = False
    """Some of it rests only on a program's own word."""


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
    without: tuple[Fallback, ...] = ()
    """What the request left out, because the server had rejected it."""
    reasoning_fields: dict[str, Any] = {}
    """As the server gave them, where they may have to be handed back."""
    request_hash: str | None = None
    """Of what a Python player asked, so that a resume can give it the same reply."""

    @property
    def message(self) -> Message:
        """The reply, to continue a conversation with."""
        return {"role": "assistant", "content": self.content} | self.reasoning_fields


class Chat(Frozen):
    """A request's messages and the reply. records/chats.py reads it."""

    after: int = 0
    """The number of the logged message that these follow, or 0."""
    messages: tuple[Message, ...]
    tokens: int = 0
    limit: int = 0
    """Of a conversation: its size with the reply, and the size at which it begins again."""

    @field_validator("messages")
    @classmethod
    def _are_texts(cls, messages: tuple[Message, ...]) -> tuple[Message, ...]:
        if not all(isinstance(each.get(name), str) for each in messages for name in ("role", "content")):
            raise ValueError("each message needs a `role` and a text as `content`")
        return _writable(messages)


NO_TEXTS: dict[str, Any] = {"content": "", "reasoning": None, "reasoning_fields": {}}
"""The update that leaves only a call's facts."""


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
        self_reported=any(usage.self_reported for usage in billed),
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
    chats: tuple[Chat, ...] = ()
    """What was sent to models. A model has none if it got just its system prompt and the briefing."""

    @field_validator("commands")
    @classmethod
    def _can_be_written(cls, commands: tuple[Any, ...]) -> tuple[Any, ...]:
        return _writable(commands)


def _writable(values: tuple[Any, ...]) -> tuple[Any, ...]:
    if _is_deeper(values, _MAX_DEPTH):
        raise ValueError(f"they are nested more than {_MAX_DEPTH} deep")
    return values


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

    @property
    def answer(self) -> Answer:
        return Answer(**{name: getattr(self, name) for name in Answer.model_fields})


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
    without = {} if with_texts else NO_TEXTS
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
