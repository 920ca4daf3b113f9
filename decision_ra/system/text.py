"""Text from users and models, made safe to store and to show."""

import difflib
import hashlib
import re
from collections.abc import Iterable

# Control characters, line separators and the marks that reverse the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")


def well_formed(text: str) -> str:
    """Without lone surrogates, which no UTF-8 file can hold."""
    return text.encode(errors="replace").decode()


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", well_formed(text))


def one_line(text: str, limit: int | None = None) -> str:
    """Printable, with single spaces, and cut to `limit` characters."""
    line = " ".join(printable(text).split())
    return line if limit is None or len(line) <= limit else line[: limit - 1] + "…"


def nearest(word: str, choices: Iterable[str], count: int = 3) -> list[str]:
    by_lower_case = {choice.lower(): choice for choice in choices}
    matches = difflib.get_close_matches(word[:100].lower(), by_lower_case, count, cutoff=0.5)
    return [by_lower_case[match] for match in matches]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
