"""Asking one model until it answers. A provider's failure is retried, worked around, or suspends the game."""

import asyncio
import re
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from decision_ra.errors import Suspended
from decision_ra.events import Notice
from decision_ra.players.model.catalog import (
    ASSUMED_PRICES,
    ModelInfo,
    known_prices,
    typical_completion_tokens,
)
from decision_ra.players.model.client import Backoff, CallResult, ModelClient, SetAside
from decision_ra.players.model.endpoint import call_slot, endpoint_for
from decision_ra.players.model.failure import Failure, Reason
from decision_ra.players.model.formats import FormatChoice
from decision_ra.players.model.monitor import CallMonitor
from decision_ra.players.model.preflight import Preflight
from decision_ra.players.model.request import Request, RequestBuilder, prompt_text
from decision_ra.players.model.suspension import suspension
from decision_ra.players.model.truncation import TruncationCheck, tokens_read
from decision_ra.players.protocol import Context, Intro, Ledger
from decision_ra.records.config import PlayerConfig
from decision_ra.records.log import Call, ReplyFormat

if TYPE_CHECKING:
    from decision_ra.players.model.connection import Connection


TIMEOUTS_PER_REQUEST = 2

_RETRIES: dict[Reason, int] = {"unexplained": 1, "filtered": 1, "no_reply": 2, "cannot_load": 2}
"""For failures that may be chance. If they keep coming, waiting will not help."""
_OUTAGES: tuple[Reason, ...] = ("outage", "crash", "bad_output")
_SERVER_ERROR = re.compile(r"(?:HTTP|error) 5\d\d")


