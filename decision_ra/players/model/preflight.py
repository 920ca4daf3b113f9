"""The checks before a game. A check that cannot be made gives a warning, and the game continues."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from typing import TYPE_CHECKING
from urllib.parse import quote

from decision_ra.errors import Refused
from decision_ra.players.model.catalog import (
    FREE,
    ModelInfo,
    find_model,
    known_prices,
    listed_models,
    model_info,
    price_turn,
)
from decision_ra.players.model.endpoint import Endpoint, endpoint_for
from decision_ra.players.model.response import Exchange, as_label, as_object, describe
from decision_ra.records.config import PlayerConfig
from decision_ra.system.text import nearest

if TYPE_CHECKING:
    from decision_ra.players.model.connection import Connection


CHECK_TIMEOUT_S = 10.0


class Preflight:
    def __init__(
        self, config: PlayerConfig, endpoint: Endpoint, connection: "Connection", warn: Callable[[str], None]
    ) -> None:
        self._config = config
        self._model = config.model or ""
        self._endpoint = endpoint
        self._connection = connection
        self._warn = warn
        self._credit: float | None = None

    async def run(self) -> ModelInfo:
        if self._endpoint.is_openrouter:
            await self._check_key()
        info = await self._check_model()
        self._check_effort(info)
        if self._config.settings.temperature is not None and not info.may_accept("temperature"):
            self._warn(f"{self._model} is not listed as taking a temperature, so it may have no effect.")
        if self._credit is not None and self._credit <= 0 and known_prices(self._config, info.prices) != FREE:
            raise Refused(
                f"The key in {self._endpoint.key_variable} has no credit left under its limit.",
                hint=self._endpoint.with_key_source("Raise the limit at OpenRouter, or use another key."),
            )
        return info

    def cost_notice(self, info: ModelInfo, turns: range) -> str:
        prices = known_prices(self._config, info.prices)
        if prices == FREE:
            return "estimated cost $0.00, as no price is charged or listed."
        cost = len(turns) * price_turn(self._config, info, len(turns)).expected_usd
        what = f"a full game of {len(turns)} turns" if turns.start == 1 else f"up to {len(turns)} new turns"
        notice = f"estimated cost ${cost:.2f} for {what}"
        if prices is None:
            notice += ", at assumed prices, since none is listed"
        if self._credit is not None and self._credit < cost:
            notice += f"; the key has only ${self._credit:.2f} left"
        return f"{notice}."

    async def _check_key(self) -> None:
        exchange = await self._get("/key")
        self._refuse_bad_key(exchange)
        if not exchange.succeeded or not exchange.document.get("data"):
            self._warn(f"could not check the key ({describe(exchange)}). Continuing anyway.")
        credit = as_object(exchange.document.get("data")).get("limit_remaining")
        if isinstance(credit, int | float):
            self._credit = credit

    async def _check_model(self) -> ModelInfo:
        exchange = await self._get("/models")
        # Other servers may take a key for chat that they do not take here.
        if self._endpoint.is_openrouter:
            self._refuse_bad_key(exchange)
        listed = listed_models(exchange.document)
        if not listed:
            self._warn(f"could not check the model id ({describe(exchange)}). Continuing anyway.")
            return ModelInfo()
        if info := find_model(self._model, listed):
            return info
        near = nearest(self._model, listed) or [
            name for name in listed if self._model.lower() in name.lower()
        ]
        hint = f"Did you mean {' or '.join(as_label(name) or '' for name in near[:3])}?" if near else ""
        if self._endpoint.is_openrouter:
            return await self._resolve_alias(hint)
        # Many servers answer to any name, or to names that they do not list.
        problem = f"{self._endpoint.label} does not list the model {self._model}."
        self._warn(f"{problem} Continuing anyway. {hint}".strip())
        return ModelInfo()

    async def _resolve_alias(self, hint: str) -> ModelInfo:
        if "@preset/" in self._model:
            return ModelInfo()
        exchange = await self._get(f"/model/{quote(self._model, safe='/:~')}")
        entry = as_object(exchange.document.get("data"))
        if not exchange.succeeded or "id" not in entry:
            raise Refused(
                f"OpenRouter has no model {self._model}.", hint=hint or "Copy the id from its model list."
            )
        return model_info(entry)

    def _check_effort(self, info: ModelInfo) -> None:
        effort = self._config.settings.reasoning_effort
        if effort is None:
            return
        if not info.may_accept("reasoning"):
            self._warn(f"{self._model} does not reason, so reasoning_effort is not sent.")
        elif info.must_reason if effort == "none" else info.efforts and effort not in info.efforts:
            choices = as_label(", ".join(info.efforts)) or "another"
            raise Refused(
                f"{self._model} does not take reasoning_effort '{effort}'.", hint=f"Choose {choices}."
            )

    def _refuse_bad_key(self, exchange: Exchange) -> None:
        # A 403 may also come from a proxy, or mean that the key may chat but not list models.
        if exchange.status == 401 or (exchange.status == 403 and "key" in describe(exchange).lower()):
            problem = "rejected the key" if self._endpoint.key else "needs a key"
            raise Refused(
                f"{self._endpoint.label} {problem} ({describe(exchange)}).", hint=self._endpoint.key_hint
            )

    async def _get(self, path: str) -> Exchange:
        exchange = Exchange()
        try:
            async with asyncio.timeout(CHECK_TIMEOUT_S):
                await self._connection.send(path, exchange)
        except TimeoutError:
            exchange.failure = f"no answer in {CHECK_TIMEOUT_S:g} s"
        return exchange


async def look_up(config: PlayerConfig) -> ModelInfo:
    """Refuses a missing or bad key and an unknown model."""
    from decision_ra.players.model.connection import Connection

    endpoint = endpoint_for(config)
    async with aclosing(Connection(endpoint)) as connection:
        return await Preflight(config, endpoint, connection, warn=lambda _: None).run()
