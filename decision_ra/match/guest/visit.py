"""Joining a host, playing, and coming back after a drop."""

import asyncio
import re
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from decision_ra.errors import ArenaError, Refused, Suspended
from decision_ra.match.guest.desk import Desk
from decision_ra.players.protocol import Turn
from decision_ra.players.remote.address import Address
from decision_ra.players.remote.link import SILENCE_S, Link, LinkLost
from decision_ra.players.remote.messages import (
    HOST_LINES,
    PROTOCOL_VERSION,
    FilePart,
    Finished,
    Hello,
    Question,
    Rejection,
    Results,
    Signal,
    Welcome,
)
from decision_ra.records.config import PlayerConfig
from decision_ra.records.folder import GameFolder
from decision_ra.records.result import Result
from decision_ra.system.text import digest, one_line

_RETRY_S = 1
_REJOIN = "run the same join command again. No turn is lost."


@dataclass(frozen=True)
class JoinOptions:
    address: Address
    code: str
    player: PlayerConfig
    out: Path | None = None
    max_cost_usd: float | None = None


class Visit:
    def __init__(self, options: JoinOptions, notify: Callable[[str], None]) -> None:
        self._options, self._notify = options, notify
        self._token = secrets.token_hex(16)
        self.desk: Desk | None = None
        self._link: Link | None = None
        self._thinking: asyncio.Task[None] | None = None
        self._failure: Exception | None = None
        self._is_seated = False

    async def play(self) -> Result:
        self._check()
        try:
            return await self._stay_until_the_end(await self._first_connection())
        except Suspended as suspension:
            raise Suspended(f"{suspension} Then {_REJOIN}", suspension.cause) from None
        finally:
            if self._thinking is not None:
                self._thinking.cancel()
                await asyncio.wait([self._thinking])
            if self._link is not None:
                self._link.abort()
            if self.desk is not None:
                await self.desk.close()

    async def leave(self) -> bool:
        """Give the game up. Returns whether the host could be told."""
        if self._link is None or not self._is_seated:
            return False
        self._failure = ArenaError("You left the game, and so forfeit it.")
        await self._link.close(Signal(type="leave"))
        return True

    def _check(self) -> None:
        options = self._options
        if options.player.kind in ("cpu", "remote"):
            raise Refused(f"A guest cannot play as {options.player.spec}. Use a model, a script or an agent.")
        if not options.address.port:
            raise Refused("The address has no port. Copy the join command that the host printed.")
        folder = options.out and GameFolder(options.out)
        if folder and (folder.result.exists() or folder.config.exists()):
            raise Refused(f"{options.out} holds another game. Choose another --out.")

    async def _first_connection(self) -> Welcome:
        try:
            welcome = await self._connect()
        except LinkLost as loss:
            raise Refused(
                f"Cannot join {self._options.address}: {loss}. Check that the host is waiting, and that it "
                "gave --listen or that your SSH tunnel is up."
            ) from None
        # By the code, so that answers kept from one game are never given in another.
        tag = digest(self._options.code.strip().lower())[:8]
        game_id = re.sub(r"[^A-Za-z0-9_-]", "_", welcome.intro.game_id[:100])
        folder = GameFolder(self._options.out or Path("games") / f"{game_id}-guest-{tag}")
        folder.journal = folder.path / f"journal-{tag}.jsonl"
        self.desk = Desk(self._options.player, welcome, folder, self._options.max_cost_usd, self._notify)
        await self.desk.open()
        side = "west" if welcome.intro.slot == "a" else "east"
        self._notify(f"Joined {game_id} on {welcome.intro.engine}, in the {side}. Ctrl-C gives the game up.")
        return welcome

    async def _connect(self) -> Welcome:
        try:
            async with asyncio.timeout(SILENCE_S):
                link = Link(*await asyncio.open_connection(*self._options.address))
        except OSError as error:
            refused = isinstance(error, ConnectionRefusedError)
            raise LinkLost("nobody is listening" if refused else error.strerror or "no answer") from None
        try:
            link.send(Hello(protocol=PROTOCOL_VERSION, code=self._options.code[:100], token=self._token))
            greeting = await link.receive(HOST_LINES)
            if isinstance(greeting, Rejection):
                raise Refused(f"The host turned you away. {one_line(greeting.reason, 300)}")
            if not isinstance(greeting, Welcome) or greeting.protocol != PROTOCOL_VERSION:
                raise Refused(
                    "The host speaks another protocol. You both need the same release of decision-ra."
                )
        except BaseException:
            link.abort()
            raise
        self._link = link
        link.start_pulse()
        return greeting

    async def _stay_until_the_end(self, welcome: Welcome) -> Result:
        while True:
            try:
                return await self._follow_host()
            except LinkLost as loss:
                assert self._link is not None
                self._link.abort()
                self._link = None
                if self._failure is not None:
                    raise self._failure from None
                self._notify(f"Lost the host: {loss}. Reconnecting; no turn is lost.")
            await self._reconnect(welcome.limits.outage_limit)

    async def _reconnect(self, patience_s: float) -> None:
        deadline = time.monotonic() + patience_s
        while self._link is None:
            await asyncio.sleep(_RETRY_S)
            try:
                await self._connect()
            except LinkLost:
                if time.monotonic() > deadline:
                    raise Suspended(
                        "The host cannot be reached. Ask it to resume the game.", "outage"
                    ) from None
        self._notify("Back in the game.")

    async def _follow_host(self) -> Result:
        link, desk = self._link, self.desk
        assert link is not None and desk is not None
        desk.forget_parts()
        link.send(Signal(type="ready"))
        self._is_seated = True
        while True:
            match await link.receive(HOST_LINES):
                case Question(turn=turn):
                    self._think(desk, turn)
                case Results() as results:
                    if played := await desk.acknowledge(results):
                        accepted = f"{sum(result.ok for result in results.results)} of {len(results.results)}"
                        self._notify(
                            f"[{desk.intro.game_id}] tick {played.tick:5d} | {accepted} commands accepted"
                        )
                case FilePart() as part:
                    desk.add_part(part)
                case Finished(result=result):
                    await desk.finish(result)
                    self._is_seated = False
                    await link.close(Signal(type="received"))
                    return result
                case Signal(type="suspended"):
                    raise Suspended("The host has suspended the game. Wait until it resumes.", "stopped")

    def _think(self, desk: Desk, turn: Turn) -> None:
        """In a task of its own, so that a call under way goes on through a drop."""
        if self._thinking is None or self._thinking.done():
            self._thinking = asyncio.create_task(self._respond(desk, turn))

    async def _respond(self, desk: Desk, turn: Turn) -> None:
        try:
            response = await desk.respond(turn)
        except Exception as error:
            self._failure = error
            if self._link is not None:
                self._link.abort()
        else:
            if self._link is not None:
                self._link.send(response)
