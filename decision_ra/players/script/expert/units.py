"""The expert's own units one by one, and orders to any choice of them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from decision_ra.commander.guide import ARTILLERY_RANGE
from decision_ra.commander.schema import MAX_SELECTORS
from decision_ra.commander.terrain import middle
from decision_ra.commander.view import Force, Item
from decision_ra.game.base import Cell
from decision_ra.players.script.expert.odds import Troops, is_fighter
from decision_ra.players.script.turn import ScriptTurn


@dataclass(frozen=True, eq=False)
class Unit:
    id: int
    """0 if a long briefing left it out."""
    item: Item
    cell: Cell
    """Of its force, so only within a few cells."""
    force: Force

    @property
    def is_artillery(self) -> bool:
        return self.item.range >= ARTILLERY_RANGE

    @property
    def pierces_armour(self) -> bool:
        return self.item.damage.get("heavy", 0) > self.item.damage.get("infantry", 0)


def own_units(turn: ScriptTurn) -> list[Unit]:
    units = []
    for force in turn.view.forces:
        apart = {unit: some.cell for some in force.apart for unit in some.ids}
        for some in force.members:
            if item := turn.item(some.type):
                ids = (*some.ids, *[0] * (some.count - len(some.ids)))
                units += [Unit(unit, item, apart.get(unit, force.cell), force) for unit in ids]
    return units


def fighters(turn: ScriptTurn, group: str | None = None) -> list[Unit]:
    return [unit for unit in own_units(turn) if unit.force.group == group and is_fighter(unit.item)]


def worth(units: Iterable[Unit]) -> int:
    return sum(unit.item.cost for unit in units)


def troops(units: Iterable[Unit]) -> Troops:
    return Troops(unit.item.id for unit in units)


def place(units: list[Unit]) -> Cell:
    """Where most of their value is."""
    return middle([unit.cell for unit in units for _ in range(1 + unit.item.cost // 300)])


def send(turn: ScriptTurn, units: list[Unit], kind: str, cell: Cell | None = None, **fields: Any) -> None:
    """Whole forces go by their labels, which also reach the units whose ids were left out."""
    counts = Counter(unit.force.label for unit in units)
    whole = [f.label for f in turn.view.forces if counts[f.label] == sum(some.count for some in f.members)]
    selectors = [*whole, *(unit.id for unit in units if unit.id and unit.force.label not in whole)]
    if selectors:
        turn.command(kind, cell, units=selectors[:MAX_SELECTORS], **fields)
