"""Checks orders, and turns them into tasks and settings. No refusal depends on what the side cannot see."""

from decision_ra.engines.lite import figures, production
from decision_ra.engines.lite.grid import HEIGHT, WIDTH, index, squared
from decision_ra.engines.lite.kinds import KINDS, Kind
from decision_ra.engines.lite.production import can_deploy, place, sites
from decision_ra.engines.lite.rulebook import NO_SUPPORT_POWERS, abilities, rules
from decision_ra.engines.lite.state import LiteActor, LiteSide, Task
from decision_ra.engines.lite.tasks import break_off, exit_cell
from decision_ra.engines.lite.upkeep import show_condition
from decision_ra.engines.lite.world import World
from decision_ra.game.order import Order, OrderKind, Refusal
from decision_ra.game.rules import Ability

PRODUCTION_ORDERS = ("produce", "cancel", "place")
_MOST_TASKS = 32
_NEED_A_CELL = ("move", "attack_move", "rally", "place")
_NEED_AN_ABILITY: dict[OrderKind, tuple[Ability, str]] = {
    "deploy": ("deploy", "only an MCV can deploy"),
    "harvest": ("harvest", "only an ore truck can harvest"),
    "capture": ("capture", "only an engineer can capture"),
    "sell": ("sell", "only buildings can be sold"),
    "repair": ("repair", "only buildings and vehicles can be repaired"),
    "rally": ("rally", "only buildings that turn out units have a rally point"),
    "power_down": ("power_down", "only a radar dome or a Tesla coil can be powered down"),
}


def refusal(world: World, side: LiteSide, order: Order) -> Refusal | None:
    """Why none of the order's actors can carry it out, or some of a strict order's cannot, or None."""
    if order.kind == "support_power":
        return Refusal(code="unavailable", reason=NO_SUPPORT_POWERS)
    if order.cell is None and order.kind in _NEED_A_CELL:
        return Refusal(code="bad_field", reason="it needs a cell")
    if order.cell and not (0 <= order.cell[0] < WIDTH and 0 <= order.cell[1] < HEIGHT):
        return Refusal(code="bad_field", reason="that cell is outside the map")
    if order.kind in PRODUCTION_ORDERS:
        return _production_refusal(world, side, order)
    if order.kind == "stance" and order.stance is None:
        return Refusal(code="bad_field", reason="it needs a stance")
    actors = actors_of(side, order)
    reasons = [actor_refusal(world, actor, order) for actor in actors]
    if not reasons:
        return Refusal(code="no_such_units", reason="you have no such unit or building")
    if order.strict:
        reasons = [
            reason or _futility(world, actor, order) for actor, reason in zip(actors, reasons, strict=True)
        ]
        if first := next(filter(None, reasons), None):
            named = tuple(actor.id for actor, reason in zip(actors, reasons, strict=True) if reason == first)
            return first.model_copy(update={"actors": named})
    return reasons[0] if all(reasons) else None


def trimmed(side: LiteSide, order: Order) -> Order:
    """An accepted order without the ids and numbers that can have no effect, fit to be kept in a replay."""
    target = target_of(side, order)
    return order.model_copy(
        update={
            "actors": tuple(actor.id for actor in actors_of(side, order)),
            "target": target and target.id,
            "item": order.item if order.kind in PRODUCTION_ORDERS else None,
            "count": min(max(order.count, 1), figures.QUEUE_LIMIT),
            "source": None,
            "strict": False,
        }
    )


def actors_of(side: LiteSide, order: Order) -> list[LiteActor]:
    return [actor for actor in map(side.own, dict.fromkeys(order.actors)) if actor]


def target_of(side: LiteSide, order: Order) -> LiteActor | None:
    """One's own actor, an enemy in sight, or a remembered building."""
    if order.target is None:
        return None
    if order.kind not in ("attack", "capture"):
        return side.own(order.target)
    last_seen = side.memory.get(order.target)
    return (
        last_seen.actor
        if last_seen and (last_seen.actor.kind.footprint or order.target in side.seen)
        else None
    )


