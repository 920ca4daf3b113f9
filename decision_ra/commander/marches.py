"""Remembers each unit's orders, and keeps the units of a `together` order level with each other.

Neither engine has formations. So units that are too far ahead are stopped, and get their orders again
once the rest have caught up. Ids are the engine's.
"""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from math import dist, isqrt
from statistics import median_high

from decision_ra.commander.combat import is_armed
from decision_ra.commander.state import ORDER_DELAY_TICKS, SideState, spans
from decision_ra.commander.terrain import STRAIGHT, UNREACHED, Distances, cell_text, squared_distance
from decision_ra.game.base import STEPS_PER_CELL, Cell
from decision_ra.game.observation import OwnActor
from decision_ra.game.order import Order

CHECK_TICKS = 40
PATIENCE_TICKS = 300
"""Nobody waits for a unit that has come no closer for this long."""
GIVE_UP_TICKS = 1500
FAR_BEHIND_CELLS = 10
"""Nobody waits for a unit that is further than this behind the middle one."""
CATCH_UP_CELLS = 2
"""How much further behind a unit may be before one that is no faster waits for it."""
CONTACT_CELLS = 8
RETRIES = 3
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
    retries: int = 0
    left: int = UNREACHED
    least_left: int = UNREACHED
    """Both are half cells to the goal."""


