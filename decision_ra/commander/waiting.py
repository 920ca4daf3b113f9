"""Decides when a player that chose to `wait` is asked again. It goes only by what that side can see."""

from collections.abc import Iterable

from decision_ra.commander.alerts import OUT_OF_CREDITS
from decision_ra.commander.production import ProductionQueues
from decision_ra.commander.state import SideState
from decision_ra.commander.view import WakeReason
from decision_ra.game.rules import QueueName


class Wait:
    """Each turn is compared with the one before it, so what the player already knew does not wake it."""

    def __init__(self, state: SideState, production: ProductionQueues) -> None:
        self._state, self._production = state, production
        self.turns_left = 0
        self.turns_waited = 0
        self._tick = 0
        self._known_enemies: set[int] = set()
        self._busy_queues: set[QueueName] = set()
        self._alerts: set[str] = set()

    def begin(self, turns: int) -> None:
        self.turns_left, self.turns_waited = turns, 0

    def skip_turn(self) -> None:
        self.turns_left -= 1
        self.turns_waited += 1

    def remember_alerts(self, alerts: Iterable[str], *, were_shown: bool) -> None:
        # A side that spends all that it earns runs out of credits after every load of ore.
        kept = set() if were_shown else self._alerts & {OUT_OF_CREDITS}
        self._alerts = kept.union(alerts)

    def remember_turn(self) -> None:
        """Call once the turn's commands are carried out."""
        state = self._state
        self._tick = state.seen.tick
        self._known_enemies = {
            other.id for other in state.seen.others if state.in_sight(other) or state.kind(other).is_structure
        }
        self._busy_queues = self._production.busy_queues()

    def reasons_to_wake(self, alerts: Iterable[str]) -> tuple[WakeReason, ...]:
        """`alerts` holds the keys of this turn's alerts."""
        # Any event of an earlier turn of this wait would have ended it.
        events = {event.kind for event in self._state.events}
        sighted = any(
            other.owner == "enemy" and other.seen_tick > self._tick and other.id not in self._known_enemies
            for other in self._state.seen.others
        )
        reasons: dict[WakeReason, bool] = {
            "contact": sighted or "attacked" in events or "killed" in events,
            "loss": "lost" in events,
            "empty_queue": bool(self._busy_queues - self._production.busy_queues()),
            "alert": not self._alerts.issuperset(alerts),
        }
        return tuple(reason for reason, applies in reasons.items() if applies)
