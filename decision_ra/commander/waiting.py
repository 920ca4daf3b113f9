"""Decides when a player that chose to `wait` is asked again. It goes only by what that side can see."""

from collections.abc import Iterable
from math import dist

from decision_ra.commander.alerts import EXPECTED
from decision_ra.commander.combat import is_armed, is_army
from decision_ra.commander.production import ProductionQueues
from decision_ra.commander.state import SideState
from decision_ra.commander.view import WakeReason
from decision_ra.game.observation import OwnActor, Sighting
from decision_ra.game.rules import QueueName

SPARE_CREDITS = 1000
HOME_CELLS = 12
MORE_THAN_SCOUTS = 1000


class Wait:
    """Each turn is compared with the one before it, so what the player already knew does not wake it."""

    def __init__(self, state: SideState, production: ProductionQueues) -> None:
        self._state, self._production = state, production
        self.turns_left = 0
        self.turns_waited = 0
        self._known_enemies: set[int] = set()
        self._knows_a_building = False
        self._used_queues: set[QueueName] = set()
        self._idle_queues: set[QueueName] = set()
        """Those that have been busy during this wait, and those of them that were empty in the last turn."""
        self._sent: set[int] = set()
        """The units that had orders when it began."""
        self._charging: set[str] = set()
        self._alerts: set[str] = set()

    def begin(self, turns: int) -> None:
        """Call once the turn's commands are carried out."""
        state = self._state
        self.turns_left, self.turns_waited = turns, 0
        self._used_queues = set()
        self._sent = {
            actor.id
            for actor in state.seen.own
            if is_army(state.kind(actor))
            and any(step.order.kind != "stop" for step in state.orders.of(actor.id))
        }

    def skip_turn(self) -> bool:
        if not self.turns_left:
            return False
        self.turns_left -= 1
        self.turns_waited += 1
        return True

    def remember_alerts(self, alerts: Iterable[str]) -> None:
        self._alerts = set(alerts)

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
        busy = self._production.busy_queues()
        self._used_queues |= busy
        self._idle_queues = self._used_queues - busy
        self._charging = {power.id for power in state.seen.support_powers if power.remaining_ticks}

    def reasons_to_wake(self, alerts: Iterable[str]) -> tuple[WakeReason, ...]:
        """`alerts` holds the keys of this turn's alerts."""
        state = self._state
        reasons: dict[WakeReason, bool] = {
            "contact": any(map(self._is_news, state.seen.others)) or self._is_under_fire(),
            "loss": any(event.kind == "lost" for event in state.events),
            "empty_queue": self._has_idle_queue(),
            "idle_army": self._has_idle_army(),
            "power_ready": any(
                not p.remaining_ticks and p.id in self._charging for p in state.seen.support_powers
            ),
            "alert": bool(set(alerts) - self._alerts - state.minor_notices - EXPECTED),
        }
        return tuple(reason for reason, applies in reasons.items() if applies)

    def _has_idle_queue(self) -> bool:
        """The player can foresee that a queue ends. It is news when credits then lie unspent."""
        production = self._production
        is_idle = bool(self._idle_queues - production.busy_queues())
        return is_idle and self._state.seen.credits - production.owed() >= SPARE_CREDITS

    def _has_idle_army(self) -> bool:
        """Whether most troops in the field have just finished. Scouts and reinforcements are too few."""
        state = self._state
        home = [state.position(actor) for actor in state.seen.own if state.kind(actor).category == "building"]
        army = [actor for actor in state.seen.own if is_army(state.kind(actor))]
        away = [actor for actor in army if all(dist(actor.cell, cell) > HOME_CELLS for cell in home)]

        def value(actors: Iterable[OwnActor]) -> int:
            return sum(state.kind(actor).cost for actor in actors)

        idle = value(actor for actor in away if actor.id in self._sent and not state.orders.of(actor.id))
        return 2 * idle > value(away) and (idle >= MORE_THAN_SCOUTS or 2 * idle > value(army))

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
