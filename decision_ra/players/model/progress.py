"""How far a turn has got. It follows from the turn's calls alone, so a resume goes on where it stopped."""

from collections.abc import Sequence
from dataclasses import dataclass

from decision_ra.players.reply import read_reply
from decision_ra.players.reply.limits import MAX_LOGGED_LENGTH, storable
from decision_ra.records.log import Answer, Call

EMPTY_REPLY = "an empty reply"

_TIMEOUTS_PER_REQUEST = 2
_EXCUSED_EMPTY_REPLIES = 2
_CUT_OFF = ("length", "max_tokens")


@dataclass(frozen=True)
class Ask:
    """A request is needed: the corrective one if there is a `mistake` to correct."""

    mistake: Answer | None = None


def next_step(calls: Sequence[Call]) -> Answer | Ask:
    heard = [call for call in calls if call.error not in ("provider", "abandoned")]
    replies = [call for call in heard if call.error != "timeout"]
    answer = _answer(replies[-1]) if replies else None
    # A request that was turned away unread would be turned away again.
    if answer is None or (answer.error and len(replies) == 1 and replies[0].usage is not None):
        latest = heard[-_TIMEOUTS_PER_REQUEST:]
        if [call.error for call in latest].count("timeout") < _TIMEOUTS_PER_REQUEST:
            return Ask(answer)
        answer = (answer or Answer()).model_copy(
            update={"error": "timeout", "error_detail": latest[-1].detail}
        )
    return answer.model_copy(update={"latency_s": round(sum(call.latency_s for call in heard), 3)})


def judged(call: Call, earlier: Sequence[Call]) -> Call:
    """The call of a completed reply, with the fault that its content shows."""
    if call.error:
        return call
    if _is_cold_start(call, earlier):
        return call.model_copy(update={"error": "provider", "detail": EMPTY_REPLY})
    cut_off = call.finish_reason in _CUT_OFF
    answer = read_reply(call.content, cut_off=cut_off)
    error = "truncated" if cut_off else answer.error
    if error == "truncated" and call.finish_reason == "stop":
        error = "unreadable"  # It left its JSON open of its own accord.
    return call.model_copy(update={"error": error, "detail": answer.error_detail})


def _is_cold_start(call: Call, earlier: Sequence[Call]) -> bool:
    usage = call.usage
    if call.content or call.reasoning or call.finish_reason in _CUT_OFF or (usage and usage.reasoning_tokens):
        return False
    # An empty reply that was billed for tokens may be the model's own, so patience has a limit.
    billed = usage is not None and usage.completion_tokens > 0
    return not billed or [call.detail for call in earlier].count(EMPTY_REPLY) < _EXCUSED_EMPTY_REPLIES


def _answer(call: Call) -> Answer:
    if call.error in (None, "truncated"):
        answer = read_reply(call.content, cut_off=call.finish_reason in _CUT_OFF)
    else:
        reply = storable(call.content, MAX_LOGGED_LENGTH)
        answer = Answer(reply=reply, error=call.error, error_detail=call.detail)
    return answer.model_copy(
        update={
            "reasoning": call.reasoning or answer.reasoning,
            "model": call.model,
            "provider": call.provider,
        }
    )
