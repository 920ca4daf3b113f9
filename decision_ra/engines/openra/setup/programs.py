"""Running a short program for its answer."""

import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from decision_ra.system.processes import Child
from decision_ra.system.text import one_line


@dataclass(frozen=True)
class Outcome:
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
) -> Outcome:
    try:
        with Child(argv, cwd=cwd, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
            output, _ = child.communicate(timeout=timeout_s)
            return Outcome(child.returncode == 0, output.decode(errors="replace"))
    except subprocess.TimeoutExpired:
        return Outcome(False, f"it did not end within {timeout_s} s")
    except OSError as error:
        return Outcome(False, error.strerror or str(error))
