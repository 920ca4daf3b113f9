"""Shroud, fog and memory."""

from decision_ra.engines.lite.actor import Actor
from decision_ra.engines.lite.side import Glimpse, Side
from decision_ra.engines.lite.world import World
from decision_ra.game.observation import UNIT_MEMORY_TICKS

LOOK_TICKS = 8
"""A divisor of a turn's ticks, so that every briefing follows a fresh look."""


def look(world: World, side: Side) -> None:
    visible = side.lookout
    for unit in side.units.values():
        visible |= unit.sight
    if visible != side.visible:
        world.tape.append(("fog", side.slot, f"{visible ^ side.visible:x}"))
        side.visible = visible
        side.explored |= visible
    side.known_ore ^= (side.known_ore ^ world.ore.mask) & visible
    enemy = side.enemy
    seen = [actor for actor in (*enemy.units.values(), *enemy.buildings.values()) if actor.mask & visible]
    if seen or side.memory or side.foes:
        _remember(world.tick, side, seen)
        _forget(world.tick, side)
    if seen:
        _alert(world, side)


def _remember(now: int, side: Side, seen: list[Actor]) -> None:
    memory = side.memory
    strangers = [actor for actor in seen if actor.id not in memory]
    # By place, since the order of their ids would tell which was made first.
    for actor in sorted(strangers, key=lambda actor: (actor.point[1], actor.point[0] * side.hand)):
        memory[actor.id] = Glimpse(actor, actor.cell, actor.health, now)
        side.base_changed |= bool(actor.kind.footprint)
    side.seen = {actor.id: actor for actor in seen}
    harmless = threats = 0
    for actor in seen:
        memory[actor.id] = Glimpse(actor, actor.cell, actor.health, now)
        if actor.kind.category == "building":
            harmless |= actor.mask
        else:
            threats |= actor.mask
    side.threats, side.foes = threats, threats | harmless


def _forget(now: int, side: Side) -> None:
    stale = [
        actor
        for actor, _, _, tick in side.memory.values()
        if tick != now
        and (
            actor.mask & side.visible if actor.kind.footprint else now - tick > UNIT_MEMORY_TICKS - LOOK_TICKS
        )
    ]
    for actor in stale:
        del side.memory[actor.id]
        side.base_changed |= bool(actor.kind.footprint)


def _alert(world: World, side: Side) -> None:
    """Wake the sleepers that may have something to shoot at."""
    for actor in (*side.units.values(), *side.buildings.values()):
        if not actor.wakes and actor.watch & (
            side.foes if actor.stance == "attack_anything" else side.threats
        ):
            world.wake(actor)
