"""Making one call to a model and recording it, and timing the retries when the provider fails."""

import asyncio
import logging
import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from decision_ra.players.model.catalog import CHARACTERS_PER_TOKEN, Prices
from decision_ra.players.model.completion import call_from, is_cut_off, usage_of, with_content_error
from decision_ra.players.model.failure import Failure, failure_in
from decision_ra.players.model.request import Request, prompt_text, reply_format, token_limit
from decision_ra.players.model.response import Exchange, parse_retry_after
from decision_ra.players.protocol import Ledger
from decision_ra.records.log import Call, Fallback
from decision_ra.records.privacy import public_text
from decision_ra.system.control import running_timeout

if TYPE_CHECKING:
    from decision_ra.players.model.connection import Connection


logger = logging.getLogger(__name__)

FIRST_WAIT_S = 0.5
LONGEST_WAIT_S = 30.0

SetAside = Callable[[Call], str | None]
"""It may say why a reply must not be played. The call is recorded so, and no resume uses it."""


@dataclass(frozen=True)
class CallResult:
    call: Call
    failure: Failure | None
    """Set when the provider, and not the model, is at fault."""
    retry_after_s: float | None


@dataclass(frozen=True)
class ModelClient:
    name: str
    connection: "Connection"
    prices: Prices
    typical_completion_tokens: int

    async def call(
        self,
        body: dict[str, Any],
        request: Request,
        without: tuple[Fallback, ...],
        deadline_s: float,
        ledger: Ledger,
        set_aside: SetAside,
    ) -> CallResult:
        asked: dict[str, Any] = {"purpose": request.purpose, "format": reply_format(body), "without": without}
        asked |= {"request_hash": request.hash} | (
            {} if request.keeps_reasoning else {"reasoning_fields": {}}
        )
        lost = Call(**asked, error="abandoned", detail="Its end was never recorded.")
        await ledger.begin(self._with_usage(lost, Exchange(), body))
        exchange, started = Exchange(), time.monotonic()

        def record(call: Call) -> Call:
            call = call.model_copy(update=asked | {"latency_s": round(ended - started, 3)})
            if call.error not in ("provider", "abandoned") and (why := set_aside(call)):
                call = call.model_copy(update={"error": "provider", "detail": why})
            if call.error:
                logger.warning(
                    "%s: call failed (%s): %s", self.name, call.error, public_text(call.detail or "")
                )
            ledger.record(call)
            return call

        timed_out = False
        try:
            async with running_timeout(deadline_s):
                await self.connection.send("/chat/completions", exchange, body)
        except TimeoutError:
            timed_out = True
        except asyncio.CancelledError:
            ended = time.monotonic()
            if exchange.document:  # The answer had arrived, and only closing the connection was left.
                record(self._read(exchange, body, request)[0])
            else:
                call = Call(error="abandoned", detail="Cut short by a suspension.")
                record(self._with_usage(call, exchange, body) if exchange.sent else call)
            raise
        ended = time.monotonic()
        was_accepted = exchange.sent and (exchange.status is None or exchange.succeeded)
        if timed_out and was_accepted and not exchange.document:
            call = Call(error="timeout", detail=f"No answer came within {deadline_s:g} s.")
            return CallResult(record(self._with_usage(call, exchange, body)), None, None)
        if timed_out:
            exchange.failure = f"nothing in {deadline_s:g} s"
        call, failure = self._read(exchange, body, request)
        return CallResult(record(call), failure, parse_retry_after(exchange.retry_after))

    def _read(
        self, exchange: Exchange, body: dict[str, Any], request: Request
    ) -> tuple[Call, Failure | None]:
        call, failure = call_from(exchange), failure_in(exchange)
        if failure is None or (exchange.succeeded and call.error == "unreadable"):
            call = self._with_usage(call, exchange, body)
            return with_content_error(call, exchange, holds_commands=request.wants_commands)
        if _may_be_billed(exchange, call):
            call = self._with_usage(call, exchange, body)
        return call.model_copy(update={"error": "provider", "detail": failure.detail}), failure

    def _with_usage(self, call: Call, exchange: Exchange, body: dict[str, Any]) -> Call:
        written = (is_cut_off(call) and token_limit(body)) or self.typical_completion_tokens
        guess = (len(prompt_text(body["messages"])) // CHARACTERS_PER_TOKEN, written)
        return call.model_copy(update={"usage": usage_of(exchange, call, self.prices, guess)})


def _may_be_billed(exchange: Exchange, call: Call) -> bool:
    """A provider took the request, and either wrote something or never said how it ended."""
    if exchange.document:
        return bool(exchange.document.get("usage") or call.content or call.reasoning)
    return exchange.succeeded and not exchange.body.startswith(b"<")


class Backoff:
    """The waits during an outage, whose length counts only failed calls and the waits between them."""

    def __init__(self, limit_s: float) -> None:
        self._limit_s = limit_s
        self._backoff_s = FIRST_WAIT_S
        self.length_s = 0.0

    def next_wait(self, call_s: float, asked_s: float | None) -> float | None:
        """None when the limit has passed, or would pass before the wait that the provider asks for."""
        self.length_s += call_s
        left_s = self._limit_s - self.length_s
        if left_s <= 0 or (asked_s is not None and asked_s > left_s):
            return None
        # The floor keeps a `Retry-After: 0` from becoming a busy loop.
        wait_s = (
            self._backoff_s * random.uniform(0.75, 1)
            if asked_s is None
            else max(asked_s, self._backoff_s / 20)
        )
        wait_s = min(wait_s, left_s)
        self._backoff_s = min(2 * self._backoff_s, LONGEST_WAIT_S)
        self.length_s += wait_s
        return wait_s
