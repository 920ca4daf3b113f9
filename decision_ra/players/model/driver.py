"""Plays a side by asking a model. A provider's failure never costs the model a turn."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from decision_ra.errors import Suspended
from decision_ra.events import Notice
from decision_ra.game.base import turn_count
from decision_ra.players.model.catalog import (
    ASSUMED_PRICES,
    ModelInfo,
    known_prices,
    typical_completion_tokens,
)
from decision_ra.players.model.client import Backoff, CallResult, ModelClient
from decision_ra.players.model.completion import is_cut_off
from decision_ra.players.model.endpoint import call_slot, endpoint_for
from decision_ra.players.model.preflight import Preflight
from decision_ra.players.model.request import RequestBuilder, prompt_text
from decision_ra.players.model.response import Failure
from decision_ra.players.protocol import Context, Driver, Intro, Ledger, Turn
from decision_ra.players.reply import read_reply
from decision_ra.players.reply.reader import MAX_LOGGED_LENGTH, storable
from decision_ra.records.config import PlayerConfig
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import Answer, Call

if TYPE_CHECKING:
    from decision_ra.players.model.connection import Connection


_TIMEOUTS_PER_REQUEST = 2
# Tokenizers split text at about these places before they split further.
_PIECE = re.compile(r"[A-Za-z]+|[0-9]{1,3}|[^\sA-Za-z0-9]+")
_LEAST_TOKENS_PER_PIECE = 0.7
_MOST_CHARACTERS_PER_TOKEN = 5
_SIGNIFICANT_DIFFERENCE = 50
"""Two prompts that differ by this many characters do not come to the same count by chance."""


@dataclass(frozen=True)
class NextRequest:
    """The turn needs another request, which asks for a correction if there is a `mistake`."""

    mistake: Answer | None = None


class ModelDriver(Driver):
    def __init__(self, config: PlayerConfig, context: Context) -> None:
        self._config = config
        self._context = context
        self._endpoint = endpoint_for(config)
        self._info = ModelInfo()

    @cached_property
    def _connection(self) -> "Connection":
        from decision_ra.players.model.connection import Connection

        return Connection(self._endpoint)

    async def check(self) -> None:
        preflight = Preflight(self._config, self._endpoint, self._connection, self._warn)
        self._info = await preflight.run()
        self._notify(preflight.cost_notice(self._info, turn_count(self._context.limits.max_ticks)))

    async def start(self, intro: Intro) -> None:
        prices = known_prices(self._config, self._info.prices) or ASSUMED_PRICES
        self._client = ModelClient(
            self._config.name, self._connection, prices, typical_completion_tokens(self._config)
        )
        self._requests = RequestBuilder(
            self._config, self._info, intro.system_prompt, f"{intro.game_id} {intro.slot}"
        )
        self._monitor = CallMonitor(self._earlier_provider())

    async def decide(self, turn: Turn, ledger: Ledger) -> Answer:
        while isinstance(step := next_step(ledger.calls), NextRequest):
            if ledger.calls and ledger.calls[-1].error == "timeout":
                self._notify(f"no answer within {turn.deadline_s:g} s. Retrying once.")
            await self._request(step, turn, ledger)
        return step

    async def close(self, reason: str | None) -> None:
        if "_connection" in vars(self):
            await self._connection.aclose()

    async def _request(self, request: NextRequest, turn: Turn, ledger: Ledger) -> None:
        """Retry until a call ends in a way that the model, and not its provider, is responsible for."""
        backoff = Backoff(self._context.limits.outage_limit)
        while True:
            body = self._requests.body(turn.briefing, request.mistake)
            async with call_slot(self._context.call_limit, self._endpoint.base_url):
                result = await self._client.call(
                    body, "correct" if request.mistake else "decide", turn.deadline_s, ledger
                )
            failure = result.failure
            if failure is None:
                for warning in self._monitor.warnings(result.call, prompt_text(body)):
                    self._warn(warning)
                return
            if failure.remedy in ("simplify", "too_long") and (
                change := self._requests.simplify(failure, correcting=request.mistake is not None)
            ):
                self._notify(f"the request was rejected ({failure.detail}). Now {change}.")
            elif failure.remedy == "retry":
                await self._wait_to_retry(backoff, failure, result)
            else:
                raise self._suspension(failure)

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
        self._notify(f"{self._endpoint.label} failed ({failure.detail}). Retrying in {wait_s:.1f} s.")
        await asyncio.sleep(wait_s)

    def _suspension(self, failure: Failure) -> Suspended:
        who, why = f"{self._config.name}: {self._endpoint.label}", f"({failure.detail})"
        if failure.remedy == "bad_key":
            return Suspended(f"{who} rejected the key {why}.", "bad_key", hint=self._endpoint.key_hint)
        if failure.remedy == "no_credit":
            hint = "Add credit, or raise the key's limit."
            return Suspended(f"{who} needs more credit {why}.", "no_credit", hint=hint)
        if failure.remedy == "too_long":
            hint = "The prompt and the token limit must fit the model's context. Raise its context length."
        elif self._endpoint.is_openrouter:
            hint = "Check the model id, its roster settings, and the account's provider and privacy settings."
        else:
            hint = "Check the model's name, and the URL, which usually ends in /v1."
        return Suspended(f"{who} will not accept the request {why}.", "rejected", hint=hint)

    def _earlier_provider(self) -> str | None:
        provider = None
        for decision in GameFolder(self._context.folder).read_decisions():
            if decision.slot == self._context.slot:
                provider = decision.provider or provider
        return provider

    def _notify(self, message: str, *, is_warning: bool = False) -> None:
        self._context.emit(Notice(f"{self._config.name}: {message}", is_warning))

    def _warn(self, message: str) -> None:
        self._notify(message, is_warning=True)


def next_step(calls: Sequence[Call]) -> Answer | NextRequest:
    """This depends only on the turn's calls, so that a resumed game continues where it stopped."""
    counted = [call for call in calls if call.error not in ("provider", "abandoned")]
    replies = [call for call in counted if call.error != "timeout"]
    answer = _answer(replies[-1]) if replies else None
    # A request that moderation blocked has no usage, and would be blocked again.
    if answer is None or (answer.error and len(replies) == 1 and replies[0].usage is not None):
        latest = counted[-_TIMEOUTS_PER_REQUEST:]
        if [call.error for call in latest].count("timeout") < _TIMEOUTS_PER_REQUEST:
            return NextRequest(answer)
        answer = (answer or Answer()).model_copy(
            update={"error": "timeout", "error_detail": latest[-1].detail}
        )
    return answer.model_copy(update={"latency_s": round(sum(call.latency_s for call in counted), 3)})


