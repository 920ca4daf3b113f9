"""One run of an agent's program: writing to it, and deciding which of its lines answers which turn."""

import asyncio
import fcntl
import os
import re
import subprocess
import sys
import termios
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO

import orjson
from pydantic import BaseModel

from decision_ra.system.channel import Channel, ChannelLost
from decision_ra.system.processes import Child
from decision_ra.system.threads import in_daemon_thread

MAX_ANSWER_BYTES = 1_000_000
MAX_LOG_BYTES = 10_000_000
_LOG_CHUNK_BYTES = 1 << 16
_FIRST_POLL_S, _SLOWEST_POLL_S = 0.001, 0.02
_EXIT_S = 0.5
_TURN_FIELD = re.compile(rb"""["']turn["']\s*:\s*["']?(\d{1,9})""")


class AgentDied(Exception):
    """The text completes "The program ..."."""


class AnswerMatcher:
    """A line that names a turn belongs to it. Any other answers the oldest request that is unanswered."""

    def __init__(self) -> None:
        self.dropped = 0
        """Lines that came during the current turn, but belong to another."""
        self._unanswered: list[int] = []
        self._turn: int | None = None
        self._began_early = False

    def expect(self, turn: int, *, is_mid_line: bool = False) -> None:
        """A line that the program began before it was asked cannot be the answer."""
        self._turn, self._began_early, self.dropped = turn, is_mid_line, 0
        self._unanswered.append(turn)

    def stop_expecting(self) -> None:
        self._turn = None

    def take(self, line: bytes) -> bool:
        """Account for the next line, and return whether it answers the current turn."""
        began_early, self._began_early = self._began_early, False
        if not self._unanswered:
            return False
        turn = _named_turn(line)
        if turn is None:
            turn = self._unanswered[0]
        if turn == self._turn and began_early:
            return False
        if turn in self._unanswered:
            self._unanswered = [later for later in self._unanswered if later > turn]
        self.dropped += turn != self._turn
        return turn == self._turn


class AgentProcess:
    """Call `start` first and `stop` last, even if `start` failed. Waiting for it may raise AgentDied."""

    def __init__(self) -> None:
        self.matcher = AnswerMatcher()
        self._outbox: asyncio.Queue[BaseModel] = asyncio.Queue()
        self._resources = ExitStack()
        self.is_started = False

    async def start(self, command: Sequence[str], folder: Path, log: Path) -> None:
        stack = self._resources
        # We keep the reading end of its input too, because that tells how much it has yet to read.
        self._its_input, write_end = os.pipe()
        stack.callback(os.close, self._its_input)
        outgoing = stack.enter_context(os.fdopen(write_end, "wb"))
        child = Child(
            command, stdin=self._its_input, stdout=subprocess.PIPE, stderr=subprocess.PIPE, cwd=folder
        )
        assert child.stdout is not None
        stack.enter_context(child.stdout)
        copier = threading.Thread(target=_copy_stderr, args=(child.stderr, log), daemon=True)
        copier.start()
        stack.callback(copier.join, 1)
        stack.callback(child.end, grace_s=_EXIT_S)
        self._channel = channel = await Channel.over_pipes(child.stdout, outgoing)
        stack.callback(channel.abort)
        self._exit = in_daemon_thread(child.wait)
        # One of its own children may hold its output open after it has died.
        self._exit.add_done_callback(lambda done: done.get_loop().call_later(_EXIT_S, channel.abort))
        stack.callback(self._exit.cancel)
        stack.callback(asyncio.create_task(self._send_one_at_a_time()).cancel)
        self.is_started = True

    def send(self, message: BaseModel) -> None:
        self._outbox.put_nowait(message)

    async def catch_up(self, timeout_s: float) -> bool:
        """Return whether it read all its input in time. What it wrote before then is discarded."""
        discarding = asyncio.create_task(self._receive_answer())
        reading = asyncio.create_task(self._outbox.join())
        try:
            await asyncio.wait([discarding, reading], timeout=timeout_s, return_when=asyncio.FIRST_COMPLETED)
            await asyncio.sleep(_FIRST_POLL_S)  # Lets the event loop empty the output pipe once more.
            if discarding.done():
                discarding.result()
            return reading.done()
        finally:
            discarding.cancel()
            reading.cancel()
            await asyncio.gather(discarding, reading, return_exceptions=True)

    async def ask(self, turn: int, request: BaseModel, timeout_s: float) -> bytes | None:
        """The answering line, which is over MAX_ANSWER_BYTES if it was cut, or None if none came in time."""
        self.matcher.expect(turn, is_mid_line=self._channel.is_mid_line)
        self.send(request)
        try:
            return await asyncio.wait_for(self._receive_answer(), timeout_s)
        except TimeoutError:
            return None
        finally:
            self.matcher.stop_expecting()

    async def stop(self, timeout_s: float) -> None:
        """Close its input, give it time to exit by itself, and then kill whatever is left."""
        with self._resources, suppress(AgentDied, TimeoutError):
            if self.is_started:
                self._channel.close_output()
                await asyncio.wait_for(self._receive_answer(), timeout_s)

    async def _receive_answer(self) -> bytes:
        with suppress(ChannelLost):
            while True:
                if self.matcher.take(line := await self._channel.receive_line(MAX_ANSWER_BYTES)):
                    return line
        if not (await asyncio.wait([self._exit], timeout=_EXIT_S))[0]:
            raise AgentDied("closed its output")
        code = self._exit.result()
        raise AgentDied(f"exited with code {code}" if code >= 0 else f"was killed by signal {-code}")

    async def _send_one_at_a_time(self) -> None:
        """This polls, because the operating system has no event for a pipe that has become empty."""
        while True:
            self._channel.send(await self._outbox.get())
            pause_s = _FIRST_POLL_S
            while self._channel.unsent_bytes or _unread_bytes(self._its_input):
                await asyncio.sleep(pause_s)
                pause_s = min(pause_s * 1.5, _SLOWEST_POLL_S)
            self._outbox.task_done()


def _named_turn(line: bytes) -> int | None:
    try:
        reply = orjson.loads(line)
    except orjson.JSONDecodeError:
        found = _TURN_FIELD.search(line)
    else:
        turn = reply.get("turn") if isinstance(reply, dict) else None
        found = re.fullmatch(rb"\s*(\d{1,9})(\.0)?\s*", str(turn).encode())
    return int(found[1]) if found else None


def _unread_bytes(pipe: int) -> int:
    return int.from_bytes(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)), sys.byteorder)


def _copy_stderr(stderr: IO[bytes], path: Path) -> None:
    """It keeps reading when the log is full or cannot be written, so that the program never blocks."""
    with stderr:
        with suppress(OSError), path.open("ab", buffering=0) as log:
            while log.tell() < MAX_LOG_BYTES and (chunk := os.read(stderr.fileno(), _LOG_CHUNK_BYTES)):
                log.write(chunk)
                if log.tell() >= MAX_LOG_BYTES:
                    log.write(b"\n[The log is full, and the rest is dropped.]\n")
        while os.read(stderr.fileno(), _LOG_CHUNK_BYTES):
            pass
