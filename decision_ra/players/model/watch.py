"""Signs that a game is not the test its user thinks it is."""

import re
from collections.abc import Iterator

from decision_ra.records.log import Call

# Tokenizers split text at about these places before they split further.
_PIECE = re.compile(r"[A-Za-z]+|[0-9]{1,3}|[^\sA-Za-z0-9]+")
_LEAST_TOKENS_PER_PIECE = 0.7
_MOST_CHARACTERS_PER_TOKEN = 5
_TELLING_DIFFERENCE = 50
"""Two prompts that differ by this many characters do not come to the same count by chance."""


class Watch:
    """Gives each warning once."""

    def __init__(self, provider: str | None) -> None:
        """`provider` served the last turn before a resume."""
        self._provider = provider
        self._changes: set[tuple[str, str]] = set()
        self._length_by_count: dict[int, int] = {}
        self._told_of_cut = False

    def warnings(self, call: Call, prompt: str) -> Iterator[str]:
        before, now = self._provider, call.provider
        self._provider = now or before
        if before and now and before != now and (before, now) not in self._changes:
            self._changes.add((before, now))
            yield (
                f"warning: the provider changed from {before} to {now}, and providers can differ in quality. "
                "Pin one with `provider` in a roster."
            )
        counted = call.usage.prompt_tokens if call.usage else 0
        if counted and not self._told_of_cut and self._seems_cut(counted, prompt):
            self._told_of_cut = True
            yield (
                f"warning: the prompt seems to have been cut: the server counted only {counted} tokens in "
                f"{len(prompt)} characters. Raise its context length (Ollama: OLLAMA_CONTEXT_LENGTH)."
            )

    def _seems_cut(self, counted: int, prompt: str) -> bool:
        by_pieces = len(_PIECE.findall(prompt)) * _LEAST_TOKENS_PER_PIECE
        if counted < min(by_pieces, len(prompt) / _MOST_CHARACTERS_PER_TOKEN):
            return True
        # A slighter cut shows as a count that sticks at the size of a context.
        is_context_size = min(counted % 1024, -counted % 1024) <= 4
        first_length = self._length_by_count.setdefault(counted, len(prompt))
        return is_context_size and abs(len(prompt) - first_length) >= _TELLING_DIFFERENCE
