"""Units on their way: stepping, waiting, going round each other and running infantry over."""

from math import isqrt

from decision_ra.engines.lite import figures
from decision_ra.engines.lite.damage import crush
from decision_ra.engines.lite.grid import WIDTH, bearing, middle, squared, swing
from decision_ra.engines.lite.paths import STRAIGHT, FlowField
from decision_ra.engines.lite.replay import FULL_TURN
from decision_ra.engines.lite.state import LiteActor
from decision_ra.engines.lite.world import GRAIN, World

ARRIVED = 0
_NEXT_TO = 2 * STRAIGHT
_NEAR_ENOUGH = 9 * STRAIGHT
_WAIT_TICKS = 6
_PATIENCE = 3
"""Waits before a friend that is itself waiting is pushed aside."""
GIVE_UP_WAITS = 8
_CROWD_KEPT_TICKS = 4
_SHARP_TURN = 3 * FULL_TURN // 8
_HEADINGS = {dy * WIDTH + dx: bearing(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)}


def approach(world: World, unit: LiteActor, goal: int, *, exactly: bool = False) -> int:
    """Take a step towards a rectangle of cells. Returns the ticks until the next, or ARRIVED.

    Unless it must get there `exactly`, a unit has also arrived when others leave it no nearer place.
    """
    if goal != unit.goal:
        unit.goal, unit.detour, unit.waits = goal, [], 0
    field = unit.side.routes.field(unit.cell, goal)
    distance, choices = field.steps(unit.cell)
    if not distance:
        return ARRIVED
    if unit.detour:
        if world.has_room(unit.kind, unit.side, cell := unit.detour.pop()):
            return step(world, unit, cell)
        unit.detour = []
    for cell in choices:
        if world.has_room(unit.kind, unit.side, cell) or _run_over(world, unit, cell):
            unit.waits = 0
            return step(world, unit, cell)
    return _get_past(world, unit, field, exactly)


