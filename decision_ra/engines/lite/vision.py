"""Shroud, fog and memory."""

from decision_ra.engines.lite.grid import Point
from decision_ra.engines.lite.state import LastSeen, LiteActor, LiteSide
from decision_ra.engines.lite.world import World
from decision_ra.game.base import STEPS_PER_CELL
from decision_ra.game.observation import UNIT_MEMORY_TICKS, Attacker, Direction

LOOK_TICKS = 8
"""A divisor of a turn's ticks, so that every briefing follows a fresh look."""

_COMPASS: tuple[tuple[Direction | None, ...], ...] = (
    ("north-west", "north", "north-east"),
    ("west", None, "east"),
    ("south-west", "south", "south-east"),
)


def look(world: World, side: LiteSide) -> None:
    visible = side.building_sight
    for unit in side.units.values():
        visible |= unit.sight
    if visible != side.visible:
        world.replay_events.append(("fog", side.slot, f"{visible ^ side.visible:x}"))
        side.visible = visible
        side.explored |= visible
        side.lately_visible |= visible
    side.known_ore ^= (side.known_ore ^ world.ore.mask) & visible
    enemy = side.enemy
    seen = [actor for actor in (*enemy.units.values(), *enemy.buildings.values()) if actor.mask & visible]
    if seen or side.memory or side.foes:
        _remember(world.tick, side, seen)
        _forget(world.tick, side)
    if seen:
        _alert(world, side)


def attacker_seen_by(victim: LiteActor, shooter: LiteActor, shot_from: Point | None) -> Attacker:
    """What the victim's side can tell about who hit it."""
    side = victim.side
    if shooter.side is side:
        return Attacker(blame="own", type=shooter.kind.id)
    if shooter.id in side.seen_to_die or (shooter.alive and shooter.mask & side.visible):
        direction = _direction(victim.point, shooter.point)
        return Attacker(blame="enemy", id=shooter.id, type=shooter.kind.id, direction=direction)
    return Attacker(blame="unseen", direction=_direction(victim.point, shot_from) if shot_from else None)


def _direction(here: Point, there: Point) -> Direction | None:
    dx, dy = there[0] - here[0], there[1] - here[1]
    if dx * dx + dy * dy <= STEPS_PER_CELL**2:
        return None
    # 5/12 is the slope halfway between two of the eight directions.
    east = (12 * dx > 5 * abs(dy)) - (-12 * dx > 5 * abs(dy))
    south = (12 * dy > 5 * abs(dx)) - (-12 * dy > 5 * abs(dx))
    return _COMPASS[south + 1][east + 1]


def _remember(now: int, side: LiteSide, seen: list[LiteActor]) -> None:
    memory = side.memory
    new = [actor for actor in seen if actor.id not in memory]
    # By place, since the order of their ids would tell which was made first.
    for actor in sorted(new, key=lambda actor: (actor.point[1], actor.point[0] * side.hand)):
        memory[actor.id] = LastSeen(actor, actor.cell, actor.health, now)
        side.base_changed |= bool(actor.kind.footprint)
    side.seen = {actor.id: actor for actor in seen}
    harmless = threats = 0
    for actor in seen:
        memory[actor.id] = LastSeen(actor, actor.cell, actor.health, now)
        if actor.kind.category == "building":
            harmless |= actor.mask
        else:
            threats |= actor.mask
    side.threats, side.foes = threats, threats | harmless


def _forget(now: int, side: LiteSide) -> None:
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


def _alert(world: World, side: LiteSide) -> None:
    """Wake the idle actors that may have something to shoot at."""
    for actor in (*side.units.values(), *side.buildings.values()):
        if not actor.wakes and actor.watch & (
            side.foes if actor.stance == "attack_anything" else side.threats
        ):
            world.wake(actor)
