"""Carrying out tasks. Each function does the next bit, and returns the ticks until the one after, or DONE."""

from collections.abc import Callable

from decision_ra.engines.lite import figures
from decision_ra.engines.lite.combat import fight, hunt
from decision_ra.engines.lite.grid import WIDTH, grown
from decision_ra.engines.lite.harvest import door, harvest
from decision_ra.engines.lite.movement import approach
from decision_ra.engines.lite.production import deploy
from decision_ra.engines.lite.state import LiteActor, Task, TaskKind
from decision_ra.engines.lite.upkeep import repair, sell_value
from decision_ra.engines.lite.world import World
from decision_ra.game.observation import Attacker

DONE = 0
_POLL_TICKS = 12
_UNLOAD_TICKS = 8
_CELLS_AROUND = 9


def act(world: World, actor: LiteActor) -> None:
    actor.wakes = 0
    if not actor.tasks:
        delay = fight(world, actor)
    elif not (delay := _STEPS[actor.tasks[0].kind](world, actor, actor.tasks[0])) and actor.alive:
        del actor.tasks[0]
        break_off(world, actor)
        delay = 1
    if delay and actor.alive:
        world.wake(actor, delay)


def break_off(world: World, actor: LiteActor) -> None:
    """Forget all that belonged to the task just ended."""
    actor.target = actor.refinery = None
    actor.patch = actor.waits = 0
    actor.detour = []
    if actor.state != "prone" and not actor.kind.footprint:
        world.show(actor, "")


def _move(world: World, unit: LiteActor, task: Task) -> int:
    if unit.kind.aim:
        fight(world, unit, on_the_move=True)
    return approach(world, unit, 1 << task.cell)


def _attack_move(world: World, unit: LiteActor, task: Task) -> int:
    return fight(world, unit, assault=True) or approach(world, unit, 1 << task.cell)


def _attack(world: World, actor: LiteActor, task: Task) -> int:
    return hunt(world, actor, task.target) if task.target else DONE


def _guard(world: World, unit: LiteActor, task: Task) -> int:
    ward = task.target
    if ward is None or unit.side.own(ward.id) is None:
        return DONE
    if delay := fight(world, unit):
        return delay
    if unit.mask & grown(grown(ward.body)):
        return _POLL_TICKS
    return approach(world, unit, ward.body) or _POLL_TICKS


def _harvest(world: World, truck: LiteActor, task: Task) -> int:
    if task.cell:
        truck.patch = task.cell
        truck.tasks[0] = Task("harvest")
    return harvest(world, truck)


def _deploy(world: World, mcv: LiteActor, _: Task) -> int:
    if mcv.state != "deploying":
        world.show(mcv, "deploying")
        return figures.DEPLOY_TICKS
    deploy(world, mcv)
    return DONE


def _capture(world: World, engineer: LiteActor, task: Task) -> int:
    building, side = task.target, engineer.side
    if building is None or building.id not in side.memory:
        return DONE
    if not engineer.mask & grown(building.body):
        world.show(engineer, "")
        return approach(world, engineer, building.body) or _POLL_TICKS
    if engineer.state != "capturing":
        world.show(engineer, "capturing")
        return figures.CAPTURE_TICKS
    if building.alive and building.state != "selling":
        world.remove(engineer, "")
        _hand_over(world, building)
    return DONE


def _hand_over(world: World, building: LiteActor) -> None:
    loser, winner = building.side, building.side.enemy
    loser.add_event("lost", world.tick, building, Attacker(blame="capture"))
    winner.add_event("captured", world.tick, building)
    winner.buildings[building.id] = loser.buildings.pop(building.id)
    winner.seen.pop(building.id, None)
    del winner.memory[building.id]
    building.side, building.tasks, building.target = winner, [], None
    building.repairing = building.powered_down = False
    building.rally = building.wakes = 0
    loser.base_changed = winner.base_changed = True
    world.replay_events.append(("owner", building.id, winner.slot))


def _board(world: World, soldier: LiteActor, task: Task) -> int:
    transport = task.target
    if transport is None or not transport.alive or len(transport.passengers) == figures.APC_SEATS:
        return DONE
    if not soldier.mask & grown(transport.body):
        return approach(world, soldier, transport.body) or _POLL_TICKS
    world.remove(soldier, "")
    transport.passengers.append(soldier)
    return DONE


def exit_cell(world: World, transport: LiteActor) -> int | None:
    """Where the next passenger can get out."""
    return world.room_near(transport.passengers[-1].kind, transport.side, transport.cell, _CELLS_AROUND)


def _unload(world: World, transport: LiteActor, _: Task) -> int:
    if not transport.passengers:
        return DONE
    cell = exit_cell(world, transport)
    if cell is None:
        return DONE
    world.enter(transport.passengers.pop(), cell)
    return _UNLOAD_TICKS


def _service(world: World, vehicle: LiteActor, task: Task) -> int:
    depot = task.target
    if depot is None or depot.id not in vehicle.side.buildings:
        return DONE
    if vehicle.health == vehicle.kind.health:
        if len(vehicle.tasks) == 1 and vehicle.state == "repairing":
            leave = Task("move", depot.rally or door(depot) + 2 * WIDTH)
            vehicle.tasks.append(Task("harvest") if vehicle.kind.id == "harv" else leave)
        return DONE
    if vehicle.cell != door(depot):
        return approach(world, vehicle, 1 << door(depot), exactly=True) or _POLL_TICKS
    health, ticks = figures.DEPOT_REPAIR
    world.show(vehicle, "repairing")
    repair(world, vehicle, health)
    return ticks


def _sell(world: World, building: LiteActor, _: Task) -> int:
    if building.state != "selling":
        world.show(building, "selling")
        return figures.SELL_TICKS
    whole_refund = sell_value(building) * figures.SELL_PERCENT // 100
    building.side.funds.cash += whole_refund * building.health // building.kind.health
    world.remove(building, "sold")
    return DONE


_STEPS: dict[TaskKind, Callable[[World, LiteActor, Task], int]] = {
    "move": _move,
    "attack_move": _attack_move,
    "attack": _attack,
    "guard": _guard,
    "harvest": _harvest,
    "deploy": _deploy,
    "capture": _capture,
    "board": _board,
    "unload": _unload,
    "service": _service,
    "sell": _sell,
}
