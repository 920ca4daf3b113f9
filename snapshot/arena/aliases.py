"""/tmp/arena/ID, where those runbooks look for a game.

Each is a real folder with a link to the game's own. The video is copied into it, because runbooks copy it
back, and `cp` refuses two names of one file.
"""

import os
import shutil
from pathlib import Path

from decision_ra.records.folder import GameFolder
from decision_ra.system.files import replacing

_POINTER = "game"


def aliases_root() -> Path:
    return Path(os.environ.get("ARENA_GAMES_DIR") or "/tmp/arena")


def point(game_id: str, out: Path) -> None:
    root, game = aliases_root(), out.resolve()
    if not root.exists():
        root.mkdir(parents=True, exist_ok=True)
        root.chmod(0o1777)  # Like /tmp itself, it serves every user.
    alias = root / game_id
    if follow(alias) == game or GameFolder(alias).config.exists():
        return
    alias.mkdir(exist_ok=True)
    # Another game's video must not be copied over this one's.
    for stale in (*_media(alias), alias / _POINTER):
        stale.unlink(missing_ok=True)
    (alias / _POINTER).symlink_to(game)


def follow(path: Path) -> Path:
    """The game's folder, whether `path` is that folder or an alias of it."""
    pointer = path / _POINTER
    is_alias = pointer.is_symlink() and not GameFolder(path).config.exists()
    return (pointer if is_alias else path).resolve()


def share_media(game: Path) -> None:
    """Copy the game's video and thumbnail into each of its aliases."""
    for pointer in aliases_root().glob(f"*/{_POINTER}"):
        alias = pointer.parent
        if os.access(alias, os.W_OK) and alias.resolve() != game and follow(alias) == game:
            for source, copy in zip(_media(game), _media(alias), strict=True):
                if source.is_file():
                    with replacing(copy, durable=False) as scratch:
                        shutil.copyfile(source, scratch)


def _media(path: Path) -> tuple[Path, Path]:
    folder = GameFolder(path)
    return folder.video, folder.thumbnail
