"""The program that stands between a match and its agent, and ends all that the agent started.

It is run as a script: `reaper.py SOCKET COMMAND...`. On the socket it writes a line that is empty or says why
the command could not start, and later the command's exit code. When the socket closes, which the kernel does
however the match dies, it ends the command. Linux hands it every orphan among its descendants, so a new
session or a double fork hides nothing. It signals only its own descendants.
"""

import ctypes
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress

_PR_SET_CHILD_SUBREAPER = 36
_GRACE_S = 0.5
_GIVE_UP_S = 3  # A process that runs as another user cannot be killed.


def main(match: int, command: list[str]) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    signals, wakeup = os.pipe()
    os.set_blocking(wakeup, False)
    signal.set_wakeup_fd(wakeup)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    try:
        agent = subprocess.Popen(command, start_new_session=True)
    except OSError as error:
        _report(match, error)
        return
    # The match must notice when the agent closes its output.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    _report(match, "")
    try:
        while match not in select.select([match, signals], [], [])[0]:
            is_told_to_stop = set(os.read(signals, 1024)) != {signal.SIGCHLD}
            _reap(agent)
            if is_told_to_stop or agent.returncode is not None:
                break
        agent.terminate()
        with suppress(subprocess.TimeoutExpired):
            agent.wait(_GRACE_S)
    finally:
        _kill_descendants(agent)
        _report(match, agent.returncode)


def _report(match: int, line: object) -> None:
    with suppress(OSError):
        os.write(match, f"{line}\n".encode(errors="replace"))


def _reap(agent: subprocess.Popen[bytes]) -> bool:
    """Collect the children that have ended, and return whether any are left."""
    try:
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == agent.pid:
                agent.returncode = os.waitstatus_to_exitcode(ended[1])
    except ChildProcessError:
        return False
    return True


def _kill_descendants(agent: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + _GIVE_UP_S
    while _reap(agent) and time.monotonic() < deadline:
        import psutil  # It is slow to import, and most agents leave nothing behind.

        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                process.kill()
        time.sleep(0.01)
    if sys.platform != "linux":  # Elsewhere, an orphan can only be found by its process group.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(agent.pid, signal.SIGKILL)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
