"""All that earlier interface versions did differently, so that their logs still give the same orders.

Only orders matter here. Their prompts, briefings and results' wording are not rebuilt, and whether a player
waited in a turn is taken from the log. A part that is the same as today's is not mentioned.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from functools import partial
from typing import Any

from decision_ra.commander import INTERFACE_VERSION
from decision_ra.commander.combat import can_hit, is_army
from decision_ra.commander.command import Command, Rejected
from decision_ra.commander.forces import by_value, groups_by_unit, is_passive
from decision_ra.commander.handlers import HANDLERS, Handler, lasting, powers, queues, units
from decision_ra.commander.handlers.context import CommandContext
from decision_ra.commander.marches import March, Marches
from decision_ra.commander.production import ProductionQueues, Spot
from decision_ra.commander.rally import RallyPoints
from decision_ra.commander.seat import Seat
from decision_ra.commander.state import SideState
from decision_ra.commander.terrain import cluster_nearby, middle
from decision_ra.commander.view import View, WakeReason
from decision_ra.game.observation import ObservedEvent, OwnActor
from decision_ra.game.order import OrderKind
from decision_ra.game.rules import ActorType

READ_DIFFERENTLY = (1,)
"""The versions in which a reply's text could give other commands than it does today."""


class _State(SideState):
    version = INTERFACE_VERSION
    """Of the present turn. A game that a later release continued has turns of several."""

    def _has_unit(self, unit: int) -> bool:
        """Version 1 took any unit that was not reported lost for a passenger."""
        if self.version == 1 and any(actor.passengers for actor in self.seen.own):
            lost = (self._own_ids.known(event.actor) for event in self.events if event.kind == "lost")
            return super()._has_unit(unit) or unit not in lost
        return super()._has_unit(unit)


class _Production(ProductionQueues):
    _state: _State

    def _spot(self, item: str) -> Spot | None:
        spot = super()._spot(item)
        return Spot(spot.asked) if spot and self._state.version <= 2 else spot


class _Marches(Marches):
    _state: _State

    def _choose_route(self, march: March) -> None:
        if self._state.version > 2:
            super()._choose_route(march)


class _Rally(RallyPoints):
    _state: _State

    def _must_gather(self, group: str, event: ObservedEvent) -> bool:
        return self._state.version > 2 and super()._must_gather(group, event)

    def _producer(self, event: ObservedEvent) -> OwnActor | None:
        return None if self._state.version == 1 else super()._producer(event)

    def _ignores_rally(self, kind: ActorType) -> bool:
        return "harvest" in kind.abilities if self._state.version == 1 else super()._ignores_rally(kind)

    def _send_to_ore(self, harvester: OwnActor) -> None:
        if self._state.version > 1 or harvester.activity != "busy":
            super()._send_to_ore(harvester)


class _Context(CommandContext):
    """Version 1 left it to the engine to ignore units, and counted only one reply's passengers."""

    state: _State

    def __init__(self, *parts: Any) -> None:
        super().__init__(*parts)
        self._boarding: Counter[int] = Counter()

    def submit(self, command: Command, kind: OrderKind, units: list[int], **details: Any) -> list[int]:
        if self.state.version > 1:
            return super().submit(command, kind, units, **details)
        if not details.get("dry_run"):
            self.send(kind, units, **details)
        return units

    def awaited(self, transport: int, besides: list[int]) -> int:
        return self._boarding[transport] if self.state.version == 1 else super().awaited(transport, besides)

    def expect(self, transport: int, passengers: list[int]) -> None:
        if self.state.version == 1:
            self._boarding[transport] += len(passengers)
        else:
            super().expect(transport, passengers)


def _without(field: str, handler: Handler) -> Handler:
    def run(command: Command, context: CommandContext) -> str:
        command.drop(field)
        return handler(command, context)

    return run


def _cancel_2(command: Command, context: CommandContext) -> str:
    if command.integer("count") == 0:
        command.drop("count")
    return queues.cancel(command, context)


def _attack_1(command: Command, context: CommandContext) -> str:
    target = context.other(context.target_number(command))
    kind = context.state.kind(target)
    able = context.select_if(command, lambda own: can_hit(own, kind), "cannot hit it")
    return context.state.describe(context.order(command, "attack", able, target=target.id))


def _support_power_1(command: Command, context: CommandContext) -> str:
    power = powers.find_power(command, context, other_names={})
    powers.check_ready(power, context)
    cell, source = command.cell(context.state.terrain), None
    if command.get("units") is not None:
        source = middle([context.state.own[unit].cell for unit in context.select(command)])
    context.send("support_power", [], item=power.id, cell=cell, source=source)
    context.powers_used.add(power.id)
    return power.name


def _wait_1(_command: Command, _context: CommandContext) -> str:
    raise Rejected("unknown_command", "There is no such command.")


_HANDLERS_2: dict[str, Handler] = HANDLERS | {
    "move": _without("retreat_below", lasting.move),
    "attack_move": _without("retreat_below", lasting.move),
    "attack": units.attack,
    "cancel": _cancel_2,
}
_HANDLERS_1: dict[str, Handler] = _HANDLERS_2 | {
    "move": units.move,
    "attack_move": units.move,
    "attack": _attack_1,
    "build": _without("repeat", queues.produce),
    "train": _without("repeat", queues.produce),
    "rally": _without("name", queues.rally),
    "harvest": partial(units.harvest, find_ore=lambda _units, _state: None),
    "support_power": _support_power_1,
    "wait": _wait_1,
}


def _forces(state: _State) -> list[list[int]]:
    """What the labels selected: clusters of the smallest radius that gave few enough."""
    group_of = groups_by_unit(state)
    alike: dict[bool, dict[Hashable, list[int]]] = {True: {}, False: {}}
    for unit, actor in state.own.items():
        if not (kind := state.kind(actor)).is_structure:
            stance = is_passive(actor, state) and (state.version == 1 or actor.stance)
            doing = "rearming" if state.version > 1 and actor.task == "rearming" else actor.activity
            alike[is_army(kind)].setdefault((group_of.get(unit), doing, stance), []).append(unit)
    forces = []
    for sets, most in ((alike[True], 12), (alike[False], 4)):
        for radius in (6, 12, 24, 1000):
            found = [
                near
                for units in sets.values()
                for near in cluster_nearby(units, lambda unit: state.own[unit].cell, radius)
            ]
            if len(found) <= most:
                break
        forces += by_value(found, state.own, state)
    return forces


class OlderSeat(Seat):
    """For a game that has turns of an earlier version."""

    _state_type = _State
    _production_type = _Production
    _marches_type = _Marches
    _rally_type = _Rally
    _context_type = _Context
    _state: _State

    def __init__(self, *arguments: Any, version_at: Callable[[int], int]) -> None:
        super().__init__(*arguments)
        self._version_at = version_at

    def brief(self, turn: int) -> tuple[str, View] | None:
        self._state.version = self._version_at(turn)
        return super().brief(turn)

    def _sleeps_on(self, woken_by: tuple[WakeReason, ...]) -> bool:
        return self._state.version == INTERFACE_VERSION and super()._sleeps_on(woken_by)

    def _forces(self) -> list[list[int]]:
        return _forces(self._state) if self._state.version <= 2 else super()._forces()

    def _handlers(self) -> Mapping[str, Handler]:
        return {1: _HANDLERS_1, 2: _HANDLERS_2}.get(self._state.version, HANDLERS)

    def _keep_orders_going(self) -> None:
        super()._keep_orders_going()
        if self._state.version == 1:
            self.next_check = None
