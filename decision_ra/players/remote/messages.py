"""The JSON lines between a host and its guest."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from decision_ra.game.base import Frozen
from decision_ra.players.protocol import Intro, Turn
from decision_ra.records.config import Limits
from decision_ra.records.log import Answer, Call, CommandResult
from decision_ra.records.result import Result

PROTOCOL_VERSION = 1

GuestFile = Literal["replay", "decisions"]


class Hello(Frozen):
    """The guest's first line. It and Rejection keep their form in every version."""

    type: Literal["hello"] = "hello"
    protocol: int
    code: str
    token: str
    """Tells a guest that reconnects from a second guest."""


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
GUEST_LINES: TypeAdapter[FromGuest] = TypeAdapter(Annotated[FromGuest, Field(discriminator="type")])
HOST_LINES: TypeAdapter[FromHost] = TypeAdapter(Annotated[FromHost, Field(discriminator="type")])
