"""What running work tells its caller. The work itself prints nothing.

A listener matches on the type and ignores the types that it does not know. It may be called from any thread.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from decision_ra.game.base import Slot
from decision_ra.records.config import RuntimeConfig
from decision_ra.records.log import Decision
from decision_ra.records.result import Result
from decision_ra.system.text import shell_word


class Event:
    pass


Emit = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The listener of a caller who does not care."""


@dataclass(frozen=True)
class Notice(Event):
    """One line for a person. No code looks inside it."""

    text: str
    is_warning: bool = False

    def __str__(self) -> str:
        return f"Warning: {self.text}" if self.is_warning else self.text


@dataclass(frozen=True)
class Progress(Event):
    """A long job, such as filming or a download. `total` is 0 when it is unknown."""

    label: str
    done: int
    total: int


@dataclass(frozen=True)
class Paused(Event):
    folder: Path

    def __str__(self) -> str:
        return f"Paused. To continue: decision-ra resume {shell_word(self.folder)}"


@dataclass(frozen=True)
class MatchStarted(Event):
    config: RuntimeConfig
    folder: Path
    turns_logged: int


@dataclass(frozen=True)
class Waiting(Event):
    """The sides whose answers have not come yet."""

    slots: frozenset[Slot]


@dataclass(frozen=True)
class TurnReport(Event):
    """A turn that has just been logged."""

    turn: int
    tick: int
    players: dict[Slot, Decision]
    cost_usd: dict[Slot, float]
    """So far in the game, with an estimate for calls without a cost. 0 for an agent or a guest."""
    seconds: float


@dataclass(frozen=True)
class MatchEnded(Event):
    result: Result
