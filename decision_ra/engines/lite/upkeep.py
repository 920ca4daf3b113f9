"""What follows from a side's buildings: power, storage, the tech tree, repairs and defeat."""

from collections import Counter

from decision_ra.engines.lite import figures
from decision_ra.engines.lite.actor import Actor
from decision_ra.engines.lite.grid import disc, mask_of
from decision_ra.engines.lite.kinds import KINDS
from decision_ra.engines.lite.paths import Routes
from decision_ra.engines.lite.production import cancel
from decision_ra.engines.lite.side import Side
from decision_ra.engines.lite.world import World

MEND_TICKS = figures.BUILDING_REPAIR[1]


def take_stock(world: World, side: Side) -> None:
    side.base_changed = False
    buildings = side.buildings.values()
    side.purse.storage = sum(building.kind.storage for building in buildings)
    side.purse.stored = min(side.purse.stored, side.purse.storage)
    _balance_power(world, side)
    owned = Counter(building.kind.id for building in buildings)
    if owned != side.owned:
        side.owned = owned
        _update_tech(side)
    ground = world.land.passable
    for building in side.known_buildings():
        ground &= ~(mask_of(building.kind.walls) << building.cell)
    if ground != side.routes.ground:
        side.routes = Routes(ground, side.hand)
    side.eliminated = all(building.kind.queue == "defense" for building in buildings) and not any(
        unit.kind.id == "mcv" for unit in side.units.values()
    )


def mend(world: World, side: Side) -> None:
    """Every MEND_TICKS: buildings are repaired, some vehicles heal, and infantry gets up again."""
    for building in side.buildings.values():
        if building.repairing and building.state != "selling":
            repair(world, building, figures.BUILDING_REPAIR[0])
            building.repairing = building.health < building.kind.health
            show_condition(world, building)
    for unit in side.units.values():
        if unit.health < unit.kind.health:
            calm = world.tick - unit.last_hit
            if unit.state == "prone" and calm >= figures.PRONE_TICKS - MEND_TICKS // 2:
                world.show(unit, "")
            elif unit.kind.id in figures.SELF_REPAIR and 2 * unit.health < unit.kind.health:
                health, ticks, rest = figures.SELF_REPAIR[unit.kind.id]
                if calm >= rest:
                    world.set_health(unit, unit.health + health * MEND_TICKS // ticks)


def repair(world: World, actor: Actor, most: int) -> None:
    kind = actor.kind
    health = min(most, kind.health - actor.health)
    price = max(1, health * sell_value(actor) * figures.REPAIR_PERCENT // (100 * kind.health))
    if health and actor.side.purse.pay(price):
        world.set_health(actor, actor.health + health)


def sell_value(actor: Actor) -> int:
    return figures.SELL_VALUES.get(actor.kind.id, actor.kind.cost)


def show_condition(world: World, building: Actor) -> None:
    if building.state != "selling":
        world.show(building, "offline" if building.offline else "repairing" if building.repairing else "")


def _balance_power(world: World, side: Side) -> None:
    running = [building for building in side.buildings.values() if not building.powered_down]
    side.power_provided = sum(b.kind.power * b.health // b.kind.health for b in running if b.kind.power > 0)
    side.power_drained = sum(-b.kind.power for b in running if b.kind.power < 0)
    side.lookout = 0
    for building in side.buildings.values():
        kind = building.kind
        building.offline = kind.id in figures.NEED_POWER and (building.powered_down or side.low_power)
        show_condition(world, building)
        sight = figures.OFFLINE_SIGHT.get(kind.id, kind.sight) if building.offline else kind.sight
        side.lookout |= disc(*building.point, sight)


def _update_tech(side: Side) -> None:
    buildable = tuple(
        kind.id
        for kind in KINDS.values()
        if kind.queue and all(any(side.owned[option] for option in need) for need in kind.needs)
    )
    for item in side.buildable:
        if item not in buildable:
            cancel(side, KINDS[item], figures.QUEUE_LIMIT)
    side.woken |= buildable != side.buildable
    side.buildable = buildable
