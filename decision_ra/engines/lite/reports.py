"""A side's observation, and the referee's position and stats."""

from functools import lru_cache

from decision_ra.engines.lite import figures
from decision_ra.engines.lite.grid import cells_of, coordinates
from decision_ra.engines.lite.kinds import KINDS
from decision_ra.engines.lite.production import build_ticks
from decision_ra.engines.lite.state import Job, LastSeen, LiteActor, LiteSide, TaskKind
from decision_ra.engines.lite.world import World
from decision_ra.game.base import Cell
from decision_ra.game.observation import (
    Activity,
    Ledger,
    Observation,
    ObservedEvent,
    OwnActor,
    OwnedActor,
    Passenger,
    Position,
    Queue,
    QueueItem,
    Sighting,
    Task,
)
from decision_ra.game.standing import Stats

_ACTIVITIES: dict[TaskKind, Activity] = {
    "move": "moving",
    "attack_move": "attack_moving",
    "attack": "attacking",
    "guard": "guarding",
    "harvest": "harvesting",
}
_TASKS: dict[TaskKind, Task] = {
    "deploy": "deploying",
    "capture": "capturing",
    "board": "boarding",
    "unload": "unloading",
    "service": "getting_repairs",
}

# Most actors are the same from one observation to the next.
_own_actor = lru_cache(maxsize=1024)(OwnActor)


def observation(side: LiteSide, tick: int) -> Observation:
    """Hands over the side's events, and changes nothing that the game depends on."""
    events = tuple(
        ObservedEvent(kind=kind, tick=when, actor=actor, type=type_, cell=coordinates(cell), attacker=by)
        for kind, when, actor, type_, cell, by in side.events
    )
    side.events.clear()
    side.reported_hit.clear()
    actors = side.units | side.buildings
    totals, destroyed = stats(side), side.value_seen_destroyed
    ore_seen, side.lately_visible = side.known_ore & side.lately_visible, side.visible
    return Observation(
        tick=tick,
        credits=side.funds.credits,
        earned=side.funds.earned,
        stored=side.funds.stored,
        storage=side.funds.storage,
        power_provided=side.power_provided,
        power_drained=side.power_drained,
        own=tuple(_own(actors[actor_id]) for actor_id in sorted(actors)),
        others=tuple(_sighting(side, last_seen, tick) for last_seen in side.memory.values()),
        queues=_queues(side),
        ore=_ore(side.known_ore),
        events=events,
        ore_seen=_ore(ore_seen),
        ledger=Ledger(
            score=totals.assets_value + destroyed, value_destroyed=destroyed, value_lost=totals.value_lost
        ),
    )


def position(world: World) -> Position:
    actors = (
        OwnedActor(
            id=each.id, type=each.kind.id, cell=coordinates(each.cell), health=each.percent, owner=slot
        )
        for slot, side in world.sides.items()
        for each in (*side.buildings.values(), *side.units.values())
    )
    return Position(actors=tuple(actors), ore=_ore(world.ore.mask))


def stats(side: LiteSide) -> Stats:
    units = [rider.kind for unit in side.units.values() for rider in (unit, *unit.passengers)]
    buildings_value = sum(building.kind.cost for building in side.buildings.values())
    return Stats(
        credits=side.funds.credits,
        earned=side.funds.earned,
        assets_value=buildings_value + sum(kind.cost for kind in units),
        army_value=sum(kind.cost for kind in units if kind.id not in ("harv", "mcv")),
        units=len(units),
        buildings=len(side.buildings),
        harvesters=sum(kind.id == "harv" for kind in units),
        power_provided=side.power_provided,
        power_drained=side.power_drained,
        **side.tally,
    )


def _own(actor: LiteActor) -> OwnActor:
    activity: Activity = "attacking" if actor.target else "idle"
    destination, target = actor.rally, None
    if actor.tasks:
        activity, destination = _ACTIVITIES.get(actor.tasks[0].kind, "busy"), actor.tasks[0].cell
        target = actor.tasks[0].target
    is_known = target and (target.id in actor.side.memory or actor.side.own(target.id))
    return _own_actor(
        id=actor.id,
        type=actor.kind.id,
        cell=coordinates(actor.cell),
        health=actor.percent,
        activity=activity,
        task=_TASKS.get(actor.tasks[0].kind) if actor.tasks else None,
        destination=coordinates(destination) if destination else None,
        stance=actor.stance if actor.kind.guns else None,
        passengers=len(actor.passengers),
        repairing=actor.repairing,
        powered_down=actor.powered_down,
        target=target.id if target and is_known else None,
        waypoints=tuple([coordinates(task.cell) for task in actor.tasks[1:] if task.cell]),
        cargo=tuple([Passenger(id=rider.id, type=rider.kind.id) for rider in actor.passengers]),
    )


def _sighting(side: LiteSide, last_seen: LastSeen, now: int) -> Sighting:
    actor, cell, health, tick = last_seen
    if actor.id in side.seen and actor.mask & side.visible:
        cell, health, tick = actor.cell, actor.health, now
    return Sighting(
        id=actor.id,
        type=actor.kind.id,
        cell=coordinates(cell),
        health=max(1, 100 * health // actor.kind.health),
        owner="enemy",
        seen_tick=tick,
    )


def _queues(side: LiteSide) -> tuple[Queue, ...]:
    queues = (
        Queue(
            name=name,
            items=tuple(_queue_item(side, job) for job in jobs),
            buildable=tuple(item for item in side.buildable if KINDS[item].queue == name),
        )
        for name, jobs in side.queues.items()
    )
    producing = {kind.queue for kind in KINDS.values() if side.owned[kind.producer]}
    return tuple(queue for queue in queues if queue.name in producing)


def _queue_item(side: LiteSide, job: Job) -> QueueItem:
    ticks = job.ticks or build_ticks(side, job.kind)
    return QueueItem(
        item=job.kind.id,
        progress=100 * job.done // ticks,
        remaining_ticks=(ticks - job.done) * (figures.LOW_POWER_SLOWDOWN if side.low_power else 1),
        ready=job.ready and bool(job.kind.footprint),
    )


@lru_cache(maxsize=8)
def _ore(mask: int) -> tuple[Cell, ...]:
    return tuple(map(coordinates, cells_of(mask)))
