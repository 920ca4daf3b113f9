"""Reading a chat completion into a Call, whatever shape the server gave it."""

import json
from collections.abc import Sequence
from typing import Any

from decision_ra.commander.schema import COMMAND_TYPES
from decision_ra.players.model.catalog import CHARACTERS_PER_TOKEN, Prices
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
from decision_ra.records.log import Call, Usage

TOO_LONG = f"The reply could not be read: it is over {MAX_REPLY_LENGTH:,} characters long."
EMPTY_REPLY = "an empty reply"

_FILTERED = ("content_filter", "refusal", "safety")
_EXCUSED_EMPTY_REPLIES = 2


def call_from(exchange: Exchange) -> Call:
    """The call has no usage yet, and has an `error` only if that shows without parsing the content."""
    document = exchange.document
    choice = as_object(first_of(document.get("choices")))
    message = as_object(choice.get("message"))
    content = storable(_content(message) or _text(choice.get("text")))
    metadata = as_object(as_object(document.get("error")).get("metadata"))
    call = Call(
        model=as_label(document.get("model")),
        provider=as_label(document.get("provider") or metadata.get("provider_name")),
        content=content,
        reasoning=storable(_reasoning(message), MAX_LOGGED_LENGTH) or None,
        finish_reason=as_label(choice.get("finish_reason"), 40),
    )
    if len(content) > MAX_REPLY_LENGTH or (exchange.too_large and exchange.body.startswith(b"{")):
        content = storable(content, MAX_LOGGED_LENGTH)
        return call.model_copy(update={"content": content, "error": "unreadable", "detail": TOO_LONG})
    refusal = as_label(message.get("refusal") or _parts(message, "refusal"), 300)
    if refusal or call.finish_reason in _FILTERED:
        detail = f"The model refused: {refusal}" if refusal else "The provider's filter stopped the reply."
        return call.model_copy(update={"error": "refused", "detail": detail})
    return call


def usage_of(exchange: Exchange, call: Call, prices: Prices, guess: tuple[int, int]) -> Usage:
    """`guess` holds the prompt and completion tokens to assume when the server reports none."""
    usage = as_object(exchange.document.get("usage"))
    prompt, completion = as_count(usage.get("prompt_tokens")), as_count(usage.get("completion_tokens"))
    cost = as_amount(usage.get("cost"))
    if cost is not None and usage.get("is_byok") is True:
        cost += as_amount(as_object(usage.get("cost_details")).get("upstream_inference_cost")) or 0
    written = (len(call.content) + len(call.reasoning or "")) // CHARACTERS_PER_TOKEN
    assumed = written if written or prompt else guess[1]
    return Usage(
        prompt_tokens=prompt,
        completion_tokens=completion,
        cached_tokens=as_count(as_object(usage.get("prompt_tokens_details")).get("cached_tokens")),
        reasoning_tokens=as_count(as_object(usage.get("completion_tokens_details")).get("reasoning_tokens")),
        cost_usd=cost,
        estimated_cost_usd=prices.of(prompt or guess[0], completion or assumed) if cost is None else cost,
    )


def with_content_error(call: Call, earlier: Sequence[Call]) -> Call:
    """Parse a completed reply, and mark the call with any error in it."""
    if call.error:
        return call
    if _is_cold_start(call, earlier):
        return call.model_copy(update={"error": "provider", "detail": EMPTY_REPLY})
    cut_off = is_cut_off(call)
    answer = read_reply(call.content, cut_off=cut_off)
    error = "truncated" if cut_off else answer.error
    if error == "truncated" and call.finish_reason == "stop":
        error = "unreadable"  # The model chose to stop with its JSON still open.
    return call.model_copy(update={"error": error, "detail": answer.error_detail})


def is_cut_off(call: Call) -> bool:
    return call.finish_reason in ("length", "max_tokens")


def _is_cold_start(call: Call, earlier: Sequence[Call]) -> bool:
    usage = call.usage
    if call.content or call.reasoning or is_cut_off(call) or (usage and usage.reasoning_tokens):
        return False
    # An empty reply that was billed for tokens may be the model's own, so only a few are retried.
    billed = usage is not None and usage.completion_tokens > 0
    return not billed or [call.detail for call in earlier].count(EMPTY_REPLY) < _EXCUSED_EMPTY_REPLIES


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


def _parts(message: dict[str, Any], *kinds: str) -> str:
    """The text of the content's parts of these kinds."""
    texts = []
    for item in as_list(message.get("content")):
        part = {"text": item} if isinstance(item, str) else as_object(item)
        kind = "thinking" if part.get("thought") is True else part.get("type", "text")
        if kind in kinds:
            texts.append(_text(part.get("text") or part.get(kind)))
    return "".join(texts)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def _json(value: Any) -> str:
    try:
        return json.dumps(value, ensure_ascii=False)
    except RecursionError:
        return ""
