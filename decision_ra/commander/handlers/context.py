"""What the commands of one reply share: selecting units and targets, and sending orders."""

import re
from collections.abc import Callable, Container
from typing import Any

from decision_ra.commander.combat import is_army
from decision_ra.commander.command import Command, Rejected, as_integer, fold, quote, singulars, suggest
from decision_ra.commander.hunts import Hunts
from decision_ra.commander.marches import Marches
from decision_ra.commander.production import ProductionQueues
from decision_ra.commander.rally import RallyPoints
from decision_ra.commander.retreats import Retreats
from decision_ra.commander.schema import MAX_SELECTORS
from decision_ra.commander.state import SideState
from decision_ra.commander.transports import Transports
from decision_ra.game.observation import OwnActor, Sighting
from decision_ra.game.order import Order, OrderKind, RefusalCode
from decision_ra.game.rules import ActorType

# The same message for a hidden, a dead and a made-up target, so that it reveals nothing.
NO_SUCH_ENEMY = (
    "No such target is in sight. Use an id under ENEMY UNITS IN SIGHT or ENEMY BUILDINGS, "
    "or attack_move to a place."
)

_CLASSES: dict[str, Callable[[ActorType], bool]] = {
    "army": is_army,
    "idle": is_army,
    "infantry": lambda kind: is_army(kind) and kind.category == "infantry",
    "vehicle": lambda kind: is_army(kind) and kind.category == "vehicle",
    "aircraft": lambda kind: is_army(kind) and kind.category == "aircraft",
    "ship": lambda kind: is_army(kind) and kind.category == "ship",
    "building": lambda kind: kind.category == "building",
    "defense": lambda kind: kind.category == "defense",
}
_RANGE = re.compile(r"\s*#?([0-9]{1,9})\s*-\s*#?([0-9]{1,9})\s*")
_LABEL = re.compile(r"f[0-9]+")
MAX_TEXT = 2000
PROBLEMS_SHOWN = 2


