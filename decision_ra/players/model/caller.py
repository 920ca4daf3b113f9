"""One request to a model, under a deadline, recorded however it ends."""

import asyncio
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from decision_ra.players.model.completion import call_from, usage_of
from decision_ra.players.model.costs import CHARACTERS_PER_TOKEN, Prices
from decision_ra.players.model.exchange import Exchange
from decision_ra.players.model.faults import Failure, failure_in
from decision_ra.players.model.outage import retry_after_s
from decision_ra.players.model.progress import judged
from decision_ra.players.model.request import prompt_text
from decision_ra.players.protocol import Ledger
from decision_ra.records.log import Call

if TYPE_CHECKING:
    from decision_ra.players.model.connection import Connection


@dataclass(frozen=True)
class Outcome:
    call: Call
    failure: Failure | None
    """Set when the fault is the provider's."""
    retry_after_s: float | None


@dataclass(frozen=True)
class Caller:
    connection: "Connection"
    prices: Prices
    typical_completion_tokens: int

    async def call(
        self, body: dict[str, Any], purpose: Literal["decide", "correct"], deadline_s: float, ledger: Ledger
    ) -> Outcome:
        exchange, started = Exchange(), time.monotonic()

        def record(call: Call) -> Call:
            call = call.model_copy(update={"purpose": purpose, "latency_s": round(ended - started, 3)})
            ledger.record(call)
            return call

        timed_out = False
        try:
            async with asyncio.timeout(deadline_s):
                await self.connection.send("/chat/completions", exchange, body)
        except TimeoutError:
            timed_out = True
        except asyncio.CancelledError:
            ended = time.monotonic()
            if exchange.document:  # It was only the closing of the connection that was cut short.
                record(self._read(exchange, body, ledger)[0])
            elif exchange.sent:
                record(
                    self._billed(Call(error="abandoned", detail="Cut short by a suspension."), exchange, body)
                )
            raise
        ended = time.monotonic()
        if (
            timed_out
            and exchange.sent
            and (exchange.status is None or exchange.succeeded)
            and not exchange.document
        ):
            call = Call(error="timeout", detail=f"No answer came within {deadline_s:g} s.")
            return Outcome(record(self._billed(call, exchange, body)), None, None)
        if timed_out:
            exchange.failure = f"nothing in {deadline_s:g} s"
        call, failure = self._read(exchange, body, ledger)
        return Outcome(record(call), failure, retry_after_s(exchange.retry_after))

    def _read(self, exchange: Exchange, body: dict[str, Any], ledger: Ledger) -> tuple[Call, Failure | None]:
        call, failure = call_from(exchange), failure_in(exchange)
        if failure is None or (exchange.succeeded and call.error == "unreadable"):
            call = judged(self._billed(call, exchange, body), ledger.calls)
            return call, Failure("retry", call.detail or "") if call.error == "provider" else None
        if _may_be_billed(exchange, call):
            call = self._billed(call, exchange, body)
        if failure.remedy == "moderated":
            detail = f"The provider's moderation blocked the request ({failure.detail})."
            return call.model_copy(update={"error": "refused", "detail": detail}), None
        return call.model_copy(update={"error": "provider", "detail": failure.detail}), failure

    def _billed(self, call: Call, exchange: Exchange, body: dict[str, Any]) -> Call:
        guess = (len(prompt_text(body)) // CHARACTERS_PER_TOKEN, self.typical_completion_tokens)
        return call.model_copy(update={"usage": usage_of(exchange, call, self.prices, guess)})


def _may_be_billed(exchange: Exchange, call: Call) -> bool:
    """A provider took the request, and either wrote something or never said how it ended."""
    if exchange.document:
        return bool(exchange.document.get("usage") or call.content or call.reasoning)
    return exchange.succeeded and not exchange.body.startswith(b"<")
