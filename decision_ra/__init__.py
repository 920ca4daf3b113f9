"""An arena where language models play Red Alert. The names exported here are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

from decision_ra.errors import ArenaError, Refused, Suspended
from decision_ra.version import VERSION as __version__

if TYPE_CHECKING:
    from decision_ra.api import play_match, play_match_async
    from decision_ra.match.observer import TurnReport
    from decision_ra.players.protocol import Intro, Turn
    from decision_ra.players.python import Player, Reply
    from decision_ra.records.result import Result

__all__ = [
    "ArenaError",
    "Intro",
    "Player",
    "Refused",
    "Reply",
    "Result",
    "Suspended",
    "Turn",
    "TurnReport",
    "__version__",
    "play_match",
    "play_match_async",
]

# Imported on first use, so that the commands' --help stays quick.
_MODULES = {
    "play_match": "api",
    "play_match_async": "api",
    "TurnReport": "match.observer",
    "Intro": "players.protocol",
    "Turn": "players.protocol",
    "Player": "players.python",
    "Reply": "players.python",
    "Result": "records.result",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
