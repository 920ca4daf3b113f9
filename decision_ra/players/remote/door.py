"""Letting in one guest who has the code, and nobody else."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress

from decision_ra.players.remote.invitation import Invitation
from decision_ra.players.remote.link import SILENCE_S, Link, LinkLost
from decision_ra.players.remote.messages import GUEST_LINES, PROTOCOL_VERSION, Hello, Rejection

_MAX_HELLO_BYTES = 1000
_HELLO_S = 5
_MAX_STRANGERS = 64


class Door:
    def __init__(self, invitation: Invitation, serve: Callable[[Link], Awaitable[None]]) -> None:
        self.guest: Link | None = None
        self._invitation, self._serve = invitation, serve
        self._token = ""
        self._strangers: list[Link] = []
        self._visits: set[asyncio.Task[None]] = set()
        self._server: asyncio.Server | None = None

    async def open(self, listener: socket.socket) -> None:
        self._server = await asyncio.start_server(self._accept, sock=listener)

    async def close(self) -> None:
        if self._server is not None:
            self._server.close()
        for visit in self._visits:
            visit.cancel()
        await asyncio.gather(*self._visits, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        visit = asyncio.create_task(self._visit(Link(reader, writer)))
        self._visits.add(visit)
        visit.add_done_callback(self._visits.discard)

    async def _visit(self, link: Link) -> None:
        try:
            with suppress(LinkLost, TimeoutError):
                hello = await self._hello(link)
                if reason := self._objection(hello):
                    await link.close(Rejection(reason=reason))
                    return
                if self.guest is not None:
                    self.guest.abort()
                self.guest, self._token = link, hello.token
                link.start_pulse()
                await self._serve(link)
        finally:
            link.abort()
            if self.guest is link:
                self.guest = None

    async def _hello(self, link: Link) -> Hello:
        # The oldest makes room, so that idle connections cannot lock the guest out.
        if len(self._strangers) >= _MAX_STRANGERS:
            self._strangers.pop(0).abort()
        self._strangers.append(link)
        try:
            async with asyncio.timeout(_HELLO_S):
                hello = await link.receive(GUEST_LINES, _MAX_HELLO_BYTES)
        finally:
            with suppress(ValueError):
                self._strangers.remove(link)
        if not isinstance(hello, Hello):
            raise LinkLost("it did not say hello")
        return hello

    def _objection(self, hello: Hello) -> str | None:
        if not self._invitation.admits(hello.code):
            return "The code is wrong. Copy the join command that the host printed."
        if hello.protocol != PROTOCOL_VERSION:
            return (
                f"The host speaks protocol {PROTOCOL_VERSION} and you speak {hello.protocol}. "
                "Both of you need the same release of decision-ra."
            )
        if self.guest is not None and hello.token != self._token:
            return f"The game already has a guest. If that was you, try again in {SILENCE_S} seconds."
        return None
