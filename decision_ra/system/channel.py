"""JSON lines over a socket or a pair of pipes, for agents, guests and tournament workers."""

import asyncio
import os
from contextlib import suppress
from typing import IO, Self, TypeVar

import orjson
from pydantic import BaseModel, TypeAdapter, ValidationError

M = TypeVar("M")

MAX_LINE_BYTES = 4_000_000
_CHUNK_BYTES = 1 << 16
HANG_UP_S = 1


class ChannelLost(Exception):
    """The other side is gone, silent or sending nonsense. The text is a clause that says which."""


class Channel:
    """Any task may send, but only one at a time may receive. Blank lines are heartbeats, and are skipped."""

    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, *, silence_s: float | None = None
    ) -> None:
        """With `silence_s`, the channel is lost when a read or a flush has waited for that long."""
        self._reader, self._writer, self._silence_s = reader, writer, silence_s
        self._read_pipe: asyncio.ReadTransport | None = None
        self._heartbeat: asyncio.Task[None] | None = None
        self._buffer = bytearray()
        self._is_skipping = False

    @classmethod
    async def over_pipes(
        cls, incoming: IO[bytes] | None, outgoing: IO[bytes] | None, *, silence_s: float | None = None
    ) -> Self:
        """Take over two pipes, such as `child.stdout` and `child.stdin`. Abort before you close them."""
        loop, reader = asyncio.get_running_loop(), asyncio.StreamReader()
        read_pipe, _ = await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), incoming)
        write_pipe, protocol = await loop.connect_write_pipe(
            lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()), outgoing
        )
        channel = cls(reader, asyncio.StreamWriter(write_pipe, protocol, None, loop), silence_s=silence_s)
        channel._read_pipe = read_pipe
        return channel

    @classmethod
    async def over_stdio(cls) -> Self:
        """Take over this process's stdin and stdout. Whatever is printed afterwards goes to stderr."""
        incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        return await cls.over_pipes(incoming, outgoing)

    @property
    def is_mid_line(self) -> bool:
        """Whether the line that `receive_line` is waiting for has begun to arrive."""
        return not self._is_skipping and bool(self._buffer.strip())

    @property
    def unsent_bytes(self) -> int:
        return self._writer.transport.get_write_buffer_size()

    def start_heartbeat(self, interval_s: float) -> None:
        async def beat() -> None:
            while True:
                await asyncio.sleep(interval_s)
                self._write(b"")

        self._heartbeat = asyncio.create_task(beat())

    def send(self, message: BaseModel) -> None:
        """Never waits and never fails. A loss shows when you next receive or flush."""
        self._write(message.model_dump_json().encode())

    async def flush(self) -> None:
        """Wait until everything sent has been handed to the operating system."""
        try:
            self._writer.transport.set_write_buffer_limits(0)
            async with asyncio.timeout(self._silence_s):
                await self._writer.drain()
        except OSError:
            raise ChannelLost("the connection broke") from None

    async def receive(self, kind: type[M] | TypeAdapter[M], max_bytes: int = MAX_LINE_BYTES) -> M:
        """The next message. A line that is too long, or is not of this kind, loses the channel."""
        line = await self.receive_line(max_bytes)
        if len(line) > max_bytes:
            raise ChannelLost(f"the other side sent a message of over {max_bytes} bytes")
        adapter = kind if isinstance(kind, TypeAdapter) else TypeAdapter(kind)
        try:
            return adapter.validate_python(orjson.loads(line))
        except (orjson.JSONDecodeError, ValidationError):
            raise ChannelLost("the other side sent a message that is not part of this protocol") from None

    async def receive_line(self, max_bytes: int = MAX_LINE_BYTES) -> bytes:
        """The next line. Of one that is too long, you get `max_bytes + 1` bytes and the rest is dropped."""
        while True:
            end = self._buffer.find(b"\n", 0, max_bytes + 1)
            if end < 0 and len(self._buffer) <= max_bytes:
                self._buffer += await self._read()
                continue
            size = max_bytes + 1 if end < 0 else end + 1
            line = bytes(self._buffer[:size]).removesuffix(b"\n")
            del self._buffer[:size]
            was_skipping, self._is_skipping = self._is_skipping, end < 0
            if not was_skipping and (end < 0 or line.strip()):
                return line

    def close_output(self) -> None:
        """Drop what is unsent. The other end of a pipe reads end-of-file, and can still write to us."""
        if self._heartbeat is not None:
            self._heartbeat.cancel()
        if not self._writer.is_closing():
            self._writer.transport.abort()

    def abort(self) -> None:
        """Close both directions at once. A task that is receiving gets ChannelLost."""
        self.close_output()
        if self._read_pipe is not None:
            self._read_pipe.close()

    async def close(self, last: BaseModel) -> None:
        """Send a last message, and receive until the other side hangs up, or a reset could overtake it."""
        self.send(last)
        if self._heartbeat is not None:
            self._heartbeat.cancel()
        try:
            with suppress(ChannelLost, TimeoutError):
                async with asyncio.timeout(HANG_UP_S):
                    while True:
                        await self._read()
        finally:
            self.abort()

    async def _read(self) -> bytes:
        silence = asyncio.timeout(self._silence_s)
        try:
            async with silence:
                chunk = await self._reader.read(_CHUNK_BYTES)
        except OSError:
            how = (
                f"nothing arrived for {self._silence_s:g} s" if silence.expired() else "the connection broke"
            )
            raise ChannelLost(how) from None
        if not chunk:
            raise ChannelLost("the connection was closed")
        return chunk

    def _write(self, line: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(line + b"\n")
