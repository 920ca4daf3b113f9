"""Remembers each unit's orders, and keeps the units of a `together` order level with each other.

Neither engine has formations. So units that are too far ahead are stopped, and get their orders again
once the rest have caught up. Ids are the engine's.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import isqrt

from decision_ra.commander.state import ORDER_DELAY_TICKS, SideState
from decision_ra.commander.terrain import STRAIGHT, UNREACHED, Distances, squared_distance
from decision_ra.game.base import STEPS_PER_CELL, Cell
from decision_ra.game.observation import OwnActor
from decision_ra.game.order import Order

CHECK_TICKS = 40
PATIENCE_TICKS = 300
"""Nobody waits for a unit that has come no closer for this long."""
GIVE_UP_TICKS = 1500
CONTACT_CELLS = 8
SAME_GOAL_CELLS = 3
_LEAVE_ORDERS_ALONE = ("stance", "rally", "power_down", "support_power")
_WORTH_FOLLOWING = ("move", "attack_move", "attack", "guard")


@dataclass
class Marcher:
    step: int
    """The place of the march's order among the unit's orders."""
    sets_pace: bool = True
    has_started: bool = False
    is_held: bool = False
    left: int = UNREACHED
    least_left: int = UNREACHED
    """Both are half cells to the goal."""


@dataclass(eq=False)
class March:
    goal: Cell
    distances: Distances
    units: dict[int, Marcher] = field(default_factory=dict)

    def leads_to(self, cell: Cell | None) -> bool:
        return cell is not None and squared_distance(cell, self.goal) <= SAME_GOAL_CELLS**2


class Marches:
    def __init__(self, state: SideState) -> None:
        self._state = state
        self.under_way: list[March] = []
        self._orders: dict[int, tuple[Order, ...]] = {}
        """For each unit that is not idle, its last direct order and those queued after it."""
        self._actors: dict[int, OwnActor] = {}
        self._progress_tick: dict[int, int] = {}
        self._last_order_tick = 0
        self._disturbed: set[int] = set()
        """Units that got a queued order, which a held unit would start at once."""

    def update(self) -> None:
        """After an observation: forget finished orders, and show held units as being on their way."""
        self.read_orders()
        seen = self._state.seen
        held = {unit: each for march in self.under_way for unit, each in march.units.items() if each.is_held}
        self._actors = {actor.id: actor for actor in seen.own}
        orders_show = seen.tick - self._last_order_tick > ORDER_DELAY_TICKS
        for unit in list(self._orders):
            actor = self._actors.get(unit)
            if actor is None or (actor.activity == "idle" and unit not in held and orders_show):
                self._forget(unit)
            elif unit in held and actor.activity == "idle":
                order = self._orders[unit][held[unit].step]
                activity = "moving" if order.kind == "move" else "attack_moving"
                self._actors[unit] = actor.model_copy(
                    update={"activity": activity, "destination": order.cell}
                )
        if held:
            self._state.seen = seen.model_copy(update={"own": tuple(self._actors.values())})

    def read_orders(self) -> None:
        """Take note of the orders that the side has given since the last call."""
        for order in self._state.accepted:
            if order.kind in _LEAVE_ORDERS_ALONE or not order.actors:
                continue
            self._last_order_tick = self._state.seen.tick
            step = order.model_copy(update={"actors": ()})
            for unit in order.actors:
                if order.queued:
                    self._disturbed.add(unit)
                else:
                    self._forget(unit)
                self._orders[unit] = (*self._orders.get(unit, ()), step)
        self._state.accepted.clear()

    def start(self, units: list[int], goal: Cell) -> None:
        """Call right after these units were sent to the goal, and before `read_orders`."""
        # If the order is only repeated, then waiting for each new unit at the base would never end.
        earlier = (march.units.items() for march in self.under_way if march.leads_to(goal))
        pacers = {unit for members in earlier for unit, each in members if each.sets_pace}.intersection(units)
        self.read_orders()
        march = March(goal, self._state.terrain.distances([goal]))
        for unit in units:
            self._enlist(march, unit, len(self._orders[unit]) - 1, sets_pace=unit in pacers or not pacers)
        self.under_way.append(march)

    def follow(self, unit: int, others: list[int]) -> bool:
        """Give a unit the orders that most of the others have. Returns whether there were any for it."""
        self.read_orders()
        [(orders, _)] = Counter(self._orders.get(other, ()) for other in others).most_common(1)
        if not orders or any(order.kind not in _WORTH_FOLLOWING for order in orders):
            return False
        for step, order in enumerate(orders):
            if self._state.submit(order.model_copy(update={"actors": (unit,), "queued": step > 0})):
                return False
        self.read_orders()
        example = next(other for other in others if self._orders.get(other) == orders)
        for march in self.under_way:
            if example in march.units:
                self._enlist(march, unit, march.units[example].step, sets_pace=False)
        return True

    def release(self, units: Iterable[int]) -> None:
        for unit in units:
            self._forget(unit)

    def advance(self) -> None:
        """Hold the units that are ahead, and send on those that no longer are."""
        self.read_orders()
        for march in self.under_way:
            self._measure(march)
        for march in self.under_way:
            self._pace(march)
        self.under_way = [march for march in self.under_way if march.units]
        self._disturbed.clear()

    def _enlist(self, march: March, unit: int, step: int, *, sets_pace: bool) -> None:
        march.units[unit] = Marcher(step, sets_pace, has_started=step == 0)
        self._progress_tick[unit] = self._state.seen.tick

    def _forget(self, unit: int) -> None:
        self._orders.pop(unit, None)
        self._progress_tick.pop(unit, None)
        for march in self.under_way:
            march.units.pop(unit, None)

    def _measure(self, march: March) -> None:
        for unit, each in march.units.items():
            actor = self._actors[unit]
            if not each.has_started and march.leads_to(actor.destination) and not self._is_held(unit):
                each.has_started, each.least_left = True, UNREACHED
                for earlier in self.under_way[: self.under_way.index(march)]:
                    earlier.units.pop(unit, None)
            if (by_land := march.distances[actor.cell]) < UNREACHED:
                each.left = by_land
            # A unit can cross a cell that the search does not cover, and then keeps its last distance.
            elif each.left == UNREACHED or self._state.terrain.start not in march.distances:
                each.left = isqrt(STRAIGHT**2 * squared_distance(actor.cell, march.goal))
            if each.left < each.least_left or each.is_held:
                self._progress_tick[unit] = self._state.seen.tick
            each.least_left = min(each.left, each.least_left)

    def _is_held(self, unit: int) -> bool:
        return any(march.units[unit].is_held for march in self.under_way if unit in march.units)

    def _pace(self, march: March) -> None:
        state = self._state
        stalled = {unit: state.seen.tick - self._progress_tick[unit] for unit in march.units}
        # Where each would be at the next check, so that a fast unit is stopped before it overshoots.
        left = {
            unit: each.left - state.kind(self._actors[unit]).speed * CHECK_TICKS * STRAIGHT // STEPS_PER_CELL
            for unit, each in march.units.items()
        }
        pacers = [unit for unit, each in march.units.items() if each.sets_pace]
        rear = max((left[unit] for unit in pacers if stalled[unit] < PATIENCE_TICKS), default=0)
        depth = STRAIGHT + isqrt(len(pacers)) + 1
        enemies = [
            state.position(other)
            for other in state.seen.others
            if other.owner == "enemy" and state.in_sight(other)
        ]
        for unit, each in list(march.units.items()):
            cell = self._actors[unit].cell
            hold = (
                each.has_started
                and max(left[unit], 0) < rear - depth
                and all(squared_distance(cell, enemy) > CONTACT_CELLS**2 for enemy in enemies)
            )
            if hold != each.is_held or (hold and unit in self._disturbed):
                self._send(unit, (Order(kind="stop"),) if hold else self._orders[unit][each.step :])
                each.is_held = hold
            if stalled[unit] >= GIVE_UP_TICKS and not hold:
                del march.units[unit]

    def _send(self, unit: int, orders: tuple[Order, ...]) -> None:
        for step, order in enumerate(orders):
            self._state.submit(order.model_copy(update={"actors": (unit,), "queued": step > 0}))
        # These are not new orders of the player's.
        self._state.accepted.clear()
        self._last_order_tick = self._state.seen.tick
