"""Keeps the units of a `together` order on one route and level with each other, with artillery behind.

Neither engine has formations, and each finds every unit its own way. So units are sent from waypoint to
waypoint, and those that are too far ahead are stopped until the rest have caught up. Ids are the engine's.
"""

from collections.abc import Container
from dataclasses import dataclass, field
from math import dist, isqrt
from statistics import median_high

from decision_ra.commander.combat import is_armed, reach
from decision_ra.commander.guide import ARTILLERY_RANGE
from decision_ra.commander.state import SideState
from decision_ra.commander.terrain import STRAIGHT, UNREACHED, Distances, cell_text, middle, squared_distance
from decision_ra.game.base import STEPS_PER_CELL, Cell
from decision_ra.game.observation import OwnActor
from decision_ra.game.order import Order
from decision_ra.game.rules import ActorType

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
WAYPOINT_CELLS = 8
"""So short a stretch has no other way that leads far from the route."""
OFF_ROUTE_CELLS = 12
"""A unit that starts further than this from the route takes its own."""
ARTILLERY_BEHIND_CELLS = 3


def is_artillery(kind: ActorType) -> bool:
    return kind.category == "vehicle" and reach(kind) >= ARTILLERY_RANGE


@dataclass
class Marcher:
    step: int
    """The place of the march's order among the unit's orders."""
    serial: int
    sets_pace: bool = True
    has_started: bool = False
    is_held: bool = False
    retries: int = 0
    left: int = UNREACHED
    least_left: int = UNREACHED
    """Both are half cells to the goal."""
    waypoints: list[Cell] = field(default_factory=list)
    """Those that it has yet to pass."""
    post: Cell | None = None
    """Where artillery stops, short of the goal."""
    heading: Cell | None = None
    """The waypoint or post that the engine was last given."""


@dataclass(eq=False)
class March:
    goal: Cell
    distances: Distances
    units: dict[int, Marcher] = field(default_factory=dict)
    size: int = 0
    """How many units it has had, including those that have arrived."""
    route: list[Cell] = field(default_factory=list)
    """Every cell of it. Empty when no way by land is known."""
    escorts_artillery: bool = False

    @property
    def depth(self) -> int:
        """The cells that its units take up from front to back, and around the goal."""
        return 2 + isqrt(self.size) // 2

    def is_near(self, cell: Cell) -> bool:
        return any(dist(cell, each) <= OFF_ROUTE_CELLS for each in self.route)


def _is_same(one: Cell | None, other: Cell | None) -> bool:
    return one is not None and other is not None and squared_distance(one, other) <= SAME_GOAL_CELLS**2


