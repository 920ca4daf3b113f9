"""Where buildings may stand, and putting them there."""

from decision_ra.engines.lite import figures
from decision_ra.engines.lite.actor import Actor
from decision_ra.engines.lite.damage import destroy
from decision_ra.engines.lite.grid import HALF_CELL, WIDTH, disc, grown, index, mask_of
from decision_ra.engines.lite.kinds import KINDS, Kind
from decision_ra.engines.lite.movement import push
from decision_ra.engines.lite.production import deliver
from decision_ra.engines.lite.side import Side
from decision_ra.engines.lite.world import World

_YARD_OFFSET = WIDTH + 1


def sites(world: World, side: Side, kind: Kind) -> int:
    """The top-left cells at which it fits, going only by what the side knows."""
    reach = radius = 0
    for building in side.buildings.values():
        if building.kind.id not in figures.GIVE_NO_REACH:
            reach |= building.mask
        if building.kind.id == "fact":
            (x, y), (width, height) = building.point, kind.size
            radius |= disc(x - (width - 1) * HALF_CELL, y - (height - 1) * HALF_CELL, figures.BUILD_RADIUS)
    for _ in range(figures.BUILD_REACH):
        reach = grown(reach)
    near = 0
    for offset in kind.plot:
        near |= reach >> offset
    return near & radius & fitting(kind, _vacant(world, side))


def fitting(kind: Kind, cells: int) -> int:
    """The top-left cells at which its whole plot lies in `cells`."""
    fits = -1
    for offset in kind.plot:
        fits &= cells >> offset
    return fits


def place(world: World, side: Side, kind: Kind, cell: int) -> None:
    """Put up the building that is ready. It stays so if an unseen one turns out to be in the way."""
    if kind.queue and _is_free(world, kind, cell):
        building = _erect(world, side, kind, cell)
        side.queues[kind.queue].popleft()
        if kind.id == "proc":
            deliver(world, building, KINDS["harv"])
    else:
        side.woken = True


def can_deploy(world: World, mcv: Actor) -> bool:
    corner = mcv.cell - _YARD_OFFSET
    return bool(fitting(KINDS["fact"], _vacant(world, mcv.side)) >> corner & 1)


def deploy(world: World, mcv: Actor) -> None:
    corner, yard = mcv.cell - _YARD_OFFSET, KINDS["fact"]
    if can_deploy(world, mcv) and _is_free(world, yard, corner):
        world.remove(mcv, "")
        building = _erect(world, mcv.side, yard, corner)
        world.set_health(building, yard.health * mcv.health // mcv.kind.health)


def _vacant(world: World, side: Side) -> int:
    """A side's own units do not count: they step aside."""
    taken = 0
    for actor in (*side.known_buildings(), *side.seen.values()):
        taken |= actor.mask
    for order in side.orders:
        if order.kind == "place" and order.item and order.cell:
            taken |= mask_of(KINDS[order.item].plot) << index(order.cell)
    return world.land.buildable & ~taken


def _is_free(world: World, kind: Kind, cell: int) -> bool:
    return not any(cell + offset in world.plots for offset in kind.plot)


def _erect(world: World, side: Side, kind: Kind, cell: int) -> Actor:
    building = world.add_building(side, kind, cell)
    side.tell("completed", world.tick, building)
    walls = [cell + offset for offset in kind.walls]
    bystanders = [unit for wall in walls for unit in world.occupants[wall]]
    for unit in sorted(bystanders, key=lambda unit: (unit.side is side, unit.id)):
        refuge = world.room_near(unit.kind, unit.side, unit.cell)
        if refuge is None:
            destroy(world, unit, unit.side, "crushed")
        else:
            push(world, unit, refuge)
    return building
