"""The `remote` player: the host's end of a game with a guest."""

import asyncio
import base64
import logging
import socket
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from decision_ra.errors import Suspended
from decision_ra.events import Notice
from decision_ra.players.invitation import Invitation, listen
from decision_ra.players.protocol import Context, Driver, Intro, Ledger, Turn
from decision_ra.players.remote.messages import (
    FROM_GUEST,
    HEARTBEAT_S,
    PROTOCOL_VERSION,
    SILENCE_S,
    FilePart,
    Finished,
    GuestFile,
    Hello,
    Question,
    Rejection,
    Response,
    Results,
    Signal,
    Welcome,
)
from decision_ra.players.self_reported import SelfReports
from decision_ra.records.config import PlayerConfig
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import Answer, CommandResult
from decision_ra.records.result import Result
from decision_ra.system.channel import HANG_UP_S, Channel, ChannelLost

_MAX_HELLO_BYTES = 1000
_HELLO_S = 5
_MAX_PENDING_CONNECTIONS = 64
_PART_BYTES = 256 * 1024
_SHUTDOWN_S = 30
# A model's turn can take two tries, and then a corrective request of two tries.
_TIMEOUTS_PER_TURN = 4

logger = logging.getLogger(__name__)


class GuestServer:
    """Admits one guest who has the code, and nobody else."""

    def __init__(self, invitation: Invitation, serve: Callable[[Channel], Awaitable[None]]) -> None:
        self._invitation, self._serve = invitation, serve
        self._server: asyncio.Server | None = None
        self._connections: dict[Channel, asyncio.Task[None]] = {}
        self._pending: list[Channel] = []
        self._guest: Channel | None = None
        self._token = ""

    async def open(self, listener: socket.socket) -> None:
        self._server = await asyncio.start_server(self._accept, sock=listener)

    async def close(self, last: Signal | None) -> None:
        if self._server is not None:
            self._server.close()
        if self._guest is not None and last is not None:
            self._guest.send(last)
            await asyncio.wait([self._connections[self._guest]], timeout=HANG_UP_S)
        for task in self._connections.values():
            task.cancel()
        await asyncio.gather(*self._connections.values(), return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        channel = Channel(reader, writer, silence_s=SILENCE_S)
        self._connections[channel] = asyncio.create_task(self._handle(channel))

    async def _handle(self, channel: Channel) -> None:
        try:
            hello = await self._receive_hello(channel)
            if reason := self._reason_to_reject(hello):
                await channel.close(Rejection(reason=reason))
                raise ChannelLost(reason)
            if self._guest is not None:
                self._guest.abort()
            self._guest, self._token = channel, hello.token
            channel.start_heartbeat(HEARTBEAT_S)
            await self._serve(channel)
        except (ChannelLost, TimeoutError) as error:
            # Anyone can connect, so at a higher level they could fill the game's log.
            logger.debug("Dropped a connection: %r", error)
        finally:
            channel.abort()
            del self._connections[channel]
            if self._guest is channel:
                self._guest = None

    async def _receive_hello(self, channel: Channel) -> Hello:
        # The oldest connection makes room, so that idle ones cannot lock the guest out.
        self._pending.append(channel)
        if len(self._pending) > _MAX_PENDING_CONNECTIONS:
            self._pending.pop(0).abort()
        try:
            async with asyncio.timeout(_HELLO_S):
                hello = await channel.receive(FROM_GUEST, _MAX_HELLO_BYTES)
        finally:
            with suppress(ValueError):
                self._pending.remove(channel)
        if not isinstance(hello, Hello):
            raise ChannelLost("the first message was not a hello")
        return hello

    def _reason_to_reject(self, hello: Hello) -> str | None:
        if not self._invitation.admits(hello.code):
            return "The code is wrong. Copy the join command that the host printed."
        if hello.protocol != PROTOCOL_VERSION:
            return (
                f"The host speaks protocol {PROTOCOL_VERSION} and you speak {hello.protocol}. "
                "Both of you need the same release of decision-ra."
            )
        if self._guest is not None and hello.token != self._token:
            return f"The game already has a guest. If that was you, try again in {SILENCE_S} seconds."
        return None


class RemoteDriver(Driver):
    _invitation: Invitation
    _intro: Intro

    def __init__(self, config: PlayerConfig, context: Context) -> None:
        self._name, self._context = config.name, context
        self._invitation_file = context.folder.path / f".invitation-{context.slot}"
        self._listener: socket.socket | None = None
        self._server: GuestServer | None = None
        self._guest: Channel | None = None
        """Set while the guest is connected and has said that it is ready."""
        self._question: Question | None = None
        self._response: Response | None = None
        self._results: Results | None = None
        self._has_left = self._has_ended = self._has_files = False
        self._joined, self._changed = asyncio.Event(), asyncio.Event()

    async def check(self) -> None:
        self._listener, self._invitation = listen(self._context.hosting, self._invitation_file)
        SelfReports(self._name, self._context).warn_of_cost_limit("A guest has its own --max-cost.")

    async def start(self, intro: Intro) -> None:
        assert self._listener is not None
        self._intro = intro
        self._invitation.save(self._invitation_file)
        self._server = GuestServer(self._invitation, self._serve)
        await self._server.open(self._listener)
        self._say(f"Waiting for {self._name}, who runs this with a player of their own for SPEC:")
        self._say(self._invitation.command())
        await self._joined.wait()

    async def decide(self, turn: Turn, ledger: Ledger) -> Answer:
        began = time.monotonic()
        self._question, self._response = Question(turn=turn), None
        if self._guest is not None:
            self._guest.send(self._question)
        await self._wait_for(lambda: self._response or self._has_left, self._context.limits.outage_limit)
        self._question = None
        if self._response is None:
            return Answer(forfeit=True, error_detail="The guest left the game.")
        for call in self._response.checked_calls()[len(ledger.calls) :]:
            ledger.record(call)
        return self._response.checked_answer(time.monotonic() - began)

    async def acknowledge(self, turn: Turn, results: Sequence[CommandResult]) -> None:
        self._results = Results(turn=turn.turn, results=tuple(results))
        if self._guest is not None:
            self._guest.send(self._results)

    async def finish(self, result: Result, folder: GameFolder) -> None:
        self._has_ended = True
        absence_s = min(self._context.limits.outage_limit, _SHUTDOWN_S)
        with suppress(Suspended, TimeoutError):
            async with asyncio.timeout(10 * _SHUTDOWN_S):
                while self._joined.is_set() and not (self._has_files or self._has_left):
                    await self._wait_for(lambda: self._guest, absence_s)
                    await self._send_outputs(result, folder)
        if not self._has_files:
            self._say(f"{self._name} did not get the result and replay. They are in {folder.path}")
        self._invitation_file.unlink(missing_ok=True)

    async def close(self, reason: str | None) -> None:
        self._guest = None
        if self._server is not None:
            await self._server.close(None if reason is None else Signal(type="suspended"))
        elif self._listener is not None:
            self._listener.close()

    def _say(self, text: str) -> None:
        self._context.emit(Notice(text))

    async def _serve(self, channel: Channel) -> None:
        limits = self._context.limits.model_copy(update={"max_cost": None, "max_time": None})
        channel.send(Welcome(protocol=PROTOCOL_VERSION, intro=self._intro, limits=limits))
        try:
            while not (self._has_left or self._has_files):
                self._handle(channel, await channel.receive(FROM_GUEST))
                self._changed.set()
        except ChannelLost as loss:
            if self._guest is channel:
                logger.warning("%s dropped out: %s.", self._name, loss)
                self._say(
                    f"{self._name} dropped out: {loss}. The game waits up to {limits.outage_limit:g} s. "
                    f"To rejoin: {self._invitation.command()}"
                )
        finally:
            if self._guest is channel:
                self._guest = None
                self._changed.set()

    def _handle(self, channel: Channel, message: object) -> None:
        match message:
            case Signal(type="ready") if self._guest is not channel:
                self._say(f"{self._name} {'is back' if self._joined.is_set() else 'has joined'}.")
                self._guest = channel
                self._joined.set()
                for missed in filter(None, (self._results, self._question)):
                    channel.send(missed)
            case Signal(type="leave") if self._joined.is_set():
                self._say(f"{self._name} has left the game, and forfeits.")
                self._has_left = True
            case Signal(type="received") if self._has_ended:
                self._has_files = True
            case Response(turn=turn) if self._question is not None and turn == self._question.turn.turn:
                self._response = self._response or message

    async def _wait_for(self, condition: Callable[[], object], absence_s: float) -> None:
        """Suspends the game if the guest stays away or never answers. A reconnection restarts the clock."""
        limits = self._context.limits
        answer_s = _TIMEOUTS_PER_TURN * limits.turn_timeout + limits.outage_limit + _SHUTDOWN_S
        while not condition():
            guest = self._guest
            what, limit_s = ("given no answer", answer_s) if guest else ("been away", absence_s)
            try:
                async with asyncio.timeout(limit_s):
                    while self._guest is guest and not condition():
                        self._changed.clear()
                        await self._changed.wait()
            except TimeoutError:
                raise Suspended(
                    f"{self._name} has {what} for {limit_s:g} s.",
                    "guest_away",
                    hint="After you resume, they can join again with the same code.",
                ) from None

    async def _send_outputs(self, result: Result, folder: GameFolder) -> None:
        guest = self._guest
        assert guest is not None
        rows = (row for row in folder.read_decisions() if row.slot == self._context.slot)
        files: dict[GuestFile, bytes] = {
            "replay": folder.replay(result.engine).read_bytes(),
            "decisions": "".join(row.model_dump_json() + "\n" for row in rows).encode(),
        }
        try:
            for file, content in files.items():
                for start in range(0, len(content), _PART_BYTES):
                    part = base64.b64encode(content[start : start + _PART_BYTES])
                    guest.send(FilePart(file=file, base64=part.decode()))
                    await guest.flush()
            guest.send(Finished(result=result))
        except ChannelLost:
            guest.abort()
        await self._wait_for(lambda: self._guest is not guest, 0)
