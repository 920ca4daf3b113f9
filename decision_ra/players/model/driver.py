"""Plays a side by asking a model, and keeps the provider's faults from costing it a turn."""

import asyncio
from functools import cached_property
from typing import TYPE_CHECKING

from decision_ra.errors import Suspended
from decision_ra.events import Notice
from decision_ra.game.base import turn_count
from decision_ra.players.gate import call_slot
from decision_ra.players.model.caller import Caller, Outcome
from decision_ra.players.model.catalog import ModelInfo
from decision_ra.players.model.costs import ASSUMED_PRICES, known_prices, typical_completion_tokens
from decision_ra.players.model.endpoint import endpoint_for
from decision_ra.players.model.faults import Failure
from decision_ra.players.model.outage import Outage
from decision_ra.players.model.preflight import Preflight
from decision_ra.players.model.progress import Ask, next_step
from decision_ra.players.model.request import Requests, prompt_text
from decision_ra.players.model.watch import Watch
from decision_ra.players.protocol import Context, Driver, Intro, Ledger, Turn
from decision_ra.records.config import PlayerConfig
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import Answer

if TYPE_CHECKING:
    from decision_ra.players.model.connection import Connection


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
        preflight = Preflight(self._config, self._endpoint, self._connection, self._tell)
        self._info = await preflight.run()
        self._tell(preflight.cost_notice(self._info, turn_count(self._context.limits.max_ticks)))

    async def start(self, intro: Intro) -> None:
        prices = known_prices(self._config, self._info.prices) or ASSUMED_PRICES
        self._caller = Caller(self._connection, prices, typical_completion_tokens(self._config))
        self._requests = Requests(
            self._config, self._info, intro.system_prompt, f"{intro.game_id} {intro.slot}"
        )
        self._watch = Watch(self._earlier_provider())

    async def decide(self, turn: Turn, ledger: Ledger) -> Answer:
        while isinstance(step := next_step(ledger.calls), Ask):
            if ledger.calls and ledger.calls[-1].error == "timeout":
                self._tell(f"no answer within {turn.deadline_s:g} s. Retrying once.")
            await self._ask(step, turn, ledger)
        return step

    async def close(self, reason: str | None) -> None:
        if "_connection" in vars(self):
            await self._connection.aclose()

    async def _ask(self, ask: Ask, turn: Turn, ledger: Ledger) -> None:
        """Returns once a call has ended in a way that is the model's own."""
        outage = Outage(self._context.limits.outage_limit)
        while True:
            body = self._requests.body(turn.briefing, ask.mistake)
            async with call_slot(self._context.call_limit, self._endpoint.base_url):
                outcome = await self._caller.call(
                    body, "correct" if ask.mistake else "decide", turn.deadline_s, ledger
                )
            failure = outcome.failure
            if failure is None:
                for warning in self._watch.warnings(outcome.call, prompt_text(body)):
                    self._tell(warning)
                return
            if failure.remedy in ("ask_less", "too_long") and (
                change := self._requests.step_down(failure, correcting=ask.mistake is not None)
            ):
                self._tell(f"the request was turned down ({failure.detail}). Now {change}.")
            elif failure.remedy == "retry":
                await self._wait_out(outage, failure, outcome)
            else:
                raise self._suspension(failure)

    async def _wait_out(self, outage: Outage, failure: Failure, outcome: Outcome) -> None:
        wait_s = outage.next_wait(outcome.call.latency_s, outcome.retry_after_s)
        if wait_s is None:
            asked = f" and asks for a wait of {outcome.retry_after_s:.0f} s" if outcome.retry_after_s else ""
            raise Suspended(
                f"{self._config.name}: {self._endpoint.label} has been failing for {outage.length_s:.0f} s"
                f"{asked} ({failure.detail}). Resume when the outage is over, or raise --outage-limit.",
                "outage",
            )
        self._tell(f"{self._endpoint.label} failed ({failure.detail}). Retrying in {wait_s:.1f} s.")
        await asyncio.sleep(wait_s)

    def _suspension(self, failure: Failure) -> Suspended:
        who, why = f"{self._config.name}: {self._endpoint.label}", f"({failure.detail})"
        if failure.remedy == "bad_key":
            return Suspended(f"{who} rejected the key {why}. {self._endpoint.key_advice}", "bad_key")
        if failure.remedy == "no_credit":
            return Suspended(
                f"{who} wants more credit {why}. Add credit, or raise the key's limit.", "no_credit"
            )
        if failure.remedy == "too_long":
            advice = "The prompt and the token limit must fit the model's context. Raise its length."
        elif self._endpoint.is_openrouter:
            advice = (
                "Check the model id, its roster settings, and the account's provider and privacy settings."
            )
        else:
            advice = "Check the model's name, and the URL, which usually ends in /v1."
        return Suspended(f"{who} will not accept the request {why}. {advice}", "rejected")

    def _earlier_provider(self) -> str | None:
        provider = None
        for decision in GameFolder(self._context.folder).read_decisions():
            if decision.slot == self._context.slot:
                provider = decision.provider or provider
        return provider

    def _tell(self, message: str) -> None:
        self._context.emit(Notice(f"{self._config.name}: {message}"))
