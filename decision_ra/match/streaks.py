"""What follows when a player fails turn after turn."""

from decision_ra.records.config import PlayerKind
from decision_ra.records.log import Answer

FAULTS_TO_FORFEIT = 10
TIMEOUTS_TO_SUSPEND = 3


class Streak:
    def __init__(self, kind: PlayerKind) -> None:
        # A model's time-out may be its provider's doing. A program has nobody else to blame.
        self._excuses_timeouts = kind in ("openrouter", "local", "remote")
        self._faults = 0
        self._timeouts = 0

    def add(self, answer: Answer) -> None:
        excused = answer.error == "timeout" and self._excuses_timeouts
        self._timeouts = self._timeouts + 1 if excused else 0
        self._faults = self._faults + 1 if answer.error and not excused else 0

    @property
    def forfeits(self) -> bool:
        return self._faults >= FAULTS_TO_FORFEIT

    @property
    def suspends(self) -> bool:
        """At every third in a row, so that a resumed game gets three more tries."""
        return self._timeouts > 0 and self._timeouts % TIMEOUTS_TO_SUSPEND == 0
