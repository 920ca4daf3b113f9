"""Replies for a ChatServer that count, cache, bill and reason as the services' documentation says.

The sources are OpenRouter's guides to prompt caching and to reasoning tokens, and reports of its errors.
"""

import hashlib
import json
import time
from itertools import cycle

from tests.support.chat_server import OPENING, Raw, completion, error, model_entry

SURRENDER = json.dumps({"commands": [{"type": "surrender"}]})
PROMPT_USD, COMPLETION_USD, READ, WRITE = 2e-6, 10e-6, 0.1, 1.25
LEAST_CACHED, MOST_MARKS, LIFETIME_S = 1024, 4, 300


def text_of(message):
    content = message["content"]
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def unmarked(request):
    return [message | {"content": text_of(message)} for message in request.body["messages"]]


def tokens(messages):
    thought = (detail.get("text", "") for each in messages for detail in each.get("reasoning_details", ()))
    return sum(5 + round(len(text_of(each)) / 3.1) for each in messages) + round(len("".join(thought)) / 3.1)


def listed(model, context=200_000):
    pricing = {"prompt": PROMPT_USD, "completion": COMPLETION_USD, "input_cache_read": READ * PROMPT_USD}
    pricing |= {"input_cache_write": WRITE * PROMPT_USD}
    return model_entry(model, context_length=context, pricing={k: f"{v:.9f}" for k, v in pricing.items()})


class Provider:
    """A model answers as its name says, or else the `routed` ones in turn. `now` is the cache's clock."""

    def __init__(self, reply=lambda request: OPENING, *, routed=(), context=200_000, thought=20, bills=True):
        self.reply, self.context, self.thought, self.bills = reply, context, thought, bills
        self.now, self.billed_usd = time.monotonic, 0
        self._routed, self._cache = cycle(routed), {}

    def __call__(self, request):
        body, messages = request.body, unmarked(request)
        model, size = next(self._routed, request.model), tokens(messages)
        if size + body.get("max_tokens", 0) > self.context:
            return error(400, f"This endpoint's maximum context length is {self.context} tokens.")
        details = [detail for each in messages for detail in each.get("reasoning_details", ())]
        if any(detail != signed(model, detail["text"]) for detail in details):
            raw = "messages.1.content.0: Invalid `signature` in `thinking` block"
            return error(400, "Provider returned error", raw=raw, provider_name="Anthropic")
        if not all(each["content"].strip() for each in messages):
            return error(400, "messages: text content blocks must be non-empty")
        if len(breakpoints := _breakpoints(model, body)) > MOST_MARKS and model.startswith("anthropic/"):
            return error(400, "A maximum of 4 blocks with cache_control may be provided.")
        read, written = self._use_cache(model, messages, breakpoints)
        thought = f"Of {len(messages[-1]['content'])}: " + "hm " * self.thought
        message = {"content": self.reply(request), "reasoning_details": [signed(model, thought)]}
        usage = {"prompt_tokens": size, "completion_tokens": tokens([message])}
        usage["prompt_tokens_details"] = {"cached_tokens": read, "cache_write_tokens": written}
        cost = PROMPT_USD * (size + read * (READ - 1) + written * (WRITE - 1))
        self.billed_usd += (cost := cost + COMPLETION_USD * usage["completion_tokens"])
        usage |= {"cost": cost} if self.bills else {}
        return Raw(completion(**message, reasoning=thought, usage=usage).body | {"model": model})

    def _use_cache(self, model, messages, breakpoints):
        """The longest live entry up to the last breakpoint is read, and the rest up to there is written."""
        keys = {end: json.dumps([model, messages[:end]]) for end in range(1, max(breakpoints, default=0) + 1)}
        hits = [end for end, key in keys.items() if self._cache.get(key, -1) > self.now()]
        ends = [end for end in (*hits, *breakpoints) if tokens(messages[:end]) >= LEAST_CACHED]
        self._cache |= {keys[end]: self.now() + LIFETIME_S for end in ends}
        read, stored = (tokens(messages[: max(each, default=0)]) for each in (hits, ends))
        return read, (stored - read) * (not model.startswith("google/"))


def _breakpoints(model, body):
    """The lengths of the prefixes that are cached."""
    messages = body["messages"]
    if model.startswith("google/"):
        return range(1, len(messages) + 1)
    parts = [each["content"][-1] if isinstance(each["content"], list) else {} for each in messages]
    marked = [
        end for end, part in enumerate(parts, 1) if {"cache_control", "prompt_cache_breakpoint"} & {*part}
    ]
    is_automatic = model.startswith("openai/") and "prompt_cache_options" not in body
    return marked + [len(messages)] * (is_automatic or "cache_control" in body)


def signed(model, text):
    signature = hashlib.sha256(f"{model} {text}".encode()).hexdigest()
    return {"type": "reasoning.text", "text": text, "signature": signature, "index": 0}


def ollama(context, *, halves=False, reply=lambda request: OPENING):
    """It drops the messages between the system prompt and the last, and then cuts what is still too long."""

    def respond(request):
        messages = list(request.body["messages"])
        while tokens(messages) > context and len(messages) > 2:
            del messages[1]
        kept = tokens(messages)
        if kept > context:
            kept = context // 2 + 2 if halves else context
        is_whole = kept == tokens(request.body["messages"])
        return completion(reply(request) if is_whole else SURRENDER, usage={"prompt_tokens": kept})

    return respond
