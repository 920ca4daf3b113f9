"""Estimates, for a game's cost before it begins and for calls whose cost is not reported."""

from dataclasses import dataclass

from decision_ra.records.config import PlayerConfig

CHARACTERS_PER_TOKEN = 3
TYPICAL_PROMPT_TOKENS = 7_000
TYPICAL_COMPLETION_TOKENS = 1_500


@dataclass(frozen=True)
class Prices:
    """USD a token."""

    prompt: float
    completion: float

    def of(self, prompt_tokens: int, completion_tokens: int) -> float:
        return prompt_tokens * self.prompt + completion_tokens * self.completion


FREE = Prices(0, 0)
ASSUMED_PRICES = Prices(3e-6, 15e-6)
"""On the dear side, so that a cost limit errs towards stopping early."""

_PRESET_PRICES = {
    "anthropic/claude-sonnet-5": Prices(2e-6, 10e-6),
    "openai/gpt-5.6-terra": Prices(2e-6, 12e-6),
    "google/gemini-3.8-flash": Prices(0.825e-6, 4.125e-6),
}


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


def turn_cost(config: PlayerConfig, prices: Prices) -> float:
    own_prompt = len(config.settings.prompt or "") // CHARACTERS_PER_TOKEN
    return prices.of(TYPICAL_PROMPT_TOKENS + own_prompt, typical_completion_tokens(config))
