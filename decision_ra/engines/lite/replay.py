"""The file `replay.json.gz`: a game's orders, and everything that is to be drawn.

It is one JSON document with a record on each line, so that it is written and read as a stream. It needs
nothing from today's rules or maps. `scenes` turns its events into pictures.
"""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import orjson

from decision_ra.errors import ArenaError
from decision_ra.game.base import Cell, Frozen, Slot
from decision_ra.game.rules import Category
from decision_ra.game.setup import GameSetup
from decision_ra.system.copying import Shared
from decision_ra.system.files import write_atomically

SCHEMA_VERSION = 1
FORMAT = "decision-ra-lite-replay"
GRAINS_PER_CELL = 16
"""Positions are whole numbers of these."""
FULL_TURN = 1024
"""Facings run clockwise from north."""

_BATCH_BYTES = 256_000
_MAX_LINE_BYTES = 4_000_000
_SMALL_BYTES, _MAX_COMPRESSION = 64_000_000, 50
"""A replay may unpack to that much, plus so many times its size."""

ReplayEvent = tuple[Any, ...]
"""A name and its values. docs/develop/engines.md lists them."""
UNDRAWN = ("order", "seed", "check", "end")
"""The events that playing it again needs. All others follow from them."""


class Look(Frozen):
    """What a picture needs to know of a type of actor."""

    name: str
    category: Category
    footprint: tuple[str, ...] = ()
    """Rows from the top-left cell: `x` is solid, `=` is an apron, `_` is free. Empty for units."""
    turret: bool = False


class Header(Frozen):
    setup: GameSetup
    rules_hash: str
    map_hash: str
    map_title: str
    terrain: tuple[str, ...]
    """As `terrain[y][x]`, all of it playable: `.` clear, `,` rough, `#` cliff, `~` water, `T` trees,
    `M` an ore mine."""
    starts: dict[Slot, Cell]
    ore: tuple[tuple[int, int, int], ...]
    """x, y and bales, at the start."""
    gems: tuple[Cell, ...]
    """The cells whose bales are gems."""
    most_bales: int
    looks: dict[str, Look]

    @property
    def width(self) -> int:
        return len(self.terrain[0])

    @property
    def height(self) -> int:
        return len(self.terrain)


class Ending(Frozen):
    tick: int
    winner: Slot | None
    state_hash: str


State = Literal[
    "", "harvesting", "unloading", "repairing", "offline", "selling", "prone", "capturing", "deploying"
]
ShotKind = Literal["bullet", "shell", "missile", "rocket", "grenade", "flame", "tesla", "flak", "bite"]


class ReplayWriter:
    """Compresses records as they come. Each batch is a gzip member, so a copy of the game can share them."""

    def __init__(self, header: Header) -> None:
        opening = {"schema_version": SCHEMA_VERSION, "format": FORMAT, "header": header.model_dump()}
        self._lines = bytearray(orjson.dumps(opening)[:-1] + b',"records":[\n')
        self._members: Shared[bytes] = Shared()

    def add(self, tick: int, events: list[ReplayEvent]) -> None:
        self._lines += orjson.dumps((tick, events))
        self._lines += b",\n"
        if len(self._lines) >= _BATCH_BYTES:
            self._compress()

    def save(self, ending: Ending, path: Path) -> None:
        self._lines += orjson.dumps((ending.tick, [("end", ending.model_dump())])) + b"\n]}\n"
        self._compress()
        write_atomically(path, b"".join(self._members))

    def _compress(self) -> None:
        self._members = Shared((*self._members, gzip.compress(self._lines, compresslevel=4, mtime=0)))
        self._lines.clear()


def read_header(path: Path) -> Header:
    try:
        with gzip.open(path) as stream:
            opening = orjson.loads(stream.readline(_MAX_LINE_BYTES) + b"]}")
        if opening["format"] != FORMAT:
            raise ValueError("it is of another format")
        if opening["schema_version"] > SCHEMA_VERSION:
            raise ArenaError(f"{path} was written by a newer decision-ra.", hint="Upgrade to read it.")
        return Header.model_validate(opening["header"])
    except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError) as fault:
        raise damaged(path, fault) from fault


def read_records(path: Path) -> Iterator[tuple[int, list[ReplayEvent]]]:
    """Each tick at which something happened, with its events. The last event is `end`."""
    try:
        with gzip.open(path) as stream:
            left = _SMALL_BYTES + _MAX_COMPRESSION * path.stat().st_size
            stream.readline(_MAX_LINE_BYTES)
            while line := stream.readline(_MAX_LINE_BYTES):
                if (left := left - len(line)) < 0:
                    raise ValueError("it unpacks to far more than a game's does")
                if line == b"]}\n":
                    return
                tick, events = orjson.loads(line.rstrip(b",\n"))
                yield tick, events
        raise EOFError("it is cut short")
    except (OSError, EOFError, zlib.error, ValueError, TypeError) as fault:
        raise damaged(path, fault) from fault


def damaged(path: Path, fault: Exception) -> ArenaError:
    cause = str(fault).partition("\n")[0]
    return ArenaError(f"{path} cannot be read as a lite replay ({cause}).", hint="Restore it from a copy.")
