"""What came of one HTTP request, and ways to read JSON of unknown shape from it."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from decision_ra.system.secrets import redact
from decision_ra.system.text import one_line

MAX_BODY_BYTES = 16_000_000

_KEEP_ALIVE_COMMENTS = re.compile(r"(?:\s*+:[^\n{]*+)*+")


@dataclass
class Exchange:
    sent: bool = False
    status: int | None = None
    retry_after: str | None = None
    body: bytearray = field(default_factory=bytearray, repr=False)
    failure: str | None = None
    """Why the connection failed."""

    @property
    def succeeded(self) -> bool:
        return self.status is not None and 200 <= self.status < 300

    @property
    def too_large(self) -> bool:
        return len(self.body) > MAX_BODY_BYTES

    @cached_property
    def document(self) -> dict[str, Any]:
        """Empty unless the body is a JSON object. Unlike orjson, `json` takes NaN and lone surrogates."""
        text = self.body.decode("utf-8-sig", errors="replace")
        comments = _KEEP_ALIVE_COMMENTS.match(text)
        try:
            document = json.loads(text[comments.end() if comments else 0 :], parse_int=_integer, strict=False)
        except (ValueError, RecursionError):
            return {}
        return as_object(first_of(document) if isinstance(document, list) else document)


def as_object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def first_of(value: Any) -> Any:
    return next(iter(as_list(value)), None)


def as_label(value: Any, limit: int = 200) -> str | None:
    """Text from a server, fit for a message or a record."""
    return one_line(redact(value)[: limit * 10], limit) or None if isinstance(value, str) else None


def as_amount(value: Any) -> float | None:
    """A plausible count or price, which may be written as text."""
    try:
        amount = float(value)
    except (TypeError, ValueError):
        return None
    return amount if 0 <= amount < 1e9 and not isinstance(value, bool) else None


def as_count(value: Any) -> int:
    return int(as_amount(value) or 0)


def _integer(digits: str) -> int | None:
    return int(digits) if len(digits) < 20 else None
