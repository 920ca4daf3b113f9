"""An ore truck's round: to the ore, to a refinery, and back."""

from decision_ra.engines.lite import figures
from decision_ra.engines.lite.grid import index, mask_of, middle, squared
from decision_ra.engines.lite.movement import GIVE_UP_WAITS, approach
from decision_ra.engines.lite.state import LiteActor
from decision_ra.engines.lite.world import World
from decision_ra.game.base import STEPS_PER_CELL

_RETRY_TICKS = 50
_QUEUE_PENALTY = (6 * STEPS_PER_CELL) ** 2


def door(building: LiteActor) -> int:
    """Where units dock or come out. Of two doors, each side takes the one nearer the enemy."""
    return building.cell + index(building.kind.exits[0 if building.side.hand > 0 else -1])


def harvest(world: World, truck: LiteActor) -> int:
    if truck.refinery is not None or truck.bales == figures.TRUCK_BALES:
        return _deliver(world, truck)
    if truck.cell == truck.patch and world.ore.bales.get(truck.cell):
        world.show(truck, "harvesting")
        truck.bales += 1
        truck.load_value += world.ore.take(truck.cell)
        return figures.LOAD_TICKS
    world.show(truck, "")
    side = truck.side
    if truck.cell == truck.patch:
        side.known_ore &= ~truck.mask
    if not side.known_ore >> truck.patch & 1 or truck.waits > GIVE_UP_WAITS:
        patch = _next_patch(truck)
        if patch is None:
            return _deliver(world, truck) if truck.bales else _RETRY_TICKS
        truck.patch, truck.waits = patch, 0
    delay = approach(world, truck, 1 << truck.patch, exactly=True)
    if not delay and truck.cell != truck.patch:
        truck.patch = 0
    return delay or 1


def _next_patch(truck: LiteActor) -> int | None:
    """The known ore nearest to where it last dug, that no other truck of its side is heading for."""
    side = truck.side
    claimed = mask_of(unit.patch for unit in side.units.values() if unit.patch)
    reachable = side.routes.region(truck.cell) >> truck.patch & 1
    refineries = [refinery.point for refinery in side.buildings_of("proc")]
    home = min(refineries, key=lambda point: squared(point, truck.point), default=truck.point)
    return side.routes.closest(truck.patch if reachable else truck.cell, side.known_ore & ~claimed, home)


def _deliver(world: World, truck: LiteActor) -> int:
    refinery = truck.refinery
    if refinery is None or refinery.id not in truck.side.buildings:
        world.show(truck, "")
        refinery = truck.refinery = _best_refinery(truck)
        if refinery is None:
            return _RETRY_TICKS
    dock = door(refinery)
    if truck.cell != dock:
        delay = approach(world, truck, 1 << dock, exactly=True)
        if not delay or truck.waits > GIVE_UP_WAITS:
            truck.refinery = _best_refinery(truck)
        return delay or _RETRY_TICKS
    if truck.state != "unloading":
        world.show(truck, "unloading")
        return figures.DOCK_TICKS
    return _unload(world, truck)


def _unload(world: World, truck: LiteActor) -> int:
    funds = truck.side.funds
    if not truck.bales:
        world.show(truck, "")
        truck.refinery, truck.waits = None, 0
        return figures.DOCK_TICKS
    value = truck.load_value // truck.bales
    if funds.stored + value > funds.storage:
        return figures.DOCK_TICKS
    truck.bales -= 1
    truck.load_value -= value
    funds.stored += value
    funds.earned += value
    return figures.UNLOAD_TICKS


def _best_refinery(truck: LiteActor) -> LiteActor | None:
    side = truck.side
    region = side.routes.region(truck.cell)
    heading_for = [unit.refinery for unit in side.units.values() if unit.refinery and unit is not truck]

    def effort(refinery: LiteActor) -> int:
        return squared(middle(door(refinery)), truck.point) + _QUEUE_PENALTY * heading_for.count(refinery)

    reachable = [refinery for refinery in side.buildings_of("proc") if region >> door(refinery) & 1]
    return min(reachable, key=effort, default=None)
