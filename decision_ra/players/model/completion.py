"""Reading a chat completion into a Call, whatever shape the server gave it."""

import json
import re
from contextlib import suppress
from typing import Any

import orjson

from decision_ra.commander.schema import COMMAND_TYPES
from decision_ra.players.model.catalog import CHARACTERS_PER_TOKEN, Prices
from decision_ra.players.model.failure import Failure, reached_token_limit
from decision_ra.players.model.response import (
    Exchange,
    as_amount,
    as_count,
    as_label,
    as_list,
    as_object,
    first_of,
)
from decision_ra.players.reply import read_reply
from decision_ra.players.reply.reader import MAX_LOGGED_LENGTH, MAX_REPLY_LENGTH, storable
from decision_ra.records.log import Answer, Call, Chat, Usage

TOO_LONG = f"The reply could not be read: it is over {MAX_REPLY_LENGTH:,} characters long."

# Finish reasons, in lower case.
_STOPPED = (
    "stop",
    "end_turn",
    "stop_sequence",
    "eos",
    "eos_token",
    "complete",
    "tool_calls",
    "function_call",
)
_CUT_OFF = ("length", "max_tokens", "max_output_tokens", "repetition")
_FILTERED = re.compile(r"filter|safety|guardrail|sensitive|prohibited|blocklist|recitation")
_OUT_OF_CONTEXT = re.compile(r"model_length|context_(?:window|length)")
_ABORTED = re.compile(r"error|abort|cancel|insufficient|time_?out|overload|interrupt")


def call_from(exchange: Exchange) -> Call:
    """The call has no usage yet, and has an `error` only if that shows without parsing the content."""
    document = exchange.document
    choice = as_object(first_of(document.get("choices")))
    message = as_object(choice.get("message"))
    content = storable(_content(message) or _text(choice.get("text")))
    metadata = as_object(as_object(document.get("error")).get("metadata"))
    reasoning = storable(_reasoning(message))
    finish_reason = "length" if reached_token_limit(exchange) else as_label(choice.get("finish_reason"), 40)
    # With a schema the model cannot close its thinking, so some servers take its whole reply for that.
    if not content.strip() and (finish_reason or "").lower() in _STOPPED and _is_one_reply(reasoning):
        content, reasoning, message = reasoning, "", {}
    call = Call(
        model=as_label(document.get("model")),
        provider=as_label(document.get("provider") or metadata.get("provider_name")),
        content=content,
        reasoning=storable(reasoning, MAX_LOGGED_LENGTH) or None,
        finish_reason=finish_reason,
        reasoning_fields=_reasoning_fields(message),
    )
    if len(content) > MAX_REPLY_LENGTH or (exchange.too_large and b'"choices"' in exchange.body[:10_000]):
        content = storable(content, MAX_LOGGED_LENGTH)
        return call.model_copy(update={"content": content, "error": "unreadable", "detail": TOO_LONG})
    refusal = as_label(message.get("refusal") or _parts(message, "refusal"), 300)
    if refusal or "refusal" in (finish_reason, choice.get("native_finish_reason")):
        detail = f"The model refused: {refusal}" if refusal else "The model refused."
        return call.model_copy(update={"error": "refused", "detail": detail})
    return call


def usage_of(exchange: Exchange, call: Call, prices: Prices, guess: tuple[int, int]) -> Usage:
    """`guess` holds the prompt and completion tokens to assume when the server reports none."""
    usage = as_object(exchange.document.get("usage"))
    prompt, completion = as_count(usage.get("prompt_tokens")), as_count(usage.get("completion_tokens"))
    details = as_object(usage.get("completion_tokens_details"))
    reasoning = as_count(details.get("reasoning_tokens") or usage.get("reasoning_tokens"))
    # Some servers count reasoning outside completion_tokens. The total shows it, or else the sizes do.
    if prompt and (total := as_count(usage.get("total_tokens"))) > prompt + completion:
        reasoning = reasoning or total - prompt - completion
        completion = total - prompt
    elif reasoning > completion:
        completion += reasoning
    cost = as_amount(usage.get("cost"))
    if cost is not None and usage.get("is_byok") is True:
        cost += as_amount(as_object(usage.get("cost_details")).get("upstream_inference_cost")) or 0
    written = (len(call.content) + len(call.reasoning or "")) // CHARACTERS_PER_TOKEN
    assumed = written if written or prompt else guess[1]
    cache = as_object(usage.get("prompt_tokens_details"))
    cached = as_count(cache.get("cached_tokens"))
    # A server that counts fewer tokens than it had cached has left those out.
    read = prompt + cached if cached > prompt else prompt or guess[0]
    estimate = prices.of(read, completion or assumed, cached, as_count(cache.get("cache_write_tokens")))
    return Usage(
        prompt_tokens=prompt,
        completion_tokens=completion,
        cached_tokens=cached,
        reasoning_tokens=reasoning,
        cost_usd=cost,
        estimated_cost_usd=estimate if cost is None else cost,
    )


