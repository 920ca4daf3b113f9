"""The ways a command can end badly. `message` names the cause, and `hint` says how to fix it."""

import errno
from typing import Literal

SuspensionCause = Literal[
    "outage",
    "bad_key",
    "no_credit",
    "daily_cap",
    "wrong_url",
    "blocked",
    "rejected",
    "cannot_load",
    "prompt_cut",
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

    def __init__(self, message: object = "", *args: object, hint: str = "") -> None:
        super().__init__(message, *args)
        self.message = str(message)
        self.hint = hint
        self.how_to_resume = ""
        """What to run next. It may hold paths and commands, so it is printed and never stored."""

    def __str__(self) -> str:
        return " ".join(filter(None, (self.message, self.hint, self.how_to_resume)))


class Refused(ArenaError):
    """The request was turned down before any work began."""

    exit_code = 2


class Suspended(ArenaError):
    """The game stopped with nothing lost, and can be resumed."""

    exit_code = 3

    def __init__(self, message: str, cause: SuspensionCause, *, hint: str = "") -> None:
        super().__init__(message, cause, hint=hint)
        self.cause = cause


class EngineFailure(ArenaError):
    """The engine crashed, hung or broke its protocol."""


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def disk_full(path: object) -> Suspended:
    return Suspended(f"The disk that holds {path} is full.", "disk_full", hint="Free some space.")
