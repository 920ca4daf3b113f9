"""An arena where language models play Red Alert. The names exported here are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

from decision_ra.errors import ArenaError, Refused, Suspended
from decision_ra.version import VERSION as __version__

if TYPE_CHECKING:
    from decision_ra.api import play_match, play_match_async
    from decision_ra.commander.view import Guide, View
    from decision_ra.events import TurnReport
    from decision_ra.game.standing import Stats, Verdict
    from decision_ra.match.stepped import Game
    from decision_ra.players.metered import Client
    from decision_ra.players.protocol import Intro, Turn
    from decision_ra.players.python import Player, Reply
    from decision_ra.records.config import RuntimeConfig
    from decision_ra.records.cost import Cost
    from decision_ra.records.log import Call, CommandResult, Decision
    from decision_ra.records.result import Result
    from decision_ra.results.history import GameHistory, LoggedTurn, Snapshot, TurnSummary, read_game

__all__ = [
    "ArenaError",
    "Call",
    "Client",
    "CommandResult",
    "Cost",
    "Decision",
    "Game",
    "GameHistory",
    "Guide",
    "Intro",
    "LoggedTurn",
    "Player",
    "Refused",
    "Reply",
    "Result",
    "RuntimeConfig",
    "Snapshot",
    "Stats",
    "Suspended",
    "Turn",
    "TurnReport",
    "TurnSummary",
    "Verdict",
    "View",
    "__version__",
    "play_match",
    "play_match_async",
    "read_game",
]

# Imported on first use, so that the commands' --help stays quick.
_MODULES = {
    "api": ("play_match", "play_match_async"),
    "commander.view": ("Guide", "View"),
    "events": ("TurnReport",),
    "game.standing": ("Stats", "Verdict"),
    "match.stepped": ("Game",),
    "players.metered": ("Client",),
    "players.protocol": ("Intro", "Turn"),
    "players.python": ("Player", "Reply"),
    "records.config": ("RuntimeConfig",),
    "records.log": ("Call", "CommandResult", "Decision"),
    "records.result": ("Result",),
    "records.cost": ("Cost",),
    "results.history": ("GameHistory", "LoggedTurn", "Snapshot", "TurnSummary", "read_game"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