def step(world: World, unit: LiteActor, cell: int) -> int:
    """Set off for a neighbouring cell that has room. Returns the ticks that it takes."""
    now, kind, heading = world.tick, unit.kind, _HEADINGS.get(cell - unit.cell, unit.facing)
    turning = 0
    if heading != unit.facing:
        angle = swing(unit.facing, heading)
        if unit.arrives < now or angle >= _SHARP_TURN or kind.on_foot:
            turning = -(-angle // kind.turn)
        unit.facing = heading
    if unit.target is None or not kind.aim:
        unit.aim = heading
    x, y = unit.origin = unit.point if now >= unit.arrives else unit.position(now)
    world.occupants[unit.cell].remove(unit)
    world.occupy(unit, cell)
    to_x, to_y = unit.point
    ticks, unit.carry = divmod(isqrt((to_x - x) ** 2 + (to_y - y) ** 2) + unit.carry, _speed(world, unit))
    ticks = ticks or 1
    unit.departs, unit.arrives = now + turning, now + turning + ticks
    world.replay_events.append(("go", unit.id, to_x // GRAIN, to_y // GRAIN, turning, ticks))
    return turning + ticks


def back_away(world: World, unit: LiteActor, enemy: LiteActor) -> int:
    free = _free_around(world, unit)
    if not free:
        return _WAIT_TICKS
    return step(world, unit, max(free, key=lambda cell: squared(middle(cell), enemy.point)))


def push(world: World, unit: LiteActor, cell: int) -> None:
    """Move a unit that did not ask to. What it was doing on the spot starts over."""
    unit.detour = []
    if unit.state != "prone":
        world.show(unit, "")
    world.wake(unit, step(world, unit, cell))


def _speed(world: World, unit: LiteActor) -> int:
    kind, percent = unit.kind, 100
    if world.ore.bales.get(unit.cell):
        percent = figures.GROUND_SPEEDS[kind.drive][1]
    elif unit.cell in world.map.rough:
        percent = figures.GROUND_SPEEDS[kind.drive][0]
    if unit.bales:
        percent -= percent * (100 - figures.FULL_TRUCK_SPEED) * unit.bales // (100 * figures.TRUCK_BALES)
    elif unit.state == "prone":
        percent //= 2
    if kind.id == "dog" and unit.target:
        percent = percent * figures.DOG_RUN_PERCENT // 100
    return kind.speed * percent // 100


def _free_around(world: World, unit: LiteActor) -> list[int]:
    cells = (unit.cell + offset for offset in unit.side.around)
    return [cell for cell in cells if world.has_room(unit.kind, unit.side, cell)]


def _run_over(world: World, unit: LiteActor, cell: int) -> bool:
    """Clear a cell of enemy infantry, most of whom jump aside."""
    victims = world.occupants[cell]
    if not (unit.kind.crushes and victims and victims[0].kind.on_foot and victims[0].side is not unit.side):
        return False
    for soldier in list(victims):
        free = _free_around(world, soldier)
        if free and soldier.side.roll(100) < figures.DODGE_PERCENT:
            push(world, soldier, free[soldier.side.roll(len(free))])
        else:
            crush(world, soldier, unit)
    return True


def _get_past(world: World, unit: LiteActor, field: FlowField, exactly: bool) -> int:
    distance, choices = field.steps(unit.cell)
    blockers = world.occupants[choices[0]]
    unit.waits += 1
    clears = max((other.arrives for other in blockers), default=0) - world.tick
    if clears >= 0 and unit.waits < GIVE_UP_WAITS:
        return min(clears + 1, 2 * _WAIT_TICKS)
    way = field.detour(unit.cell, _crowd(world, unit))
    if way and world.has_room(unit.kind, unit.side, way[-1]):
        unit.detour = way[:-1]
        return step(world, unit, way[-1])
    if not exactly and distance <= _NEAR_ENOUGH:
        gathered = all(not other.tasks and other.goal == unit.goal for other in blockers)
        if gathered or distance <= _NEXT_TO or unit.waits > GIVE_UP_WAITS:
            return ARRIVED
    for cell in choices:
        if _push_into(world, unit, cell):
            unit.waits = 0
            return step(world, unit, cell)
    return _WAIT_TICKS if unit.waits < GIVE_UP_WAITS else 3 * _WAIT_TICKS


def _crowd(world: World, unit: LiteActor) -> int:
    side, now = unit.side, world.tick
    if now - side.crowds[0] >= _CROWD_KEPT_TICKS:
        taken = full = side.threats
        for other in side.units.values():
            if other.arrives < now:
                taken |= other.mask
                if not other.kind.on_foot or len(world.occupants[other.cell]) == figures.INFANTRY_PER_CELL:
                    full |= other.mask
        side.crowds = (now, taken, full)
    return side.crowds[2 if unit.kind.on_foot else 1]


def _gives_way(other: LiteActor, unit: LiteActor, now: int) -> bool:
    if other.side is not unit.side or other.arrives > now or other.state not in ("", "prone"):
        return False
    if not other.tasks and other.target is None:
        return True
    if other.target is not None or other.goal == unit.goal:
        return unit.waits > GIVE_UP_WAITS and unit.target is None and other.goal != unit.goal
    return unit.waits > _PATIENCE


def _push_into(world: World, unit: LiteActor, cell: int) -> bool:
    """Have friends leave a cell: sideways if they can, else by changing places."""
    blockers = world.occupants[cell]
    if not blockers or not all(_gives_way(other, unit, world.tick) for other in blockers):
        return False
    here = middle(unit.cell)
    world.occupants[unit.cell].remove(unit)
    for other in list(blockers):
        free = _free_around(world, other)
        if free and not world.has_room(unit.kind, unit.side, cell):
            push(world, other, min(free, key=lambda spot: squared(middle(spot), here) or 3 << 20))
    world.occupants[unit.cell].append(unit)
    return world.has_room(unit.kind, unit.side, cell)
