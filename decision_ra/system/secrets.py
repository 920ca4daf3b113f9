"""Keys stay out of files, messages and child processes."""

import os
import re
from collections.abc import Iterable

KEY_VARIABLE = "OPENROUTER_API_KEY"
_SHORTEST_SECRET = 8  # Hiding a placeholder such as "x" would shred ordinary text.
_OPENROUTER_KEY = re.compile(r"\bsk-or-[\w-]{8,}")

_known: set[str] = set()
_variables = {KEY_VARIABLE}


def keep_secret(value: str) -> None:
    _known.add(value)


def keep_variables_secret(names: Iterable[str]) -> None:
    """Only names are recorded or sent to a worker, so each process looks up the keys for itself."""
    _variables.update(names)


def _keys() -> list[str]:
    values = {*_known, *(os.environ.get(name, "").strip() for name in tuple(_variables))}
    return sorted(filter(None, values), key=len, reverse=True)


def redact(text: str) -> str:
    for key in _keys():
        if len(key) >= _SHORTEST_SECRET:
            text = text.replace(key, "[key]")
    return text


def redact_strictly(text: str) -> str:
    """For text that nothing parses. It also hides a short key that stands as a word, and any sk-or- key."""
    text = redact(text)
    for key in _keys():
        if len(key) < _SHORTEST_SECRET:
            text = re.sub(rf"(?<!\w){re.escape(key)}(?!\w)", "[key]", text)
    return _OPENROUTER_KEY.sub("[key]", text)


def child_environment(**extra: str) -> dict[str, str]:
    """This process's environment without any key, whatever variable holds it."""
    keys = set(_keys())

    def holds_key(value: str) -> bool:
        return redact(value) != value or bool(keys & set(value.split()) or _OPENROUTER_KEY.search(value))

    kept = {name: value for name, value in os.environ.items() if not (name in _variables or holds_key(value))}
    return kept | extra
