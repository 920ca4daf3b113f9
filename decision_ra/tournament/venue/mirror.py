"""Keeping a copy of a game's folder on another machine. At every moment the copy can be resumed."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from decision_ra.errors import ArenaError
from decision_ra.records.folder import GameFolder

PIECE_BYTES = 2**21
_PLAIN_FILE = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")


class Piece(NamedTuple):
    name: str
    offset: int
    data: bytes
    is_last: bool


def _is_log(name: str) -> bool:
    """Logs only grow, so only their new end is sent."""
    return name.endswith((".jsonl", ".log"))


class Source:
    def __init__(self, path: Path) -> None:
        self._folder = GameFolder(path)
        self._log_sizes: dict[str, int] = {}
        self._versions: dict[str, tuple[int, int, int]] = {}

    def skip_present(self) -> None:
        """Take what is in the folder now as sent."""
        for _ in self.changes():
            pass

    def changes(self, *, in_play: bool = False) -> Iterator[Piece]:
        """What is new since the last call. `in_play` keeps to what a resume and `status` need."""
        folder = self._folder
        files = [path for path in sorted(folder.path.iterdir()) if _PLAIN_FILE.fullmatch(path.name)]
        if in_play:
            files = [path for path in files if _is_log(path.name) or path in (folder.config, folder.status)]
        # The journal is measured after the decisions and sent before them, so it never lags behind.
        facts = {}
        for path in files:
            with suppress(FileNotFoundError):
                if path.is_file():
                    facts[path] = path.stat()
        # A game counts as finished by its result and its validation, so those go last.
        places = {folder.config: -2, folder.journal: -1, folder.result: 1, folder.validation: 2}
        for path in sorted(facts, key=lambda path: places.get(path, 0)):
            yield from (
                self._log_end(path, facts[path]) if _is_log(path.name) else self._whole(path, facts[path])
            )

    def _log_end(self, path: Path, facts: os.stat_result) -> Iterator[Piece]:
        sent = self._log_sizes.get(path.name)
        if sent == facts.st_size:
            return
        start = 0 if sent is None or sent > facts.st_size else sent
        with path.open("rb") as log:
            log.seek(start)
            data = log.read(facts.st_size - start)
        if path.suffix == ".jsonl":  # A resume may cut off a torn last line.
            data = data[: data.rfind(b"\n") + 1]
        self._log_sizes[path.name] = start + len(data)
        for offset in range(0, max(1, len(data)), PIECE_BYTES):
            yield Piece(path.name, start + offset, data[offset : offset + PIECE_BYTES], True)

    def _whole(self, path: Path, facts: os.stat_result) -> Iterator[Piece]:
        version = (facts.st_ino, facts.st_mtime_ns, facts.st_size)
        if self._versions.get(path.name) == version:
            return
        self._versions[path.name] = version
        with path.open("rb") as file:
            offset, is_last = 0, False
            while not is_last:
                data = file.read(PIECE_BYTES)
                is_last = len(data) < PIECE_BYTES
                yield Piece(path.name, offset, data, is_last)
                offset += len(data)


def store(folder: Path, pieces: Iterable[Piece]) -> None:
    """Returns once they are on disk. A file that is not a log appears only when it is whole."""
    for name, offset, data, is_last in pieces:
        if not _PLAIN_FILE.fullmatch(name):
            raise ArenaError(f"A worker sent a file named {name[:80]!r}, which no game's folder holds.")
        final = folder / name
        path = final if _is_log(name) else folder / f".{name}.incoming.part"
        path.touch()
        with path.open("rb+") as file:
            file.seek(offset)
            file.write(data)
            file.truncate()
            os.fsync(file.fileno())
        if is_last and path != final:
            path.replace(final)
