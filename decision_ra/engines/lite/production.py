"""The production queues, which are paid for as they build, and the placing of buildings."""

from decision_ra.engines.lite import figures
from decision_ra.engines.lite.damage import crush
from decision_ra.engines.lite.grid import HALF_CELL, WIDTH, disc, grown, index, mask_of
from decision_ra.engines.lite.harvest import door
from decision_ra.engines.lite.kinds import KINDS, Kind
from decision_ra.engines.lite.movement import push
from decision_ra.engines.lite.state import Job, LiteActor, LiteSide, Task
from decision_ra.engines.lite.world import World

_YARD_OFFSET = WIDTH + 1


def build_ticks(side: LiteSide, kind: Kind) -> int:
    """At full power."""
    percents = figures.TIME_BY_FACTORIES if kind.queue == "vehicle" else figures.TIME_BY_PRODUCERS
    ticks = kind.ticks * (100 + side.handicap) // 100
    return ticks * percents[min(side.owned[kind.producer], len(percents)) - 1] // 100


def work(world: World, side: LiteSide) -> None:
    if side.power_drained > side.power_provided and world.tick % figures.LOW_POWER_SLOWDOWN:
        return
    for jobs in side.queues.values():
        if not jobs:
            continue
        job = jobs[0]
        kind = job.kind
        if not job.ticks:
            job.ticks = build_ticks(side, kind)
        if job.done < job.ticks:
            due = kind.cost * (job.done + 1) // job.ticks - job.paid
            if side.funds.pay(due):
                job.paid += due
                job.done += 1
                if job.done == job.ticks and kind.footprint:
                    side.woken = True
        elif not kind.footprint and _deliver_from_factory(world, side, kind):
            jobs.popleft()


def enqueue(side: LiteSide, kind: Kind, count: int) -> None:
    if kind.queue:
        jobs = side.queues[kind.queue]
        jobs.extend(Job(kind) for _ in range(min(count, figures.QUEUE_LIMIT - len(jobs))))


def cancel(side: LiteSide, kind: Kind, count: int) -> None:
    """The last ones ordered go first, and what was paid comes back."""
    if kind.queue:
        jobs = side.queues[kind.queue]
        for place in [place for place, job in enumerate(jobs) if job.kind is kind][::-1][:count]:
            side.funds.cash += jobs[place].paid
            del jobs[place]


def deliver(world: World, building: LiteActor, kind: Kind) -> LiteActor | None:
    """A new unit at a building's door, or as near to it as there is room."""
    side = building.side
    cell = world.room_near(kind, side, door(building))
    if cell is None:
        return None
    unit = world.add_unit(side, kind, cell)
    side.add_event("completed", world.tick, unit)
    return unit


def _deliver_from_factory(world: World, side: LiteSide, kind: Kind) -> bool:
    for producer in side.buildings_of(kind.producer)[::-1]:
        if unit := deliver(world, producer, kind):
            if producer.rally and kind.id != "harv":
                unit.tasks.append(Task("attack_move", producer.rally))
            return True
    return False


def sites(world: World, side: LiteSide, kind: Kind) -> int:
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


def place(world: World, side: LiteSide, kind: Kind, cell: int) -> None:
    """Put up the building that is ready. It stays so if an unseen one turns out to be in the way."""
    if kind.queue and _is_free(world, kind, cell):
        building = _erect(world, side, kind, cell)
        side.queues[kind.queue].popleft()
        if kind.id == "proc":
            deliver(world, building, KINDS["harv"])
    else:
        side.woken = True


def can_deploy(world: World, mcv: LiteActor) -> bool:
    corner = mcv.cell - _YARD_OFFSET
    return bool(fitting(KINDS["fact"], _vacant(world, mcv.side)) >> corner & 1)


def deploy(world: World, mcv: LiteActor) -> None:
    corner, yard = mcv.cell - _YARD_OFFSET, KINDS["fact"]
    if can_deploy(world, mcv) and _is_free(world, yard, corner):
        world.remove(mcv, "")
        building = _erect(world, mcv.side, yard, corner)
        world.set_health(building, yard.health * mcv.health // mcv.kind.health)


def _vacant(world: World, side: LiteSide) -> int:
    """A side's own units do not count: they step aside."""
    taken = 0
    for actor in (*side.known_buildings(), *side.seen.values()):
        taken |= actor.mask
    for order in side.orders:
        if order.kind == "place" and order.item and order.cell:
            taken |= mask_of(KINDS[order.item].plot) << index(order.cell)
    return world.map.buildable & ~taken


def _is_free(world: World, kind: Kind, cell: int) -> bool:
    return not any(cell + offset in world.plots for offset in kind.plot)


def _erect(world: World, side: LiteSide, kind: Kind, cell: int) -> LiteActor:
    building = world.add_building(side, kind, cell)
    side.add_event("completed", world.tick, building)
    walls = [cell + offset for offset in kind.walls]
    bystanders = [unit for wall in walls for unit in world.occupants[wall]]
    for unit in sorted(bystanders, key=lambda unit: (unit.side is side, unit.id)):
        refuge = world.room_near(unit.kind, unit.side, unit.cell)
        if refuge is None:
            crush(world, unit, unit)
        else:
            push(world, unit, refuge)
    return building
