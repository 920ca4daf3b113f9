"""What a server's /models says of a model."""

from dataclasses import dataclass
from typing import Any

from decision_ra.players.model.costs import Prices
from decision_ra.players.model.exchange import as_amount, as_count, as_list, as_object

# These choose among a model's providers or add a feature, and are not listed as models.
_ROUTING_SUFFIXES = ("nitro", "floor", "online", "exacto")


@dataclass(frozen=True)
class ModelInfo:
    """An empty field means that the server did not say."""

    parameters: tuple[Any, ...] = ()
    efforts: tuple[str, ...] = ()
    must_reason: bool = False
    context_length: int = 0
    max_completion_tokens: int = 0
    prices: Prices | None = None

    def may_take(self, parameter: str) -> bool:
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
    return ModelInfo(
        parameters=tuple(as_list(entry.get("supported_parameters"))),
        efforts=tuple(
            effort for effort in as_list(reasoning.get("supported_efforts")) if isinstance(effort, str)
        ),
        must_reason=reasoning.get("mandatory") is True,
        context_length=as_count(entry.get("context_length") or entry.get("max_model_len")),
        max_completion_tokens=as_count(as_object(entry.get("top_provider")).get("max_completion_tokens")),
        prices=None if prompt is None or completion is None else Prices(prompt, completion),
    )
