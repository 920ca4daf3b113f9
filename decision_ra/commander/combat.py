"""What the rules' numbers say about who beats whom."""

from collections.abc import Iterable

from decision_ra.commander.view import TargetClass
from decision_ra.game.base import STEPS_PER_CELL, TICKS_PER_SECOND
from decision_ra.game.rules import ActorType, Domain, Weapon

_TYPICAL: dict[TargetClass, ActorType] = {
    "infantry": ActorType(id="", name="", category="infantry", armor="none", health=5000),
    "light": ActorType(id="", name="", category="vehicle", armor="light", health=20000),
    "heavy": ActorType(id="", name="", category="vehicle", armor="heavy", health=60000),
    "building": ActorType(id="", name="", category="building", armor="wood", health=100000),
    "air": ActorType(id="", name="", category="aircraft", armor="light", health=10000),
}
COUNTERS_SHOWN = 3
CLEAR_ADVANTAGE = 1.5


def is_armed(kind: ActorType) -> bool:
    return any(weapon.damage > 0 for weapon in kind.weapons)


def is_army(kind: ActorType) -> bool:
    return not kind.is_structure and bool(kind.weapons) and kind.speed > 0


def reach(kind: ActorType) -> float:
    """In cells: against the ground, if it can fire there."""
    weapons = [weapon for weapon in kind.weapons if "ground" in weapon.targets] or kind.weapons
    return max((weapon.range for weapon in weapons), default=0) / STEPS_PER_CELL


def _hits(weapon: Weapon, target: ActorType) -> bool:
    domains: tuple[Domain, ...] = ("ground",)
    if target.category == "aircraft":
        domains = ("air",)
    elif target.category == "ship" or "ship" in target.produces:
        domains = ("water", "underwater")
    return (
        weapon.damage > 0
        and any(domain in weapon.targets for domain in domains)
        and (not weapon.only_hits or target.category in weapon.only_hits)
    )


def can_hit(kind: ActorType, target: ActorType) -> bool:
    """An aircraft may be on the ground, so the engine is left to judge an attack on one."""
    if target.category == "aircraft":
        return is_armed(kind)
    return any(_hits(weapon, target) for weapon in kind.weapons)


def damage_per_second(kind: ActorType, target: ActorType) -> float:
    total = 0.0
    for weapon in (weapon for weapon in kind.weapons if _hits(weapon, target)):
        volley = weapon.damage * weapon.burst * weapon.versus.get(target.armor, 100) / 100
        ticks = weapon.reload_ticks + weapon.burst_delay_ticks * (weapon.burst - 1)
        total += min(volley, target.health) * TICKS_PER_SECOND / max(ticks, 1)
    return total


def damage_table(kind: ActorType) -> dict[TargetClass, int]:
    table = {name: int(round(damage_per_second(kind, target), -1)) for name, target in _TYPICAL.items()}
    return {name: damage for name, damage in table.items() if damage}


def _strength(kind: ActorType, against: ActorType) -> float:
    """Lanchester's square law, for as many as the same money buys, with a bonus for range."""
    return damage_per_second(kind, against) * kind.health * (reach(kind) + 1) / max(kind.cost, 1) ** 2


def counters(kind: ActorType, candidates: Iterable[ActorType]) -> tuple[str, ...]:
    """The ground units that clearly beat it for the same money, best first."""
    if not is_armed(kind) or kind.category == "ship":
        return ()
    advantages = {}
    for other in candidates:
        if other.category in ("infantry", "vehicle") and other.id != kind.id and not other.build_limit:
            ours, theirs = _strength(other, kind), _strength(kind, other)
            if kind.is_structure and reach(other) > reach(kind):
                theirs = 0
            if ours > CLEAR_ADVANTAGE * theirs:
                advantages[other.id] = (ours / theirs if theirs else float("inf"), ours)
    return tuple(sorted(advantages, key=advantages.__getitem__, reverse=True)[:COUNTERS_SHOWN])
