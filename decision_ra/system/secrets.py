"""Keys stay out of files, messages and child processes."""

import os

KEY_VARIABLE = "OPENROUTER_API_KEY"
_SHORTEST_SECRET = 8  # Hiding a placeholder such as "x" would shred ordinary text.

_known: set[str] = set()


def keep_secret(value: str) -> None:
    _known.add(value)


def _secrets() -> list[str]:
    values = {*_known, os.environ.get(KEY_VARIABLE, "").strip()}
    return sorted((value for value in values if len(value) >= _SHORTEST_SECRET), key=len, reverse=True)


def redact(text: str) -> str:
    for secret in _secrets():
        text = text.replace(secret, "[key]")
    return text


def child_environment(**extra: str) -> dict[str, str]:
    """This process's environment without any key, whatever variable holds it."""
    kept = {name: value for name, value in os.environ.items() if redact(value) == value}
    kept.pop(KEY_VARIABLE, None)
    return kept | extra
