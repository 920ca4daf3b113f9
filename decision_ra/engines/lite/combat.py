"""Choosing targets, taking aim and firing."""

from math import isqrt

from decision_ra.engines.lite import figures
from decision_ra.engines.lite.grid import Point, bearing, scaled, squared, swing
from decision_ra.engines.lite.kinds import Gun
from decision_ra.engines.lite.movement import approach, back_away
from decision_ra.engines.lite.state import LiteActor
from decision_ra.engines.lite.world import GRAIN, Impact, World

NO_FIGHT = 0
_RECHECK_TICKS = 10
_MOST_REACTION_TICKS = 4
_AIM_SLACK = 16
_CHASE_RETRY_TICKS = 15


def fight(world: World, actor: LiteActor, *, assault: bool = False, on_the_move: bool = False) -> int:
    """Do what its stance asks about the enemies near. Returns the ticks until it acts again, or NO_FIGHT.

    In an `assault` it also fires at unarmed buildings.
    """
    side, target = actor.side, actor.target
    roams = actor.stance == "attack_anything"
    if target is not None:
        if target.id in side.seen and not actor.offline:
            delay = shoot(world, actor, target)
            if not delay and roams and actor.kind.speed and not on_the_move:
                delay = approach(world, actor, target.body)
            if delay:
                return delay
        actor.target = None
    anything = assault or roams
    if not actor.watch & (side.foes if anything else side.threats):
        return NO_FIGHT
    if actor.offline or actor.stance in ("hold_fire", "return_fire"):
        return NO_FIGHT
    target = actor.target = _nearest_target(world, actor, anything)
    if target is None:
        return NO_FIGHT
    actor.aimed = max(actor.aimed, world.tick + side.roll(_MOST_REACTION_TICKS))
    return shoot(world, actor, target) or (NO_FIGHT if on_the_move else approach(world, actor, target.body))


def hunt(world: World, actor: LiteActor, target: LiteActor) -> int:
    """Attack on order. Returns NO_FIGHT when the target is known to be gone, or has been lost from sight."""
    side = actor.side
    last_seen = side.memory.get(target.id)
    if last_seen is None:
        return NO_FIGHT
    in_sight = target.id in side.seen
    # Artillery outranges its own sight, and so may shell a building from memory.
    if in_sight or (target.kind.footprint and actor.kind.guns[0].least > actor.kind.sight // 2):
        actor.target = target
        if delay := shoot(world, actor, target):
            return delay
    if not actor.kind.speed:
        return NO_FIGHT
    if not in_sight:
        return approach(world, actor, target.body if target.kind.footprint else 1 << last_seen.cell)
    gun = actor.kind.gun_for[target.kind.on_foot]
    if gun and squared(actor.point, target.nearest_point(actor.point, world.tick)) < gun.least**2:
        return back_away(world, actor, target)
    return approach(world, actor, target.body) or _CHASE_RETRY_TICKS


def shoot(world: World, actor: LiteActor, target: LiteActor) -> int:
    """Aim, wait for the reload or fire. Returns NO_FIGHT when the target is out of range."""
    now, gun = world.tick, actor.kind.gun_for[target.kind.on_foot]
    if gun is None or actor.offline:
        return NO_FIGHT
    point = target.nearest_point(actor.point, now)
    distance = isqrt(squared(actor.point, point))
    if not gun.least <= distance <= (figures.DOG_REACH if gun.look == "bite" else gun.range):
        return NO_FIGHT
    _take_aim(world, actor, target, point)
    loaded, spent = actor.loaded.get(gun, (0, 0))
    wait = max(loaded, actor.aimed) - now
    if wait > 0:
        return min(wait, _RECHECK_TICKS)
    if now - loaded >= gun.reload:
        spent = 0
    if gun.look == "tesla" and gun.windup and actor.charged_at != target.id:
        actor.charged_at, actor.aimed = target.id, now + gun.windup
        return gun.windup
    _fire(world, actor, gun, target, point, distance)
    spent = (spent + 1) % gun.burst
    if not spent:
        actor.charged_at = 0
    pause = gun.gap if spent else gun.reload
    actor.loaded[gun] = (now + pause, spent)
    return figures.DOG_MEAL_TICKS if gun.look == "bite" else min(pause, _RECHECK_TICKS)


def _nearest_target(world: World, actor: LiteActor, anything: bool) -> LiteActor | None:
    now, here, guns, watch = world.tick, actor.point, actor.kind.gun_for, actor.watch
    best, best_rank = None, (1 << 62, 0, 0)
    for enemy in actor.side.seen.values():
        if enemy.mask & watch and (anything or enemy.kind.category != "building"):
            gun = guns[enemy.kind.on_foot]
            point = enemy.nearest_point(here, now)
            distance = squared(here, point)
            if gun and gun.least**2 <= distance <= gun.range**2:
                rank = (distance, point[1], point[0] * actor.side.hand)
                if rank < best_rank:
                    best, best_rank = enemy, rank
    return best


def _take_aim(world: World, actor: LiteActor, target: LiteActor, point: Point) -> None:
    kind = actor.kind
    wanted = bearing(point[0] - actor.point[0], point[1] - actor.point[1])
    angle = swing(actor.aim, wanted)
    if angle > _AIM_SLACK:
        ticks = angle // (kind.aim or kind.turn)
        if kind.aim and actor.tracked[0] == target.id:
            ticks = max(0, ticks - (world.tick - actor.tracked[1]))
        actor.aim, actor.aimed = wanted, max(actor.aimed, world.tick + ticks)
        if not kind.aim:
            actor.facing = wanted
        world.replay_events.append(("aim", actor.id, wanted, ticks))
    actor.tracked = (target.id, world.tick)


def _fire(world: World, actor: LiteActor, gun: Gun, target: LiteActor, point: Point, distance: int) -> None:
    side = actor.side
    if gun.scatter:
        most = gun.scatter * distance // gun.range
        dx, dy = (scaled(side.roll(1025) + side.roll(1025) - 1024, most, 1024) for _ in "xy")
        point = (point[0] + dx * side.hand, point[1] + dy)
    ticks = gun.windup + distance // gun.flight if gun.flight else 0
    origin = actor.point if gun.flight or gun.look == "tesla" else None
    world.impacts.setdefault(world.tick + ticks, []).append(Impact(gun, actor, side, point, target, origin))
    world.replay_events.append(("shot", actor.id, gun.look, point[0] // GRAIN, point[1] // GRAIN, ticks))
