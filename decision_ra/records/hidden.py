"""Until it ends, a game over MCP is kept in the user's own folder, since the agent can read its `out`.

While `out` holds the marker, the hidden folder holds the game. Each move copies the files, then writes or
removes the marker, and deletes last, so a kill loses nothing.
"""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import Field

from decision_ra.errors import Refused
from decision_ra.records import Record
from decision_ra.records.folder import GameFolder, read_record, write_record
from decision_ra.records.output import GAME, hold_folder
from decision_ra.system.files import replacing
from decision_ra.system.home import HOME_VARIABLE, home

MARKER_NAME = "in-play.json"
_FILES = (*GAME.files, "engine.log", "runtime_config.json")


class Marker(Record):
    """It holds no path: the agent must neither be led to the game nor lead the server elsewhere."""

    id: str = Field(pattern=r"^[0-9a-f]{16}$")
    note: str = "The game's files come here when it ends. Without this file it cannot be continued."


def hidden_games() -> Path:
    return home() / "in-play"


def is_hidden(out: Path) -> bool:
    return (out / MARKER_NAME).is_file()


def locate(out: Path) -> GameFolder:
    """Where the files of the game in `out` are now."""
    if not is_hidden(out):
        return GameFolder(out)
    path = hidden_games() / read_record(out / MARKER_NAME, Marker).id
    if not path.is_dir():
        raise Refused(
            f"The unfinished game in {out} is kept by another install until it ends.",
            hint=f"Use the machine, the user and the {HOME_VARIABLE} that its MCP server had.",
        )
    return GameFolder(path)


@contextmanager
def hiding(out: Path) -> Iterator[GameFolder]:
    """The hidden folder, with any game that `out` held. The caller has locked `out`."""
    marker = None if is_hidden(out) else Marker(id=secrets.token_hex(8))
    folder = GameFolder(hidden_games() / marker.id) if marker else locate(out)
    try:
        folder.path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refused(
            f"Cannot write to {hidden_games()} ({error.strerror}), where a game is kept until it ends.",
            hint=f"Set {HOME_VARIABLE} to a folder that the server can write to.",
        ) from None
    with hold_folder(folder.path):  # A copy of `out` leads here too.
        if marker:
            _copy(out, folder.path)
            write_record(out / MARKER_NAME, marker)
        for name in _FILES:
            if (folder.path / name).exists():
                (out / name).unlink(missing_ok=True)
        try:
            yield folder
        finally:
            if folder.path.is_dir() and not folder.config.exists():  # No game began.
                reveal(folder, out)


def reveal(folder: GameFolder, out: Path) -> GameFolder:
    """Move a hidden game to where it belongs."""
    out.mkdir(parents=True, exist_ok=True)
    _copy(folder.path, out)
    (out / MARKER_NAME).unlink(missing_ok=True)
    shutil.rmtree(folder.path, ignore_errors=True)
    return GameFolder(out)


def _copy(source: Path, target: Path) -> None:
    for name in _FILES:
        if (source / name).is_file():
            with replacing(target / name) as scratch:
                shutil.copyfile(source / name, scratch)