def with_content_error(
    call: Call, exchange: Exchange, *, holds_commands: bool
) -> tuple[Call, Failure | None]:
    """Parse a completed reply, and mark the call with any error in it. A failure is the server's error."""
    if call.error:
        return call, None
    cut_off = is_cut_off(call)
    answer = read_reply(call.content, cut_off=cut_off) if holds_commands else Answer()
    if failure := _stopped_by_server(call, answer, exchange) or _missing_reply(call):
        return call.model_copy(update={"error": "provider", "detail": failure.detail}), failure
    error = "truncated" if cut_off else answer.error
    if error == "truncated" and not cut_off:
        error = "unreadable"  # The model chose to stop with its JSON still open.
    return call.model_copy(update={"error": error, "detail": answer.error_detail}), None


def is_cut_off(call: Call) -> bool:
    return (call.finish_reason or "").lower() in _CUT_OFF


def _stopped_by_server(call: Call, answer: Answer, exchange: Exchange) -> Failure | None:
    finish_reason = (call.finish_reason or "").lower()
    native = as_object(first_of(exchange.document.get("choices"))).get("native_finish_reason")
    reasons = " ".join(dict.fromkeys(filter(None, (finish_reason, as_label(native, 40))))).lower()
    detail = f"the server ended the reply, with the finish reason '{reasons}'"
    if _FILTERED.search(reasons):
        return Failure("filtered", detail)
    if _OUT_OF_CONTEXT.search(reasons):
        return Failure("overflow", detail)
    if _ABORTED.search(reasons):
        return Failure("outage", detail)
    if finish_reason in _STOPPED or finish_reason in _CUT_OFF:
        return None
    # Any other ending may be a server's own word for "stop", so the reply decides.
    if not finish_reason:
        return Failure("outage", "the reply breaks off for no reason") if _breaks_off(call, answer) else None
    return Failure("outage", detail) if answer.error or answer.error_detail else None


def _breaks_off(call: Call, answer: Answer) -> bool:
    is_open = call.content.count("{") > call.content.count("}")
    return answer.error == "truncated" or (answer.error_detail is not None and is_open)


def _missing_reply(call: Call) -> Failure | None:
    usage = call.usage or Usage()
    has_thought = bool(call.reasoning or usage.reasoning_tokens)
    if is_cut_off(call):
        had_no_room = usage.prompt_tokens and not (usage.completion_tokens or call.content or has_thought)
        return Failure("overflow", "the reply was cut off before its first token") if had_no_room else None
    if has_thought and not call.content.strip():
        return Failure("no_reply", "reasoning, but an empty reply")
    if call.content:
        return None
    # An empty reply that is not billed comes from a model that is still starting.
    return Failure("no_reply" if usage.completion_tokens else "outage", "an empty reply")


def _is_one_reply(text: str) -> bool:
    bare = text.strip().removeprefix("```json").strip("`")
    try:
        return "commands" in as_object(json.loads(bare, strict=False))
    except (ValueError, RecursionError):
        return False


def _content(message: dict[str, Any]) -> str:
    content = message.get("content")
    if isinstance(content, dict):
        content = content["text"] if content.get("type") == "text" and "text" in content else _json(content)
    text = _text(content) or _parts(message, "text", "output_text")
    calls = [as_object(call).get("function") for call in as_list(message.get("tool_calls"))]
    tools = [_tool_call(as_object(call)) for call in calls or [message.get("function_call")] if call]
    return "\n".join([text, *tools] if text else tools)


def _tool_call(function: dict[str, Any]) -> str:
    """No tools are offered, yet some models answer with one: for the whole reply or for each command."""
    arguments = function.get("arguments")
    text = (arguments if isinstance(arguments, str) else _json(arguments or {})).strip() or "{}"
    name = function.get("name")
    if name in COMMAND_TYPES and text.startswith("{"):
        return f'{{"type": "{name}", {text[1:]}'
    return text


def _reasoning(message: dict[str, Any]) -> str:
    details = map(as_object, as_list(message.get("reasoning_details")))
    return (
        _text(message.get("reasoning"))
        or _text(message.get("reasoning_content"))
        or "\n".join(filter(None, (_text(detail.get("text") or detail.get("summary")) for detail in details)))
        or _parts(message, "thinking", "reasoning")
    )


def _reasoning_fields(message: dict[str, Any]) -> dict[str, Any]:
    """What a later request hands back. It may be signed, so it is kept unchanged or not at all."""
    for name in filter(message.get, ("reasoning_details", "reasoning", "reasoning_content")):
        with suppress(TypeError, ValueError):
            text = orjson.dumps({name: message[name]}).decode()
            fields: dict[str, Any] = orjson.loads(text)
            Chat(messages=(Call(reasoning_fields=fields).message,))
            return fields if text == storable(text, MAX_REPLY_LENGTH) else {}
    return {}


def _parts(message: dict[str, Any], *kinds: str) -> str:
    """The text of the content's parts of these kinds."""
    texts = []
    for item in as_list(message.get("content")):
        part = {"text": item} if isinstance(item, str) else as_object(item)
        kind = "thinking" if part.get("thought") is True else part.get("type", "text")
        if kind in kinds:
            value = part.get("text") or part.get(kind)
            # Mistral's thinking is itself a list of parts.
            texts += [_text(value), *(_text(as_object(inner).get("text")) for inner in as_list(value))]
    return "".join(texts)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def _json(value: Any) -> str:
    try:
        return json.dumps(value, ensure_ascii=False)
    except RecursionError:
        return ""
