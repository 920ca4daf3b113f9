"""A Python player's way to ask models under the game's cost limit, with its retries, journal and resume."""

import asyncio
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from contextvars import ContextVar
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any

import orjson

from decision_ra.errors import ArenaError, Refused, Suspended
from decision_ra.players.model.caller import TIMEOUTS_PER_REQUEST, ModelCaller
from decision_ra.players.model.driver import answered
from decision_ra.players.model.request import Request
from decision_ra.players.protocol import Context, Intro, Ledger, Turn
from decision_ra.players.remote.messages import MAX_CALLS
from decision_ra.players.reply.reader import storable
from decision_ra.players.roster import OWN_FIELDS
from decision_ra.players.specs import Roster, parse_spec
from decision_ra.records.chats import ChatLog, logged_chats
from decision_ra.records.config import PlayerConfig
from decision_ra.records.log import Call, Chat, Message
from decision_ra.system.files import MAX_LINE_BYTES
from decision_ra.system.text import digest

MAX_TURN_BYTES = MAX_LINE_BYTES // 2

current_meter: ContextVar["Meter | None"] = ContextVar("current_meter", default=None)
"""That of the player whose code is running."""


class Client:
    """Asks a model for a Python player. `spec` is any model's spec or preset."""

    def __init__(self, spec: str) -> None:
        self.spec = spec
        self._meter = current_meter.get()
        """For calls from threads that the player starts, which inherit no context."""

    def chat(self, messages: Sequence[Mapping[str, Any]], *, schema: bool = False, **fields: Any) -> Call:
        """With `schema`, it asks for a reply in the game's form. `fields` are added to the request."""
        return self._submit(messages, schema, fields).result()

    async def achat(
        self, messages: Sequence[Mapping[str, Any]], *, schema: bool = False, **fields: Any
    ) -> Call:
        return await asyncio.wrap_future(self._submit(messages, schema, fields))

    def _submit(self, messages: object, schema: bool, fields: dict[str, Any]) -> Future[Call]:
        meter = current_meter.get() or self._meter
        if meter is None or not meter.has_turn:
            raise Refused(
                "A Client can ask only for a turn of a match.",
                hint="Call it from decide(), in a player that run-match or play_match plays.",
            )
        return meter.submit(_Question.checked(meter.model(self.spec), messages, schema, fields))


@dataclass(frozen=True)
class _Question:
    model: PlayerConfig
    request: Request
    answered: Future[Call] = field(default_factory=Future)

    @classmethod
    def checked(cls, model: PlayerConfig, given: object, schema: bool, fields: dict[str, Any]) -> "_Question":
        """A copy, without any key, which the player can no longer change."""
        for name in fields.keys() & {*OWN_FIELDS, "tools"}:
            raise Refused(f"A Client's request cannot set '{name}'.", hint="Remove it.")
        try:
            text = storable(orjson.dumps([given, fields]).decode())
            messages, fields = orjson.loads(text)
            Chat(messages=messages or None)
        except (TypeError, ValueError):
            raise Refused(
                "A Client takes JSON values, and a list of messages with texts as `role` and `content`.",
                hint='Write it like chat([{"role": "user", "content": turn.briefing}]).',
            ) from None
        if len(text.encode()) > MAX_TURN_BYTES:
            raise Refused(f"A request has at most {MAX_TURN_BYTES:,} bytes.", hint="Shorten it.")
        known_by = digest(f"{model.identity()} {schema} {text}")
        return cls(model, Request(lambda _: messages, "decide", schema, True, fields, known_by))


