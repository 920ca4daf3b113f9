"""Reading the files that people edit, and writing in ways that survive a crash."""

import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from decision_ra.errors import Refused

MAX_TEXT_BYTES = 1_000_000
MAX_LINE_BYTES = 16_000_000
"""Of a log. The longest row that a player can cause is less than half of it."""
# No typed text has these, but UTF-16 without its mark is full of them.
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_LINE_END = re.compile(r"\r\n?|\n")


class NotText(Refused):
    """A file in an encoding that could only be guessed."""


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
    if not path.is_file():
        return
    with path.open("rb") as log:
        while (line := log.readline(MAX_LINE_BYTES)).endswith(b"\n"):
            yield line
    if len(line) == MAX_LINE_BYTES:
        raise Refused(
            f"{path} is damaged (it has a line of over {MAX_LINE_BYTES // 10**6} MB).",
            hint="Restore it from a copy of the folder.",
        )


def drop_torn_line(path: Path, most: int | None = None) -> None:
    """With `most`, it keeps no more lines than that."""
    if path.exists():
        os.truncate(path, sum(len(line) for line in islice(whole_lines(path), most)))


def read_user_text(path: Path, what: str) -> str:
    """Read a small file that a person wrote, in UTF-8 or marked UTF-16. `what` names it in errors."""
    import webencodings

    problem = f"Cannot read {what} {path}"
    try:
        with path.open("rb") as file:
            content = file.read(MAX_TEXT_BYTES + 1)
    except (OSError, UnicodeError) as error:
        reason = error.strerror if isinstance(error, OSError) else "this locale cannot encode its name"
        raise Refused(f"{problem}: {reason}.", hint="Check the path.") from None
    if len(content) > MAX_TEXT_BYTES:
        raise Refused(f"{problem}: it is over {MAX_TEXT_BYTES:,} bytes.", hint="Check the path.")
    try:
        text: str = webencodings.decode(content, "utf-8", "strict")[0]
    except UnicodeDecodeError as error:
        raise _not_text(problem, error.object[: error.start].decode(error.encoding)) from None
    # Joining files leaves byte order marks inside, and old Windows tools leave padding or Ctrl-Z at the end.
    text = _LINE_END.sub("\n", text).replace("\ufeff", "").rstrip("\0\x1a")
    if control := _CONTROL.search(text):
        note = f" (it has the control character U+{ord(control[0]):04X})"
        raise _not_text(problem, text[: control.start()], note)
    return text


def _not_text(problem: str, text_before: str, note: str = "") -> NotText:
    """The line itself is not shown, since it may hold a key."""
    return NotText(
        f"{problem}: line {len(_LINE_END.findall(text_before)) + 1} is not plain UTF-8 text{note}.",
        hint="Save the file as UTF-8 (in Notepad: File, Save as, Encoding).",
    )
