"""A running program's pipes. Nothing here blocks, and nothing grows without bound."""

import fcntl
import os
import subprocess
import sys
import termios
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from decision_ra.system.processes import Child

MAX_LOG_BYTES = 10_000_000
_READ_BYTES = 1 << 20  # A whole pipe's worth.


class Program:
    """Is sent one line at a time, each only when it has taken the last out of the pipe."""

    def __init__(self, command: Sequence[str], folder: Path, log: Path) -> None:
        # We keep the reading end too: it tells how much the program has yet to read.
        self._its_input, self._input = os.pipe()
        self._output, its_output = os.pipe()
        try:
            self._process = Child(
                command, stdin=self._its_input, stdout=its_output, stderr=subprocess.PIPE, cwd=folder
            )
        except (OSError, ValueError):
            for descriptor in (self._its_input, self._input, self._output):
                os.close(descriptor)
            raise
        finally:
            os.close(its_output)
        os.set_blocking(self._input, False)
        os.set_blocking(self._output, False)
        self._waiting: deque[bytes] = deque()
        self._unwritten = b""
        self._input_is_open = True
        self._output_ended = False
        self._logger = threading.Thread(target=self._keep_log, args=(log,), daemon=True)
        self._logger.start()

    def send(self, line: str) -> None:
        self._waiting.append(line.encode() + b"\n")
        self.write_more()

    def write_more(self) -> None:
        if not self._unwritten and self._waiting and not self._unread_bytes():
            self._unwritten = self._waiting.popleft()
        if self._unwritten:
            with suppress(BlockingIOError):
                self._unwritten = self._unwritten[os.write(self._input, self._unwritten) :]

    def has_read_everything(self) -> bool:
        return not (self._waiting or self._unwritten or self._unread_bytes())

    def read(self) -> bytes:
        """All that it has written since the last call."""
        try:
            output = os.read(self._output, _READ_BYTES)
        except BlockingIOError:
            return b""
        self._output_ended = not output
        return output

    def death(self) -> str | None:
        """How it died, if it has."""
        code = self._process.poll()
        if code is None:
            return "closed its output" if self._output_ended else None
        return f"exited with code {code}" if code >= 0 else f"was killed by signal {-code}"

    def has_exited(self) -> bool:
        return self._process.poll() is not None

    def close_input(self) -> None:
        if self._input_is_open:
            self._input_is_open = False
            self._waiting.clear()
            self._unwritten = b""
            os.close(self._input)

    def end(self) -> None:
        self._process.end(grace_s=0.5)
        self.close_input()
        os.close(self._its_input)
        os.close(self._output)
        self._logger.join(timeout=1)

    def _unread_bytes(self) -> int:
        return int.from_bytes(fcntl.ioctl(self._its_input, termios.FIONREAD, bytes(4)), sys.byteorder)

    def _keep_log(self, path: Path) -> None:
        assert self._process.stderr is not None
        with self._process.stderr as errors:
            with suppress(OSError), path.open("ab", buffering=0) as log:
                while log.tell() < MAX_LOG_BYTES and (chunk := os.read(errors.fileno(), _READ_BYTES)):
                    log.write(chunk)
                    if log.tell() >= MAX_LOG_BYTES:
                        log.write(b"\n[The log is full, and the rest is dropped.]\n")
            while os.read(errors.fileno(), _READ_BYTES):
                pass