def actor_refusal(world: World, actor: LiteActor, order: Order) -> Refusal | None:
    kind = actor.kind
    if actor.state == "selling":
        return Refusal(code="no_such_units", reason="it is being sold")
    if order.queued and len(actor.tasks) >= _MOST_TASKS:
        return Refusal(code="limit", reason=f"no more than {_MOST_TASKS} orders can be queued")
    if order.kind in _NEED_AN_ABILITY:
        ability, reason = _NEED_AN_ABILITY[order.kind]
        if ability not in abilities(kind):
            return Refusal(code="not_capable", reason=reason)
    if order.kind in ("move", "attack_move", "guard", "enter") and kind.footprint:
        return Refusal(code="not_capable", reason="buildings cannot move")
    if order.kind in ("attack", "stance") and not kind.guns:
        return Refusal(code="not_capable", reason="it has no weapon")
    if order.kind in ("attack", "capture", "guard", "enter"):
        return _target_refusal(world, actor, order)
    return _state_refusal(world, actor, order)


def _target_refusal(world: World, actor: LiteActor, order: Order) -> Refusal | None:
    target = target_of(actor.side, order)
    if target is None:
        hostile = order.kind in ("attack", "capture")
        return (
            Refusal(code="no_such_target", reason="no such enemy is in sight")
            if hostile
            else Refusal(code="no_such_target", reason="the target must be one of your own")
        )
    if order.kind == "attack":
        return _attack_refusal(world, actor, target)
    if order.kind == "capture" and target.kind.category != "building":
        return Refusal(code="bad_target", reason="only buildings can be captured, and no defences")
    if order.kind == "guard" and target is actor:
        return Refusal(code="bad_target", reason="it cannot guard itself")
    if order.kind != "enter":
        return None
    if target.kind.id != ("apc" if actor.kind.on_foot else "fix"):
        return Refusal(code="bad_target", reason="infantry can enter an APC, and vehicles a service depot")
    return (
        Refusal(code="limit", reason="the transport is full")
        if len(target.passengers) == figures.APC_SEATS
        else None
    )


def _attack_refusal(world: World, actor: LiteActor, target: LiteActor) -> Refusal | None:
    gun = actor.kind.gun_for[target.kind.on_foot]
    if gun is None:
        return Refusal(code="not_capable", reason="its weapon cannot hit that target")
    if actor.offline:
        return Refusal(code="not_ready", reason="it has no power")
    if (
        actor.kind.footprint
        and squared(actor.point, target.nearest_point(actor.point, world.tick)) > gun.range**2
    ):
        return Refusal(code="unreachable", reason="that target is out of its range")
    return None


def _state_refusal(world: World, actor: LiteActor, order: Order) -> Refusal | None:
    if order.kind == "deploy" and not order.queued and not can_deploy(world, actor):
        return Refusal(
            code="blocked", reason="there is no room to deploy here: it needs 3x4 cells of clear ground"
        )
    if order.kind == "unload" and not (actor.passengers or (order.queued and actor.kind.id == "apc")):
        return Refusal(code="nothing_to_do", reason="it carries no passengers")
    if order.kind == "repair" and order.on:
        if actor.health == actor.kind.health:
            return Refusal(code="nothing_to_do", reason="it is not damaged")
        if not actor.kind.footprint and not actor.side.owned["fix"]:
            return Refusal(
                code="missing_prerequisite",
                reason="vehicles are repaired at a service depot, and you have none",
            )
    return None


def _futility(world: World, actor: LiteActor, order: Order) -> Refusal | None:
    """Why an order that the actor would take has no effect."""
    if order.queued:
        return None
    if order.kind == "enter" and not actor.kind.on_foot and actor.health == actor.kind.health:
        return Refusal(code="nothing_to_do", reason="it is not damaged")
    if order.kind == "unload" and exit_cell(world, actor) is None:
        return Refusal(
            code="blocked", reason="its passengers cannot get out here; move it to open ground first"
        )
    return None


