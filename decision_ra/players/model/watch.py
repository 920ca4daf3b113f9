"""Signs that a game is not the test its user thinks it is."""

import re
from collections.abc import Iterator

from decision_ra.records.log import Call

# Tokenizers split text at about these places before they split further.
_PIECE = re.compile(r"[A-Za-z]+|[0-9]{1,3}|[^\sA-Za-z0-9]+")
_LEAST_TOKENS_PER_PIECE = 0.7
_MOST_CHARACTERS_PER_TOKEN = 5


class Watch:
    def __init__(self, provider: str | None) -> None:
        """`provider` served the last turn before a resume."""
        self._provider = provider
        self._changes: set[tuple[str, str]] = set()
        self._told_of_cut = False

    def warnings(self, call: Call, prompt: str) -> Iterator[str]:
        """Each is given once."""
        before, self._provider = self._provider, call.provider or self._provider
        if (
            before
            and call.provider
            and before != call.provider
            and (before, call.provider) not in self._changes
        ):
            self._changes.add((before, call.provider))
            yield (
                f"warning: the provider changed from {before} to {call.provider}, and providers can "
                "differ in quality. Pin one with `provider` in a roster."
            )
        counted = call.usage.prompt_tokens if call.usage else 0
        if counted and not self._told_of_cut and counted < (least := _least_tokens(prompt)):
            self._told_of_cut = True
            yield (
                f"warning: the prompt seems to have been cut: the server counted {counted} tokens, and it "
                f"holds at least {least}. Raise the server's context length (Ollama: OLLAMA_CONTEXT_LENGTH)."
            )


def _least_tokens(prompt: str) -> int:
    by_pieces = len(_PIECE.findall(prompt)) * _LEAST_TOKENS_PER_PIECE
    return int(min(by_pieces, len(prompt) / _MOST_CHARACTERS_PER_TOKEN))
