"""How a running game or batch shows its state in its folder."""

import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from decision_ra.errors import ArenaError, Refused, Suspended
from decision_ra.records.config import PlayerConfig
from decision_ra.records.folder import GameFolder, write_record
from decision_ra.records.privacy import public_reason
from decision_ra.records.status import Status

HEARTBEAT_S = 1
_CHANGES_S = 0.2


class Heartbeat:
    """Keeps status.json fresh from a thread. A change of state is written at once."""

    def __init__(self, path: Path, status: Status, players: Collection[PlayerConfig]) -> None:
        self.status, self._players = status, players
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
        self.update(state=state, cause=cause, thinking=(), message=public_reason(error, self._players))

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        began = time.monotonic()
        yield
        self.update(timings=self.status.timings | {stage: round(time.monotonic() - began, 3)})

    def _beat(self) -> None:
        written, at = self.status, time.monotonic()
        while not self._done.wait(_CHANGES_S):
            if self.status.thinking != written.thinking or time.monotonic() - at >= HEARTBEAT_S:
                written, at = self.status, time.monotonic()
                self._write()

    def _write(self) -> None:
        # A full disk is reported when the log cannot be written.
        with self._writing, suppress(OSError):
            write_record(self._file, self.status.model_copy(update={"heartbeat": time.time()}), durable=False)
