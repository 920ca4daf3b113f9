"""What follows from a side's buildings: power, storage, the tech tree, repairs and defeat."""

from collections import Counter

from decision_ra.engines.lite import figures
from decision_ra.engines.lite.grid import disc, mask_of
from decision_ra.engines.lite.kinds import KINDS
from decision_ra.engines.lite.paths import Routes
from decision_ra.engines.lite.production import cancel
from decision_ra.engines.lite.state import LiteActor, LiteSide
from decision_ra.engines.lite.world import World

REPAIR_TICKS = figures.BUILDING_REPAIR[1]


def update_base(world: World, side: LiteSide) -> None:
    side.base_changed = False
    buildings = side.buildings.values()
    side.funds.storage = sum(building.kind.storage for building in buildings)
    side.funds.stored = min(side.funds.stored, side.funds.storage)
    _balance_power(world, side)
    owned = Counter(building.kind.id for building in buildings)
    if owned != side.owned:
        side.owned = owned
        _update_tech(side)
    ground = world.map.passable
    for building in side.known_buildings():
        ground &= ~(mask_of(building.kind.walls) << building.cell)
    if ground != side.routes.ground:
        side.routes = Routes(ground, side.hand)
    side.eliminated = all(building.kind.queue == "defense" for building in buildings) and not any(
        unit.kind.id == "mcv" for unit in side.units.values()
    )


def repair_and_heal(world: World, side: LiteSide) -> None:
    """Every REPAIR_TICKS: buildings are repaired, some vehicles heal, and infantry gets up again."""
    for building in side.buildings.values():
        if building.repairing and building.state != "selling":
            repair(world, building, figures.BUILDING_REPAIR[0])
            building.repairing = building.health < building.kind.health
            show_condition(world, building)
    for unit in side.units.values():
        if unit.health < unit.kind.health:
            calm = world.tick - unit.last_hit
            if unit.state == "prone" and calm >= figures.PRONE_TICKS - REPAIR_TICKS // 2:
                world.show(unit, "")
            elif unit.kind.id in figures.SELF_REPAIR and 2 * unit.health < unit.kind.health:
                health, ticks, rest = figures.SELF_REPAIR[unit.kind.id]
                if calm >= rest:
                    world.set_health(unit, unit.health + health * REPAIR_TICKS // ticks)


def repair(world: World, actor: LiteActor, most: int) -> None:
    kind = actor.kind
    health = min(most, kind.health - actor.health)
    price = max(1, health * sell_value(actor) * figures.REPAIR_PERCENT // (100 * kind.health))
    if health and actor.side.funds.pay(price):
        world.set_health(actor, actor.health + health)


def sell_value(actor: LiteActor) -> int:
    return figures.SELL_VALUES.get(actor.kind.id, actor.kind.cost)


def show_condition(world: World, building: LiteActor) -> None:
    if building.state != "selling":
        world.show(building, "offline" if building.offline else "repairing" if building.repairing else "")


def _balance_power(world: World, side: LiteSide) -> None:
    running = [building for building in side.buildings.values() if not building.powered_down]
    side.power_provided = sum(b.kind.power * b.health // b.kind.health for b in running if b.kind.power > 0)
    side.power_drained = sum(-b.kind.power for b in running if b.kind.power < 0)
    side.building_sight = 0
    for building in side.buildings.values():
        kind = building.kind
        building.offline = kind.id in figures.NEED_POWER and (building.powered_down or side.low_power)
        show_condition(world, building)
        sight = figures.OFFLINE_SIGHT.get(kind.id, kind.sight) if building.offline else kind.sight
        side.building_sight |= disc(*building.point, sight)


def _update_tech(side: LiteSide) -> None:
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
