"""One connection: bounded JSON lines, with empty ones as a pulse so that a dead link is noticed."""

import asyncio
from contextlib import suppress
from typing import TypeVar

import orjson
from pydantic import BaseModel, TypeAdapter, ValidationError

M = TypeVar("M")

MAX_MESSAGE_BYTES = 4_000_000
PULSE_S = 1
SILENCE_S = 10


class LinkLost(Exception):
    """Its text says how."""


class Link:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._buffer = bytearray()
        self._pulse: asyncio.Task[None] | None = None

    def start_pulse(self) -> None:
        self._pulse = asyncio.create_task(self._beat())

    def send(self, message: BaseModel) -> None:
        """A loss shows in `receive`."""
        self._write(message.model_dump_json().encode())

    async def flush(self) -> None:
        try:
            async with asyncio.timeout(SILENCE_S):
                await self._writer.drain()
        except OSError:
            raise LinkLost("the connection broke") from None

    async def receive(self, lines: TypeAdapter[M], limit: int = MAX_MESSAGE_BYTES) -> M:
        line = b""
        while not line.strip():
            line = await self._read_line(limit)
        try:
            return lines.validate_python(orjson.loads(line))
        except (orjson.JSONDecodeError, ValidationError):
            raise LinkLost("the other side sent a message that is not of this protocol") from None

    def abort(self) -> None:
        if self._pulse is not None:
            self._pulse.cancel()
        self._writer.transport.abort()

    async def close(self, last: BaseModel) -> None:
        """Send a last message, and wait a moment for the other side to hang up, lest a reset overtake it."""
        self.send(last)
        if self._pulse is not None:
            self._pulse.cancel()
        with suppress(TimeoutError):
            async with asyncio.timeout(1):
                while not (self._reader.at_eof() or self._writer.is_closing()):
                    await asyncio.sleep(0.01)
        self.abort()

    async def _read_line(self, limit: int) -> bytes:
        while (end := self._buffer.find(b"\n", 0, limit + 1)) < 0:
            if len(self._buffer) > limit:
                raise LinkLost(f"the other side sent a message of over {limit} bytes")
            try:
                async with asyncio.timeout(SILENCE_S):
                    chunk = await self._reader.read(1 << 16)
            except TimeoutError:
                raise LinkLost(f"nothing was heard for {SILENCE_S} s") from None
            except OSError:
                raise LinkLost("the connection broke") from None
            if not chunk:
                raise LinkLost("the connection was closed")
            self._buffer += chunk
        line = bytes(self._buffer[:end])
        del self._buffer[: end + 1]
        return line

    def _write(self, line: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(line + b"\n")

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(PULSE_S)
            self._write(b"")
