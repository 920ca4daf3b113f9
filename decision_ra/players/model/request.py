"""Building a request, and simplifying it for a server that rejects it."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from decision_ra.commander.schema import RESPONSE_SCHEMA
from decision_ra.players.model.catalog import ModelInfo, reply_limit
from decision_ra.players.model.failure import Failure, Reason
from decision_ra.players.model.formats import FormatChoice
from decision_ra.players.model.response import as_count, as_object
from decision_ra.records.chats import without_reasoning
from decision_ra.records.config import PlayerConfig
from decision_ra.records.log import Fallback, Message, ReplyFormat
from decision_ra.records.model_names import is_router
from decision_ra.system.text import digest

_PROBE_TOKENS = 16  # The lowest limit that OpenAI takes.
# These cache a prompt only when it is marked, and a router may pick one.
_CACHES_WHEN_MARKED = re.compile(r"~?(?:anthropic|qwen)/")
_GPT_5_6_ON = re.compile(r"~openai/|(?:openai/)?gpt-(?:5\.(?:[6-9]|\d\d)|[6-9])")
_FALLBACKS: dict[Fallback, str] = {
    "caching": "asking without prompt caching",
    "system_role": "sending the system prompt as part of the user's message",
    "max_tokens": "sending the token limit as max_completion_tokens",
    "token_limit": "leaving the token limit to the server",
    "reasoning": "leaving the earlier reasoning out of this conversation",
    "history": "starting the conversation afresh from the notes",
    "echo": "leaving the faulty reply out of corrective requests",
}
_REMEDIES: dict[Reason, tuple[Fallback, ...]] = {
    "caching": ("caching",),
    "system_role": ("system_role",),
    "token_limit": ("max_tokens", "token_limit"),
    "overflow": ("history", "echo", "token_limit"),
    "prompt_cut": ("history",),
    # Servers have many words for rejecting reasoning, and a router may have changed the model.
    **dict.fromkeys(("reasoning", "unexplained", "rejected"), ("reasoning",)),
}
_FORMATS: dict[ReplyFormat, dict[str, Any]] = {
    "schema": {
        "type": "json_schema",
        "json_schema": {"name": "reply", "strict": True, "schema": RESPONSE_SCHEMA},
    },
    "json": {"type": "json_object"},
}


@dataclass(frozen=True)
class Request:
    compose: Callable[[Collection[Fallback]], list[Message]]
    """Gives the messages, without the `history` or the `echo` if the server has no room for those."""
    purpose: Literal["decide", "correct"] = "decide"
    wants_commands: bool = True
    keeps_reasoning: bool = False
    fields: Mapping[str, Any] = field(default_factory=dict)
    hash: str | None = None


class RequestBuilder:
    """Builds one player's requests. What the user set is never dropped; only our own additions are."""

    def __init__(self, config: PlayerConfig, info: ModelInfo, session: str) -> None:
        self._config, self._info, self._session = config, info, digest(session)
        listed: ReplyFormat = (
            "schema"
            if info.may_accept("structured_outputs")
            else "json"
            if info.may_accept("response_format")
            else "text"
        )
        self.format = FormatChoice(listed)
        self.without: set[Fallback] = set()
        if not info.may_accept("max_tokens") and info.may_accept("max_completion_tokens"):
            self.without.add("max_tokens")

    def messages(self, request: Request) -> list[Message]:
        """As they are sent, but for the marks for caching."""
        messages = request.compose(self.without)
        if "system_role" in self.without and [each["role"] for each in messages[:2]] == ["system", "user"]:
            system, user, *later = messages
            messages = [user | {"content": f"{system['content']}\n\n{user['content']}"}, *later]
        return without_reasoning(messages) if "reasoning" in self.without else messages

    def body(self, request: Request) -> dict[str, Any]:
        config, settings = self._config, self._config.settings
        cache_fields, mark = ({}, {}) if "caching" in self.without else _caching(config, self._session)
        messages = _marked(self.messages(request), mark, with_latest=bool(settings.memory_tokens))
        body: dict[str, Any] = {"model": config.model, "messages": messages}
        body["stream"] = False  # Some servers stream unless they are told not to.
        if "token_limit" not in self.without or settings.max_tokens:
            body[self._limit_field] = reply_limit(config, self._info)
        if request.wants_commands and self.format.current != "text":
            body["response_format"] = _FORMATS[self.format.current]
        if settings.temperature is not None:
            body["temperature"] = settings.temperature
        if settings.provider:
            body["provider"] = {"order": [settings.provider], "allow_fallbacks": False}
        return body | self._reasoning() | cache_fields | settings.extra_body | dict(request.fields)

    def probe(self, text: str) -> dict[str, Any]:
        """A request that is made only to have the text's tokens counted."""
        messages = [{"role": "user", "content": text}]
        body = self.body(Request(lambda _: messages))
        body.pop("response_format", None)
        return body | {"messages": messages, self._limit_field: _PROBE_TOKENS}

    def simplify(self, failure: Failure, request: Request) -> str | None:
        """Drop what the server failed on from later requests. Returns what changed, if anything could."""
        if failure.reason in ("format", "crash", "bad_output"):
            return self._change_format(failure, request)
        body, before = self.body(request), self.without
        is_renamed = "max_completion_tokens" in failure.detail and "support" in failure.detail
        for part in _REMEDIES.get(failure.reason, ()):
            self.without = before | {part}
            if self.body(request) != body and (part != "max_tokens" or is_renamed):
                return _FALLBACKS[part]
        self.without = before
        return None

    @property
    def _limit_field(self) -> str:
        return "max_completion_tokens" if "max_tokens" in self.without else "max_tokens"

    def _reasoning(self) -> dict[str, Any]:
        settings, effort = self._config.settings, self._config.settings.reasoning_effort
        if self._config.kind == "local":
            return {"reasoning_effort": effort} if effort else {}
        reasoning = {"effort": effort} if effort else {}
        hands_back = settings.memory_tokens and "reasoning" not in self.without
        if hands_back and _GPT_5_6_ON.match(self._config.model or ""):
            reasoning["context"] = "all_turns"
        return {"reasoning": reasoning} if reasoning and self._info.may_accept("reasoning") else {}

    def _change_format(self, failure: Failure, request: Request) -> str | None:
        if not request.wants_commands or "response_format" in {
            *self._config.settings.extra_body,
            *request.fields,
        }:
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


