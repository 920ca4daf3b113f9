"""The user's own folder, which holds what outlasts a game: OpenRA, caches, and what the user has allowed."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import platformdirs

HOME_VARIABLE = "DECISION_RA_HOME"


def home() -> Path:
    chosen = os.environ.get(HOME_VARIABLE, "").strip()
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("decision-ra")


def allow(action: str) -> None:
    """Note that this user has asked for it. Where that cannot be written, they have to ask each time."""
    with suppress(OSError):
        _note(action).parent.mkdir(parents=True, exist_ok=True)
        _note(action).touch()


def is_allowed(action: str) -> bool:
    return os.path.isfile(_note(action))  # noqa: PTH113  # Path.is_file raises for a closed folder.


def _note(action: str) -> Path:
    """Its name is a hash, since a command may hold a token. Users who share the folder share no notes."""
    user = os.path.expanduser("~")  # noqa: PTH111  # Path.home raises for a user without one.
    return home() / "allowed" / hashlib.sha256(repr((user, action)).encode()).hexdigest()
