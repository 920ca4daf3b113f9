"""Turning orders into tasks and settings."""

from decision_ra.engines.lite import production
from decision_ra.engines.lite.actor import Actor, Task
from decision_ra.engines.lite.checks import PRODUCTION_ORDERS, actor_refusal, actors_of, refusal, target_of
from decision_ra.engines.lite.construction import place
from decision_ra.engines.lite.grid import HEIGHT, WIDTH, index, squared
from decision_ra.engines.lite.kinds import KINDS
from decision_ra.engines.lite.side import Side
from decision_ra.engines.lite.tasks import break_off
from decision_ra.engines.lite.upkeep import show_condition
from decision_ra.engines.lite.world import World
from decision_ra.game.order import Order


def carry_out(world: World, side: Side, order: Order) -> None:
    """It is checked again, since the orders before it may have changed things."""
    if refusal(world, side, order):
        return
    if order.kind in PRODUCTION_ORDERS:
        _produce(world, side, order)
        return
    for actor in actors_of(side, order):
        if not actor_refusal(world, actor, order) and not _adjust(world, actor, order):
            _assign(world, actor, _task(actor, order), order.queued)


def _produce(world: World, side: Side, order: Order) -> None:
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


def _adjust(world: World, actor: Actor, order: Order) -> bool:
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


def _task(actor: Actor, order: Order) -> Task | None:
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


def _assign(world: World, actor: Actor, task: Task | None, queued: bool) -> None:
    """No task is a stop."""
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
