"""What the match asks of anything that plays through briefings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from decision_ra.commander.view import Guide, View
from decision_ra.events import Emit
from decision_ra.game.base import Frozen, Slot
from decision_ra.game.setup import EngineName
from decision_ra.records.config import Limits
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import Answer, Call, CommandResult
from decision_ra.records.result import Result
from decision_ra.records.scenes import Board, OwnScene


class Intro(Frozen):
    """What a player is told once, before its first turn and again after a resume."""

    game_id: str
    engine: EngineName
    slot: Slot
    max_ticks: int
    system_prompt: str
    guide: Guide


class Turn(Frozen):
    turn: int
    tick: int
    briefing: str
    view: View
    deadline_s: float
    """Seconds in which to answer."""


class Ledger(Protocol):
    """One player's calls in one turn."""

    @property
    def calls(self) -> Sequence[Call]:
        """Those so far. After a resume the earlier run's are here, and must not be paid for again."""

    async def begin(self, pending: Call) -> None:
        """Await this before each request, and `record` its end. Raises Suspended if it may not be paid for.

        `pending` counts in the call's place if this process dies first.
        """

    def record(self, call: Call) -> None:
        """Returns once the call is on disk."""


@dataclass(frozen=True)
class Hosting:
    """Where a guest or a human joins."""

    listen: str | None = None
    advertise: str | None = None


@dataclass(frozen=True)
class CallLimit:
    """At most `calls` at once to one provider, among all processes that share `folder`."""

    folder: Path
    calls: int


@dataclass(frozen=True)
class Context:
    slot: Slot
    limits: Limits
    folder: GameFolder
    emit: Emit
    hosting: Hosting = Hosting()
    call_limit: CallLimit | None = None
    turns: range | None = None
    """The turns that may be paid for, which leave out a fork's inherited ones. None is a full game's."""
    seed: int = 0
    """The game's. Only scripts are told it, since whoever knew it could foresee their plans."""
    seated_at: int = 1
    """In a fork, the turns before this one were another player's."""


class Driver:
    """Plays one side. Building one has no effects, and raises Refused for what is plainly wrong.

    Any coroutine may be cancelled, or raise Suspended. None may block the event loop for long.
    """

    async def check(self) -> None:
        """Before the engine starts: raise Refused if this player cannot play."""

    def see(self, turn: int, board: Callable[[], Board], scene: Callable[[], OwnScene]) -> None:
        """A turn begins, in which it may not be asked. For a player that needs its side's map drawn."""

    async def start(self, intro: Intro) -> None:
        """Return when the player is ready. Called once in a run, even if the engine is restarted."""

    async def decide(self, turn: Turn, ledger: Ledger) -> Answer:
        """A player's own fault is an Answer with `error`; the match counts those that come in a row."""
        raise NotImplementedError

    async def acknowledge(self, turn: Turn, results: Sequence[CommandResult]) -> None:
        """The turn is logged, and this is what became of its commands."""

    async def finish(self, result: Result, folder: GameFolder) -> None:
        """The game has ended, and its result and replay are on disk."""

    async def close(self, reason: str | None) -> None:
        """Always called last. `reason` says why the game did not end, or is None if it did."""
