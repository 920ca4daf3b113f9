"""Keeping a copy of a game's folder on another machine. At every moment the copy can be resumed."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from decision_ra.errors import ArenaError
from decision_ra.records.folder import GameFolder

CHUNK_BYTES = 2**21
_PLAIN_FILE = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")


class FileChunk(NamedTuple):
    name: str
    offset: int
    data: bytes
    is_last: bool


def _is_log(name: str) -> bool:
    """Logs only grow, so only their new end is sent."""
    return name.endswith((".jsonl", ".log"))


class FolderChanges:
    """Reads a folder in chunks, each time only what has changed since the last."""

    def __init__(self, path: Path) -> None:
        self._folder = GameFolder(path)
        self._log_sizes: dict[str, int] = {}
        self._versions: dict[str, tuple[int, int, int]] = {}

    def skip_present(self) -> None:
        """Treat what is in the folder now as already read."""
        for _ in self.read():
            pass

    def read(self, *, in_play: bool = False) -> Iterator[FileChunk]:
        """With `in_play`, it reads only what a resume and `decision-ra status` need."""
        folder = self._folder
        files = [path for path in sorted(folder.path.iterdir()) if _PLAIN_FILE.fullmatch(path.name)]
        if in_play:
            files = [path for path in files if _is_log(path.name) or path in (folder.config, folder.status)]
        # The journal is measured after the decisions and sent before them, so it never lags behind.
        stats = {}
        for path in files:
            with suppress(FileNotFoundError):
                if path.is_file():
                    stats[path] = path.stat()
        # A game counts as finished by its result and its validation, so those go last.
        places = {folder.config: -2, folder.journal: -1, folder.result: 1, folder.validation: 2}
        for path in sorted(stats, key=lambda path: places.get(path, 0)):
            yield from (
                self._log_end(path, stats[path]) if _is_log(path.name) else self._whole(path, stats[path])
            )

    def _log_end(self, path: Path, stat: os.stat_result) -> Iterator[FileChunk]:
        sent = self._log_sizes.get(path.name)
        if sent == stat.st_size:
            return
        start = 0 if sent is None or sent > stat.st_size else sent
        with path.open("rb") as log:
            log.seek(start)
            data = log.read(stat.st_size - start)
        if path.suffix == ".jsonl":  # A resume may cut off a half-written last line.
            data = data[: data.rfind(b"\n") + 1]
        self._log_sizes[path.name] = start + len(data)
        for offset in range(0, max(1, len(data)), CHUNK_BYTES):
            yield FileChunk(path.name, start + offset, data[offset : offset + CHUNK_BYTES], True)

    def _whole(self, path: Path, stat: os.stat_result) -> Iterator[FileChunk]:
        version = (stat.st_ino, stat.st_mtime_ns, stat.st_size)
        if self._versions.get(path.name) == version:
            return
        self._versions[path.name] = version
        with path.open("rb") as file:
            offset, is_last = 0, False
            while not is_last:
                data = file.read(CHUNK_BYTES)
                is_last = len(data) < CHUNK_BYTES
                yield FileChunk(path.name, offset, data, is_last)
                offset += len(data)


def store(folder: Path, chunks: Iterable[FileChunk]) -> None:
    """Returns once they are on disk. A file that is not a log appears only when it is whole."""
    for name, offset, data, is_last in chunks:
        if not _PLAIN_FILE.fullmatch(name):
            raise ArenaError(
                f"A worker sent a file named {name[:80]!r}, which no game's folder holds.",
                hint="Check that the worker has the same version of decision-ra.",
            )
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
