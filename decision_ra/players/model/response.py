"""An HTTP response: reading JSON of unknown shape from it, and describing its error."""

import json
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any

from decision_ra.system.secrets import redact
from decision_ra.system.text import one_line

MAX_BODY_BYTES = 16_000_000

_KEEP_ALIVE_COMMENTS = re.compile(r"(?:\s*+:[^\n{]*+)*+")


@dataclass
class Exchange:
    """One HTTP request, as far as it got."""

    sent: bool = False
    status: int | None = None
    retry_after: str | None = None
    rate_limit_reset: str | None = None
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
    """Text from a server, made safe for a message or a record."""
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


def describe(exchange: Exchange) -> str:
    if exchange.failure and not error_in(exchange):
        return f"{'connection lost' if exchange.sent else 'no connection'}: {as_label(exchange.failure)}"
    error = error_in(exchange)
    metadata = as_object(error.get("metadata"))
    parts = (error.get("message"), metadata.get("provider_name"), metadata.get("raw"))
    message = ": ".join(filter(None, (as_label(part, 300) for part in parts)))
    if error and exchange.succeeded:
        what = f"error {status}" if (status := stated_status(exchange)) else "an error"
        return f"{what} inside HTTP {exchange.status}: {message or 'no reason given'}"
    return f"HTTP {exchange.status}: {message or _describe_body(exchange)}"


def _describe_body(exchange: Exchange) -> str:
    if exchange.status in range(300, 400):
        return "a redirect, which is never followed"
    if not exchange.body:
        return "an empty body"
    if exchange.body.startswith(b"<"):
        return "an HTML page"
    if exchange.succeeded:
        return "an unexpected body"
    return as_label(exchange.body[:10_000].decode(errors="replace")) or "an unexpected body"


def error_in(exchange: Exchange) -> dict[str, Any]:
    document = exchange.document
    choices = document.get("choices")
    error = document.get("error") or as_object(first_of(choices)).get("error")
    if isinstance(error, str):
        return {"message": error}
    return as_object(error) or (document if isinstance(document.get("message"), str) and not choices else {})


def stated_status(exchange: Exchange) -> int | None:
    """The status of a failure, which may be inside a 200. None if the server gave none."""
    if not exchange.succeeded:
        return exchange.status
    error = error_in(exchange)
    code = as_count(error.get("code")) or as_count(error.get("http_status"))
    return code if 400 <= code < 600 else None


def parse_retry_after(header: str | None) -> float | None:
    """Retry-After is seconds or a date."""
    if header is None or as_amount(header) is not None:
        return as_amount(header)
    try:
        when = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return None
    return max(0.0, (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