def _caching(config: PlayerConfig, session: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The fields for the request, and those that mark a message."""
    model, on_openrouter = config.model or "", config.kind == "openrouter"
    routes = on_openrouter and is_router(model)
    fields: dict[str, Any] = {}
    mark: dict[str, Any] = {}
    # A session keeps one provider, and so its cache. It would also keep a router to one model.
    if on_openrouter and not routes:
        fields["session_id"] = session
    if routes or _GPT_5_6_ON.match(model):
        mark = {"prompt_cache_breakpoint": {"mode": "explicit"}}
        # By default these charge for caching each briefing, which only a conversation sends again.
        if not config.settings.memory_tokens:
            fields["prompt_cache_options"] = {"mode": "explicit"}
    # OpenRouter translates either mark for the model that answers.
    if routes or (on_openrouter and _CACHES_WHEN_MARKED.match(model)):
        mark = {"cache_control": {"type": "ephemeral"}}
    return fields, mark


def _marked(messages: list[Message], mark: dict[str, Any], *, with_latest: bool) -> list[Message]:
    ends = {0: messages[0]["role"] == "system"} | ({len(messages) - 1: True} if with_latest else {})
    return [
        each | {"content": [{"type": "text", "text": each["content"]} | mark]}
        if mark and ends.get(at)
        else each
        for at, each in enumerate(messages)
    ]


def reply_format(body: dict[str, Any]) -> ReplyFormat:
    kind = as_object(body.get("response_format")).get("type")
    return next((name for name, asked in _FORMATS.items() if asked["type"] == kind), "text")


def token_limit(body: dict[str, Any]) -> int:
    """0 if the request has none."""
    return as_count(body.get("max_completion_tokens") or body.get("max_tokens"))


def prompt_text(messages: list[Message]) -> str:
    contents = (message["content"] for message in messages)
    return "\n".join(content if isinstance(content, str) else content[0]["text"] for content in contents)
