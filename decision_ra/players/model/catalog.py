"""What a server's /models says about a model, and what its calls are likely to cost."""

from dataclasses import dataclass
from typing import Any

from decision_ra.players.model.response import as_amount, as_count, as_list, as_object
from decision_ra.records.config import PlayerConfig

CHARACTERS_PER_TOKEN = 3
TYPICAL_PROMPT_TOKENS = 7_000
TYPICAL_COMPLETION_TOKENS = 1_500
_SYSTEM_PROMPT_TOKENS = 4_000
"""The part of the typical prompt that is the same in every turn."""
_TOKENS_BY_EFFORT = {
    "none": 500,
    "minimal": 600,
    "low": 900,
    "medium": TYPICAL_COMPLETION_TOKENS,
    "high": 3_000,
    "xhigh": 5_000,
    "max": 8_000,
}
"""A reply with its reasoning. These are assumptions: no provider gives figures, and none was measured."""
_DEFAULT_EFFORTS = {"anthropic/claude-sonnet-5": "high"}
# These choose among a model's providers or add a feature, and are not listed as models.
_ROUTING_SUFFIXES = ("nitro", "floor", "online", "exacto")


@dataclass(frozen=True)
class Prices:
    """USD per token."""

    prompt: float
    completion: float
    cached: float | None = None
    """Of a prompt token that is read from the cache, if that is known."""

    def of(self, prompt_tokens: int, completion_tokens: int) -> float:
        return prompt_tokens * self.prompt + completion_tokens * self.completion


FREE = Prices(0, 0)
ASSUMED_PRICES = Prices(3e-6, 15e-6)
"""These are high, so that a cost limit stops a game too early rather than too late."""

_PRESET_PRICES = {
    "anthropic/claude-sonnet-5": Prices(2e-6, 10e-6, cached=0.2e-6),
    "openai/gpt-5.6-terra": Prices(2e-6, 12e-6),
    "google/gemini-3.8-flash": Prices(0.825e-6, 4.125e-6),
}


@dataclass(frozen=True)
class TurnPrice:
    expected_usd: float
    reserved_usd: float | None
    """What a budget sets aside. None is for a local server, where only a first answer shows if it charges."""
    basis: str
    """Where the expected cost comes from, in words."""


@dataclass(frozen=True)
class ModelInfo:
    """An empty field means that the server did not say."""

    parameters: tuple[Any, ...] = ()
    efforts: tuple[str, ...] = ()
    must_reason: bool = False
    context_length: int = 0
    max_completion_tokens: int = 0
    prices: Prices | None = None

    def may_accept(self, parameter: str) -> bool:
        return not self.parameters or parameter in self.parameters


def listed_models(document: dict[str, Any]) -> dict[str, dict[str, Any]]:
    entries = map(as_object, as_list(document.get("data")))
    return {entry["id"]: entry for entry in entries if isinstance(entry.get("id"), str)}


def find_model(model: str, listed: dict[str, dict[str, Any]]) -> ModelInfo | None:
    base, _, suffix = model.rpartition(":")
    for name in (model, base if suffix in _ROUTING_SUFFIXES else f"{model}:latest"):
        by_slug = (entry for entry in listed.values() if entry.get("canonical_slug") == name)
        if entry := listed.get(name) or next(by_slug, None):
            return model_info(entry)
    return None


def model_info(entry: dict[str, Any]) -> ModelInfo:
    pricing, reasoning = as_object(entry.get("pricing")), as_object(entry.get("reasoning"))
    prompt, completion = as_amount(pricing.get("prompt")), as_amount(pricing.get("completion"))
    cached = as_amount(pricing.get("input_cache_read")) or None
    return ModelInfo(
        parameters=tuple(as_list(entry.get("supported_parameters"))),
        efforts=tuple(
            effort for effort in as_list(reasoning.get("supported_efforts")) if isinstance(effort, str)
        ),
        must_reason=reasoning.get("mandatory") is True,
        context_length=as_count(entry.get("context_length") or entry.get("max_model_len")),
        max_completion_tokens=as_count(as_object(entry.get("top_provider")).get("max_completion_tokens")),
        prices=None if prompt is None or completion is None else Prices(prompt, completion, cached),
    )


def known_prices(config: PlayerConfig, listed: Prices | None) -> Prices | None:
    if listed:
        return listed
    if config.kind == "local":
        # A server that takes no key has nobody to bill.
        return None if config.settings.key_variable else FREE
    model = config.model or ""
    return FREE if model.endswith(":free") else _PRESET_PRICES.get(model)


def typical_completion_tokens(config: PlayerConfig) -> int:
    return min(TYPICAL_COMPLETION_TOKENS, config.settings.max_tokens or TYPICAL_COMPLETION_TOKENS)


def price_turn(config: PlayerConfig, listed: Prices | None) -> TurnPrice:
    """The reserve counts on no cache, and on no saving from a low effort."""
    known = known_prices(config, listed)
    if known == FREE:
        is_local = config.kind == "local"
        return TurnPrice(0, None, "assuming that its server is free") if is_local else TurnPrice(0, 0, "free")
    prices, settings = known or ASSUMED_PRICES, config.settings
    effort = settings.reasoning_effort or _DEFAULT_EFFORTS.get(config.model or "", "default")
    written = _TOKENS_BY_EFFORT.get(effort, TYPICAL_COMPLETION_TOKENS)
    written = min(written, settings.max_tokens or written)
    own_prompt = len(settings.prompt or "") // CHARACTERS_PER_TOKEN
    read = TYPICAL_PROMPT_TOKENS + own_prompt
    reserved = prices.of(read, max(written, typical_completion_tokens(config)))
    expected, caching = prices.of(read, written), "no cache discount"
    if prices.cached is not None and prices.cached < prices.prompt:
        expected -= (_SYSTEM_PROMPT_TOKENS + own_prompt) * (prices.prompt - prices.cached)
        caching = "a cached system prompt"
    source = "its listed price" if listed else "the preset's price" if known else "an assumed high price"
    basis = f"at {source}, assuming {written:,} output tokens a turn at {effort} effort and {caching}"
    return TurnPrice(expected, reserved, basis)
