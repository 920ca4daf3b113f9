"""The one order that all running games follow, and the reason once that is to stop."""

import math

from decision_ra.errors import Suspended
from decision_ra.match.halt import SIGNAL_GRACE_S
from decision_ra.tournament.venue.protocol import Order


class Steering:
    """Written by signal handlers and by each game's thread, so it takes no lock."""

    def __init__(self) -> None:
        self.paused = False
        self._stops: list[tuple[Suspended, float]] = []

    @property
    def reason(self) -> Suspended | None:
        return self._stops[0][0] if self._stops else None

    def stop(self, reason: Suspended, grace_s: float) -> None:
        """The first reason stands. A later one can only shorten the time for calls under way."""
        if grace_s < self._grace_s():
            self._stops.append((reason, grace_s))

    def interrupt(self, signal_name: str) -> None:
        grace_s = 0 if self._grace_s() <= SIGNAL_GRACE_S else SIGNAL_GRACE_S
        self.stop(Suspended(f"Interrupted by {signal_name}.", "interrupted"), grace_s)

    def order(self) -> Order:
        return Order(paused=self.paused, stop_within_s=self._grace_s() if self._stops else None)

    def _grace_s(self) -> float:
        return min((grace_s for _, grace_s in self._stops), default=math.inf)
