"""What a failed request means: wait, ask for less, stop the game, or count it against the model."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from decision_ra.players.model.exchange import Exchange, as_count, as_label, as_object, first_of

Remedy = Literal["retry", "moderated", "bad_key", "no_credit", "too_long", "ask_less", "rejected"]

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


@dataclass(frozen=True)
class Failure:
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
    return f"HTTP {exchange.status}: {message or _what_came(exchange)}"


def _what_came(exchange: Exchange) -> str:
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
        return "ask_less" if status in (500, 501) and _ABOUT_THE_FORMAT.search(words) else "retry"
    return "ask_less" if status in (400, 404, 422) and not _UNKNOWN_MODEL.search(words) else "rejected"


def _is_transient(exchange: Exchange, status: int, error: dict[str, Any]) -> bool:
    """Whatever the status says."""
    return (
        as_object(error.get("availability")).get("retryable") is True
        or as_object(error.get("metadata")).get("limit_source") == "openrouter_in_flight_budget"
        # A page from something in between, such as a firewall's challenge.
        or (status in (400, 403) and exchange.body.startswith(b"<"))
    )
