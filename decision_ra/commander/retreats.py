"""Calls a force back once it has lost as much as its `retreat_below` allows. Ids are the engine's."""

from dataclasses import dataclass, field
from math import dist

from decision_ra.commander.orders import Step
from decision_ra.commander.state import SideState
from decision_ra.commander.terrain import cell_text, middle
from decision_ra.game.base import Cell
from decision_ra.game.observation import OwnActor
from decision_ra.game.order import Order

DANGER_CELLS = 16
AWAY_CELLS = 10
"""A building that is nearer than this to the fight is no refuge, unless there is no other."""


@dataclass
class Retreat:
    percent: int
    serials: set[int]
    values: dict[int, int]
    """What each unit was worth at the order. The dead stay, and those with a new order leave."""
    dead: set[int] = field(default_factory=set)


class Retreats:
    def __init__(self, state: SideState) -> None:
        self._state = state
        self.watched: list[Retreat] = []
        self._done: list[tuple[list[int], int, Cell]] = []

    def watch(self, steps: dict[int, Step], percent: int) -> None:
        """Call with the order that each unit was just given."""
        for earlier in self.watched:
            earlier.values = {unit: value for unit, value in earlier.values.items() if unit not in steps}
        values = {actor.id: self._value(actor) for actor in self._state.seen.own if actor.id in steps}
        self.watched.append(Retreat(percent, {step.serial for step in steps.values()}, values))

    def update(self) -> None:
        """After an observation: a unit that has boarded or deployed is gone, but was not lost."""
        seen = self._state.seen
        lost = {event.actor for event in seen.events if event.kind == "lost"}
        present = {actor.id for actor in seen.own} if self.watched else set()
        for retreat in self.watched:
            retreat.dead |= lost & retreat.values.keys()
            retreat.values = {u: v for u, v in retreat.values.items() if u in present or u in retreat.dead}

    def advance(self) -> None:
        self.watched = [retreat for retreat in self.watched if self._keep_watching(retreat)]
        self._state.retreat_below = {unit: each.percent for each in self.watched for unit in each.values}

    def is_urgent(self) -> bool:
        """Whether a watched unit is near an enemy, or has just been hit."""
        state, units = self._state, {unit for retreat in self.watched for unit in retreat.values}
        return bool(units) and (
            any(event.actor in units for event in state.seen.events)
            or any(
                dist(actor.cell, other.cell) <= DANGER_CELLS
                for other in state.seen.others
                if other.owner == "enemy" and state.in_sight(other)
                for actor in state.seen.own
                if actor.id in units
            )
        )

    def report(self) -> None:
        """At a turn, before the briefing."""
        for units, percent, refuge in self._done:
            if who := self._state.name(units):
                self._state.notices.append(
                    f"Down to {percent}% of their value, your {who} retreat to {cell_text(refuge)}."
                )
        self._done.clear()

    def _value(self, actor: OwnActor) -> int:
        return self._state.kind(actor).cost * actor.health

    def _keep_watching(self, retreat: Retreat) -> bool:
        state, force, followers = self._state, [], []
        for actor in state.seen.own:
            steps = state.orders.of(actor.id)
            has_order = any(step.serial in retreat.serials for step in steps)
            if actor.id in retreat.values and (has_order or not steps):
                force.append(actor)
            elif has_order and not any(actor.id in other.values for other in self.watched):
                followers.append(actor)
            else:
                retreat.values.pop(actor.id, None)
        if not force:
            return False
        now, then = sum(map(self._value, force)), sum(retreat.values.values())
        if 100 * now >= retreat.percent * then:
            return True
        refuge = self._refuge(middle([actor.cell for actor in force]))
        units = [actor.id for actor in (*force, *followers)]
        state.submit(Order(kind="move", actors=tuple(units), cell=refuge))
        self._done.append((units, 100 * now // then, refuge))
        return False

    def _refuge(self, fight: Cell) -> Cell:
        """The nearest building that produces something, by land."""
        state = self._state
        by_land = state.terrain.distances([fight])
        bases = [state.position(actor) for actor in state.seen.own if state.kind(actor).produces]
        return min(
            bases,
            key=lambda cell: (dist(cell, fight) < AWAY_CELLS, by_land[cell], dist(cell, fight)),
            default=state.terrain.start,
        )
