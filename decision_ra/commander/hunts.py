"""Carries out `attack` on a type: each unit takes the nearest, then the next. Ids are the engine's."""

from dataclasses import dataclass, field
from math import dist

from decision_ra.commander.state import SideState
from decision_ra.game.base import TICKS_PER_TURN
from decision_ra.game.observation import OwnActor, Sighting

NEXT_TARGET_CELLS = 15
"""A unit goes no further for another target, or a scout's sighting would draw it across the map."""


def known_targets(state: SideState, types: list[str]) -> list[Sighting]:
    """In the order of their cells, since that of the engine's ids would tell which is the older."""
    found = (
        other
        for other in state.seen.others
        if other.owner == "enemy"
        and other.type in types
        and (state.in_sight(other) or state.kind(other).is_structure)
    )
    return sorted(found, key=lambda other: (state.terrain.sort_key(other.cell), other.health))


@dataclass
class Hunt:
    types: list[str]
    units: dict[int, int]
    """Each with the serial of its order."""
    targets: dict[int, int] = field(default_factory=dict)
    """Of the units that have started, which a queued order does only after the earlier ones."""


class Hunts:
    def __init__(self, state: SideState) -> None:
        self._state = state
        self.under_way: list[Hunt] = []

    def pausing(self) -> set[int]:
        """The units that stand idle from the death of one target until they are given the next."""
        return {unit for hunt in self.under_way for unit in hunt.units}

    def advance(self) -> None:
        actors = {actor.id: actor for actor in self._state.seen.own} if self.under_way else {}
        orders_show = self._state.orders.show_in(self._state.seen)
        for hunt in self.under_way:
            targets = known_targets(self._state, hunt.types)
            hunt.units = {
                unit: serial
                for unit, serial in hunt.units.items()
                if unit in actors and self._keep_hunting(hunt, actors[unit], targets, orders_show=orders_show)
            }
        self.under_way = [hunt for hunt in self.under_way if hunt.units]

    def _keep_hunting(
        self, hunt: Hunt, actor: OwnActor, targets: list[Sighting], *, orders_show: bool
    ) -> bool:
        state, unit = self._state, actor.id
        place = state.orders.place(unit, hunt.units[unit])
        if place is None:
            return False
        order, *later = (step.order for step in state.orders.of(unit)[place:])
        is_idle = actor.activity == "idle" and orders_show
        target = hunt.targets.get(unit)
        if target is None and place and not (is_idle or actor.target == order.target):
            return True
        if any(other.id == target for other in targets):
            return not is_idle
        cells = {other.id: dist(actor.cell, state.position(other)) for other in targets}
        nearest = min(cells, key=cells.__getitem__, default=None)
        if nearest is None or (target is not None and cells[nearest] > NEXT_TARGET_CELLS):
            # It may still be following a target that has left its sight.
            is_following = (actor.target == target or not orders_show) and not is_idle
            return target is not None and (is_following or (not later and self._may_return(hunt, actor)))
        hunt.targets[unit] = nearest
        return not state.steer(unit, [order.model_copy(update={"target": nearest}), *later])[0]

    def _may_return(self, hunt: Hunt, actor: OwnActor) -> bool:
        """At the edge of sight, targets come and go."""
        return any(
            other.owner == "enemy"
            and other.type in hunt.types
            and self._state.seen.tick - other.seen_tick <= TICKS_PER_TURN
            and dist(actor.cell, other.cell) <= NEXT_TARGET_CELLS
            for other in self._state.seen.others
        )
