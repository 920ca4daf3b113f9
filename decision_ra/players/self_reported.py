"""The `usage` that a program may give with its reply. A cost limit sees no more of its own calls."""

from collections.abc import Mapping
from contextlib import suppress

import orjson
from pydantic import Field, ValidationError

from decision_ra.events import Notice
from decision_ra.game.base import Frozen
from decision_ra.players.model.catalog import ASSUMED_PRICES
from decision_ra.players.protocol import Context, Ledger
from decision_ra.records.log import Call, Usage


class ReportedUsage(Frozen):
    """What this turn's model calls used. It counts towards --max-cost."""

    cost_usd: float | None = Field(None, ge=0, lt=1e9, description="Without it, the tokens are priced high.")
    prompt_tokens: int | None = Field(None, ge=0, lt=1e9)
    completion_tokens: int | None = Field(None, ge=0, lt=1e9)


class SelfReports:
    def __init__(self, name: str, context: Context) -> None:
        self._name, self._context = name, context
        self._has_warned = False

    def warn_of_cost_limit(self, remedy: str) -> None:
        if self._context.limits.max_cost is not None:
            text = f"--max-cost cannot stop the calls that {self._name} makes by itself. {remedy}"
            self._context.emit(Notice(text, is_warning=True))

    def record(self, reply: str | bytes, ledger: Ledger) -> None:
        fields = None
        with suppress(orjson.JSONDecodeError):
            fields = orjson.loads(reply)
        if not isinstance(fields, Mapping) or fields.get("usage") is None:
            return
        try:
            usage = ReportedUsage.model_validate(fields["usage"])
        except ValidationError:
            usage = ReportedUsage()
        if usage.model_dump(exclude_none=True):
            prompt, completion, cost = usage.prompt_tokens or 0, usage.completion_tokens or 0, usage.cost_usd
            counted = ASSUMED_PRICES.of(prompt, completion) if cost is None else cost
            figures = Usage(prompt_tokens=prompt, completion_tokens=completion, cost_usd=cost)
            update = {"estimated_cost_usd": counted, "self_reported": True}
            ledger.record(Call(usage=figures.model_copy(update=update)))
        elif not self._has_warned:
            self._has_warned = True
            text = (
                f"The `usage` of {self._name} cannot be read, and is not counted. "
                "Give cost_usd, prompt_tokens and completion_tokens as numbers from 0."
            )
            self._context.emit(Notice(text, is_warning=True))