def _answer(call: Call) -> Answer:
    if call.error in (None, "truncated"):
        answer = read_reply(call.content, cut_off=is_cut_off(call))
    else:
        reply = storable(call.content, MAX_LOGGED_LENGTH)
        answer = Answer(reply=reply, error=call.error, error_detail=call.detail)
    reasoning = call.reasoning or answer.reasoning
    return answer.model_copy(update={"reasoning": reasoning, "model": call.model, "provider": call.provider})


class CallMonitor:
    """Warns, once each, of a change of provider or a truncated prompt. Both skew a result."""

    def __init__(self, provider: str | None) -> None:
        """`provider` served the last turn before a resume."""
        self._provider = provider
        self._changes: set[tuple[str, str]] = set()
        self._length_by_count: dict[int, int] = {}
        self._warned_of_truncation = False

    def warnings(self, call: Call, prompt: str) -> Iterator[str]:
        before, now = self._provider, call.provider
        self._provider = now or before
        if before and now and before != now and (before, now) not in self._changes:
            self._changes.add((before, now))
            yield (
                f"the provider changed from {before} to {now}, and providers can differ in quality. "
                "Pin one with `provider` in a roster."
            )
        counted = call.usage.prompt_tokens if call.usage else 0
        if counted and not self._warned_of_truncation and self._seems_truncated(counted, prompt):
            self._warned_of_truncation = True
            yield (
                f"the prompt seems to have been cut: the server counted only {counted} tokens in "
                f"{len(prompt)} characters. Raise its context length (Ollama: OLLAMA_CONTEXT_LENGTH)."
            )

    def _seems_truncated(self, counted: int, prompt: str) -> bool:
        by_pieces = len(_PIECE.findall(prompt)) * _LEAST_TOKENS_PER_PIECE
        if counted < min(by_pieces, len(prompt) / _MOST_CHARACTERS_PER_TOKEN):
            return True
        # A small truncation shows as a count that stays at a typical context size.
        is_context_size = min(counted % 1024, -counted % 1024) <= 4
        first_length = self._length_by_count.setdefault(counted, len(prompt))
        return is_context_size and abs(len(prompt) - first_length) >= _SIGNIFICANT_DIFFERENCE
