"""Plays a side by asking a model. A provider's failure never costs the model a turn."""

import asyncio
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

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
from decision_ra.players.model.failure import Failure, Reason
from decision_ra.players.model.monitor import CallMonitor
from decision_ra.players.model.preflight import Preflight
from decision_ra.players.model.request import RequestBuilder, prompt_text
from decision_ra.players.model.suspension import suspension
from decision_ra.players.model.truncation import TruncationCheck, tokens_read
from decision_ra.players.protocol import Context, Driver, Intro, Ledger, Turn
from decision_ra.players.reply import read_reply
from decision_ra.players.reply.reader import MAX_LOGGED_LENGTH, storable
from decision_ra.records.config import PlayerConfig
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import Answer, Call, ReplyFormat

if TYPE_CHECKING:
    from decision_ra.players.model.connection import Connection


_TIMEOUTS_PER_REQUEST = 2
_RETRIES: dict[Reason, int] = {"unexplained": 1, "filtered": 1, "no_reply": 2, "cannot_load": 2}
"""For failures that may be chance. If they keep coming, waiting will not help."""
_OUTAGES: tuple[Reason, ...] = ("outage", "crash", "bad_output")
_SERVER_ERROR = re.compile(r"(?:HTTP|error) 5\d\d")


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
        turns = self._context.turns or range(1, turn_count(self._context.limits.max_ticks) + 1)
        self._notify(preflight.cost_notice(self._info, turns))

    async def start(self, intro: Intro) -> None:
        prices = known_prices(self._config, self._info.prices) or ASSUMED_PRICES
        self._client = ModelClient(
            self._config.name, self._connection, prices, typical_completion_tokens(self._config)
        )
        self._requests = RequestBuilder(
            self._config,
            self._info,
            intro.system_prompt,
            f"{intro.game_id} {intro.slot}",
            self._earlier_format(),
        )
        self._monitor = CallMonitor(self._earlier_provider(), self._config.model or "")
        self._truncation = TruncationCheck()
        self._recall_last_prompt()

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
        failures: Counter[Reason] = Counter()
        correcting = request.mistake is not None
        if correcting:  # The turn's first request may have been made before a resume.
            first = next(
                call for call in ledger.calls if call.error not in ("provider", "abandoned", "timeout")
            )
            self._truncation.remember(first, prompt_text(self._requests.body(turn.briefing, None)))
        while True:
            body = self._requests.body(turn.briefing, request.mistake)
            prompt = prompt_text(body)
            result = await self._call(
                body, turn, ledger, partial(self._doubt, prompt, correcting), correcting
            )
            failure = result.failure
            if failure is None and result.call.error == "provider":
                await self._require_whole_prompt(result.call, prompt, turn, ledger, backoff)
                continue
            if failure is None:
                return self._accept(result.call, prompt)
            failures[failure.reason] += 1
            if change := self._requests.simplify(failure, correcting=correcting):
                self._notify(f"the request was rejected ({failure.detail}). Now {change}.")
            elif failure.reason in _OUTAGES or failures[failure.reason] <= _RETRIES.get(failure.reason, 0):
                await self._wait_to_retry(backoff, failure, result)
            else:
                raise suspension(self._config.name, self._endpoint, failure)

    async def _call(
        self,
        body: dict[str, Any],
        turn: Turn,
        ledger: Ledger,
        set_aside: Callable[[Call], str | None],
        correcting: bool = False,
    ) -> CallResult:
        async with call_slot(self._context.call_limit, self._endpoint.base_url):
            result = await self._client.call(
                body, "correct" if correcting else "decide", turn.deadline_s, ledger, set_aside
            )
        # The user cannot mend a provider's machine, and the next request may go to another.
        if result.failure and result.failure.reason == "cannot_load" and self._endpoint.is_openrouter:
            return replace(result, failure=replace(result.failure, reason="outage"))
        return result

    def _accept(self, call: Call, prompt: str) -> None:
        if call.error != "timeout":
            self._requests.format.answered()
        self._truncation.remember(call, prompt)
        for warning in self._monitor.warnings(call):
            self._warn(warning)

    def _doubt(self, prompt: str, correcting: bool, call: Call) -> str | None:
        if self._truncation.doubts(call, prompt, correcting=correcting):
            return f"the server counted only {tokens_read(call)} tokens, so it may have cut the prompt"
        return None

    async def _require_whole_prompt(
        self, call: Call, prompt: str, turn: Turn, ledger: Ledger, backoff: Backoff
    ) -> None:
        async def send(text: str) -> Call:
            body = self._requests.probe(text)
            while True:
                result = await self._call(
                    body, turn, ledger, lambda _: "a check of the server's context length"
                )
                failure = result.failure
                if result.call.latency_s >= turn.deadline_s:
                    failure = Failure("outage", f"nothing in {turn.deadline_s:g} s")
                if tokens_read(result.call) or failure is None or failure.reason not in _OUTAGES:
                    return result.call
                await self._wait_to_retry(backoff, failure, result)

        self._notify("checking that the server reads the whole prompt.")
        if await self._truncation.is_cut(call, prompt, send):
            detail = f"it read only {tokens_read(call)} tokens of {len(prompt)} characters"
            raise suspension(self._config.name, self._endpoint, Failure("prompt_cut", detail))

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

    def _earlier_format(self) -> ReplyFormat | None:
        accepted = None
        for entry in GameFolder(self._context.folder).read_journal():
            if entry.slot != self._context.slot or entry.call is None:
                continue
            if entry.call.error != "provider":
                accepted = entry.call.format or accepted
            elif _SERVER_ERROR.match(entry.call.detail or ""):
                return None  # What was accepted after that may have been a passing fallback.
        return accepted

    def _recall_last_prompt(self) -> None:
        """After a resume, so that a round count of tokens is not doubted for want of one to compare."""
        folder, slot = GameFolder(self._context.folder), self._context.slot
        briefings = {row.turn: row.briefing for row in folder.read_decisions() if row.slot == slot}
        for entry in folder.read_journal():
            call, briefing = entry.call, briefings.get(entry.turn)
            if entry.slot == slot and briefing and call and call.purpose == "decide" and not call.error:
                self._truncation.remember(call, prompt_text(self._requests.body(briefing, None)))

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
    if answer is None or (answer.error and len(replies) == 1):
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