class Marches:
    def __init__(self, state: SideState) -> None:
        self._state = state
        self._orders = state.orders
        self.under_way: list[March] = []
        self._actors: dict[int, OwnActor] = {}
        self._progress_tick: dict[int, int] = {}
        self._stopped_short: dict[Cell, list[int]] = {}
        self._fallen_behind: dict[Cell, list[int]] = {}

    def pausing(self) -> set[int]:
        """After an observation: the units that may stand idle although their march is not over."""
        self._drop_reassigned()
        self._actors = {actor.id: actor for actor in self._state.seen.own}
        for march in self.under_way if self._orders.show_in(self._state.seen) else ():
            self._catch_stopped(march)
        return {unit for march in self.under_way for unit, each in march.units.items() if each.is_held}

    def update(self) -> None:
        """Once finished orders are forgotten: show each unit with the order that the player gave it."""
        self._drop_reassigned()
        for march in self.under_way:
            for unit, each in march.units.items():
                actor = self._actors[unit]
                is_standing = each.is_held and actor.activity in ("idle", "moving")
                if is_standing or _is_same(actor.destination, each.heading):
                    order, *later = self._remaining(unit, each)
                    shown = {
                        "activity": "moving" if order.kind == "move" else "attack_moving",
                        "destination": order.cell,
                        "waypoints": tuple(order.cell for order in later if order.cell),
                    }
                    self._actors[unit] = actor.model_copy(update=shown)
        if self.under_way:
            self._state.seen = self._state.seen.model_copy(update={"own": tuple(self._actors.values())})

    def report(self) -> None:
        """At a turn, before the briefing: name the units that their march has lost."""
        state = self._state
        for goal, units in self._stopped_short.items():
            if who := state.name(units):
                state.notices.append(f"The way to {cell_text(goal)} is blocked, so {who} stopped short.")
        for goal, units in self._fallen_behind.items():
            if cells := [self._actors[unit].cell for unit in units if unit in self._actors]:
                state.mention(
                    f"Your {state.name(units)} fell behind at {cell_text(middle(cells))}, "
                    f"and the march to {cell_text(goal)} no longer waits."
                )
        self._stopped_short.clear()
        self._fallen_behind.clear()

    def start(self, units: list[int], goal: Cell, step: int | None = None) -> March:
        """Call right after these units were sent to the goal: by their last order, or that at `step`."""
        pacers = {unit for march in self.under_way for unit, each in march.units.items() if each.sets_pace}
        self._drop_reassigned()
        march = March(goal, self._state.terrain.distances([goal]))
        for unit in units:
            self._enlist(march, unit, len(self._orders.of(unit)) - 1 if step is None else step)
        self.under_way.append(march)
        self._measure(march)
        self._leave_behind(march, FAR_BEHIND_CELLS)
        # An army that gets a new order in every turn would otherwise wait for the next recruit each time.
        if not pacers.isdisjoint(units):
            self._leave_behind(march, march.depth, keep=pacers)
        self._choose_route(march)
        for unit in units:
            self._put_on_route(march, unit)
        return march

    def follow(self, unit: int, others: list[int]) -> bool:
        """Give a unit the orders that most of the others have. Returns whether there were any for it."""
        self._drop_reassigned()
        steps = self._orders.commonest(others)
        if not steps or not self._state.follow(unit, steps):
            return False
        self._drop_reassigned()
        example = next(other for other in others if self._orders.of(other) == steps)
        for march in self.under_way:
            if example in march.units:
                self._enlist(march, unit, march.units[example].step).sets_pace = False
                self._put_on_route(march, unit)
        return True

    def origin(self, march: March, unit: int) -> Cell:
        """Where the unit is, or where its earlier orders will have taken it."""
        earlier = self._orders.of(unit)[: march.units[unit].step]
        return next((step.order.cell for step in earlier[::-1] if step.order.cell), self._actors[unit].cell)

    def advance(self) -> None:
        """Hold the units that are ahead, and send on those that no longer are."""
        self._drop_reassigned()
        self._state.waiting_for.clear()
        for march in self.under_way:
            self._measure(march)
            self._follow_route(march)
            if behind := self._leave_behind(march, FAR_BEHIND_CELLS):
                self._fallen_behind.setdefault(march.goal, []).extend(behind)
        for march in self.under_way:
            self._pace(march)
        self.under_way = [march for march in self.under_way if march.units]
        self._orders.extended.clear()

    def _drop_reassigned(self) -> None:
        for march in self.under_way:
            march.units = {
                unit: each
                for unit, each in march.units.items()
                if self._orders.place(unit, each.serial) is not None
            }

    def _remaining(self, unit: int, each: Marcher) -> list[Order]:
        return [step.order for step in self._orders.of(unit)[each.step :]]

    def _enlist(self, march: March, unit: int, step: int) -> Marcher:
        march.units[unit] = Marcher(step, self._orders.of(unit)[step].serial, has_started=step == 0)
        march.size += 1
        self._progress_tick[unit] = self._state.seen.tick
        return march.units[unit]

    def _choose_route(self, march: March) -> None:
        terrain = self._state.terrain
        pacers = {unit: each for unit, each in march.units.items() if each.sets_pace}
        cells = [cell for unit in pacers if (cell := self.origin(march, unit)) in march.distances]
        if not cells:
            return
        march.route = terrain.way(middle(cells), march.goal, march.distances)
        kinds = [self._state.kind(self._actors[unit]) for unit in pacers]
        order = self._remaining(*next(iter(pacers.items())))[0]
        # In a retreat, the last place is the dangerous one.
        retreats = (
            order.kind == "move" and terrain.from_enemy[march.route[0]] < terrain.from_enemy[march.goal]
        )
        march.escorts_artillery = not retreats and any(is_armed(k) and not is_artillery(k) for k in kinds)

    def _put_on_route(self, march: March, unit: int) -> None:
        each, cell = march.units[unit], self.origin(march, unit)
        if not march.is_near(cell):
            return
        nearest = min(range(len(march.route)), key=lambda place: squared_distance(march.route[place], cell))
        ahead = march.route[nearest:]
        each.waypoints = ahead[WAYPOINT_CELLS:-WAYPOINT_CELLS:WAYPOINT_CELLS]
        if march.escorts_artillery and is_artillery(self._state.kind(self._actors[unit])):
            behind = [cell for cell in ahead if dist(cell, march.goal) > march.depth]
            each.post = behind[-1] if behind else ahead[0]

    def _follow_route(self, march: March) -> None:
        for unit, each in list(march.units.items()) if march.route else ():
            actor = self._actors[unit]
            if not each.has_started:
                continue
            # Well before it arrives, or a whole army would crowd on that one cell.
            while each.waypoints and dist(actor.cell, each.waypoints[0]) <= march.depth + CATCH_UP_CELLS + 1:
                each.waypoints.pop(0)
            later = self._remaining(unit, each)[1:]
            if later and later[0].cell and actor.destination == later[0].cell != march.goal:
                del march.units[unit]

    def _catch_stopped(self, march: March) -> None:
        """An engine lets a unit give up when others stand in its way. Marked as held, it is sent again."""
        for unit, each in march.units.items():
            actor = self._actors.get(unit)
            if actor is None or actor.activity != "idle" or each.is_held:
                continue
            is_last = each.step == len(self._orders.of(unit)) - 1
            if is_last and dist(actor.cell, each.post or march.goal) > march.depth + 1:
                each.retries += 1
                each.is_held = each.retries <= RETRIES
                if not each.is_held:
                    self._stopped_short.setdefault(march.goal, []).append(unit)

    def _measure(self, march: March) -> None:
        for unit, each in march.units.items():
            actor = self._actors[unit]
            if not each.has_started and _is_same(actor.destination, march.goal) and not self._is_held(unit):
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

    def _leave_behind(self, march: March, cells: int, keep: Container[int] = ()) -> list[int]:
        """Stop waiting for those that are more than so many cells behind the middle one, and return them."""
        most = median_high([each.left for each in march.units.values()] or [0]) + cells * STRAIGHT
        behind = [
            unit
            for unit, each in march.units.items()
            if each.sets_pace and unit not in keep and each.left - _setback(each) > most
        ]
        for unit in behind:
            march.units[unit].sets_pace = False
        return behind

    def _is_held(self, unit: int) -> bool:
        return any(march.units[unit].is_held for march in self.under_way if unit in march.units)

    def _pace(self, march: March) -> None:
        state = self._state
        stalled = {unit: state.seen.tick - self._progress_tick[unit] for unit in march.units}
        kinds = {unit: state.kind(self._actors[unit]) for unit in march.units}
        # Where each would be at the next check, so that a fast unit is stopped before it overshoots.
        left = {
            unit: each.left - _setback(each) - kinds[unit].speed * CHECK_TICKS * STRAIGHT // STEPS_PER_CELL
            for unit, each in march.units.items()
        }
        pacers = [unit for unit, each in march.units.items() if each.sets_pace]
        coming = sorted((unit for unit in pacers if stalled[unit] < PATIENCE_TICKS), key=left.__getitem__)
        in_contact = self._is_in_contact(pacers, CONTACT_CELLS)
        last_by_speed = {} if in_contact else {kinds[unit].speed: unit for unit in coming}
        escort = [unit for unit in coming if is_armed(kinds[unit]) and not is_artillery(kinds[unit])]
        for unit, each in list(march.units.items()):
            # A unit that is no slower is usually behind because others are in its way. Stopping adds to that.
            awaited = [
                last
                for speed, last in last_by_speed.items()
                if left[last] - max(left[unit], 0)
                > STRAIGHT * (march.depth + CATCH_UP_CELLS * (speed >= kinds[unit].speed))
            ]
            if each.post and escort and not self._is_in_contact([unit], reach(kinds[unit])):
                awaited += [guard for guard in [escort[len(escort) // 2]] if left[guard] > left[unit]]
            hold = each.has_started and bool(awaited)
            self._send(unit, each, hold=hold)
            if hold:
                state.waiting_for[unit] = max(awaited, key=left.__getitem__)
            elif stalled[unit] >= GIVE_UP_TICKS:
                del march.units[unit]

    def _is_in_contact(self, units: list[int], cells: float) -> bool:
        state = self._state
        return any(
            squared_distance(self._actors[unit].cell, state.position(other)) <= cells**2
            for other in state.seen.others
            if other.owner == "enemy" and state.in_sight(other) and is_armed(state.kind(other))
            for unit in units
        )

    def _send(self, unit: int, each: Marcher, *, hold: bool) -> None:
        """Only after a change. A held unit would start at once on an order that was queued since."""
        heading = next(iter(each.waypoints), each.post) if each.has_started else None
        if hold and (not each.is_held or unit in self._orders.extended):
            self._state.steer(unit, [Order(kind="stop")])
        elif not hold and (each.is_held or heading != each.heading):
            order, *later = self._remaining(unit, each)
            cells = [*each.waypoints[:1], each.post or order.cell]
            self._state.steer(unit, [*(order.model_copy(update={"cell": cell}) for cell in cells), *later])
            each.heading = heading
        each.is_held = hold


def _setback(each: Marcher) -> int:
    return STRAIGHT * ARTILLERY_BEHIND_CELLS if each.post else 0
