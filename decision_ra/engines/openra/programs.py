"""Running other programs: short ones for their output, and long ones with their output logged."""

import io
import logging
import subprocess
import threading
from collections import deque
from collections.abc import Mapping, Sequence
from contextvars import copy_context
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from decision_ra.system.processes import Child
from decision_ra.system.text import one_line

_log = logging.getLogger(__name__)

_TAIL_CHARACTERS = 400


@dataclass(frozen=True)
class ProgramResult:
    ok: bool
    output: str

    @property
    def last_line(self) -> str:
        lines = self.output.strip().splitlines()
        return one_line(lines[-1], 200) if lines else "it printed nothing"


def run_program(
    argv: Sequence[str | Path],
    *,
    timeout_s: float | None = 120,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> ProgramResult:
    try:
        with Child(argv, cwd=cwd, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
            output, _ = child.communicate(timeout=timeout_s)
            return ProgramResult(child.returncode == 0, output.decode(errors="replace"))
    except subprocess.TimeoutExpired:
        return ProgramResult(False, f"it did not end within {timeout_s} s")
    except OSError as error:
        return ProgramResult(False, error.strerror or str(error))


class LoggedChild(Child):
    """A process whose standard output and error go to `logging`."""

    def __init__(self, argv: Sequence[str | Path], **options: Any) -> None:
        self._last_lines: deque[str] = deque(maxlen=20)
        super().__init__(argv, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
        # The reader owns the pipe, so that nothing closes it in the middle of a read.
        output, self.stdout = self.stdout, None
        self._reader = threading.Thread(target=copy_context().run, args=(self._relay, output), daemon=True)
        self._reader.start()

    def end(self, grace_s: float = 0) -> None:
        super().end(grace_s)
        self._reader.join(timeout=5)

    def last_output(self) -> str:
        """A sentence for an error message. It is complete once the process has been ended."""
        tail = one_line("".join(self._last_lines.copy())[-_TAIL_CHARACTERS:])
        return f"Its last output was: {tail}" if tail else "It printed nothing."

    def _relay(self, output: IO[bytes]) -> None:
        with io.TextIOWrapper(output, "utf-8", "replace") as lines:
            for line in lines:
                self._last_lines.append(line)
                _log.info("%s", line.rstrip())
