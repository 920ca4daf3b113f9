"""The engine's own player, and its army, which gathers, defends the base and attacks in waves."""

from collections.abc import Iterator

from decision_ra.engines.lite.cpu.economy import CpuEconomy
from decision_ra.engines.lite.cpu.levels import LEVELS, Difficulty
from decision_ra.engines.lite.grid import Point, coordinates, disc, middle, nearest, squared
from decision_ra.engines.lite.state import LiteActor, LiteSide, Task
from decision_ra.engines.lite.world import World
from decision_ra.game.base import STEPS_PER_CELL
from decision_ra.game.order import Order
from decision_ra.game.setup import CpuLevel

_HOME_RADIUS = 18 * STEPS_PER_CELL
_CAMP_AHEAD = 11 * STEPS_PER_CELL
_CAMP_RADIUS = 7 * STEPS_PER_CELL
_STRIDE_CELLS = 14
"""A wave regroups this often, so that its fast units do not arrive alone."""
_REGROUP_TICKS = 450


class CpuPlayer:
    def __init__(self, world: World, side: LiteSide, level: CpuLevel) -> None:
        self._side = side
        self._level = LEVELS[level]
        self._economy = CpuEconomy(world, side, self._level)
        self._army = CpuArmy(world, side, self._level)
        self.thinks_at = 1

    def think(self) -> None:
        self._side.orders += [*self._economy.orders(), *self._army.orders()]
        pause = self._level.think_ticks
        self.thinks_at += pause * 3 // 4 + self._side.roll(pause // 2)


class CpuArmy:
    def __init__(self, world: World, side: LiteSide, level: Difficulty) -> None:
        self._world = world
        self._side = side
        self._level = level
        self._home = x, y = middle(world.map.starts[side.slot])
        ahead = (x + _CAMP_AHEAD * side.hand, y)
        self._camp = nearest(disc(*ahead, _CAMP_RADIUS) & world.map.buildable, ahead, side.hand)
        self._wave: list[LiteActor] = []
        self._moves_on_at = 0
        self._searched = 0

    def orders(self) -> Iterator[Order]:
        side = self._side
        self._wave = [unit for unit in self._wave if unit.alive]
        away = set(self._wave)
        guard = [unit for unit in side.units.values() if unit.kind.guns and unit not in away]
        intruder = self._intruder()
        if intruder:
            yield from _sending([unit for unit in guard if unit.target is None], self._cell_of(intruder))
        elif self._is_strong(guard):
            self._wave += guard
            self._moves_on_at = 0
        else:
            camp = middle(self._camp)
            strays = [
                unit for unit in guard if not unit.tasks and squared(unit.point, camp) > _CAMP_RADIUS**2
            ]
            yield from _sending(strays, self._camp)
        if self._wave:
            yield from self._campaign()

    def _is_strong(self, guard: list[LiteActor]) -> bool:
        value = sum(unit.kind.cost for unit in guard)
        return self._world.tick >= self._level.first_attack_tick and value >= self._level.wave

    def _intruder(self) -> LiteActor | None:
        near = [
            enemy for enemy in self._side.seen.values() if squared(enemy.point, self._home) < _HOME_RADIUS**2
        ]
        return self._closest(near, self._home)

    def _cell_of(self, enemy: LiteActor) -> int:
        return nearest(enemy.body, self._home, self._side.hand)

    def _closest(self, actors: list[LiteActor], point: Point) -> LiteActor | None:
        hand = self._side.hand
        return min(
            actors, key=lambda a: (squared(a.point, point), a.point[1], a.point[0] * hand), default=None
        )

    def _campaign(self) -> Iterator[Order]:
        side, wave, now = self._side, self._wave, self._world.tick
        free = [unit for unit in wave if unit.target is None]
        leader = min(wave, key=lambda unit: (-squared(unit.point, self._home), unit.id))
        fighting = [unit.target for unit in wave if unit.target and unit.target.id in side.seen]
        if enemy := self._closest(fighting, leader.point):
            yield from _sending(free, self._cell_of(enemy))
            self._moves_on_at = 0
        elif now >= self._moves_on_at or 4 * sum(not unit.tasks for unit in wave) >= 3 * len(wave):
            middlemost = sorted(wave, key=lambda unit: squared(unit.point, self._home))[len(wave) // 2]
            waypoint = self._stride(middlemost, self._objective(middlemost))
            self._moves_on_at = now + _REGROUP_TICKS
            yield from _sending(free, waypoint)

    def _objective(self, unit: LiteActor) -> int:
        """The nearest known building, else the enemy's start, else wherever it has not looked lately."""
        side = self._side
        known = [last_seen.actor for last_seen in side.memory.values() if last_seen.actor.kind.footprint]
        if building := self._closest(known, unit.point):
            return building.body
        start = 1 << self._world.map.starts[side.enemy.slot]
        if not start & side.explored:
            return start
        self._searched |= side.visible
        cell = side.routes.closest(unit.cell, ~self._searched, middle(start.bit_length() - 1))
        if cell is None:
            self._searched = 0
        return start if cell is None else 1 << cell

    def _stride(self, unit: LiteActor, goal: int) -> int:
        field, cell = self._side.routes.field(unit.cell, goal), unit.cell
        for _ in range(_STRIDE_CELLS):
            cell = next(iter(field.steps(cell)[1]), cell)
        return cell


def _sending(units: list[LiteActor], cell: int) -> Iterator[Order]:
    actors = tuple(unit.id for unit in units if unit.tasks != [Task("attack_move", cell)])
    if actors:
        yield Order(kind="attack_move", actors=actors, cell=coordinates(cell))
