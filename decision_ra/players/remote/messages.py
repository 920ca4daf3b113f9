"""The JSON lines between a host and its guest."""

import json
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from decision_ra.game.base import Frozen
from decision_ra.players.protocol import Intro, Turn
from decision_ra.players.reply import read_reply
from decision_ra.records.config import Limits
from decision_ra.records.log import Answer, Call, CommandResult
from decision_ra.records.result import Result
from decision_ra.system.text import one_line

PROTOCOL_VERSION = 1
HEARTBEAT_S = 1
SILENCE_S = 10
MAX_CALLS = 200
_MAX_FIGURE = 1e9

GuestFile = Literal["replay", "decisions"]


class Hello(Frozen):
    """The guest's first line. It and Rejection have the same form in every protocol version."""

    type: Literal["hello"] = "hello"
    protocol: int
    code: str
    token: str
    """Distinguishes a guest that reconnects from a second guest."""


class Rejection(Frozen):
    type: Literal["rejection"] = "rejection"
    reason: str


class Welcome(Frozen):
    type: Literal["welcome"] = "welcome"
    protocol: int
    intro: Intro
    limits: Limits


class Question(Frozen):
    type: Literal["question"] = "question"
    turn: Turn


class Response(Frozen):
    type: Literal["response"] = "response"
    turn: int
    answer: Answer
    calls: tuple[Call, ...]

    def checked_answer(self, latency_s: float) -> Answer:
        """The answer, held to the same limits as a local player's."""
        sent = self.answer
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

    def checked_calls(self) -> list[Call]:
        return [_checked_call(call) for call in self.calls[-MAX_CALLS:]]


class Results(Frozen):
    type: Literal["results"] = "results"
    turn: int
    results: tuple[CommandResult, ...]


class FilePart(Frozen):
    type: Literal["file_part"] = "file_part"
    file: GuestFile
    base64: str


class Finished(Frozen):
    type: Literal["finished"] = "finished"
    result: Result


class Signal(Frozen):
    """The guest sends `ready`, `leave` and `received`; the host sends `suspended`."""

    type: Literal["ready", "leave", "received", "suspended"]


FromGuest = Hello | Response | Signal
FromHost = Rejection | Welcome | Question | Results | FilePart | Finished | Signal
FROM_GUEST: TypeAdapter[FromGuest] = TypeAdapter(Annotated[FromGuest, Field(discriminator="type")])
FROM_HOST: TypeAdapter[FromHost] = TypeAdapter(Annotated[FromHost, Field(discriminator="type")])


def _checked_call(call: Call) -> Call:
    """The guest pays for its calls, so they do not count towards the host's cost limit."""
    usage = call.usage
    if usage is not None:
        is_plausible = all(0 <= (figure or 0) <= _MAX_FIGURE for _, figure in usage)
        usage = usage.model_copy(update={"estimated_cost_usd": 0}) if is_plausible else None
    return Call(
        purpose=call.purpose,
        format=call.format,
        latency_s=min(max(call.latency_s, 0), _MAX_FIGURE),
        usage=usage,
        model=_label(call.model),
        provider=_label(call.provider),
        error=call.error,
    )


def _label(text: str | None) -> str | None:
    return text and one_line(text, 300)