class CommandContext:
    def __init__(
        self,
        state: SideState,
        production: ProductionQueues,
        transports: Transports,
        marches: Marches,
        hunts: Hunts,
        retreats: Retreats,
        rally: RallyPoints,
    ) -> None:
        self.state = state
        self.production = production
        self.transports = transports
        self.marches = marches
        self.hunts = hunts
        self.retreats = retreats
        self.rally = rally
        self.number = 0
        """The current command's place in the reply."""
        self.surrendered = False
        self.wait_turns = 0
        self.powers_used: set[str] = set()
        self.teleported: set[int] = set()
        self._busy: dict[int, int] = {}
        """For each unit that got an order in this reply, the command that gave it."""

    def select(self, command: Command, written: Any = None) -> list[int]:
        busy = {*self._busy, *self.transports.holding()}
        units = select(command.get("units") if written is None else written, command, self.state, busy)
        return self.keep(
            command,
            units,
            lambda actor: actor.id not in self.production.sold,
            "is being sold",
            "no_such_units",
        )

    def keep(
        self,
        command: Command,
        units: list[int],
        test: Callable[[OwnActor], bool],
        why: str,
        code: RefusalCode = "not_capable",
    ) -> list[int]:
        """The units that pass the test. The result names the rest. If none passes, the command fails."""
        passed = [unit for unit in units if test(self.state.own[unit])]
        if len(passed) < len(units):
            failed = self.state.describe(sorted(set(units) - set(passed)))
            if not passed:
                raise Rejected(code, f"Your {failed} {why}.")
            command.fall_short(f"Left out: {failed} ({why}).")
        return passed

    def select_if(self, command: Command, test: Callable[[ActorType], bool], why: str) -> list[int]:
        return self.keep(command, self.select(command), lambda actor: test(self.state.kind(actor)), why)

    def target_number(self, command: Command) -> int:
        written = command.get("target")
        if written is None:
            raise command.missing("`target`")
        if isinstance(written, list | tuple) and len(written) == 1:
            written = written[0]
        number = as_integer(written)
        if number is None:
            raise Rejected("bad_field", f"`target` must be one id from the briefing, not {quote(written)}.")
        return number

    def other(self, number: int) -> Sighting:
        if number in self.state.own:
            raise Rejected(
                "bad_target", f"#{number} is your own {self.state.own[number].type}. Target an enemy's id."
            )
        other = self.state.others.get(number)
        if other is None or not (self.state.in_sight(other) or self.state.kind(other).is_structure):
            raise Rejected("no_such_target", NO_SUCH_ENEMY)
        return other

    def send(self, kind: OrderKind, units: list[int], **details: Any) -> None:
        actors = tuple(self.state.own[unit].id for unit in units)
        if refusal := self.state.submit(Order(kind=kind, actors=actors, **details)):
            raise Rejected.by_engine(refusal)

    def submit(self, command: Command, kind: OrderKind, units: list[int], **details: Any) -> list[int]:
        """Send an order to the units on which it has an effect, and return them. Name the rest."""
        left_out: list[str] = []
        while refusal := self.state.submit(self._strict_order(kind, units, **details)):
            failed = [unit for unit in units if self.state.own[unit].id in refusal.actors] or units
            units = [unit for unit in units if unit not in failed]
            if not units and not left_out:
                raise Rejected.by_engine(refusal)
            left_out.append(
                f"{self.state.name(self.state.own[unit].id for unit in failed)} ({refusal.reason})"
            )
            if not units:
                raise Rejected(refusal.code, f"None can: {'; '.join(left_out)}.")
        if left_out:
            command.fall_short(f"Left out: {'; '.join(left_out)}.")
        return units

    def _strict_order(self, kind: OrderKind, units: list[int], **details: Any) -> Order:
        return Order(
            kind=kind, actors=tuple(self.state.own[unit].id for unit in units), strict=True, **details
        )

    def order(self, command: Command, kind: OrderKind, units: list[int], **details: Any) -> list[int]:
        """Like `submit`, for an order that takes the place of the units' current ones unless it is queued."""
        queued = kind != "stop" and command.flag("queued", default=False)
        if not queued and self.teleported.intersection(units):
            # Any other order would cancel the teleport, whose charge is spent by then.
            staying = [self.state.own[unit] for unit in units if unit not in self.teleported]
            why = 'is being teleported, and takes only orders with "queued": true in this reply'
            units = self.keep(command, units, lambda actor: actor in staying, why, "not_ready")
        if queued:
            units = self._queue(command, kind, units, **details)
        else:
            units = self.submit(command, kind, units, **details)
            self._override(command, units)
        self.mark_busy(units)
        return units

    def _queue(self, command: Command, kind: OrderKind, units: list[int], **details: Any) -> list[int]:
        boarding = [self.state.own[unit] for unit in self.transports.about_to_board(units)]
        why = "is about to board, and passengers lose their orders. Give this one after the unloading"
        units = self.keep(command, units, lambda actor: actor not in boarding, why, "not_ready")
        waiting = self.transports.boarding.keys() & units
        units = self.submit(command, kind, units, queued=True, dry_run=bool(waiting), **details)
        command.remarks.append("It follows their earlier orders.")
        if waiting:
            for unit in units:
                order = self._strict_order(kind, [unit], queued=True, **details)
                if unit in waiting:
                    self.transports.boarding[unit].held.append(order)
                else:
                    self.state.submit(order)
            command.remarks.append("A transport first waits for its passengers.")
        return units

    def awaited(self, transport: int, besides: list[int]) -> int:
        """How many other passengers are on their way to it."""
        return len(self.transports.awaited(transport).difference(besides))

    def expect(self, transport: int, passengers: list[int]) -> None:
        self.transports.expect(transport, passengers)

    def mark_busy(self, units: list[int]) -> None:
        self._busy.update(dict.fromkeys(units, self.number))

    def _override(self, command: Command, units: list[int]) -> None:
        boarding = self.transports.about_to_board(units)
        if boarding and command.type != "enter":
            command.remarks.append(f"Your {self.state.describe(boarding)} will no longer board.")
        self.transports.forget(units)
        if command.type != "stop" and any(map(self.transports.awaited, units)):
            command.remarks.append('Passengers are still on their way; "queued": true would wait for them.')
        if earlier := sorted(
            {self._busy[unit] for unit in units if unit in self._busy and unit not in boarding}
        ):
            command.remarks.append(
                f"This replaces command {', '.join(map(str, earlier))} for those in both; "
                '"queued": true would follow it.'
            )
        if command.type != "deploy":
            stopped = self.production.deploying & {self.state.own[unit].id for unit in units}
            self.production.deploying -= stopped
            if stopped:
                self.prune(command)

    def prune(self, command: Command) -> None:
        if dropped := self.production.prune():
            command.remarks.append(dropped)


