"""Remembers what each unit was told, which the engines report only in part. Ids are the engine's."""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from decision_ra.game.observation import Observation
from decision_ra.game.order import Order

ORDER_DELAY_TICKS = 6
"""An engine may take this long to act on an order."""
_LEAVE_ORDERS_ALONE = ("stance", "rally", "power_down", "support_power")
_WORTH_FOLLOWING = ("move", "attack_move", "attack", "guard")


@dataclass(frozen=True)
class Step:
    order: Order
    """Without its actors."""
    serial: int = field(compare=False)
    """The same for all units that got this order, also for those that followed it later."""


class UnitOrders:
    def __init__(self) -> None:
        self._steps: dict[int, tuple[Step, ...]] = {}
        """For each unit that is not idle, its last direct order and those queued after it."""
        self.last_serial = 0
        self.last_tick = 0
        """When the engine last got an order for a unit."""
        self.extended: set[int] = set()
        """The units that got a queued order since the seat last acted."""

    def of(self, unit: int) -> tuple[Step, ...]:
        return self._steps.get(unit, ())

    def place(self, unit: int, serial: int) -> int | None:
        """Where that order is among the unit's, or None if it is replaced or done."""
        return next((place for place, step in enumerate(self.of(unit)) if step.serial == serial), None)

    def since(self, serial: int) -> dict[int, Step]:
        """The units whose last order is newer than that one, each with that order."""
        return {unit: steps[-1] for unit, steps in self._steps.items() if steps[-1].serial > serial}

    def commonest(self, units: Iterable[int]) -> tuple[Step, ...]:
        """The orders that most of them have, if another unit could follow those."""
        [(steps, _)] = Counter(map(self.of, units)).most_common(1)
        return steps if all(step.order.kind in _WORTH_FOLLOWING for step in steps) else ()

    def show_in(self, seen: Observation) -> bool:
        """Whether the engine has acted on all of them by then."""
        return seen.tick - self.last_tick > ORDER_DELAY_TICKS

    def add(self, order: Order, tick: int, serial: int | None = None) -> None:
        if order.kind in _LEAVE_ORDERS_ALONE or not order.actors:
            return
        self.last_tick, self.last_serial = tick, self.last_serial + 1
        step = Step(order.model_copy(update={"actors": ()}), serial or self.last_serial)
        for unit in order.actors:
            self._steps[unit] = (*self.of(unit), step) if order.queued else (step,)
        if order.queued:
            self.extended.update(order.actors)

    def forget(self, units: Iterable[int]) -> None:
        for unit in units:
            self._steps.pop(unit, None)

    def forget_finished(self, seen: Observation, pausing: Container[int]) -> None:
        """The units in `pausing` may stand idle, and have not finished."""
        show = self.show_in(seen)
        busy = {a.id for a in seen.own if a.activity != "idle" or a.id in pausing or not show}
        self.forget(self._steps.keys() - busy)
