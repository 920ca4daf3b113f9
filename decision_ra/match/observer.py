"""How a match reports its progress. The match itself prints nothing."""

from dataclasses import dataclass

from decision_ra.game.base import Slot
from decision_ra.records.config import RuntimeConfig
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import Decision
from decision_ra.records.result import Result


@dataclass(frozen=True)
class TurnReport:
    """A turn that has just been logged."""

    turn: int
    tick: int
    players: dict[Slot, Decision]
    cost_usd: dict[Slot, float]
    """So far in the game, with an estimate for calls that came without a cost."""
    seconds: float


class Observer:
    def notice(self, text: str) -> None: ...

    def started(self, config: RuntimeConfig, folder: GameFolder, turns_logged: int) -> None: ...

    def waiting_for(self, slots: frozenset[Slot]) -> None: ...

    def turn(self, report: TurnReport) -> None: ...

    def ended(self, result: Result) -> None: ...

    def filming(self, done: int, total: int) -> None:
        """Called from another thread."""
