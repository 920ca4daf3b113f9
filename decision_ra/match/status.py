"""How a running game or tournament locks its folder, and shows its state there."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from decision_ra.errors import ArenaError, Refused, Suspended
from decision_ra.records.folder import GameFolder, write_record
from decision_ra.records.status import Status
from decision_ra.system.control import send
from decision_ra.system.files import remove_scratch_files
from decision_ra.system.secrets import redact
from decision_ra.system.text import one_line

HEARTBEAT_S = 1
_LOCK = ".lock"


@contextmanager
def hold_folder(path: Path) -> Iterator[None]:
    """Create the folder if needed, and keep other runs out. The system frees the lock however we die."""
    absolute = path.absolute()  # A Python player may call os.chdir.
    lock = FileLock(absolute / _LOCK, thread_local=False)
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=1)  # `is_live` takes the lock for an instant.
    except Timeout:
        raise Refused(
            f"{path} is in use by another run.",
            hint=f"Wait for it, end it with `decision-ra stop {path}`, or choose another folder.",
        ) from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise Refused(
            f"Cannot write to {path} ({reason}).", hint="Choose a folder that you can write to."
        ) from None
    try:
        send(path, "run")
        remove_scratch_files(path)
        yield
    finally:
        with suppress(OSError):
            send(absolute, "run")
        lock.release()


def is_live(path: Path) -> bool:
    if not (path / _LOCK).exists():
        return False
    try:
        with FileLock(path / _LOCK, timeout=0.1):
            return False
    except Timeout:
        return True
    except OSError:  # Someone else's folder: only the heartbeat can tell.
        status = GameFolder(path).status
        return status.exists() and time.time() - status.stat().st_mtime < 10 * HEARTBEAT_S


class Heartbeat:
    """Keeps status.json fresh from a thread. A change of state is written at once."""

    def __init__(self, path: Path, status: Status) -> None:
        self.status = status
        self._file = GameFolder(path).status
        self._writing = threading.Lock()
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._beat, daemon=True)

    def __enter__(self) -> Self:
        self._write()
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()
        self._write()

    def update(self, **changes: object) -> None:
        before, self.status = self.status, self.status.model_copy(update=changes)
        if before.state != self.status.state:
            self._write()

    def end_with(self, error: ArenaError) -> None:
        cause = error.cause if isinstance(error, Suspended) else None
        state = "suspended" if cause else "refused" if isinstance(error, Refused) else "failed"
        self.update(state=state, cause=cause, message=one_line(redact(str(error))))

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        began = time.monotonic()
        yield
        self.update(timings=self.status.timings | {stage: round(time.monotonic() - began, 3)})

    def _beat(self) -> None:
        while not self._done.wait(HEARTBEAT_S):
            self._write()

    def _write(self) -> None:
        # A full disk is reported when the log cannot be written.
        with self._writing, suppress(OSError):
            write_record(self._file, self.status.model_copy(update={"heartbeat": time.time()}), durable=False)
