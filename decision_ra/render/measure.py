"""How long an MP4 file is, read from its index without decoding it."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from decision_ra.errors import Refused
from decision_ra.game.base import TICKS_PER_SECOND
from decision_ra.records.folder import GameFolder
from decision_ra.render.options import RenderOptions

CARD_SECONDS = 3
"""How long the closing card stays."""
_TOLERANCE_S = 0.5
_UNREADABLE = (OSError, KeyError, ValueError, struct.error)


def video_is_complete(folder: GameFolder) -> bool:
    """Whether match.mp4 is a complete file, and as long as this game and its closing card."""
    try:
        result = folder.read_result()
    except Refused:
        return False
    seconds = video_seconds(folder.video)
    if result is None or seconds is None:
        return False
    expected = result.end_tick / TICKS_PER_SECOND / RenderOptions().speed + CARD_SECONDS
    return abs(seconds - expected) <= _TOLERANCE_S


def video_seconds(path: Path) -> float | None:
    """None when the file is missing, cut short or not an MP4."""
    try:
        header = _read_box(path, b"moov", b"mvhd")
        per_second, duration = struct.unpack_from(">20xIQ" if header.startswith(b"\1") else ">12xII", header)
        return float(duration / per_second)
    except (*_UNREADABLE, ZeroDivisionError):
        return None


def video_frames(path: Path) -> int | None:
    """None when the file is missing, cut short or not an MP4."""
    try:
        sizes = _read_box(path, b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsz")
        return int(struct.unpack_from(">8xI", sizes)[0])
    except _UNREADABLE:
        return None


def _read_box(path: Path, *names: bytes) -> bytes:
    """The first bytes of a box, given with those that it lies in."""
    with path.open("rb") as file:
        span = (0, path.stat().st_size)
        if b"mdat" not in dict(_boxes(file, *span)):
            raise ValueError("there are no pictures")
        for name in names:
            span = dict(_boxes(file, *span))[name]
        file.seek(span[0])
        return file.read(32)


def _boxes(file: BinaryIO, start: int, end: int) -> Iterator[tuple[bytes, tuple[int, int]]]:
    """The name of each box between two offsets, and where its content lies."""
    while start < end:
        file.seek(start)
        size, name = struct.unpack(">I4s", file.read(8))
        if size == 1:
            (size,) = struct.unpack(">Q", file.read(8))
        if size < 8 or start + size > end:
            raise ValueError("a box was never finished")
        yield name, (file.tell(), start + size)
        start += size