@dataclass(eq=False)
class March:
    goal: Cell
    distances: Distances
    units: dict[int, Marcher] = field(default_factory=dict)
    size: int = 0
    """How many units it has had, including those that have arrived."""

    @property
    def depth(self) -> int:
        """The cells that its units take up from front to back, and around the goal."""
        return 2 + isqrt(self.size) // 2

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
        self._stopped_short: dict[Cell, list[int]] = {}

    def update(self) -> None:
        """After an observation: forget finished orders, and show held units as being on their way."""
        self.read_orders()
        seen = self._state.seen
        self._actors = {actor.id: actor for actor in seen.own}
        orders_show = seen.tick - self._last_order_tick > ORDER_DELAY_TICKS
        for march in self.under_way if orders_show else ():
            self._catch_stopped(march)
        held = {unit: each for march in self.under_way for unit, each in march.units.items() if each.is_held}
        for unit in list(self._orders):
            actor = self._actors.get(unit)
            if actor is None or (actor.activity == "idle" and unit not in held and orders_show):
                self._forget(unit)
            elif unit in held and actor.activity in ("idle", "moving"):
                order = self._orders[unit][held[unit].step]
                activity = "moving" if order.kind == "move" else "attack_moving"
                self._actors[unit] = actor.model_copy(
                    update={"activity": activity, "destination": order.cell}
                )
        if held:
            self._state.seen = seen.model_copy(update={"own": tuple(self._actors.values())})

    def report(self) -> None:
        """At a turn, before the briefing: name the units that could not get to their goal."""
        state = self._state
        for goal, stopped in self._stopped_short.items():
            if units := [number for unit in stopped if (number := state.number_of(unit))]:
                who = f"{state.describe(units)} {spans(units)}"
                state.notices.append(f"The way to {cell_text(goal)} is blocked, so {who} stopped short.")
        self._stopped_short.clear()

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

    def start(self, units: list[int], goal: Cell) -> list[int]:
        """Call right after these units were sent to the goal, and before `read_orders`.

        Returns those that the others will not wait for.
        """
        pacers = {unit for march in self.under_way for unit, each in march.units.items() if each.sets_pace}
        self.read_orders()
        march = March(goal, self._state.terrain.distances([goal]))
        for unit in units:
            self._enlist(march, unit, len(self._orders[unit]) - 1, sets_pace=True)
        self.under_way.append(march)
        self._measure(march)
        # An army that gets a new order in every turn would otherwise wait for the next recruit each time.
        if not pacers.isdisjoint(units):
            self._leave_behind(march, march.depth, keep=pacers)
        return [unit for unit in units if not march.units[unit].sets_pace]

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
        self._state.waiting_for.clear()
        for march in self.under_way:
            self._measure(march)
        for march in self.under_way:
            self._pace(march)
        self.under_way = [march for march in self.under_way if march.units]
        self._disturbed.clear()

    def _enlist(self, march: March, unit: int, step: int, *, sets_pace: bool) -> None:
        march.units[unit] = Marcher(step, sets_pace, has_started=step == 0)
        march.size += 1
        self._progress_tick[unit] = self._state.seen.tick

    def _forget(self, unit: int) -> None:
        self._orders.pop(unit, None)
        self._progress_tick.pop(unit, None)
        for march in self.under_way:
            march.units.pop(unit, None)

    def _catch_stopped(self, march: March) -> None:
        """An engine lets a unit give up when others stand in its way. Marked as held, it is sent again."""
        for unit, each in march.units.items():
            actor = self._actors.get(unit)
            if actor is None or actor.activity != "idle" or each.is_held:
                continue
            if each.step == len(self._orders[unit]) - 1 and dist(actor.cell, march.goal) > march.depth + 1:
                each.retries += 1
                each.is_held = each.retries <= RETRIES
                if not each.is_held:
                    self._stopped_short.setdefault(march.goal, []).append(unit)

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
        self._leave_behind(march, FAR_BEHIND_CELLS)

    def _leave_behind(self, march: March, cells: int, keep: Container[int] = ()) -> None:
        """Stop waiting for the units that are more than so many cells behind the middle one."""
        middle = median_high([each.left for each in march.units.values()] or [0])
        for unit, each in march.units.items():
            each.sets_pace &= unit in keep or each.left <= middle + cells * STRAIGHT

    def _is_held(self, unit: int) -> bool:
        return any(march.units[unit].is_held for march in self.under_way if unit in march.units)

    def _pace(self, march: March) -> None:
        state = self._state
        stalled = {unit: state.seen.tick - self._progress_tick[unit] for unit in march.units}
        speeds = {unit: state.kind(self._actors[unit]).speed for unit in march.units}
        # Where each would be at the next check, so that a fast unit is stopped before it overshoots.
        left = {
            unit: each.left - speeds[unit] * CHECK_TICKS * STRAIGHT // STEPS_PER_CELL
            for unit, each in march.units.items()
        }
        pacers = [unit for unit, each in march.units.items() if each.sets_pace]
        coming = [] if self._is_in_contact(pacers) else [u for u in pacers if stalled[u] < PATIENCE_TICKS]
        last_by_speed = {speeds[unit]: unit for unit in sorted(coming, key=left.__getitem__)}
        for unit, each in list(march.units.items()):
            # A unit that is no slower is usually behind because others are in its way. Stopping adds to that.
            awaited = [
                last
                for speed, last in last_by_speed.items()
                if left[last] - max(left[unit], 0)
                > STRAIGHT * (march.depth + CATCH_UP_CELLS * (speed >= speeds[unit]))
            ]
            hold = each.has_started and bool(awaited)
            if hold != each.is_held or (hold and unit in self._disturbed):
                self._send(unit, (Order(kind="stop"),) if hold else self._orders[unit][each.step :])
                each.is_held = hold
            if hold:
                state.waiting_for[unit] = max(awaited, key=left.__getitem__)
            elif stalled[unit] >= GIVE_UP_TICKS:
                del march.units[unit]

    def _is_in_contact(self, units: list[int]) -> bool:
        state = self._state
        return any(
            squared_distance(self._actors[unit].cell, state.position(other)) <= CONTACT_CELLS**2
            for other in state.seen.others
            if other.owner == "enemy" and state.in_sight(other) and is_armed(state.kind(other))
            for unit in units
        )

    def _send(self, unit: int, orders: tuple[Order, ...]) -> None:
        for step, order in enumerate(orders):
            self._state.submit(order.model_copy(update={"actors": (unit,), "queued": step > 0}))
        # These are not new orders of the player's.
        self._state.accepted.clear()
        self._last_order_tick = self._state.seen.tick
