"""`remote`: the host's end of a guest's game."""

import asyncio
import base64
import socket
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from decision_ra.errors import Suspended
from decision_ra.events import Notice
from decision_ra.players.protocol import Context, Driver, Intro, Ledger, Turn
from decision_ra.players.remote.door import Door
from decision_ra.players.remote.invitation import Invitation, open_door
from decision_ra.players.remote.link import Link, LinkLost
from decision_ra.players.remote.messages import (
    GUEST_LINES,
    PROTOCOL_VERSION,
    FilePart,
    Finished,
    GuestFile,
    Question,
    Response,
    Results,
    Signal,
    Welcome,
)
from decision_ra.players.remote.trust import checked_answer, checked_calls
from decision_ra.records.config import PlayerConfig
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import Answer, CommandResult
from decision_ra.records.result import Result

_POLL_S = 0.01
_PART_BYTES = 256 * 1024
_FAREWELL_S = 30
# A model's turn can take two tries and a corrective request of two tries.
_DEADLINES_A_TURN = 4


class RemoteDriver(Driver):
    _invitation: Invitation
    _intro: Intro

    def __init__(self, config: PlayerConfig, context: Context) -> None:
        self._name, self._context = config.name, context
        self._saved = context.folder / f".invitation-{context.slot}"
        self._listener: socket.socket | None = None
        self._door: Door | None = None
        self._ready: Link | None = None
        self._question: Question | None = None
        self._response: Response | None = None
        self._results: Results | None = None
        self._has_joined = self._has_left = self._has_ended = self._has_files = False

    async def check(self) -> None:
        self._listener, self._invitation = open_door(self._context.hosting, self._saved)

    async def start(self, intro: Intro) -> None:
        assert self._listener is not None
        self._intro = intro
        self._invitation.save(self._saved)
        self._door = Door(self._invitation, self._serve)
        await self._door.open(self._listener)
        self._context.emit(
            Notice(f"Waiting for {self._name}, who runs this with a player of their own for SPEC:")
        )
        self._context.emit(Notice(self._invitation.command()))
        while not self._has_joined:
            await asyncio.sleep(_POLL_S)

    async def decide(self, turn: Turn, ledger: Ledger) -> Answer:
        began = time.monotonic()
        self._question, self._response = Question(turn=turn), None
        if self._ready is not None:
            self._ready.send(self._question)
        await self._wait(
            lambda: self._response is not None or self._has_left, self._context.limits.outage_limit
        )
        self._question = None
        if self._response is None:
            return Answer(forfeit=True, error_detail="The guest left the game.")
        for call in checked_calls(self._response)[len(ledger.calls) :]:
            ledger.record(call)
        return checked_answer(self._response, time.monotonic() - began)

    async def acknowledge(self, turn: Turn, results: Sequence[CommandResult]) -> None:
        self._results = Results(turn=turn.turn, results=tuple(results))
        if self._ready is not None:
            self._ready.send(self._results)

    async def finish(self, result: Result, folder: GameFolder) -> None:
        self._has_ended = True
        patience_s = min(self._context.limits.outage_limit, _FAREWELL_S)
        with suppress(Suspended, TimeoutError):
            async with asyncio.timeout(10 * _FAREWELL_S):
                while self._has_joined and not (self._has_files or self._has_left):
                    await self._wait(lambda: self._ready is not None, patience_s)
                    await self._hand_over(result, folder)
        if not self._has_files:
            self._context.emit(
                Notice(f"{self._name} did not get the result and replay. They are in {folder.path}")
            )
        self._saved.unlink(missing_ok=True)

    async def close(self, reason: str | None) -> None:
        if self._door is not None:
            guest, self._ready = self._door.guest, None
            if guest is not None and reason is not None:
                await guest.close(Signal(type="suspended"))
            await self._door.close()
        elif self._listener is not None:
            self._listener.close()

    async def _serve(self, link: Link) -> None:
        limits = self._context.limits.model_copy(update={"max_cost": None, "max_time": None})
        link.send(Welcome(protocol=PROTOCOL_VERSION, intro=self._intro, limits=limits))
        try:
            while not (self._has_left or self._has_files):
                self._hear(link, await link.receive(GUEST_LINES))
        except LinkLost as loss:
            if self._ready is link:
                self._context.emit(
                    Notice(
                        f"{self._name} dropped out: {loss}. The game waits up to {limits.outage_limit:g} s. "
                        f"To rejoin: {self._invitation.command()}"
                    )
                )
        finally:
            if self._ready is link:
                self._ready = None

    def _hear(self, link: Link, message: object) -> None:
        match message:
            case Signal(type="ready") if self._ready is not link:
                self._context.emit(Notice(f"{self._name} {'is back' if self._has_joined else 'has joined'}."))
                self._ready, self._has_joined = link, True
                for missed in filter(None, (self._results, self._question)):
                    link.send(missed)
            case Signal(type="leave") if self._has_joined:
                self._context.emit(Notice(f"{self._name} has left the game, and forfeits."))
                self._has_left = True
            case Signal(type="received") if self._has_ended:
                self._has_files = True
            case Response(turn=turn) if self._question is not None and turn == self._question.turn.turn:
                self._response = self._response or message

    async def _wait(self, condition: Callable[[], bool], absence_s: float) -> None:
        """No clock runs against a guest who is away, until the absence suspends the game."""
        limits = self._context.limits
        silence_s = _DEADLINES_A_TURN * limits.turn_timeout + limits.outage_limit + _FAREWELL_S
        link, since = self._ready, time.monotonic()
        while not condition():
            if link is not self._ready:
                link, since = self._ready, time.monotonic()
            if time.monotonic() - since > (silence_s if link else absence_s):
                what = "given no answer" if link else "been away"
                raise Suspended(
                    f"{self._name} has {what} for {time.monotonic() - since:.0f} s. "
                    "After you resume, they can join again with the same code.",
                    "guest_away",
                )
            await asyncio.sleep(_POLL_S)

    async def _hand_over(self, result: Result, folder: GameFolder) -> None:
        link = self._ready
        assert link is not None
        rows = (row for row in folder.read_decisions() if row.slot == self._context.slot)
        decisions = "".join(row.model_dump_json() + "\n" for row in rows).encode()
        try:
            await _send_file(link, "replay", folder.replay(result.engine).read_bytes())
            await _send_file(link, "decisions", decisions)
            link.send(Finished(result=result))
        except LinkLost:
            link.abort()
        await self._wait(lambda: self._ready is not link, 0)


async def _send_file(link: Link, file: GuestFile, content: bytes) -> None:
    for start in range(0, len(content), _PART_BYTES):
        encoded = base64.b64encode(content[start : start + _PART_BYTES]).decode()
        link.send(FilePart(file=file, base64=encoded))
        await link.flush()
