"""Deciding why a server did not complete a request. Its words count for more than its status code."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from decision_ra.players.model.response import (
    Exchange,
    as_amount,
    as_label,
    as_object,
    describe,
    error_in,
    first_of,
    parse_retry_after,
    stated_status,
)

Reason = Literal[
    "outage",
    # These are waited out too, but the format may be their cause.
    "crash",
    "bad_output",
    # A simpler request may be accepted.
    "format",
    "token_limit",
    "system_role",
    "caching",
    "reasoning",
    "overflow",
    # These may or may not happen again.
    "unexplained",
    "filtered",
    "no_reply",
    "cannot_load",
    # These last.
    "bad_key",
    "no_credit",
    "budget",
    "daily_cap",
    "blocked",
    "wrong_url",
    "streams",
    "unavailable",
    "rejected",
    "prompt_cut",
]

_LASTING: dict[Reason, str] = {
    "budget": r"(?<!retry )(?<!thinking )budget[ _](?:limit |has been |is )?(?:exceeded|reached|exhausted)"
    r"|exceeded ?budget|key limit exceeded|spend(?:ing)? (?:limit|cap)|token_limit_exceeded"
    r"|openrouter_(?:\w+_budget|key_limit)",
    "daily_cap": r"per[ _-]?day|daily[ _-](?:\w+[ _-]){0,2}(?:limit|quota|cap|allocation)",
    "no_credit": r"insufficient[ _](?:quota|credit|balance|funds)|credit balance|(?:more|out of|no) credits"
    r"|payment[ _]required",
    "bad_key": r"(?:invalid|incorrect)[ _]api[ _]key|key (?:is )?(?:not valid|disabled)",
    "overflow": r"context[ _-]?(?:length|size|window)|maximum context|token limit exceeded"
    r"|(?:prompt|input|string)[ _](?:is )?too[ _]long|input token count.{0,30}exceeds",
    "unavailable": r"privacy_restricted|model_deprecated|data policy|model_decommissioned",
    "rejected": r"not a valid model|invalid model|unknown model|no such model|model_not_found"
    r"|model\W+(?:\S{1,200} )?(?:was )?(?:not found|does not exist)",
    "wrong_url": r"unexpected endpoint|(?:invalid|unknown|unrecognized) (?:request )?(?:url|path|route)"
    r"|cannot post /",
}
_PARTS_OF_A_REQUEST: dict[Reason, str] = {
    "reasoning": r"reasoning[_.](?:details|content|context)|thought[ _]?signature|thinking\W+block"
    r"|encrypted[ _]content",
    "system_role": r"(?:developer|system)[ _](?:instruction|role|message|prompt)s?\W.{0,30}"
    r"(?:not |un)(?:enabled|supported|allowed)|(?:not support|unsupported role)\W.{0,20}\bsystem"
    r"|roles must alternate|only user and assistant roles",
    "token_limit": r"max_tokens|max_completion_tokens|max_new_tokens|max_?output_?tokens|output tokens",
    "caching": r"cache_control|prompt_cache|prompt caching|cached ?content|session_id",
    "format": r"response[_ ]?(?:format|schema|mime)|json[_ ](?:schema|object|mode)|grammar|structured.output"
    r"|output_?(?:config(?!\.effort)|format)|required for format",
}
_CANNOT_LOAD = (
    r"(?:(?:failed|unable) to load|error loading) (?:the )?(?:model(?! vocabulary required)|runner)"
    r"|model (?:\S{1,200} )?failed to load|model loading (?:was stopped|aborted)|no models? (?:is )?loaded"
    r"|requires more (?:system |gpu )?memory|(?:runner|llama-server) process (?:has terminated|no longer)"
    r"|unable to allocate|cudaMalloc failed|memory layout cannot be allocated"
)
_BAD_OUTPUT = r"does not match the expected \S+ format|failed to parse input at pos"
_MODERATED = r"moderat|flagged|guardrail|refusal|safety|content[ _-]?(?:filter|policy|management)|prohibited"
_NO_SUCH_PATH = r"^HTTP 404: (?:an HTML page|an empty body|\W*(?:detail\W+|404 |page |file )*not found\b)"
_TRANSIENT_STATUSES = (408, 409, 423, 425, 429, 499)


@dataclass(frozen=True)
class Failure:
    """A request that the server did not complete."""

    reason: Reason
    detail: str
    resets_at: datetime | None = None
    """When the limit that was reached starts again."""


def failure_in(exchange: Exchange) -> Failure | None:
    """None when the response holds a choice that did not end in an error, or says that one was cut off."""
    choice = as_object(first_of(exchange.document.get("choices")))
    if (exchange.succeeded and choice and not error_in(exchange)) or reached_token_limit(exchange):
        return None
    return Failure(_reason(exchange), describe(exchange), _reset_time(exchange))


def reached_token_limit(exchange: Exchange) -> bool:
    """Some servers report a reply that was cut off as an error."""
    return "max_tokens_exceeded" in _labels(error_in(exchange))


def _reason(exchange: Exchange) -> Reason:
    status, error = stated_status(exchange), error_in(exchange)
    # Google names the quota that ran out only in `details`.
    quotas = re.findall(r"\w+PerDay", str(error.get("details"))[:10_000])
    words = " ".join([describe(exchange), *_labels(error), *quotas])
    if _is_transient(exchange, error):
        return "outage"
    if exchange.succeeded and exchange.body.startswith((b"data:", b"event:")) and b'"delta"' in exchange.body:
        return "streams"
    if reason := _reason_by_words(words, status):
        return reason
    if status in (400, 403) and "reasons" in as_object(error.get("metadata")):
        return "blocked"
    return _reason_by_status(status, is_final=as_object(error.get("availability")).get("retryable") is False)


def _reason_by_words(words: str, status: int | None) -> Reason | None:
    """Vague words count only with a status that supports them."""
    signs: list[tuple[Reason, str, bool]] = [
        ("cannot_load", _CANNOT_LOAD, True),
        ("bad_output", _BAD_OUTPUT, status is None or status >= 500),
        *((reason, pattern, True) for reason, pattern in _LASTING.items()),
        ("wrong_url", _NO_SUCH_PATH, True),
        ("blocked", _MODERATED, status in (None, 400, 403, 422)),
        *(
            (reason, pattern, status in (None, 400, 404, 422, 500, 501))
            for reason, pattern in _PARTS_OF_A_REQUEST.items()
        ),
        # Of our own parameters, the format is the one that an endpoint may lack.
        ("format", "schema|requested parameters", status in (400, 404, 422)),
        ("budget", "limit exceeded|credit|budget", status == 403),
        ("overflow", "too long", status in (400, 422)),
    ]
    for reason, pattern, applies in signs:
        if applies and re.search(pattern, words, re.IGNORECASE):
            return reason
    return None


def _reason_by_status(status: int | None, *, is_final: bool) -> Reason:
    named: dict[int | None, Reason] = {401: "bad_key", 402: "no_credit", 405: "wrong_url", 413: "overflow"}
    if status in named:
        return named[status]
    if is_final:
        return "unavailable"
    if status == 500:
        return "crash"
    if status is None or status >= 500 or status in _TRANSIENT_STATUSES:
        return "outage"
    return "unexplained" if status in (400, 404, 422) else "rejected"


def _labels(error: dict[str, Any]) -> list[str]:
    metadata = as_object(error.get("metadata"))
    labels = (
        *(error.get(name) for name in ("code", "type", "error_type", "param")),
        *(metadata.get(name) for name in ("error_type", "limit_source")),
        as_object(error.get("availability")).get("code"),
    )
    return list(filter(None, map(as_label, labels)))


def _is_transient(exchange: Exchange, error: dict[str, Any]) -> bool:
    """Whether a retry may help, whatever the status and the words say."""
    return (
        as_object(error.get("availability")).get("retryable") is True
        or "openrouter_in_flight_budget" in _labels(error)
        # An HTML page comes from a proxy or a firewall, and not from the API.
        or (exchange.status in (400, 403) and exchange.body.startswith(b"<"))
    )


def _reset_time(exchange: Exchange) -> datetime | None:
    metadata = as_object(error_in(exchange).get("metadata"))
    stated = (
        metadata.get("resets_at")
        or as_object(metadata.get("headers")).get("X-RateLimit-Reset")
        or exchange.rate_limit_reset
    )
    try:
        # A Unix time comes in seconds or in milliseconds.
        if re.fullmatch(r"\d{10}(?:\d{3})?", str(stated)):
            return datetime.fromtimestamp(int(str(stated)[:10]), UTC)
        when = datetime.fromisoformat(str(stated))
        return when.replace(tzinfo=when.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        wait_s = as_amount(parse_retry_after(exchange.retry_after))
        return datetime.now(UTC) + timedelta(seconds=wait_s) if wait_s else None