def _production_refusal(world: World, side: LiteSide, order: Order) -> Refusal | None:
    kind = KINDS.get(order.item or "")
    if kind is None or kind.queue is None:
        if reason := rules().absent_items.get((order.item or "").lower()):
            return Refusal(code="unavailable", reason=reason)
        return Refusal(code="unknown_item", reason="there is no such item to build")
    if order.count < 1:
        return Refusal(code="bad_field", reason="the count must be at least 1")
    jobs = side.queues[kind.queue]
    waiting = [earlier.kind for earlier in side.orders if earlier.item == kind.id]
    if order.kind == "produce":
        full = len(jobs) >= figures.QUEUE_LIMIT
        return (
            Refusal(code="limit", reason=f"the queue is full at {figures.QUEUE_LIMIT} items")
            if full
            else _missing(side, kind)
        )
    if order.kind == "cancel":
        queued = "produce" in waiting or any(job.kind is kind for job in jobs)
        return None if queued else Refusal(code="nothing_to_do", reason="it is not in production")
    if not (kind.footprint and jobs and jobs[0].kind is kind and jobs[0].ready) or "place" in waiting:
        return Refusal(code="not_ready", reason="it is not ready to be placed")
    if not (order.cell and sites(world, side, kind) >> index(order.cell) & 1):
        return Refusal(
            code="blocked",
            reason="it needs clear ground near your buildings and construction yard",
        )
    return None


def _missing(side: LiteSide, kind: Kind) -> Refusal | None:
    unmet = [need for need in kind.needs if not any(side.owned[option] for option in need)]
    names = [" or ".join(KINDS[option].name for option in need) for need in unmet]
    return Refusal(code="missing_prerequisite", reason=f"it needs {' and '.join(names)}") if names else None


def carry_out(world: World, side: LiteSide, order: Order) -> None:
    """It is checked again, since the orders before it may have changed things."""
    if refusal(world, side, order):
        return
    if order.kind in PRODUCTION_ORDERS:
        _produce(world, side, order)
        return
    for actor in actors_of(side, order):
        if not actor_refusal(world, actor, order) and not _adjust(world, actor, order):
            _assign(world, actor, _task(actor, order), order.queued)


def _produce(world: World, side: LiteSide, order: Order) -> None:
    kind = KINDS[order.item or ""]
    if order.kind == "produce":
        production.enqueue(side, kind, order.count)
    elif order.kind == "cancel":
        production.cancel(side, kind, order.count)
    elif order.cell:
        place(world, side, kind, index(order.cell))


def _destination(order: Order) -> int:
    if order.cell is None:
        return 0
    x, y = order.cell
    return index((min(max(x, 1), WIDTH - 2), min(max(y, 1), HEIGHT - 2)))


def _adjust(world: World, actor: LiteActor, order: Order) -> bool:
    """Apply an order that is a setting, which leaves the actor's tasks alone."""
    if order.kind == "stance" and order.stance:
        actor.stance, actor.target = order.stance, None
    elif order.kind == "rally":
        actor.rally = _destination(order)
    elif order.kind == "power_down":
        actor.powered_down = order.on
        actor.side.base_changed = True
    elif order.kind == "repair" and actor.kind.footprint:
        actor.repairing = order.on
        show_condition(world, actor)
    elif order.kind == "repair" and not order.on:
        if actor.tasks and actor.tasks[0].kind == "service":
            _assign(world, actor, None, queued=False)
    else:
        return False
    return True


def _task(actor: LiteActor, order: Order) -> Task | None:
    target = target_of(actor.side, order)
    match order.kind:
        case "move" | "attack_move" | "harvest" | "deploy" | "unload" | "sell":
            return Task(order.kind, _destination(order))
        case "attack" | "guard" | "capture":
            return Task(order.kind, target=target)
        case "enter":
            return Task("board" if actor.kind.on_foot else "service", target=target)
        case "repair":
            depots = actor.side.buildings_of("fix")
            return Task("service", target=min(depots, key=lambda depot: squared(depot.point, actor.point)))
        case _:
            return None


def _assign(world: World, actor: LiteActor, task: Task | None, queued: bool) -> None:
    """Without a task, the actor stops."""
    if task and actor.tasks == [task] and not queued:
        return
    if not queued or not actor.tasks or actor.kind.footprint:
        actor.tasks.clear()
        break_off(world, actor)
        world.wake(actor, 0)
    elif actor.tasks[-1].kind in ("harvest", "guard"):
        # These never end, so nothing could follow them.
        actor.tasks.pop()
        if not actor.tasks:
            break_off(world, actor)
    if task:
        actor.tasks.append(task)
