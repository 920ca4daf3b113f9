"""The queues, which are paid for as they build."""

from decision_ra.engines.lite import figures
from decision_ra.engines.lite.actor import Actor, Task
from decision_ra.engines.lite.harvest import door
from decision_ra.engines.lite.kinds import Kind
from decision_ra.engines.lite.side import Job, Side
from decision_ra.engines.lite.world import World


def build_ticks(side: Side, kind: Kind) -> int:
    """At full power."""
    percents = figures.TIME_BY_FACTORIES if kind.queue == "vehicle" else figures.TIME_BY_PRODUCERS
    return kind.ticks * percents[min(side.owned[kind.producer], len(percents)) - 1] // 100


def work(world: World, side: Side) -> None:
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
            if side.purse.pay(due):
                job.paid += due
                job.done += 1
                side.woken |= job.done == job.ticks and bool(kind.footprint)
        elif not kind.footprint and _roll_out(world, side, kind):
            jobs.popleft()


def enqueue(side: Side, kind: Kind, count: int) -> None:
    if kind.queue:
        jobs = side.queues[kind.queue]
        jobs.extend(Job(kind) for _ in range(min(count, figures.QUEUE_LIMIT - len(jobs))))


def cancel(side: Side, kind: Kind, count: int) -> None:
    """The last ones ordered go first, and what was paid comes back."""
    if kind.queue:
        jobs = side.queues[kind.queue]
        for place in [place for place, job in enumerate(jobs) if job.kind is kind][::-1][:count]:
            side.purse.cash += jobs[place].paid
            del jobs[place]


def deliver(world: World, building: Actor, kind: Kind) -> Actor | None:
    """A new unit at a building's door, or as near to it as there is room."""
    side = building.side
    cell = world.room_near(kind, side, door(building))
    if cell is None:
        return None
    unit = world.add_unit(side, kind, cell)
    side.tell("completed", world.tick, unit)
    return unit


def _roll_out(world: World, side: Side, kind: Kind) -> bool:
    for producer in side.buildings_of(kind.producer)[::-1]:
        if unit := deliver(world, producer, kind):
            if producer.rally and kind.id != "harv":
                unit.tasks.append(Task("attack_move", producer.rally))
            return True
    return False
