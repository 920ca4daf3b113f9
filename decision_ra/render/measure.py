"""How long an MP4 file plays, read from its index without decoding it."""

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
        with path.open("rb") as file:
            boxes = dict(_boxes(file, 0, path.stat().st_size))
            if b"mdat" not in boxes:
                return None
            header_start, _ = dict(_boxes(file, *boxes[b"moov"]))[b"mvhd"]
            file.seek(header_start)
            layout = struct.Struct(">19xIQ" if file.read(1) == b"\1" else ">11xII")
            per_second, duration = layout.unpack(file.read(layout.size))
            return float(duration / per_second)
    except (OSError, KeyError, ValueError, ZeroDivisionError, struct.error):
        return None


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
