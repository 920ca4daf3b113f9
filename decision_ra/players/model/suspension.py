"""What the user is told when a server's failure will last."""

from decision_ra.errors import Suspended, SuspensionCause
from decision_ra.players.model.endpoint import Endpoint
from decision_ra.players.model.failure import Failure, Reason

_EXPLANATIONS: dict[Reason, tuple[SuspensionCause, str, str]] = {
    "no_credit": ("no_credit", "needs more credit", "Add credit, or raise the key's limit."),
    "budget": (
        "no_credit",
        "has reached a spending limit",
        "Add credit, raise the key's limit or the workspace's budget, or wait until it resets.",
    ),
    "daily_cap": (
        "daily_cap",
        "has reached a daily limit",
        "Resume when the limit has reset, or have the account's limit raised.",
    ),
    "blocked": (
        "blocked",
        "blocked the request",
        "Relax the account's guardrails, or play the model at a provider that does not moderate requests.",
    ),
    "filtered": (
        "blocked",
        "keeps filtering the model's reply",
        "Resume to try again, or play the model at a provider that does not filter replies.",
    ),
    "no_reply": (
        "rejected",
        "keeps answering without the model's reply",
        "Check that the server's reasoning parser and chat template suit the model, or resume to try again.",
    ),
    "overflow": (
        "rejected",
        "cannot fit the request in the model's context",
        "The prompt and the token limit must fit the model's context. Raise its context length.",
    ),
    "prompt_cut": (
        "prompt_cut",
        "cuts the prompt short, so the reply was not played",
        "Raise the server's context length to 16384 or more. For Ollama, set it in the app's settings, "
        "or restart it as `OLLAMA_CONTEXT_LENGTH=16384 ollama serve`.",
    ),
    "cannot_load": (
        "cannot_load",
        "cannot load the model",
        "Free some memory or lower the context length, or see the server's log. "
        "A smaller model needs a new game.",
    ),
    "streams": (
        "rejected",
        "streams its answer, which cannot be read",
        "Turn off streaming on the server, and do not set `stream` in extra_body.",
    ),
    "unavailable": (
        "rejected",
        "does not offer this model to this account",
        "Check the account's provider and privacy settings. If the model is retired, choose another.",
    ),
    "token_limit": ("rejected", "will not accept the token limit", "Set a lower max_tokens in a roster."),
}


def suspension(player: str, endpoint: Endpoint, failure: Failure) -> Suspended:
    cause, problem, hint = _explain(endpoint, failure.reason)
    message = f"{player}: {endpoint.label} {problem} ({failure.detail})."
    if failure.resets_at and cause in ("daily_cap", "no_credit"):
        message += f" The limit resets at {failure.resets_at:%Y-%m-%d %H:%M:%S} UTC."
    return Suspended(message, cause, hint=endpoint.with_key_source(hint) if cause == "no_credit" else hint)


def _explain(endpoint: Endpoint, reason: Reason) -> tuple[SuspensionCause, str, str]:
    if reason in _EXPLANATIONS:
        return _EXPLANATIONS[reason]
    if reason == "bad_key":
        return "bad_key", "rejected the key" if endpoint.key else "needs a key", endpoint.key_hint
    if reason == "wrong_url":
        url = endpoint.base_url
        hint = f"Check the path in {url}." if url.endswith("/v1") else f"Add /v1 to the URL, as in {url}/v1."
        if not endpoint.is_openrouter:
            hint += " Give the corrected spec with --a or --b when you resume."
        return "wrong_url", "has no chat API at this path", hint
    if endpoint.is_openrouter:
        hint = "Check the model id, its roster settings, and the account's provider and privacy settings."
    else:
        hint = "Check the model's name, its roster settings, and the URL, which usually ends in /v1."
    if reason == "unexplained":
        hint += ' To try without the schema, set extra_body = { response_format = { type = "json_object" } }.'
    return "rejected", "will not accept the request", hint
