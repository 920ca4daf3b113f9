"""One run of an agent's program: starting it, writing to it, waiting for its answers and ending it."""

import asyncio
import fcntl
import math
import os
import socket
import subprocess
import sys
import termios
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from pydantic import BaseModel

from decision_ra.players.agent.log import AgentLog
from decision_ra.players.agent.matcher import AnswerMatcher
from decision_ra.system.channel import Channel, ChannelLost
from decision_ra.system.secrets import child_environment
from decision_ra.system.threads import in_daemon_thread

MAX_ANSWER_BYTES = 1_000_000
_FIRST_POLL_S, _SLOWEST_POLL_S = 0.001, 0.02
_EXIT_S = 0.5
_REAPER = Path(__file__).with_name("reaper.py")
_REAPER_EXIT_S = 5


class AgentDied(Exception):
    """The text completes "The program ..."."""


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
        self._outgoing = stack.enter_context(os.fdopen(write_end, "wb"))
        self._log = AgentLog(log)
        ours, theirs = socket.socketpair()
        stack.enter_context(ours)
        with theirs:
            reaper = subprocess.Popen(
                [sys.executable, "-P", _REAPER, str(theirs.fileno()), *command],
                stdin=self._its_input,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                cwd=folder,
                env=child_environment(),
                start_new_session=True,
            )
        assert reaper.stdout is not None
        stack.enter_context(reaper.stdout)
        copier = threading.Thread(target=self._log.copy, args=(reaper.stderr,), daemon=True)
        copier.start()
        stack.callback(copier.join, 1)
        reports = stack.enter_context(ours.makefile(encoding="utf-8"))
        stack.callback(_end, reaper, ours)
        if failure := (await in_daemon_thread(reports.readline)).strip():
            raise OSError(failure)
        self._channel = channel = await Channel.over_pipes(reaper.stdout, self._outgoing)
        stack.callback(channel.abort)
        self._exit = in_daemon_thread(lambda: _exit_code(reports.readline(), reaper))
        # A child that could not be killed may hold its output open after it has died.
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
        answer = asyncio.create_task(self._receive_answer())
        giving_up = asyncio.create_task(self._wait_until_it_has_finished())
        try:
            await asyncio.wait([answer, giving_up], timeout=timeout_s, return_when=asyncio.FIRST_COMPLETED)
            if answer.done():
                return answer.result()
            is_late = not giving_up.done() and self.matcher.numbers_answers
            return None if is_late else self.matcher.take_fallback()
        finally:
            self.matcher.stop_expecting()
            answer.cancel()
            giving_up.cancel()
            await asyncio.gather(answer, giving_up, return_exceptions=True)

    async def stop(self, timeout_s: float) -> None:
        """Close its input, give it time to exit by itself, and then kill whatever is left."""
        with self._resources, suppress(AgentDied, TimeoutError):
            if self.is_started:
                self._channel.close_output()
                await asyncio.wait_for(self._receive_answer(), timeout_s)

    async def _wait_until_it_has_finished(self) -> None:
        """Return when the program has written a line that is no answer, and is not working on another.

        A program that is still working reads nothing. So it is sent a space, which JSON allows before the
        next message, and it has finished when that is gone.
        """
        while self.matcher.fallback is None or self.matcher.patience_s == math.inf:
            await asyncio.sleep(_SLOWEST_POLL_S)
        await self._outbox.join()
        os.write(self._outgoing.fileno(), b" ")
        await self._wait_until_read()
        await asyncio.sleep(self.matcher.patience_s)

    async def _receive_answer(self) -> bytes:
        with suppress(ChannelLost):
            while True:
                if self.matcher.take(line := await self._channel.receive_line(MAX_ANSWER_BYTES)):
                    return line
                self._log.add_stray_line(line)
        if not (await asyncio.wait([self._exit], timeout=_EXIT_S))[0]:
            raise AgentDied("closed its output")
        code = self._exit.result()
        raise AgentDied(f"exited with code {code}" if code >= 0 else f"was killed by signal {-code}")

    async def _send_one_at_a_time(self) -> None:
        while True:
            self._channel.send(await self._outbox.get())
            await self._wait_until_read()
            self._outbox.task_done()

    async def _wait_until_read(self) -> None:
        """This polls, because the operating system has no event for a pipe that has become empty."""
        pause_s = _FIRST_POLL_S
        while self._channel.unsent_bytes or _unread_bytes(self._its_input):
            await asyncio.sleep(pause_s)
            pause_s = min(pause_s * 1.5, _SLOWEST_POLL_S)


def _end(reaper: subprocess.Popen[bytes], connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    try:
        reaper.wait(_REAPER_EXIT_S)
    except subprocess.TimeoutExpired:
        reaper.kill()
        reaper.wait()


def _exit_code(report: str, reaper: subprocess.Popen[bytes]) -> int:
    try:
        return int(report)
    except ValueError:  # The reaper itself was killed.
        return reaper.wait()


def _unread_bytes(pipe: int) -> int:
    return int.from_bytes(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)), sys.byteorder)
