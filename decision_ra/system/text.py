"""Text from users and models, made safe to store and to show."""

import difflib
import hashlib
import re
import shlex
from collections.abc import Iterable

# Control characters, line separators and the marks that reverse the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")
# Some locales split cells at a semicolon, so what follows one can start a cell too.
_FORMULA_START = re.compile(r'(^|;)(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])')


def well_formed(text: str) -> str:
    """Without lone surrogates, which no UTF-8 file can hold."""
    return text.encode(errors="replace").decode()


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", well_formed(text))


def one_line(text: str, limit: int | None = None) -> str:
    """Printable, with single spaces, and cut to `limit` characters."""
    line = " ".join(printable(text).split())
    return line if limit is None or len(line) <= limit else line[: limit - 1] + "…"


def without_formulas(text: str) -> str:
    """With an apostrophe wherever a spreadsheet would begin to run the text as a formula."""
    return _FORMULA_START.sub(r"\1'", text)


def markdown(text: str) -> str:
    """On one line, and escaped so that it stays text, also in a table."""
    escaped = re.sub(r"[\\`*_\[\]|#~$]", r"\\\g<0>", one_line(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def shell_word(path: object) -> str:
    """A path as a word of a printed command, where it cannot pass for an option either."""
    return shlex.quote(f"./{path}" if str(path).startswith("-") else str(path))


def nearest(word: str, choices: Iterable[str], count: int = 3) -> list[str]:
    by_lower_case = {choice.lower(): choice for choice in choices}
    matches = difflib.get_close_matches(word[:100].lower(), by_lower_case, count, cutoff=0.5)
    return [by_lower_case[match] for match in matches]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def percent(probability: float) -> str:
    """Only what is certain is given as 0% or 100%."""
    return f"{probability if probability in (0, 1) else min(max(probability, 0.01), 0.99):.0%}"
