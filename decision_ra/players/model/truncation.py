"""Finding out whether a server read only part of a prompt, as Ollama does without saying so.

A low count of tokens is only a doubt, since servers leave cached tokens out of it, estimate it or make it up.
What settles it is that the count does not grow with the prompt.
"""

import re
import secrets
from collections.abc import Awaitable, Callable

from decision_ra.records.log import Call

# Tokenizers split text at about these places before they split further.
_PIECE = re.compile(r"[A-Za-z]+|[0-9]{1,3}|[^\sA-Za-z0-9]+")
_LEAST_TOKENS_PER_PIECE = 0.75
"""Those of Llama 3, Llama 4 and Mistral make 1.1 to 1.5 of our prompts."""
_SMALLEST_CONTEXT = 500
_LEAST_GROWTH = 0.7
"""The share of the expected growth by which the count of a continued prompt must grow."""
_PADDING = " x" * 32
_MESSAGE_PADDING = " x" * 12
"""No fewer tokens than a template puts around a message."""


def tokens_read(call: Call) -> int:
    """0 if the server did not say."""
    if call.usage is None:
        return 0
    counted, cached = call.usage.prompt_tokens, call.usage.cached_tokens
    return counted + cached if cached > counted else counted


class TruncationCheck:
    def __init__(self) -> None:
        self._reference: tuple[int, str] | None = None
        """The count and the text of the last prompt that was read whole."""
        self._counts_too_few = False
        self._longest_cleared = 0
        self._least_growth = _LEAST_GROWTH

    def remember(self, call: Call, prompt: str) -> None:
        if (count := tokens_read(call)) and not _is_context_size(count):
            self._reference = count, prompt

    def doubts(self, call: Call, prompt: str) -> bool:
        count = tokens_read(call)
        if count < _SMALLEST_CONTEXT or len(prompt) <= self._longest_cleared:
            return False
        if self._counts_too_few:
            return _is_context_size(count)
        if _is_too_few(count, prompt):
            return True
        if self._reference is None:
            return count % 1024 in (0, 1023)
        earlier_count, earlier = self._reference
        expected = earlier_count * min(len(prompt) / len(earlier), _pieces(prompt) / _pieces(earlier))
        if _is_context_size(count) or (count + 1) % 1000 <= 3:
            return count + 1 < expected
        # From a conversation Ollama drops whole messages, the oldest first, and any count may be left.
        continues = prompt != earlier and prompt.startswith(earlier)
        return continues and count - earlier_count < self._least_growth * (expected - earlier_count)

    async def is_cut(
        self, call: Call, prompt: str, messages: int, send: Callable[[str], Awaitable[Call]]
    ) -> bool:
        """`send` asks the model with a text as the only message."""
        text = prompt + _MESSAGE_PADDING * max(messages - 2, 0)
        # Each text has a new beginning, so that none of it is in a cache.
        shorter = await send(f"{secrets.token_hex(2)} {text}")
        longer = await send(f"{secrets.token_hex(2)}{_PADDING} {text}")
        count = tokens_read(longer)
        are_comparable = (shorter.model, shorter.provider) == (longer.model, longer.provider)
        is_stuck = are_comparable and 0 < count <= tokens_read(shorter)
        if is_stuck and (_is_context_size(count) or tokens_read(await send("Hello")) < count):
            return True
        self._longest_cleared = len(prompt)
        self._least_growth = 0  # Its template may leave out earlier thinking.
        self._counts_too_few |= is_stuck or _is_too_few(tokens_read(call), prompt)
        return False


def _pieces(text: str) -> int:
    return len(_PIECE.findall(text))


def _is_too_few(count: int, prompt: str) -> bool:
    return count < _pieces(prompt) * _LEAST_TOKENS_PER_PIECE


def _is_context_size(count: int) -> bool:
    """Ollama keeps the context's length, or one token less, or half of it and two more."""
    return (count + 1) % 1024 <= 3
