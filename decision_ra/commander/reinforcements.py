"""Holds a distant group's new units back until there are enough to walk out together.

They join the group only when they leave, so that its orders do not send them out one by one. Ids are the
engine's.
"""

from dataclasses import dataclass, field
from math import dist

from decision_ra.commander.marches import Marches
from decision_ra.commander.state import SideState
from decision_ra.commander.terrain import middle
from decision_ra.game.base import TICKS_PER_TURN, Cell
from decision_ra.game.observation import OwnActor
from decision_ra.game.order import Order
from decision_ra.game.rules import ActorType

DISTANT_CELLS = 25
ENOUGH_VALUE = 3000
LONGEST_WAIT_TICKS = 5 * TICKS_PER_TURN


@dataclass
class Party:
    cell: Cell
    since: int
    units: dict[int, int] = field(default_factory=dict)
    """Each with the serial of the order that sent it there."""


class Reinforcements:
    def __init__(self, state: SideState, marches: Marches) -> None:
        self._state, self._marches = state, marches
        self._parties: dict[str, Party] = {}

    def must_gather(self, group: str, kind: ActorType, cell: Cell) -> bool:
        """Aircraft and ships cannot march."""
        return kind.category in ("infantry", "vehicle") and self._is_distant(group, cell)

    def add(self, group: str, unit: OwnActor, rally_point: Cell | None) -> None:
        state = self._state
        party = self._parties.setdefault(group, Party(rally_point or unit.cell, state.seen.tick))
        state.submit(Order(kind="attack_move", actors=(unit.id,), cell=party.cell))
        party.units[unit.id] = state.orders.last_serial
        state.gathering[unit.id] = group

    def advance(self) -> None:
        state = self._state
        for group, party in list(self._parties.items()):
            units = self._still_waiting(group, party)
            is_ready = (
                sum(state.kind(unit).cost for unit in units) >= ENOUGH_VALUE
                or state.seen.tick - party.since >= LONGEST_WAIT_TICKS
                or not self._is_distant(group, party.cell)
            )
            if units and is_ready:
                self._send(group, [unit.id for unit in units])
            if is_ready or not units:
                del self._parties[group]
        state.gathering = {unit: group for group, party in self._parties.items() for unit in party.units}

    def _is_distant(self, group: str, cell: Cell) -> bool:
        cells = [member.cell for member in self._state.members(group)]
        return bool(cells) and dist(middle(cells), cell) > DISTANT_CELLS

    def _still_waiting(self, group: str, party: Party) -> list[OwnActor]:
        """A unit that the player has given an order, or put in a group, waits no longer."""
        state, waiting = self._state, []
        grouped = {member.id for name in state.groups for member in state.members(name)}
        for actor in state.seen.own:
            if actor.id in party.units and actor.id not in grouped:
                if all(step.serial == party.units[actor.id] for step in state.orders.of(actor.id)):
                    waiting.append(actor)
                else:
                    state.join(group, actor.id)
        party.units = {actor.id: party.units[actor.id] for actor in waiting}
        return waiting

    def _send(self, group: str, units: list[int]) -> None:
        state = self._state
        members = state.members(group)
        units = [unit for unit in units if state.join(group, unit)]
        if not (members and units):
            return
        steps = state.orders.commonest(member.id for member in members)
        if steps and (goal := steps[0].order.cell):
            units = [unit for unit in units if state.follow(unit, steps)]
        else:
            goal = middle([member.cell for member in members])
            if state.submit(Order(kind="attack_move", actors=tuple(units), cell=goal)):
                return
            for unit in units:
                state.follow(unit, steps, queued=True)
        self._marches.start(units, goal, step=0)
