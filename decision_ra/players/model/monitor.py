"""Watching a player's calls for what would skew its result."""

from collections.abc import Iterator

from decision_ra.records.log import Call
from decision_ra.records.model_names import is_another_model, is_router


class CallMonitor:
    """Warns, once each, of another model or a change of provider."""

    def __init__(self, provider: str | None, model: str = "") -> None:
        """`provider` served the last turn before a resume, and `model` is the one that is asked."""
        self._model = model
        self._other_models: set[str] = set()
        self._provider = provider
        self._changes: set[tuple[str | None, str | None]] = set()

    def warnings(self, call: Call) -> Iterator[str]:
        if call.model and call.model not in self._other_models and is_another_model(self._model, call.model):
            self._other_models.add(call.model)
            yield f"{call.model} answered instead of {self._model}. Check which model the server has loaded."
        before, now = self._provider, call.provider
        self._provider = now or before
        changed = before and now and before != now and not is_router(self._model)
        if changed and (before, now) not in self._changes:
            self._changes.add((before, now))
            yield (
                f"the provider changed from {before} to {now}, and providers can differ in quality. "
                "Pin one with `provider` in a roster."
            )
