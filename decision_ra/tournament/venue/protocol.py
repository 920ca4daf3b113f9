"""What passes between a tournament and its games."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Literal, ParamSpec, Protocol, TypeVar

from decision_ra.errors import ArenaError, Refused, Suspended, SuspensionCause, is_disk_full
from decision_ra.game.base import Frozen, Slot
from decision_ra.match.options import MatchOptions
from decision_ra.system.secrets import redact
from decision_ra.system.text import one_line
from decision_ra.tournament.survey import Install

P = ParamSpec("P")
T = TypeVar("T")

_COMMON_CAUSES: tuple[SuspensionCause, ...] = ("disk_full", "bad_key", "no_credit")
_ADVICE_FOR_ONE_GAME = re.compile(r" To (resume|try again): .*")


class Assignment(Frozen):
    options: MatchOptions
    install: Install

    @property
    def folder(self) -> Path:
        assert self.options.out is not None
        return self.options.out


class Order(Frozen):
    paused: bool = False
    stop_within_s: float | None = None
    """Set when the game must stop: the time that calls under way get to come back."""


class Progress(Frozen):
    turn: int
    tick: int
    cost_usd: dict[Slot, float]


class Outcome(Frozen):
    state: Literal["finished", "suspended", "failed", "refused"]
    message: str = ""
    cause: SuspensionCause | None = None
    stops_all: bool = False

    @classmethod
    def of(cls, error: BaseException) -> "Outcome":
        if is_disk_full(error):
            error = Suspended("The disk is full. Free some space.", "disk_full")
        text = str(error) if isinstance(error, ArenaError) else f"Unexpected {type(error).__name__}: {error}"
        message = _ADVICE_FOR_ONE_GAME.sub("", one_line(redact(text), 1000))
        if isinstance(error, Suspended):
            stops_all = error.cause in _COMMON_CAUSES
            return cls(state="suspended", message=message, cause=error.cause, stops_all=stops_all)
        return cls(state="refused" if isinstance(error, Refused) else "failed", message=message)


STOPPED = Suspended("It resumes with the tournament.", "stopped")


class News(Frozen):
    """From a game. After `progress` it waits until that has been heard."""

    notice: str | None = None
    progress: Progress | None = None
    outcome: Outcome | None = None


class Instruction(Frozen):
    """To a game's process."""

    play: Assignment | None = None
    stop_within_s: float | None = None
    go_on: bool = False


Listener = Callable[[list[News]], Order]
"""Hears what is new, which may be nothing, several times a second."""


class Venue(Protocol):
    shares_disk: bool

    def jobs(self) -> int:
        """How many games to play at once."""

    def call(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a function where the games run, with their engine and their keys."""

    def play(self, assignment: Assignment, listen: Listener) -> Outcome:
        """Start or resume a game, and return once its files are in its folder. Called from many threads."""

    def close(self) -> None: ...
