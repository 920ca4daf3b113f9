"""agent-a.log and agent-b.log: what a program writes besides its answers, without any key."""

import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO

from decision_ra.system.secrets import redact_strictly

MAX_LOG_BYTES = 10_000_000
_CHUNK_BYTES = 1 << 16
_LONGEST_KEY = 4096


class AgentLog:
    """A log that is full or cannot be written drops its text, so that the program never blocks."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._is_full = False

    def add_stray_line(self, line: bytes) -> None:
        if not self._is_full:
            self._write(b"[stdout] " + _redacted(line)[:_CHUNK_BYTES] + b"\n")

    def copy(self, stderr: IO[bytes]) -> None:
        """The end of an unfinished line is held back, because it may be the first half of a key."""
        held = b""
        with stderr:
            while chunk := os.read(stderr.fileno(), _CHUNK_BYTES):
                if not self._is_full:
                    text = _redacted(held + chunk)
                    end = max(text.rfind(b"\n") + 1, len(text) - _LONGEST_KEY)
                    self._write(text[:end])
                    held = text[end:]
        self._write(held)

    def _write(self, text: bytes) -> None:
        with self._lock, suppress(OSError), self._path.open("ab") as log:
            if log.tell() < MAX_LOG_BYTES:
                log.write(text)
                if log.tell() >= MAX_LOG_BYTES:
                    log.write(b"\n[The log is full, and the rest is dropped.]\n")
            self._is_full = log.tell() >= MAX_LOG_BYTES


def _redacted(text: bytes) -> bytes:
    return os.fsencode(redact_strictly(os.fsdecode(text)))
