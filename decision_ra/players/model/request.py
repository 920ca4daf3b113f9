"""Building a request, and simplifying it for a server that rejects it."""

import re
from typing import Any

from decision_ra.commander.schema import RESPONSE_SCHEMA
from decision_ra.players.model.catalog import ModelInfo
from decision_ra.players.model.failure import Failure
from decision_ra.players.model.formats import FormatChoice
from decision_ra.players.model.response import as_count, as_object
from decision_ra.players.reply.reader import storable
from decision_ra.records.config import PlayerConfig
from decision_ra.records.log import Answer, ReplyFormat
from decision_ra.records.model_names import is_router
from decision_ra.system.text import digest

DEFAULT_MAX_TOKENS = 16_384

_ECHO_LENGTH = 2_000
_PROBE_TOKENS = 16  # The lowest limit that OpenAI takes.
# These cache a prompt only when it is marked, and a router may pick one.
_CACHES_WHEN_MARKED = re.compile(r"~?(?:anthropic|qwen)/")
# Unless told otherwise, GPT-5.6 and later charge for caching each briefing, which is never sent again.
_CHARGES_FOR_CACHING = re.compile(r"~openai/|(?:openai/)?gpt-(?:5\.(?:[6-9]|\d\d)|[6-9])")
_FORMATS: dict[ReplyFormat, dict[str, Any]] = {
    "schema": {
        "type": "json_schema",
        "json_schema": {"name": "reply", "strict": True, "schema": RESPONSE_SCHEMA},
    },
    "json": {"type": "json_object"},
}


class RequestBuilder:
    """Builds one player's requests. What the user set is never dropped; only our own additions are."""

    def __init__(
        self,
        config: PlayerConfig,
        info: ModelInfo,
        system_prompt: str,
        session: str,
        earlier_format: ReplyFormat | None = None,
    ) -> None:
        """`earlier_format` is the one that the server last accepted before a resume."""
        self._config = config
        self._info = info
        self._system_prompt = system_prompt
        listed: ReplyFormat = (
            "schema"
            if info.may_accept("structured_outputs")
            else "json"
            if info.may_accept("response_format")
            else "text"
        )
        self.format = FormatChoice(earlier_format or listed)
        self._cache_fields, self._cache_mark = _caching(config, digest(session))
        self._has_system_role = True
        self._echoes = True
        takes_only_new_name = not info.may_accept("max_tokens") and info.may_accept("max_completion_tokens")
        self._limit_field = "max_completion_tokens" if takes_only_new_name else "max_tokens"
        caps = (config.settings.max_tokens or DEFAULT_MAX_TOKENS, info.max_completion_tokens)
        room = 0 if config.settings.max_tokens else info.context_length // 2
        self._limit: int | None = min(cap for cap in (*caps, room) if cap)

    def body(self, briefing: str, mistake: Answer | None) -> dict[str, Any]:
        body: dict[str, Any] = {"model": self._config.model, "messages": self._messages(briefing, mistake)}
        body["stream"] = False  # Some servers stream unless they are told not to.
        settings = self._config.settings
        if self._limit:
            body[self._limit_field] = self._limit
        if self.format.current != "text":
            body["response_format"] = _FORMATS[self.format.current]
        if settings.reasoning_effort and self._config.kind == "local":
            body["reasoning_effort"] = settings.reasoning_effort
        elif settings.reasoning_effort and self._info.may_accept("reasoning"):
            body["reasoning"] = {"effort": settings.reasoning_effort}
        if settings.provider:
            body["provider"] = {"order": [settings.provider], "allow_fallbacks": False}
        return body | self._cache_fields | settings.extra_body

    def probe(self, text: str) -> dict[str, Any]:
        """A request that is made only to have the text's tokens counted."""
        body = self.body("", None)
        body.pop("response_format", None)
        return body | {"messages": [{"role": "user", "content": text}], self._limit_field: _PROBE_TOKENS}

    def simplify(self, failure: Failure, *, correcting: bool) -> str | None:
        """Drop what the server failed on from later requests. Returns what changed, if anything could."""
        match failure.reason:
            case "format" | "crash" | "bad_output":
                return self._change_format(failure)
            case "caching" if self._cache_fields or self._cache_mark:
                self._cache_fields, self._cache_mark = {}, {}
                return "asking without prompt caching"
            case "system_role" if self._has_system_role:
                self._has_system_role = False
                return "sending the system prompt as part of the user's message"
            case "overflow" if correcting and self._echoes:
                self._echoes = False
                return "leaving the faulty reply out of corrective requests"
            case "overflow" | "token_limit":
                return self._change_limit(failure)
        return None

    def _change_format(self, failure: Failure) -> str | None:
        if "response_format" in self._config.settings.extra_body:
            return None
        if failure.reason == "format":
            has_changed = self.format.refused()
        else:
            has_changed = self.format.crashed(blames_output=failure.reason == "bad_output")
        if not has_changed:
            return None
        if self.format.current == "json":
            return "asking for plain JSON instead of the schema"
        return "asking without a response format"

    def _change_limit(self, failure: Failure) -> str | None:
        renamed = "max_completion_tokens" in failure.detail and "support" in failure.detail
        if renamed and self._limit_field == "max_tokens":
            self._limit_field = "max_completion_tokens"
            return "sending the token limit as max_completion_tokens"
        if self._limit and not self._config.settings.max_tokens:
            self._limit = None
            return "leaving the token limit to the server"
        return None

    def _messages(self, briefing: str, mistake: Answer | None) -> list[dict[str, Any]]:
        system: Any = self._system_prompt
        if self._cache_mark:
            system = [{"type": "text", "text": system} | self._cache_mark]
        opening = [{"role": "system", "content": system}]
        if not self._has_system_role:
            opening, briefing = [], f"{self._system_prompt}\n\n{briefing}"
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


def _caching(config: PlayerConfig, session: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The fields for the request, and those that mark the system prompt."""
    model, on_openrouter = config.model or "", config.kind == "openrouter"
    routes = on_openrouter and is_router(model)
    fields: dict[str, Any] = {}
    mark: dict[str, Any] = {}
    # A session keeps one provider, and so its cache. It would also keep a router to one model.
    if on_openrouter and not routes:
        fields["session_id"] = session
    if routes or _CHARGES_FOR_CACHING.match(model):
        fields["prompt_cache_options"] = {"mode": "explicit"}
        mark = {"prompt_cache_breakpoint": {"mode": "explicit"}}
    # OpenRouter translates either mark for the model that answers.
    if routes or (on_openrouter and _CACHES_WHEN_MARKED.match(model)):
        mark = {"cache_control": {"type": "ephemeral"}}
    return fields, mark


def reply_format(body: dict[str, Any]) -> ReplyFormat:
    kind = as_object(body.get("response_format")).get("type")
    return next((name for name, asked in _FORMATS.items() if asked["type"] == kind), "text")


def token_limit(body: dict[str, Any]) -> int:
    """0 if the request has none."""
    return as_count(body.get("max_completion_tokens") or body.get("max_tokens"))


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
