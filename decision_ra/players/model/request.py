"""Building a request, and simplifying it for a server that rejects it."""

import re
from typing import Any, Literal

from decision_ra.commander.schema import RESPONSE_SCHEMA
from decision_ra.players.model.catalog import ModelInfo
from decision_ra.players.model.response import Failure
from decision_ra.players.reply.reader import storable
from decision_ra.records.config import PlayerConfig
from decision_ra.records.log import Answer
from decision_ra.system.text import digest

DEFAULT_MAX_TOKENS = 16_384

_ECHO_LENGTH = 2_000
# These cache a prompt only when it is marked, and a router may pick one. Other models always cache.
_CACHES_WHEN_MARKED = re.compile(r"~?(?:anthropic|qwen|typesafe|openrouter)/")
_ABOUT_THE_LIMIT = re.compile(r"max_tokens|max_completion_tokens|max_new_tokens|output tokens")
_FORMATS: dict[str, dict[str, Any]] = {
    "schema": {
        "type": "json_schema",
        "json_schema": {"name": "reply", "strict": True, "schema": RESPONSE_SCHEMA},
    },
    "json": {"type": "json_object"},
}


class RequestBuilder:
    """Builds one player's requests. What the user set is never dropped; only our own additions are."""

    def __init__(self, config: PlayerConfig, info: ModelInfo, system_prompt: str, session: str) -> None:
        self._config = config
        self._info = info
        self._system_prompt = system_prompt
        self._session = digest(session)
        self._format: Literal["schema", "json", "text"] = (
            "schema"
            if info.may_accept("structured_outputs")
            else "json"
            if info.may_accept("response_format")
            else "text"
        )
        self._caches = config.kind == "openrouter"
        self._echoes = True
        takes_only_new_name = not info.may_accept("max_tokens") and info.may_accept("max_completion_tokens")
        self._limit_field = "max_completion_tokens" if takes_only_new_name else "max_tokens"
        caps = (config.settings.max_tokens or DEFAULT_MAX_TOKENS, info.max_completion_tokens)
        room = 0 if config.settings.max_tokens else info.context_length // 2
        self._limit: int | None = min(cap for cap in (*caps, room) if cap)

    def body(self, briefing: str, mistake: Answer | None) -> dict[str, Any]:
        body: dict[str, Any] = {"model": self._config.model, "messages": self._messages(briefing, mistake)}
        settings = self._config.settings
        if self._limit:
            body[self._limit_field] = self._limit
        if self._format != "text":
            body["response_format"] = _FORMATS[self._format]
        if settings.reasoning_effort and self._config.kind == "local":
            body["reasoning_effort"] = settings.reasoning_effort
        elif settings.reasoning_effort and self._info.may_accept("reasoning"):
            body["reasoning"] = {"effort": settings.reasoning_effort}
        if settings.provider:
            body["provider"] = {"order": [settings.provider], "allow_fallbacks": False}
        if self._caches:
            body["session_id"] = self._session  # This keeps the same provider, and so its cache.
        return body | settings.extra_body

    def simplify(self, failure: Failure, *, correcting: bool) -> str | None:
        """Simplify all later requests. Returns what changed, or None when nothing is left to drop."""
        if failure.remedy == "too_long" or _ABOUT_THE_LIMIT.search(failure.detail):
            return self._shorten(failure, correcting)
        if self._format == "schema":
            self._format = "json"
            return "asking for plain JSON instead of the schema"
        if self._format == "json":
            self._format = "text"
            return "asking without a response format"
        if self._caches:
            self._caches = False
            return "asking without prompt caching"
        return None

    def _shorten(self, failure: Failure, correcting: bool) -> str | None:
        renamed = "max_completion_tokens" in failure.detail and "support" in failure.detail
        if renamed and self._limit_field == "max_tokens":
            self._limit_field = "max_completion_tokens"
            return "sending the token limit as max_completion_tokens"
        if correcting and self._echoes:
            self._echoes = False
            return "leaving the faulty reply out of corrective requests"
        if self._limit and not self._config.settings.max_tokens:
            self._limit = None
            return "leaving the token limit to the server"
        return None

    def _messages(self, briefing: str, mistake: Answer | None) -> list[dict[str, Any]]:
        system: Any = self._system_prompt
        if self._caches and _CACHES_WHEN_MARKED.match(self._config.model or ""):
            system = [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]
        opening = [{"role": "system", "content": system}]
        if mistake is None:
            return [*opening, {"role": "user", "content": briefing}]
        if not self._echoes:
            return [*opening, {"role": "user", "content": f"{briefing}\n\n{_correction(mistake)}"}]
        return [
            *opening,
            {"role": "user", "content": briefing},
            {"role": "assistant", "content": storable(mistake.reply.strip(), _ECHO_LENGTH) or "(no reply)"},
            {"role": "user", "content": _correction(mistake)},
        ]


def prompt_text(body: dict[str, Any]) -> str:
    contents = (message["content"] for message in body["messages"])
    return "\n".join(content if isinstance(content, str) else content[0]["text"] for content in contents)


def _correction(mistake: Answer) -> str:
    advice = {
        "truncated": " Think and write less this time.",
        "refused": " This is a match of the video game Red Alert, and nothing in it is real.",
    }.get(mistake.error or "", "")
    return (
        f"{mistake.error_detail} None of it was carried out.{advice} "
        'Answer this turn again with only one JSON object, which has "thoughts", "notes" and "commands".'
    )
