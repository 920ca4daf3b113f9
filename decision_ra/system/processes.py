"""Child processes that cannot outlive this one, even after kill -9."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from decision_ra.system.secrets import child_environment

_HAS_PROCESS_GROUPS = os.name == "posix"
# `read` returns when its pipe closes, which the kernel does for us however we die.
_WATCHDOG = 'read _; kill -s TERM -- "-$1" && sleep 0.5 && kill -s KILL -- "-$1"'


class Child(subprocess.Popen[bytes]):
    """A process in a group of its own, out of Ctrl-C's reach, and by default without our keys."""

    def __init__(
        self, argv: Sequence[str | Path], *, env: Mapping[str, str] | None = None, **options: Any
    ) -> None:
        options.setdefault("stdin", subprocess.DEVNULL)
        super().__init__(
            argv, env=child_environment() if env is None else env, start_new_session=True, **options
        )
        self._ended = False
        self._watchdog = _watch(self.pid) if _HAS_PROCESS_GROUPS else None

    def end(self, grace_s: float = 0) -> None:
        """Stop it and all that it started. With a grace period it is first asked to stop."""
        if self._ended:
            return
        self._ended = True
        if grace_s and self.poll() is None:
            self.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.wait(grace_s)
        if self._watchdog is None:
            self.kill()
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
            self._watchdog.kill()
            self._watchdog.communicate()
        self.wait()

    def __exit__(self, *_: object) -> None:
        self.end()
        for pipe in (self.stdin, self.stdout, self.stderr):
            if pipe is not None:
                with suppress(OSError):
                    pipe.close()


def _watch(group: int) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        ["/bin/sh", "-c", _WATCHDOG, "watchdog", str(group)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={"PATH": os.defpath},
        start_new_session=True,
    )
