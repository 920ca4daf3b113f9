"""An HTTP response: reading JSON of unknown shape from it, and deciding what a failure calls for."""

import json
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any, Literal

from decision_ra.system.secrets import redact
from decision_ra.system.text import one_line

MAX_BODY_BYTES = 16_000_000

_KEEP_ALIVE_COMMENTS = re.compile(r"(?:\s*+:[^\n{]*+)*+")
Remedy = Literal["retry", "moderated", "bad_key", "no_credit", "too_long", "simplify", "rejected"]

_MODERATED = re.compile(
    r"moderat|flagged|guardrail|refusal|safety|content[ _-]?(?:filter|policy|management)|prohibited",
    re.IGNORECASE,
)
_TOO_LONG = re.compile(
    r"context[ _-]?(?:length|size|window)|too long|maximum context|token limit exceeded", re.IGNORECASE
)
_UNKNOWN_MODEL = re.compile(
    r"not a valid model|invalid model|unknown model|no such model|model_not_found"
    r"|model\W+(?:\S{1,200} )?(?:was )?(?:not found|does not exist)",
    re.IGNORECASE,
)
_BAD_KEY = re.compile(
    r"(?:invalid|incorrect)[ _]api[ _]key|key (?:is )?(?:not valid|disabled)", re.IGNORECASE
)
_ABOUT_THE_FORMAT = re.compile(r"response_format|json_schema|grammar|structured.output", re.IGNORECASE)
_TRANSIENT_STATUSES = (408, 409, 423, 425, 429, 499)


@dataclass
class Exchange:
    """One HTTP request, as far as it got."""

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


@dataclass(frozen=True)
class Failure:
    """A request that the server did not complete."""

    remedy: Remedy
    detail: str


def failure_in(exchange: Exchange) -> Failure | None:
    """None when the response holds a choice that did not end in an error."""
    choice = as_object(first_of(exchange.document.get("choices")))
    if exchange.succeeded and choice and not _error(exchange) and choice.get("finish_reason") != "error":
        return None
    return Failure(_remedy(exchange), describe(exchange))


def describe(exchange: Exchange) -> str:
    if exchange.failure and not _error(exchange):
        return f"{'connection lost' if exchange.sent else 'no connection'}: {as_label(exchange.failure)}"
    error = _error(exchange)
    metadata = as_object(error.get("metadata"))
    parts = (error.get("message"), metadata.get("provider_name"), metadata.get("raw"))
    message = ": ".join(filter(None, (as_label(part, 300) for part in parts)))
    if error and exchange.succeeded:
        return f"error {_status(exchange)} inside HTTP {exchange.status}: {message or 'no reason given'}"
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


def _error(exchange: Exchange) -> dict[str, Any]:
    document = exchange.document
    error = document.get("error") or as_object(first_of(document.get("choices"))).get("error")
    if isinstance(error, str):
        return {"message": error}
    return as_object(error) or (document if "message" in document and not exchange.succeeded else {})


def _status(exchange: Exchange) -> int:
    if not exchange.succeeded:
        return exchange.status or 503
    error = _error(exchange)
    code = as_count(error.get("code")) or as_count(error.get("http_status"))
    return code if 400 <= code < 600 else 502


def _remedy(exchange: Exchange) -> Remedy:
    status, error = _status(exchange), _error(exchange)
    metadata = as_object(error.get("metadata"))
    labels = (error.get("code"), error.get("type"), metadata.get("error_type"))
    words = " ".join([describe(exchange), *filter(None, map(as_label, labels))])
    if _is_transient(exchange, status, error):
        return "retry"
    if status == 402 or "insufficient_quota" in words:
        return "no_credit"
    if status == 401 or (status in (400, 403) and _BAD_KEY.search(words)):
        return "bad_key"
    if status in (400, 403) and (_MODERATED.search(words) or "reasons" in metadata):
        return "moderated"
    if status == 403:
        return "no_credit" if re.search("limit exceeded|credit", words, re.IGNORECASE) else "rejected"
    if status == 413 or (status < 429 and _TOO_LONG.search(words)):
        return "too_long"
    if status >= 500 or status in _TRANSIENT_STATUSES:
        return "simplify" if status in (500, 501) and _ABOUT_THE_FORMAT.search(words) else "retry"
    return "simplify" if status in (400, 404, 422) and not _UNKNOWN_MODEL.search(words) else "rejected"


def _is_transient(exchange: Exchange, status: int, error: dict[str, Any]) -> bool:
    """Whether a retry may help, whatever the status says."""
    return (
        as_object(error.get("availability")).get("retryable") is True
        or as_object(error.get("metadata")).get("limit_source") == "openrouter_in_flight_budget"
        # An HTML page comes from a proxy or a firewall, and not from the API.
        or (status in (400, 403) and exchange.body.startswith(b"<"))
    )


def parse_retry_after(header: str | None) -> float | None:
    """Retry-After is seconds or a date."""
    if header is None or as_amount(header) is not None:
        return as_amount(header)
    try:
        when = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return None
    return max(0.0, (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
