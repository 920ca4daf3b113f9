"""Writing that survives a crash: files are replaced whole, and log lines are synced."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yield a scratch path that takes `path`'s place only if the block ends well."""
    scratch = path.with_name(f".{path.stem}.{uuid.uuid4().hex[:8]}.part{path.suffix}")
    try:
        yield scratch
        if durable:
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes | str, *, durable: bool = True) -> None:
    with replacing(path, durable=durable) as scratch:
        scratch.write_bytes(content.encode() if isinstance(content, str) else content)


def remove_scratch_files(folder: Path) -> None:
    """Clear away what `replacing` left when its process was killed."""
    for scratch in folder.glob(".*.????????.part*"):
        scratch.unlink(missing_ok=True)


def append_lines(path: Path, lines: list[bytes]) -> None:
    """Add the lines and sync them. If that fails, none of them stays."""
    rest = b"".join(line + b"\n" for line in lines)
    with path.open("ab", buffering=0) as log:
        size = log.tell()
        try:
            while rest:
                rest = rest[log.write(rest) :]
            os.fsync(log.fileno())
        except OSError:
            log.truncate(size)
            raise


def whole_lines(path: Path) -> Iterator[bytes]:
    """The lines of a log, without a last one that is torn or still being written."""
    if path.exists():
        with path.open("rb") as log:
            yield from (line for line in log if line.endswith(b"\n"))


def drop_torn_line(path: Path) -> None:
    if path.exists():
        os.truncate(path, sum(len(line) for line in whole_lines(path)))
