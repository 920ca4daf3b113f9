"""Decides when a player that chose to `wait` is asked again. It goes only by what that side can see."""

from collections.abc import Iterable

from decision_ra.commander.alerts import OUT_OF_CREDITS
from decision_ra.commander.combat import is_armed
from decision_ra.commander.production import ProductionQueues
from decision_ra.commander.state import SideState
from decision_ra.commander.view import WakeReason
from decision_ra.game.observation import Sighting
from decision_ra.game.rules import QueueName


class Wait:
    """Each turn is compared with the one before it, so what the player already knew does not wake it."""

    def __init__(self, state: SideState, production: ProductionQueues) -> None:
        self._state, self._production = state, production
        self.turns_left = 0
        self.turns_waited = 0
        self._known_enemies: set[int] = set()
        self._knows_a_building = False
        self._busy_queues: set[QueueName] = set()
        self._alerts: set[str] = set()

    def begin(self, turns: int) -> None:
        self.turns_left, self.turns_waited = turns, 0

    def skip_turn(self) -> None:
        self.turns_left -= 1
        self.turns_waited += 1

    def remember_alerts(self, alerts: Iterable[str]) -> None:
        # A side that spends all that it earns runs out of credits after every load of ore.
        self._alerts = (self._alerts & {OUT_OF_CREDITS}).union(alerts)

    def remember_turn(self) -> None:
        """Call once the turn's commands are carried out."""
        state = self._state
        enemies = [(other, state.kind(other)) for other in state.seen.others if other.owner == "enemy"]
        # A harvester drives in and out of sight all the time.
        self._known_enemies = {
            other.id
            for other, kind in enemies
            if state.in_sight(other) or kind.is_structure or "harvest" in kind.abilities
        }
        self._knows_a_building = any(kind.is_structure for _, kind in enemies)
        self._busy_queues = self._production.busy_queues()

    def reasons_to_wake(self, alerts: Iterable[str]) -> tuple[WakeReason, ...]:
        """`alerts` holds the keys of this turn's alerts."""
        state = self._state
        reasons: dict[WakeReason, bool] = {
            "contact": any(map(self._is_news, state.seen.others)) or self._is_under_fire(),
            "loss": any(event.kind == "lost" for event in state.events),
            "empty_queue": bool(self._busy_queues - self._production.busy_queues()),
            "alert": bool(set(alerts) - self._alerts - state.minor_notices),
        }
        return tuple(reason for reason, applies in reasons.items() if applies)

    def _is_news(self, other: Sighting) -> bool:
        if other.owner != "enemy" or other.id in self._known_enemies:
            return False
        if (kind := self._state.kind(other)).is_structure:
            return is_armed(kind) or not self._knows_a_building
        return self._state.in_sight(other)

    def _is_under_fire(self) -> bool:
        """The events are those of the whole wait, but an earlier hit that counts would have ended it."""
        events = self._state.events
        dead = {event.actor for event in events if event.kind == "killed"}
        attackers = (event.attacker for event in events if event.kind == "attacked")
        return any(each is None or (each.blame != "own" and each.id not in dead) for each in attackers)
