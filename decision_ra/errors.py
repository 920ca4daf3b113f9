"""The ways a command can end badly. Each message names the cause and the mend."""

from typing import Literal

SuspensionCause = Literal[
    "outage",
    "bad_key",
    "no_credit",
    "rejected",
    "timeouts",
    "max_cost",
    "max_time",
    "disk_full",
    "interrupted",
    "stopped",
    "guest_away",
]


class ArenaError(Exception):
    """Something failed that the user can act on."""

    exit_code = 1


class Refused(ArenaError):
    """The request was turned down before any work began."""

    exit_code = 2


class Suspended(ArenaError):
    """The game stopped with nothing lost, and can be resumed."""

    exit_code = 3

    def __init__(self, message: str, cause: SuspensionCause) -> None:
        super().__init__(message, cause)
        self.cause = cause

    def __str__(self) -> str:
        return str(self.args[0])


class EngineFailure(ArenaError):
    """The engine crashed, hung or broke its protocol."""
