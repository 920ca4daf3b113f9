"""Where new units go: to a rally point, into a group, or to the ore. Ids are the engine's."""

from collections.abc import Container, Iterator

from decision_ra.commander.combat import is_army
from decision_ra.commander.marches import Marches
from decision_ra.commander.orders import ORDER_DELAY_TICKS
from decision_ra.commander.placement import door
from decision_ra.commander.production import ProductionQueues
from decision_ra.commander.reinforcements import Reinforcements
from decision_ra.commander.state import SideState
from decision_ra.commander.terrain import middle, squared_distance
from decision_ra.game.base import Cell
from decision_ra.game.observation import ObservedEvent, OwnActor
from decision_ra.game.order import Order
from decision_ra.game.rules import ActorType

AT_THE_DOOR_CELLS = 4
LEAVING_TICKS = 20


def is_barracks_or_factory(kind: ActorType) -> bool:
    return "infantry" in kind.produces or "vehicle" in kind.produces


def rally_point(building: OwnActor, kind: ActorType) -> Cell | None:
    """A point that was given up lies at the door."""
    is_set = "rally" in kind.abilities and building.destination != door(kind, building.cell)
    return building.destination if is_set else None


class RallyPoints:
    def __init__(self, state: SideState, production: ProductionQueues, marches: Marches) -> None:
        self._state, self._production, self._marches = state, production, marches
        self._reinforcements = Reinforcements(state, marches)
        self._cell: Cell | None = None
        self._group: str | None = None
        """Both hold for every barracks and factory that has no setting of its own."""
        self._groups: dict[int, str | None] = {}
        self._points: dict[int, tuple[Cell | None, int]] = {}
        """For each building, the rally point that it was given, and when."""
        self._new: dict[int, tuple[str | None, Cell | None]] = {}
        """The units that have yet to be sent off, each with its group and its building's rally point."""
        self._distant: set[int] = set()
        """Those of them that gather before they join their group."""

    def set_default(self, cell: Cell | None, group: str | None) -> None:
        """Without a cell, the earlier rally points are given up."""
        shared = {a.id for a in self._state.seen.own if is_barracks_or_factory(self._state.kind(a))}
        self._cell, self._group = cell, group
        self._groups = {building: name for building, name in self._groups.items() if building not in shared}
        if cell:
            self._points = dict.fromkeys(self._production.sold, (None, 0))
        else:
            self._give_up_points(shared)

    def set_own(self, buildings: list[int], cell: Cell | None, group: str | None) -> None:
        """The caller has sent the engine the rally point."""
        self._groups.update(dict.fromkeys(buildings, group))
        if cell:
            self._points.update(dict.fromkeys(buildings, (cell, self._state.seen.tick)))
        else:
            self._give_up_points(buildings)
            self._points.update(dict.fromkeys(buildings, (None, 0)))

    def _give_up_points(self, buildings: Container[int]) -> None:
        """No order removes a rally point, so it goes to the door, where units wait when there is none."""
        state = self._state
        for actor in state.seen.own:
            if actor.id in buildings and (actor.id in self._points or actor.destination):
                self._points.pop(actor.id, None)
                state.submit(
                    Order(kind="rally", actors=(actor.id,), cell=door(state.kind(actor), actor.cell))
                )

    def groups(self) -> dict[str, tuple[int, ...]]:
        """Each group that new units join, with the player's ids of the buildings that feed it."""
        found: dict[str, tuple[int, ...]] = {self._group: ()} if self._group else {}
        for number, actor in self._state.own.items():
            if name := self._group_of(actor):
                found[name] = (*found.get(name, ()), number)
        return found

    def update(self) -> None:
        """After an observation: take note of the new units, and put them into their groups."""
        for event in self._state.seen.events:
            if event.kind != "completed":
                continue
            kind = self._state.kind(event.type)
            if self._ignores_rally(kind):
                self._new[event.actor] = None, None
            elif building := self._producer(event):
                cell, since = self._points.get(building.id, (self._default_cell(building), event.tick))
                group = self._group_of(building) if is_army(kind) else None
                if group and (self._must_gather(group, event) or self._state.join(group, event.actor)):
                    self._new[event.actor] = group, cell
                # It came out before its building had the rally point.
                elif cell and event.tick <= since + ORDER_DELAY_TICKS:
                    self._new[event.actor] = None, cell

    def send_new_units(self) -> None:
        state = self._state
        for actor in state.seen.own if self._new else ():
            if actor.id not in self._new:
                continue
            group, cell = self._new.pop(actor.id)
            if "harvest" in state.kind(actor).abilities:
                self._send_to_ore(actor)
                continue
            if state.kind(actor).deploys_into:
                self._keep_at_home(actor)
                continue
            members = state.members(group) if group else []
            if group and actor.id in self._distant:
                self._reinforcements.add(group, actor, cell)
                continue
            if others := [other for other in members if other is not actor and other.id not in self._new]:
                if self._marches.follow(actor.id, [other.id for other in others]):
                    continue
                cell = middle([other.cell for other in others])
            if cell:
                state.submit(Order(kind="attack_move", actors=(actor.id,), cell=cell))
        self._new.clear()
        self._distant.clear()

    def send_reinforcements(self) -> None:
        self._reinforcements.advance()

    def rally_new_buildings(self) -> None:
        for actor in self._state.seen.own if self._cell else ():
            if actor.id not in self._points and self._default_cell(actor):
                self._points[actor.id] = self._cell, self._state.seen.tick
                self._state.submit(Order(kind="rally", actors=(actor.id,), cell=self._cell))

    def due_in(self, placed: list[str]) -> Iterator[int]:
        """In how many ticks a building that was just placed, or the next new unit, needs an order."""
        state = self._state
        if self._cell and any(is_barracks_or_factory(state.kind(item)) for item in placed):
            yield ORDER_DELAY_TICKS + 1
        has_groups = bool(self._group) or any(self._groups.values())
        for queue in self._production.queues.values() if has_groups or self._points else ():
            ticks = 0
            for entry in queue:
                kind, ticks = state.kind(entry.item), ticks + entry.remaining_ticks
                if self._ignores_rally(kind) or (has_groups and is_army(kind)):
                    yield ticks + LEAVING_TICKS
                    break

    def _ignores_rally(self, kind: ActorType) -> bool:
        return "harvest" in kind.abilities or bool(kind.deploys_into)

    def _default_cell(self, building: OwnActor) -> Cell | None:
        return self._cell if is_barracks_or_factory(self._state.kind(building)) else None

    def _group_of(self, building: OwnActor) -> str | None:
        default = self._group if is_barracks_or_factory(self._state.kind(building)) else None
        return self._groups.get(building.id, default)

    def _producer(self, event: ObservedEvent) -> OwnActor | None:
        """None for a building, and for a unit that came some other way, such as by parachute."""
        state, kind = self._state, self._state.kind(event.type)
        if kind.is_structure or not (self._cell or self._points or self._group or self._groups):
            return None
        near = {
            squared_distance(state.position(actor), event.cell): actor
            for actor in state.seen.own
            if kind.queue in state.kind(actor).produces
        }
        return near[min(near)] if near and min(near) <= AT_THE_DOOR_CELLS**2 else None

    def _must_gather(self, group: str, event: ObservedEvent) -> bool:
        if self._reinforcements.must_gather(group, self._state.kind(event.type), event.cell):
            self._distant.add(event.actor)
        return event.actor in self._distant

    def _keep_at_home(self, mcv: OwnActor) -> None:
        if mcv.activity != "idle" and (self._cell or self._points):
            self._state.submit(Order(kind="stop", actors=(mcv.id,)))

    def _send_to_ore(self, harvester: OwnActor) -> None:
        """On OpenRA it would first drive to the factory's rally point, which is meant for the army."""
        if harvester.activity in ("busy", "moving", "attack_moving"):
            self._state.submit(Order(kind="harvest", actors=(harvester.id,)))
