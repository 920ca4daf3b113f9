"""Shots landing. All of a tick's damage is dealt before anybody dies of it."""

from functools import cache
from math import isqrt
from typing import Literal

from decision_ra.engines.lite import figures
from decision_ra.engines.lite.grid import WIDTH, Point, squared
from decision_ra.engines.lite.kinds import Gun
from decision_ra.engines.lite.state import LiteActor, LiteSide
from decision_ra.engines.lite.vision import attacker_seen_by
from decision_ra.engines.lite.world import Impact, World
from decision_ra.game.base import STEPS_PER_CELL
from decision_ra.game.observation import Attacker


def land_shots(world: World) -> None:
    dying: dict[LiteActor, tuple[LiteSide, Attacker]] = {}
    for impact in world.impacts.pop(world.tick, ()):
        for victim, percent in _victims(world, impact):
            _hurt(world, victim, impact, percent)
            if victim.health <= 0 and victim not in dying:
                dying[victim] = impact.side, attacker_seen_by(victim, impact.shooter, impact.origin)
    for victim, (killer, attacker) in dying.items():
        _destroy(world, victim, killer, attacker, "killed")


def crush(world: World, victim: LiteActor, by: LiteActor) -> None:
    _destroy(world, victim, by.side, attacker_seen_by(victim, by, None), "crushed")


def _destroy(
    world: World, victim: LiteActor, killer: LiteSide, attacker: Attacker, cause: Literal["killed", "crushed"]
) -> None:
    side = victim.side
    if victim.id in side.enemy.seen:
        side.enemy.add_event("killed", world.tick, victim)
        side.enemy.seen_to_die.add(victim.id)
        side.enemy.value_seen_destroyed += victim.kind.cost * (killer is not side)
    for lost in (victim, *victim.passengers):
        lost.cell = victim.cell
        side.add_event("lost", world.tick, lost, attacker)
        group = "buildings" if lost.kind.footprint else "units"
        side.tally.update({f"{group}_lost": 1, "value_lost": lost.kind.cost})
        if killer is not side:
            killer.tally.update({f"{group}_killed": 1, "value_destroyed": lost.kind.cost})
    if victim.kind.death_blast:
        blast = Impact(victim.kind.death_blast, victim, killer, victim.position(world.tick), None)
        world.impacts.setdefault(world.tick + 1, []).append(blast)
    world.remove(victim, cause)


def _victims(world: World, impact: Impact) -> list[tuple[LiteActor, int]]:
    """Who is hit, friend or foe, and by what percent of the damage."""
    gun, shooter, side, point, target, _ = impact
    now = world.tick
    near = [target] if target and target.alive else []
    if not gun.spread:
        return [(victim, 100) for victim in near]
    if gun.look == "missile" and near:
        point = near[0].nearest_point(point, now)
    # A point on the line between two cells belongs to the one nearer the shooter's home.
    cell = point[1] // STEPS_PER_CELL * WIDTH + (point[0] - (side.hand > 0)) // STEPS_PER_CELL
    occupants, plots = world.occupants, world.plots
    for offset in _blast_area(gun, side.hand):
        near += occupants[cell + offset]
        if cell + offset in plots:
            near.append(plots[cell + offset])
    return [
        (victim, percent)
        for victim in dict.fromkeys(near)
        if victim is not shooter
        and (victim.kind.on_foot or gun.id not in figures.ONLY_AT_INFANTRY)
        and (percent := _falloff(gun, victim, point, now))
    ]


@cache
def _blast_area(gun: Gun, hand: int) -> tuple[int, ...]:
    reach = 1 + gun.spread * (len(gun.falloff) - 1) // STEPS_PER_CELL
    span = range(-reach, reach + 1)
    return tuple(dy * WIDTH + dx * hand for dy in span for dx in span)


def _falloff(gun: Gun, victim: LiteActor, point: Point, now: int) -> int:
    distance = isqrt(squared(victim.nearest_point(point, now, 0), point)) - victim.kind.radius
    if distance <= 0:
        return gun.falloff[0]
    ring, into = divmod(distance, gun.spread)
    if ring >= len(gun.falloff) - 1:
        return 0
    return gun.falloff[ring] - (gun.falloff[ring] - gun.falloff[ring + 1]) * into // gun.spread


def _hurt(world: World, victim: LiteActor, impact: Impact, percent: int) -> None:
    gun, kind, side = impact.gun, victim.kind, victim.side
    damage = gun.damage * gun.versus[kind.armor] * percent // 10_000
    damage = damage * (100 - impact.shooter.side.handicap) * (10_000 // (100 - side.handicap)) // 10_000
    if victim.state == "prone" and gun.look != "bite":
        damage //= 2
    elif kind.on_foot and kind.id != "dog" and not victim.state:
        world.show(victim, "prone")
    world.set_health(victim, victim.health - damage)
    victim.last_hit = world.tick
    if impact.side is side or impact.shooter.side is side:
        return
    if victim.id not in side.reported_hit:
        side.reported_hit.add(victim.id)
        side.add_event(
            "attacked", world.tick, victim, attacker_seen_by(victim, impact.shooter, impact.origin)
        )
    _retaliate(world, victim, impact.shooter)


def _retaliate(world: World, victim: LiteActor, shooter: LiteActor) -> None:
    if victim.tasks or victim.target or victim.stance == "hold_fire":
        return
    if victim.kind.gun_for[shooter.kind.on_foot] and shooter.id in victim.side.seen:
        victim.target = shooter
        world.wake(victim)
