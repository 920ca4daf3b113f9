"""Joining a host, playing, and reconnecting when the connection is lost."""

import asyncio
import logging
import secrets
import signal
import time

from decision_ra.errors import ArenaError, Refused, Suspended
from decision_ra.events import Emit, Notice
from decision_ra.match.guest.session import GuestSession, JoinOptions
from decision_ra.players.protocol import Turn
from decision_ra.players.remote.messages import (
    FROM_HOST,
    HEARTBEAT_S,
    PROTOCOL_VERSION,
    SILENCE_S,
    FilePart,
    Finished,
    Hello,
    Question,
    Rejection,
    Results,
    Signal,
    Welcome,
)
from decision_ra.records.result import Result
from decision_ra.system.channel import Channel, ChannelLost
from decision_ra.system.control import POLL_S, STOP_GRACE_S, RunControl
from decision_ra.system.text import one_line

_RETRY_S = 1

logger = logging.getLogger(__name__)


class GuestControl(RunControl):
    """A guest has no checkpoint to reach, so its grace period lasts only while its player is answering."""

    is_answering = False

    @property
    def grace_left_s(self) -> float:
        has_nothing_to_keep = not self.is_answering or (self.caught == signal.SIGINT and not self.paid_calls)
        return 0 if self.reason and has_nothing_to_keep else super().grace_left_s


class GuestClient:
    session: GuestSession
    _channel: Channel
    """The latest connection. Once it is lost, it ignores what is sent."""

    def __init__(self, options: JoinOptions, emit: Emit, control: GuestControl) -> None:
        self._options, self._emit, self._control = options, emit, control
        self._token = secrets.token_hex(16)
        self._answering: asyncio.Task[None] | None = None
        self._failure: Exception | None = None

    async def play(self) -> Result:
        """Ctrl-C forfeits the game. Any other stop only drops out, and raises Suspended."""
        try:
            return await self._control.run(self._join())
        except Suspended as suspension:
            suspension.how_to_resume = "To rejoin, run the same join command again. No turn is lost."
            raise

    async def _join(self) -> Result:
        try:
            welcome = await self._connect()
        except ChannelLost as loss:
            raise Refused(
                f"Cannot join {self._options.address}: {loss}.",
                hint="Check that the host is waiting, and that it gave --listen or your SSH tunnel is open.",
            ) from None
        try:
            self.session = GuestSession(self._options, welcome, self._emit, self._control)
            async with self.session.opened():
                return await self._play_to_the_end(welcome.limits.outage_limit)
        finally:
            self._channel.abort()

    async def _connect(self) -> Welcome:
        try:
            async with asyncio.timeout(SILENCE_S):
                channel = Channel(*await asyncio.open_connection(*self._options.address), silence_s=SILENCE_S)
        except ConnectionRefusedError:
            raise ChannelLost("nobody is listening") from None
        except OSError as error:
            raise ChannelLost(error.strerror or "there was no answer") from None
        try:
            channel.send(Hello(protocol=PROTOCOL_VERSION, code=self._options.code[:100], token=self._token))
            greeting = await channel.receive(FROM_HOST)
            if isinstance(greeting, Rejection):
                raise Refused(f"The host refused to let you join. {one_line(greeting.reason, 300)}")
            if not isinstance(greeting, Welcome) or greeting.protocol != PROTOCOL_VERSION:
                raise Refused(
                    "The host uses another protocol.", hint="You both need the same release of decision-ra."
                )
        except BaseException:
            channel.abort()
            raise
        self._channel = channel
        channel.start_heartbeat(HEARTBEAT_S)
        return greeting

    async def _play_to_the_end(self, outage_limit_s: float) -> Result:
        try:
            while (result := await self._follow_host()) is None:
                await self._reconnect(time.monotonic() + outage_limit_s)
            await self._channel.close(Signal(type="received"))
            return result
        except Suspended:
            if self._answering is not None:  # The reply is paid for, and is used when the host is back.
                await asyncio.wait([self._answering], timeout=STOP_GRACE_S)
                if self._control.paid_calls:
                    self._emit(Notice("The game is suspended. Waiting for the paid reply in flight."))
                while self._control.paid_calls:
                    await asyncio.wait([self._answering], timeout=POLL_S)
            raise
        finally:
            self._channel.abort()
            if self._answering is not None:
                self._answering.cancel()
                await asyncio.wait([self._answering])

    async def _reconnect(self, deadline: float) -> None:
        while True:
            await asyncio.sleep(_RETRY_S)
            try:
                await self._connect()
            except ChannelLost as loss:
                logger.info("Could not reconnect: %s.", loss)
                if time.monotonic() > deadline:
                    raise Suspended(
                        "The host cannot be reached.", "outage", hint="Ask it to resume the game."
                    ) from None
            else:
                return self._emit(Notice("Back in the game."))

    async def _follow_host(self) -> Result | None:
        """Returns None if the connection is lost before the game ends."""
        self.session.discard_file_parts()
        self._channel.send(Signal(type="ready"))
        try:
            while not isinstance(message := await self._channel.receive(FROM_HOST), Finished):
                await self._handle(message)
        except ChannelLost as loss:
            self._channel.abort()
            if self._failure is not None:
                raise self._failure from None
            self._emit(Notice(f"Lost the host: {loss}. Reconnecting; no turn is lost."))
            return None
        except asyncio.CancelledError:
            if self._control.caught != signal.SIGINT:
                raise
            await self._channel.close(Signal(type="leave"))
            raise ArenaError("You left the game, so you forfeit it.") from None
        await self.session.finish(message.result)
        return message.result

    async def _handle(self, message: object) -> None:
        match message:
            case Question() if self._control.reason:
                pass  # It is asked again when this guest rejoins.
            case Question(turn=turn) if self._answering is None or self._answering.done():
                # It gets its own task, so that a paid call continues while the connection is down.
                self._answering = asyncio.create_task(self._answer(turn))
            case Results():
                await self.session.acknowledge(message)
            case FilePart():
                self.session.add_file_part(message)
            case Signal(type="suspended"):
                raise Suspended("The host has suspended the game.", "stopped", hint="Wait until it resumes.")

    async def _answer(self, turn: Turn) -> None:
        self._control.is_answering = True
        try:
            response = await self.session.respond(turn)
        except Exception as error:
            if self._control.caught != signal.SIGINT:  # Leaving needs the connection.
                self._failure = error
                self._channel.abort()
        else:
            self._channel.send(response)
        finally:
            self._control.is_answering = False
