"""Reading the small text files that people edit, however their editor saved them."""

import codecs
from pathlib import Path

from decision_ra.errors import Refused

MAX_FILE_BYTES = 1_000_000
# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_BYTE_ORDER_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)


def read_edited_file(path: Path, what: str) -> str:
    """The text with plain line breaks. `what` names the file in a refusal."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (OSError, UnicodeError) as error:
        reason = error.strerror if isinstance(error, OSError) else "this locale cannot spell its name"
        raise Refused(f"Cannot read {what} {path}: {reason}. Check the path.") from None
    if len(content) > MAX_FILE_BYTES:
        raise Refused(f"Cannot read {what} {path}: it is over {MAX_FILE_BYTES:,} bytes. Check the path.")
    text = _decode(content).replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\ufeff", "").replace("\0", "").rstrip("\x1a")


def _decode(content: bytes) -> str:
    for marks, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(marks):
            return content.decode(encoding, errors="replace")
    if content[:2].count(0) == 1:
        return content.decode("utf-16-be" if content[0] == 0 else "utf-16-le", errors="replace")
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")
