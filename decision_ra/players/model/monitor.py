"""Watching a player's calls for what would skew its result."""

import re
from collections.abc import Iterator

from decision_ra.records.log import Call
from decision_ra.records.model_names import is_another_model, is_router

# Tokenizers split text at about these places before they split further.
_PIECE = re.compile(r"[A-Za-z]+|[0-9]{1,3}|[^\sA-Za-z0-9]+")
_LEAST_TOKENS_PER_PIECE = 0.7
_MOST_CHARACTERS_PER_TOKEN = 5
_SIGNIFICANT_DIFFERENCE = 50
"""Two prompts that differ by this many characters do not come to the same count by chance."""


class CallMonitor:
    """Warns, once each, of another model, a change of provider or a truncated prompt."""

    def __init__(self, provider: str | None, model: str = "") -> None:
        """`provider` served the last turn before a resume, and `model` is the one that is asked."""
        self._model = model
        self._other_models: set[str] = set()
        self._provider = provider
        self._changes: set[tuple[str | None, str | None]] = set()
        self._length_by_count: dict[int, int] = {}
        self._warned_of_truncation = False

    def warnings(self, call: Call, prompt: str) -> Iterator[str]:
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