class Meter:
    """Makes one player's calls on the match's event loop, one at a time, so that the limit holds."""

    def __init__(self, roster: Roster, context: Context) -> None:
        self._roster, self._context = roster, context
        self._callers: dict[str, ModelCaller] = {}
        self._questions: SimpleQueue[_Question] = SimpleQueue()
        self._unanswered: set[Future[Call]] = set()
        self._is_closed = self.has_turn = False

    def model(self, spec: str) -> PlayerConfig:
        try:
            model = parse_spec(str(spec), self._roster)
        except Refused as error:
            hint = f"A roster's preset must be named in the player's args or source. {error.hint}"
            raise Refused(error.message, hint=hint) from None
        if not model.traits.is_model:
            raise Refused(f"A Client asks only models, not {model.spec}.", hint="Give one such as sonnet5.")
        return model

    async def adopt(self, player: object) -> bool:
        """Check the clients that are its attributes, before the game. Returns whether it has any."""
        clients = [each for each in getattr(player, "__dict__", {}).values() if isinstance(each, Client)]
        for client in clients:
            client._meter = self
            await self._caller(self.model(client.spec))
        return bool(clients)

    def start(self, intro: Intro) -> None:
        self._intro, self._log = intro, ChatLog()
        for _, chat in logged_chats(self._context.folder, self._context.slot):
            self._log.read(chat)
        for caller in self._callers.values():
            caller.start(intro)

    def begin_turn(self, turn: Turn, ledger: Ledger) -> None:
        self._turn, self._ledger, self.has_turn = turn, ledger, True
        self._paid_for = answered(ledger.calls)
        self._chats: list[list[Message]] = []

    def end_turn(self) -> tuple[Chat, ...]:
        chats = tuple(map(self._log.write, self._chats))
        if sum(len(chat.model_dump_json().encode()) for chat in chats) > MAX_TURN_BYTES:
            raise _too_much(f"The player's new messages in one turn take over {MAX_TURN_BYTES:,} bytes.")
        return chats

    def submit(self, question: _Question) -> Future[Call]:
        """From any thread."""
        self._unanswered.add(question.answered)
        if self._is_closed:
            raise asyncio.CancelledError
        self._questions.put(question)
        return question.answered

    async def serve(self) -> None:
        """Answer what has been asked. A suspension passes the player by, so it cannot play on without."""
        while not self._questions.empty():
            question = self._questions.get()
            if question.answered.set_running_or_notify_cancel():
                question.answered.set_result(await self._answer(question))
            self._unanswered.discard(question.answered)

    async def close(self) -> None:
        self._is_closed = True
        for future in list(self._unanswered):
            if not future.done():
                future.set_exception(asyncio.CancelledError())  # No `except Exception` catches it.
        for caller in self._callers.values():
            await caller.close()

    async def _caller(self, model: PlayerConfig) -> ModelCaller:
        if (key := model.model_dump_json()) not in self._callers:
            self._callers[key] = caller = ModelCaller(model, self._context)
            await caller.check()
            if self.has_turn:
                caller.start(self._intro)
        return self._callers[key]

    async def _answer(self, question: _Question) -> Call:
        if len(self._chats) >= MAX_CALLS:
            raise _too_much(f"The player asked models more than {MAX_CALLS} times in one turn.")
        caller = await self._caller(question.model)
        if call := next(
            (each for each in self._paid_for if each.request_hash == question.request.hash), None
        ):
            self._paid_for.remove(call)
            caller.requests.without.update(call.without)
        else:
            call = await self._ask(caller, question)
        self._chats.append([*caller.requests.messages(question.request), call.message])
        return call

    async def _ask(self, caller: ModelCaller, question: _Question) -> Call:
        for _ in range(TIMEOUTS_PER_REQUEST):
            call = await caller.ask(question.request, self._turn.deadline_s, self._ledger)
            if call.error != "timeout":
                return call
        raise Suspended(
            f"{question.model.name} gave no answer within {self._turn.deadline_s:g} s, twice.",
            "timeouts",
            hint="Raise --turn-timeout if it thinks slowly, or wait if its provider has stalled.",
        )


def _too_much(problem: str) -> ArenaError:
    return ArenaError(problem, hint="No turn is lost. Fix the player, and resume the game.")
