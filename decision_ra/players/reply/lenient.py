"""A forgiving JSON parser that never completes what was left open, and reads each character once.

Libraries that repair JSON close open brackets, which turns `"x": 4`, cut from `"x": 45`, into an order.
"""

import math
import re
from dataclasses import dataclass
from typing import Any, Literal

from decision_ra.system.secrets import redact

Ending = Literal["closed", "cut", "broken"]

MAX_DEPTH = 32

_PROSE_KEYS = ("thoughts", "thought", "notes", "note", "reasoning", "reason", "analysis", "comment", "plan")

_CLOSING_QUOTES = {'"': '"', "'": "'", "\u201c": '\u201d\u201c"', "\u201d": "\u201d", "\u2018": "\u2019"}
_UP_TO_QUOTE = {
    opening: re.compile(rf"(?:[^\\{closing}]++|\\.)*+", re.DOTALL)
    for opening, closing in _CLOSING_QUOTES.items()
}
_BLANK = re.compile(r"(?:[\s\ufeff\u200b]++|(?://|#)[^\n]*+|/\*.*?(?:\*/|\Z))*+", re.DOTALL)
_WORD = re.compile(r"[A-Za-z_][\w.-]*+|-Infinity")
_NUMBER = re.compile(r"[-+]?(?:[0-9]++(?:\.[0-9]*+)?+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?+(?![\w.])")
_CONSTANTS = {"true": True, "false": False, "null": None, "none": None, "undefined": None}
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"} | {same: same for same in "\"'\\/\n"}
# What may follow the quote that really ends a piece of prose: the next key, or the object's end.
_AFTER_PROSE = re.compile(
    r"""\s*+(?: ,?\s*+ (?: \} | \Z | ``` | //\s | /\* | \#\s )
             | (?:,|(?<=\s))\s*+ ["'\u201c] (?:[^"'\u201d\\\n]|\\.){0,80}+ ["'\u201d] \s*+ :
             | ,\s*+ (?:commands|notes|thoughts) \s*+ : )""",
    re.VERBOSE,
)
_ONLY_A_FENCE_REMAINS = re.compile(r"```|[\w.+-]{0,40}+\s*+\Z")
_MORE_ITEMS = re.compile(r"\}\s*+[,\]]")


@dataclass(frozen=True)
class Parsed:
    value: Any
    """For unclosed JSON, its containers so far, without any unfinished string or number."""
    end: int
    ending: Ending
    guessed: bool
    """Whether the parser had to guess which of several quotes ends a string."""
    unclosed: tuple[Any, ...]
    repeated_key: str | None

    def is_whole(self, value: Any) -> bool:
        return not any(value is container for container in self.unclosed)


def parse_at(text: str, start: int) -> Parsed:
    """Parse the object or list that opens at `start`."""
    parser = _Parser(text, start)
    found: list[Any] = []
    ending: Ending = "closed"
    try:
        parser.value_into(found, None)
    except _Stop:
        ending = "cut" if _ONLY_A_FENCE_REMAINS.match(text, parser.at) else "broken"
    return Parsed(found[0], parser.at, ending, parser.guessed, tuple(parser.unclosed), parser.repeated_key)


class _Stop(Exception):
    """The text ends here, or makes no sense from here."""


class _Parser:
    def __init__(self, text: str, start: int) -> None:
        self.text = text
        self.at = start
        self.guessed = False
        self.repeated_key: str | None = None
        self.unclosed: list[Any] = []

    def value_into(self, parent: Any, key: str | None) -> None:
        """A container joins its parent before it is filled, so that a cut leaves what came before it."""
        first = self._peek()
        nests = first in "{[("
        if nests and len(self.unclosed) >= MAX_DEPTH:
            raise _Stop
        value = ({} if first == "{" else []) if nests else self._scalar(first, key)
        if key is None:
            parent.append(value)
        else:
            parent[key] = value
        if nests:
            self.at += 1
            self.unclosed.append(value)
            if isinstance(value, dict):
                self._members(value)
            else:
                self._items(value, "]" if first == "[" else ")")
            self.unclosed.pop()

    def _members(self, members: dict[str, Any]) -> None:
        separated = True
        while (first := self._peek()) != "}":
            if first == ",":
                self.at += 1
            elif first in _CLOSING_QUOTES or separated:
                key = self._string(first) if first in _CLOSING_QUOTES else self._match(_WORD)
                if self._peek() != ":":
                    raise _Stop
                self.at += 1
                key = key.strip().lower()
                if key in members:
                    self.repeated_key = key
                self.value_into(members, key)
            else:
                raise _Stop
            separated = first == ","
        self.at += 1

    def _items(self, items: list[Any], closing: str) -> None:
        separated = True
        while (first := self._peek()) != closing:
            if first == ",":
                self.at += 1
            elif first == "}" and len(self.unclosed) == 2 and not _MORE_ITEMS.match(self.text, self.at):
                return  # The reply's own brace closes a list whose bracket was forgotten.
            elif separated or first == "{":
                self.value_into(items, None)
            else:
                raise _Stop
            separated = first == ","
        self.at += 1

    def _scalar(self, first: str, key: str | None) -> Any:
        if first in _CLOSING_QUOTES:
            return self._string(first, prose=key in _PROSE_KEYS)
        is_word = _WORD.match(self.text, self.at)
        token = self._match(_WORD if is_word else _NUMBER)
        self._peek()  # At the very end, it may be the start of a longer one.
        return _CONSTANTS.get(token.lower(), token) if is_word else _number(token)

    def _string(self, quote: str, *, prose: bool = False) -> str:
        start = self.at = self.at + 1
        open_braces, stray_quotes = 0, False
        while True:
            piece = self._match(_UP_TO_QUOTE[quote])
            if self.at >= len(self.text) or self.text[self.at] == "\\":
                self.at = len(self.text)
                raise _Stop
            self.at += 1
            open_braces += piece.count("{") - piece.count("}")
            in_quoted_object = stray_quotes and open_braces > 0
            if not prose or (not in_quoted_object and _AFTER_PROSE.match(self.text, self.at)):
                return _unescape(self.text[start : self.at - 1])
            self.guessed = stray_quotes = True

    def _peek(self) -> str:
        if self.text[self.at : self.at + 1] not in '{}[]:,"0123456789':  # This test only saves time.
            self._match(_BLANK)
        if self.at >= len(self.text):
            raise _Stop
        return self.text[self.at]

    def _match(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self.text, self.at)
        if match is None:
            raise _Stop
        self.at = match.end()
        return match[0]


def _number(token: str) -> int | float | str:
    """A number too large for JSON libraries stays text, which no command accepts as a number."""
    if token.lstrip("+-").isdigit():
        return int(token) if len(token) <= 18 else f"{token[:18]}…"
    return float(token) if math.isfinite(float(token)) else f"{token[:18]}…"


def _unescape(raw: str) -> str:
    if "\\" not in raw:
        return raw

    def character(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, escape[0])

    paired = _ESCAPE.sub(character, raw).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return redact(paired)
