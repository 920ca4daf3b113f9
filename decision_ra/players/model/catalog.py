"""What a server's /models says about a model, and what its calls are likely to cost."""

from dataclasses import dataclass
from typing import Any

from decision_ra.players.model.response import as_amount, as_count, as_list, as_object
from decision_ra.records.config import PlayerConfig

CHARACTERS_PER_TOKEN = 3
DEFAULT_MAX_TOKENS = 16_384
TYPICAL_PROMPT_TOKENS = 7_000
TYPICAL_COMPLETION_TOKENS = 1_500
_SYSTEM_PROMPT_TOKENS = 4_000
"""The part of the typical prompt that is the same in every turn."""
_RESERVED_CACHE_HITS = 0.8
"""A budget expects a conversation to have left the cache in the other turns, as when an opponent is slow."""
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
    cache_write: float = 0

    def of(self, prompt: float, completion: float, cached: float = 0, written: float = 0) -> float:
        """Of so many tokens. Those `cached` and those `written` to the cache are a part of `prompt`."""
        saved = 0 if self.cached is None else min(cached, prompt) * (self.prompt - self.cached)
        extra = written * max(self.cache_write - self.prompt, 0)
        return prompt * self.prompt + completion * self.completion - saved + extra


FREE = Prices(0, 0)
ASSUMED_PRICES = Prices(3e-6, 15e-6)
"""These are high, so that a cost limit stops a game too early rather than too late."""

_PRESET_PRICES = {
    "anthropic/claude-sonnet-5": Prices(2e-6, 10e-6, cached=0.2e-6, cache_write=2.5e-6),
    "openai/gpt-5.6-terra": Prices(2e-6, 12e-6, cached=0.2e-6, cache_write=2.5e-6),
    "google/gemini-3.8-flash": Prices(0.825e-6, 4.125e-6, cached=0.0825e-6),
}


@dataclass(frozen=True)
class TurnPrice:
    expected_usd: float
    reserved_usd: float | None
    """What a budget sets aside. None is for a local server or a program, where only play shows it."""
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
    cache = (
        as_amount(pricing.get("input_cache_read")) or None,
        as_amount(pricing.get("input_cache_write")) or 0,
    )
    context = (
        entry.get("context_length") or entry.get("max_model_len") or as_object(entry.get("meta")).get("n_ctx")
    )
    return ModelInfo(
        parameters=tuple(as_list(entry.get("supported_parameters"))),
        efforts=tuple(
            effort for effort in as_list(reasoning.get("supported_efforts")) if isinstance(effort, str)
        ),
        must_reason=reasoning.get("mandatory") is True,
        context_length=as_count(context),
        max_completion_tokens=as_count(as_object(entry.get("top_provider")).get("max_completion_tokens")),
        prices=None if prompt is None or completion is None else Prices(prompt, completion, *cache),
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


def reply_limit(config: PlayerConfig, info: ModelInfo) -> int:
    own = config.settings.max_tokens
    caps = (own or DEFAULT_MAX_TOKENS, info.max_completion_tokens, 0 if own else info.context_length // 2)
    return min(filter(None, caps))


def conversation_limit(config: PlayerConfig, info: ModelInfo) -> int:
    """The tokens that a request may grow to, or 0 without a conversation. The reply needs room too."""
    wanted = config.settings.memory_tokens or 0
    return (
        min(wanted, max(info.context_length - reply_limit(config, info), 1))
        if info.context_length
        else wanted
    )


def price_turn(config: PlayerConfig, info: ModelInfo, turns: int) -> TurnPrice:
    """The mean over so many turns. The reserve counts on less cache, and no saving from a low effort."""
    known = known_prices(config, info.prices)
    if known == FREE:
        is_local = config.kind == "local"
        return TurnPrice(0, None, "assuming that its server is free") if is_local else TurnPrice(0, 0, "free")
    prices, settings = known or ASSUMED_PRICES, config.settings
    effort = settings.reasoning_effort or _DEFAULT_EFFORTS.get(config.model or "", "default")
    reply = _TOKENS_BY_EFFORT.get(effort, TYPICAL_COMPLETION_TOKENS)
    reply = min(reply, settings.max_tokens or reply)
    own_prompts = len(f"{settings.prompt or ''}{settings.system_prompt or ''}") // CHARACTERS_PER_TOKEN
    system, first = _SYSTEM_PROMPT_TOKENS + own_prompts, TYPICAL_PROMPT_TOKENS + own_prompts
    limit = conversation_limit(config, info)

    def mean(reply: int, hits: float) -> float:
        total, read, cached = 0.0, first, system
        for _ in range(turns):
            total += prices.of(read, reply, hits * cached, (read - hits * cached) * bool(limit))
            longer = read + reply + first - system
            read, cached = (longer, read) if longer <= limit else (first, system)
        return total / max(turns, 1)

    reserved = mean(max(reply, typical_completion_tokens(config)), _RESERVED_CACHE_HITS * bool(limit))
    expected = mean(reply, 1)
    what = f"conversation of up to {limit:,} tokens" if limit else "system prompt"
    caching = f"an uncached {what}" if prices.cached is None else f"a cached {what}"
    source = "its listed price" if info.prices else "the preset's price" if known else "an assumed high price"
    basis = f"at {source}, assuming {reply:,} output tokens a turn at {effort} effort and {caching}"
    return TurnPrice(expected, max(reserved, expected), basis)