def is_reserved(name: str, state: SideState) -> bool:
    """Whether the word already selects something, or may do so later."""
    return bool(
        any(form in _CLASSES for form in singulars(name))
        or _LABEL.fullmatch(fold(name))
        or state.names.meanings(name)
    )


def select(written: Any, command: Command, state: SideState, busy: Container[int]) -> list[int]:
    """The ids, in order. Parts that select nothing are remarked on, or refused if all do.

    `busy` holds the units that got an order earlier in this reply, and so are no longer idle.
    """
    chosen: set[int] = set()
    problems: dict[str, RefusalCode] = {}
    for part in _parts(written):
        try:
            chosen.update(_resolve(part, state, busy))
        except Rejected as problem:
            problems[str(problem)] = problem.code
    shown = list(problems)[:PROBLEMS_SHOWN]
    if len(problems) > PROBLEMS_SHOWN:
        shown.append(f"{len(problems) - PROBLEMS_SHOWN} more entries select nothing.")
    if not chosen:
        raise Rejected(problems[shown[0]], " ".join(shown)) if shown else command.missing("`units`")
    for remark in shown:
        command.fall_short(remark)
    return sorted(chosen)


def _parts(written: Any) -> list[Any]:
    entries = written if isinstance(written, list | tuple) else [] if written is None else [written]
    too_many = Rejected(
        "limit", f'`units` may list {MAX_SELECTORS} entries. Use types, ranges, groups or "army".'
    )
    if len(entries) > MAX_SELECTORS:
        raise too_many
    parts: list[Any] = []
    for entry in entries:
        if isinstance(entry, str):
            if len(entry) > MAX_TEXT:
                raise too_many
            parts += [part for part in entry.strip(" []").split(",") if part.strip()]
        elif entry is not None:
            parts.append(entry)
    if len(parts) > MAX_SELECTORS:
        raise too_many
    return parts


def _resolve(part: Any, state: SideState, busy: Container[int]) -> list[int]:
    if (number := as_integer(part)) is not None:
        if number in state.aboard:
            rider, carrier = state.aboard[number]
            inside = f"{state.own[carrier].type} #{carrier}"
            raise Rejected(
                "no_such_units", f"Your {rider.type} #{number} is inside {inside}. Unload it first."
            )
        if number not in state.own:
            raise Rejected("no_such_units", f"You have no #{number}: it is gone, or was never yours.")
        return [number]
    if not isinstance(part, str):
        raise Rejected("bad_field", f'`units` takes ids, types, groups, "army" or "idle", not {quote(part)}.')
    if span := _RANGE.fullmatch(part):
        first, last = int(span[1]), int(span[2])
        return _some([unit for unit in state.own if first <= unit <= last], f"ids from {first} to {last}")
    return _resolve_word(part, state, busy)


def _resolve_word(word: str, state: SideState, busy: Container[int]) -> list[int]:
    for name, units in (*state.groups.items(), *state.forces.items()):
        if fold(name) == fold(word):
            return _some([unit for unit in units if unit in state.own], f"{name} outside a transport")
    for form in singulars(word):
        if form in _CLASSES:
            units = [unit for unit, actor in state.own.items() if _CLASSES[form](state.kind(actor))]
            if form == "idle":
                units = [unit for unit in units if state.own[unit].activity == "idle" and unit not in busy]
            return _some(units, f"units that count as {form} now")
    if types := state.names.meanings(word):
        units = [unit for unit, actor in state.own.items() if actor.type in types]
        if any(rider.type in types for rider, _ in state.aboard.values()):
            return _some(units, f"{state.names.item(word)} outside a transport")
        return _some(units, f"{state.names.item(word)} now; orders reach only what already exists")
    owned = dict.fromkeys(actor.type for actor in state.own.values())
    close = suggest(word, [*state.groups, *state.forces, "army", "idle", *owned]) or state.names.suggest(word)
    advice = close or ' Use ids, a type, a group, "army" or "idle".'
    raise Rejected("no_such_units", f"{quote(word)} is no unit type, group or force of yours.{advice}")


def _some(units: list[int], what: str) -> list[int]:
    if not units:
        raise Rejected("no_such_units", f"You have no {what}.")
    return units
