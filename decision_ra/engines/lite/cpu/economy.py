"""The cpu's economy: what to build, and where."""

from collections import Counter
from collections.abc import Iterator

from decision_ra.engines.lite.cpu.levels import Difficulty
from decision_ra.engines.lite.grid import (
    HALF_CELL,
    INLAND,
    WIDTH,
    Point,
    cells_of,
    coordinates,
    grown,
    middle,
    nearest,
    squared,
)
from decision_ra.engines.lite.kinds import KINDS, Kind
from decision_ra.engines.lite.production import fitting, sites
from decision_ra.engines.lite.state import LiteSide
from decision_ra.engines.lite.world import World
from decision_ra.game.base import STEPS_PER_CELL
from decision_ra.game.order import Order

_SPARE_CREDITS = 300
_RICH_CREDITS = 1000
_CORE_BUILDINGS = 5
"""This many buildings of the plan are built, however little money there is."""


class CpuEconomy:
    def __init__(self, world: World, side: LiteSide, level: Difficulty) -> None:
        self._world = world
        self._side = side
        self._level = level

    def orders(self) -> Iterator[Order]:
        side = self._side
        for unit in side.units.values():
            if unit.kind.id == "mcv" and not unit.tasks:
                yield Order(kind="deploy", actors=(unit.id,))
        choosers = (self._next_building, self._next_defense, self._next_vehicle, self._next_soldier)
        for jobs, choose in zip(side.queues.values(), choosers, strict=True):
            if jobs and jobs[0].ready and jobs[0].kind.footprint:
                yield self._placing(jobs[0].kind)
            elif not jobs and (item := choose()):
                yield Order(kind="produce", item=item)
        if self._level.repairs:
            damaged = [b.id for b in side.buildings.values() if b.percent < 75 and not b.repairing]
            if damaged:
                yield Order(kind="repair", actors=tuple(damaged))

    def _lacking(self, plan: list[str]) -> str | None:
        wanted: Counter[str] = Counter()
        for item in plan:
            wanted[item] += 1
            if self._side.owned[item] < wanted[item] and item in self._side.buildable:
                return item
        return None

    def _next_building(self) -> str | None:
        side, plan = self._side, self._level.plan.split()
        if not side.owned["fact"]:
            return None
        item = self._lacking(plan if side.funds.credits >= _RICH_CREDITS else plan[:_CORE_BUILDINGS])
        if side.power_provided - side.power_drained + (KINDS[item].power if item else 0) < 10:
            return "apwr" if "apwr" in side.buildable else "powr"
        return item

    def _next_defense(self) -> str | None:
        side, funds = self._side, self._side.funds
        if "silo" in side.buildable and funds.stored > funds.storage * 4 // 5 and side.owned["silo"] < 2:
            return "silo"
        item = self._lacking(self._level.towers.split())
        if item and side.owned["weap"] and funds.credits >= _RICH_CREDITS // 2 and not side.low_power:
            return item
        return None

    def _next_vehicle(self) -> str | None:
        side = self._side
        trucks = sum(unit.kind.id == "harv" for unit in side.units.values())
        if "harv" in side.buildable and trucks < self._level.trucks:
            return "harv"
        return self._recruit(self._level.vehicles)

    def _next_soldier(self) -> str | None:
        return self._recruit(self._level.infantry)

    def _recruit(self, mix: str) -> str | None:
        side = self._side
        choices = [item for item in mix.split() if item in side.buildable]
        if not choices or side.funds.credits < _SPARE_CREDITS:
            return None
        army = sum(unit.kind.cost for unit in side.units.values() if unit.kind.guns)
        # Until the economy is built, only a guard is kept.
        most = self._level.most_army if not self._lacking(self._level.plan.split()[:4]) else 800
        return choices[side.roll(len(choices))] if army < most or side.threats else None

    def _placing(self, kind: Kind) -> Order:
        side = self._side
        legal, built = sites(self._world, side, kind), 0
        if not legal:
            return Order(kind="cancel", item=kind.id)
        for building in side.buildings.values():
            built |= building.mask
        open_ground = self._world.map.passable
        crowded = grown(built | INLAND & ~open_ground)
        roomy = legal & fitting(kind, open_ground & ~crowded)
        x, y = self._wanted_near(kind)
        corner = (x - (kind.size[0] - 1) * HALF_CELL, y - (kind.size[1] - 1) * HALF_CELL)
        return Order(kind="place", item=kind.id, cell=coordinates(nearest(roomy or legal, corner, side.hand)))

    def _wanted_near(self, kind: Kind) -> Point:
        side = self._side
        x, y = home = middle(self._world.map.starts[side.slot])
        if kind.id == "proc" and side.known_ore:
            return self._least_served_ore(home)
        ahead = 9 if kind.guns else 4 if kind.exits else -2
        x += (ahead + side.roll(5) - 2) * STEPS_PER_CELL * side.hand
        return x, y + (side.roll(11) - 5) * STEPS_PER_CELL

    def _least_served_ore(self, home: Point) -> Point:
        side = self._side
        refineries = [refinery.point for refinery in side.buildings_of("proc")]

        def rank(cell: int) -> tuple[int, int, int]:
            point = middle(cell)
            served = sum(squared(point, other) < (7 * STEPS_PER_CELL) ** 2 for other in refineries)
            return squared(point, home) * (1 + served), cell // WIDTH, cell * side.hand

        return middle(min(cells_of(side.known_ore), key=rank))
