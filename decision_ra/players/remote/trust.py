"""Holding what a guest sends to the same bounds as a local player's answer."""

import json

from decision_ra.players.remote.messages import Response
from decision_ra.players.reply import read_reply
from decision_ra.records.log import Answer, Call
from decision_ra.system.text import one_line

MAX_CALLS = 200
_MAX_FIGURE = 1e9


def checked_answer(response: Response, latency_s: float) -> Answer:
    sent = response.answer
    try:
        read = read_reply(
            json.dumps({"thoughts": sent.thoughts, "notes": sent.notes, "commands": sent.commands})
        )
    except RecursionError:
        read = Answer(error="unreadable", error_detail="The commands are nested too deeply.")
    return read.model_copy(
        update={
            "reply": sent.reply,
            "reasoning": sent.reasoning,
            "latency_s": round(latency_s, 3),
            "model": _label(sent.model),
            "provider": _label(sent.provider),
            "error": sent.error or read.error,
            "error_detail": _label(sent.error_detail) or read.error_detail,
            "forfeit": sent.forfeit,
        }
    )


def checked_calls(response: Response) -> list[Call]:
    """The guest pays for these, so they do not count towards the host's cost limit."""
    calls = []
    for call in response.calls[-MAX_CALLS:]:
        usage = call.usage
        if usage is not None:
            plausible = all(0 <= (figure or 0) <= _MAX_FIGURE for _, figure in usage)
            usage = usage.model_copy(update={"estimated_cost_usd": 0}) if plausible else None
        calls.append(
            Call(
                purpose=call.purpose,
                latency_s=min(max(call.latency_s, 0), _MAX_FIGURE),
                usage=usage,
                model=_label(call.model),
                provider=_label(call.provider),
                error=call.error,
            )
        )
    return calls


def _label(text: str | None) -> str | None:
    return text and one_line(text, 300)