class ModelCaller:
    def __init__(self, config: PlayerConfig, context: Context) -> None:
        self._config = config
        self._context = context
        self._endpoint = endpoint_for(config)
        self.info = ModelInfo()

    @cached_property
    def _connection(self) -> "Connection":
        from decision_ra.players.model.connection import Connection

        return Connection(self._endpoint)

    async def check(self, turns: range | None = None) -> None:
        """With the `turns` that it will play, it says what they may cost."""
        preflight = Preflight(self._config, self._endpoint, self._connection, self.warn)
        self.info = await preflight.run()
        if turns is not None:
            self.notify(preflight.cost_notice(self.info, turns))

    def start(self, intro: Intro, earlier: Sequence[Call] = ()) -> None:
        """It goes on from its `earlier` calls as if the game had never been suspended."""
        prices = known_prices(self._config, self.info.prices) or ASSUMED_PRICES
        self._client = ModelClient(
            self._config.name, self._connection, prices, typical_completion_tokens(self._config)
        )
        self.requests = RequestBuilder(self._config, self.info, f"{intro.game_id} {intro.slot}")
        accepted = [call for call in earlier if call.error != "provider"]
        self.requests.without.update(accepted[-1].without if accepted else ())
        if reply_format := _accepted_format(earlier):
            self.requests.format = FormatChoice(reply_format)
        providers = [call.provider for call in accepted if call.provider]
        self._monitor = CallMonitor(providers[-1] if providers else None, self._config.model or "")
        self.truncation = TruncationCheck()

    async def close(self) -> None:
        if "_connection" in vars(self):
            await self._connection.aclose()

    async def ask(self, request: Request, deadline_s: float, ledger: Ledger) -> Call:
        """Retry until a call ends in a way that the model, and not its provider, is responsible for."""
        backoff = Backoff(self._context.limits.outage_limit)
        failures: Counter[Reason] = Counter()
        send = partial(self._call, request, deadline_s, ledger)
        while True:
            body = self.requests.body(request)
            prompt = prompt_text(body["messages"])
            result = await send(body, partial(self._doubt, body))
            call, failure = result.call, result.failure
            if failure is None and call.error != "provider":
                self._accept(request, call, prompt)
                return call
            if failure is None:
                probe = self._prober(send, deadline_s, backoff)
                if not await self.truncation.is_cut(call, prompt, len(body["messages"]), probe):
                    continue
                detail = f"it read only {tokens_read(call)} tokens of {len(prompt)} characters"
                failure = Failure("prompt_cut", detail)
            failures[failure.reason] += 1
            if change := self.requests.simplify(failure, request):
                self.notify(f"the request was rejected ({failure.detail}). Now {change}.")
            elif failure.reason in _OUTAGES or failures[failure.reason] <= _RETRIES.get(failure.reason, 0):
                await self._wait_to_retry(backoff, failure, result)
            else:
                raise suspension(self._config.name, self._endpoint, failure)

    def notify(self, message: str, *, is_warning: bool = False) -> None:
        self._context.emit(Notice(f"{self._config.name}: {message}", is_warning))

    def warn(self, message: str) -> None:
        self.notify(message, is_warning=True)

    async def _call(
        self, request: Request, deadline_s: float, ledger: Ledger, body: dict[str, Any], set_aside: SetAside
    ) -> CallResult:
        without = tuple(sorted(self.requests.without))
        async with call_slot(self._context.call_limit, self._endpoint.base_url):
            result = await self._client.call(body, request, without, deadline_s, ledger, set_aside)
        # The user cannot mend a provider's machine, and the next request may go to another.
        if result.failure and result.failure.reason == "cannot_load" and self._endpoint.is_openrouter:
            return replace(result, failure=replace(result.failure, reason="outage"))
        return result

    def _accept(self, request: Request, call: Call, prompt: str) -> None:
        if call.error != "timeout" and request.wants_commands:
            self.requests.format.answered()
        self.truncation.remember(call, prompt)
        for warning in self._monitor.warnings(call):
            self.warn(warning)

    def _doubt(self, body: dict[str, Any], call: Call) -> str | None:
        # A conversation is kept within a known context, and checking a long one would be dear.
        if self._config.settings.memory_tokens and self.info.context_length and len(body["messages"]) > 2:
            return None
        if self.truncation.doubts(call, prompt_text(body["messages"])):
            return f"the server counted only {tokens_read(call)} tokens, so it may have cut the prompt"
        return None

    def _prober(
        self,
        send: Callable[[dict[str, Any], SetAside], Awaitable[CallResult]],
        deadline_s: float,
        backoff: Backoff,
    ) -> Callable[[str], Awaitable[Call]]:
        async def probe(text: str) -> Call:
            while True:
                result = await send(
                    self.requests.probe(text), lambda _: "a check of the server's context length"
                )
                failure = result.failure
                if result.call.latency_s >= deadline_s:
                    failure = Failure("outage", f"nothing in {deadline_s:g} s")
                if tokens_read(result.call) or failure is None or failure.reason not in _OUTAGES:
                    return result.call
                await self._wait_to_retry(backoff, failure, result)

        self.notify("checking that the server reads the whole prompt.")
        return probe

    async def _wait_to_retry(self, backoff: Backoff, failure: Failure, result: CallResult) -> None:
        wait_s = backoff.next_wait(result.call.latency_s, result.retry_after_s)
        if wait_s is None:
            asked = f" and asks for a wait of {result.retry_after_s:.0f} s" if result.retry_after_s else ""
            raise Suspended(
                f"{self._config.name}: {self._endpoint.label} has been failing for {backoff.length_s:.0f} s"
                f"{asked} ({failure.detail}).",
                "outage",
                hint="Resume when the outage is over, or raise --outage-limit.",
            )
        self.notify(f"{self._endpoint.label} failed ({failure.detail}). Retrying in {wait_s:.1f} s.")
        await asyncio.sleep(wait_s)


def _accepted_format(calls: Sequence[Call]) -> ReplyFormat | None:
    accepted = None
    for call in calls:
        if call.error != "provider":
            accepted = call.format or accepted
        elif _SERVER_ERROR.match(call.detail or ""):
            return None  # What was accepted after that may have been a passing fallback.
    return accepted
