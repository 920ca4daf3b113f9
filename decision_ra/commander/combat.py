"""What the rules' numbers say about who beats whom."""

from collections.abc import Iterable
from functools import cache
from math import ceil, hypot

from decision_ra.commander.view import TargetClass
from decision_ra.game.base import STEPS_PER_CELL, TICKS_PER_SECOND
from decision_ra.game.rules import ActorType, Category, Domain, Weapon

_TYPICAL: dict[TargetClass, ActorType] = {
    "infantry": ActorType(id="", name="", category="infantry", armor="none", health=5000, prone_ticks=50),
    "light": ActorType(id="", name="", category="vehicle", armor="light", health=20000),
    "heavy": ActorType(id="", name="", category="vehicle", armor="heavy", health=60000),
    "building": ActorType(id="", name="", category="building", armor="wood", health=100000),
    "air": ActorType(id="", name="", category="aircraft", armor="light", health=10000),
}
# A shot that lands this near to where it was aimed is a direct hit.
_RADIUS: dict[Category, int] = {"infantry": 128, "building": 700, "defense": 512, "wall": 512}
_VEHICLE_RADIUS = 426
COUNTERS_SHOWN = 3
CLEAR_ADVANTAGE = 1.5


def is_armed(kind: ActorType) -> bool:
    return any(weapon.damage > 0 for weapon in kind.weapons)


def is_army(kind: ActorType) -> bool:
    return not kind.is_structure and bool(kind.weapons) and kind.speed > 0


def handicapped(kind: ActorType, percent: int) -> ActorType:
    """As a side with this handicap has it. The engines raise the damage taken, which is like less health."""
    if not percent:
        return kind

    def weaker(weapon: Weapon) -> Weapon:
        heals = weapon.damage < 0
        return (
            weapon if heals else weapon.model_copy(update={"damage": weapon.damage * (100 - percent) // 100})
        )

    return kind.model_copy(
        update={
            "health": kind.health * (100 - percent) // 100,
            "build_ticks": kind.build_ticks * (100 + percent) // 100,
            "weapons": tuple(map(weaker, kind.weapons)),
            "suicide_blast": kind.suicide_blast and weaker(kind.suicide_blast),
        }
    )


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


def _share_at(distance: float, spread: int, falloff: tuple[int, ...]) -> float:
    """Of a direct hit's damage, for a target whose edge is this far from the impact."""
    if distance <= 0:
        return 1
    ring, into = divmod(distance / max(spread, 1), 1)
    if ring >= len(falloff) - 1:
        return 0
    return (falloff[int(ring)] * (1 - into) + falloff[int(ring) + 1] * into) / 100


@cache
def _accuracy(scatter: int, spread: int, falloff: tuple[int, ...], radius: int) -> float:
    """The mean share of a direct hit. Along each axis, small misses are linearly more likely than large."""
    misses = [(scatter * (step + 0.5) / 8, (7.5 - step) / 32) for step in range(8)]
    return sum(
        x_chance * y_chance * _share_at(hypot(x, y) - radius, spread, falloff)
        for x, x_chance in misses
        for y, y_chance in misses
    )


def _shot_damage(weapon: Weapon, target: ActorType) -> float:
    radius = _RADIUS.get(target.category, _VEHICLE_RADIUS)
    accuracy = _accuracy(weapon.scatter, weapon.spread, weapon.falloff, radius)
    return weapon.damage * weapon.versus.get(target.armor, 100) / 100 * accuracy


def _ticks_per_shot(weapon: Weapon) -> float:
    """On average, without the time to charge."""
    return max(1, weapon.reload_ticks + weapon.burst_delay_ticks * (weapon.burst - 1)) / weapon.burst


def _ticks_per_kill(weapon: Weapon, damage: float, soldier: ActorType) -> float:
    health, shots = float(soldier.health), 0
    while health > 0:
        pause = weapon.burst_delay_ticks if shots % weapon.burst else weapon.reload_ticks
        health -= damage / 2 if shots and pause < soldier.prone_ticks else damage
        shots += 1
    bursts = ceil(shots / weapon.burst)
    # The rest of a burst is already in flight when its target dies.
    fired = shots if weapon.instant else bursts * weapon.burst
    return fired * _ticks_per_shot(weapon) + bursts * weapon.charge_ticks


def _aimed_at(kind: ActorType, target: ActorType) -> list[Weapon]:
    return [
        weapon
        for weapon in kind.weapons
        if _hits(weapon, target) and target.category not in weapon.never_hits and _shot_damage(weapon, target)
    ]


def _damage_per_tick(weapons: list[Weapon], target: ActorType) -> float:
    """While they fire. Soldiers die of a few shots, so that against them it is the kills that count."""
    if target.category == "infantry":
        together = sum(_shot_damage(weapon, target) for weapon in weapons)
        return target.health / _ticks_per_kill(weapons[0], together, target)
    return sum(
        _shot_damage(weapon, target) / (_ticks_per_shot(weapon) + weapon.charge_ticks / weapon.burst)
        for weapon in weapons
    )


def _ticks_per_load(kind: ActorType, weapons: list[Weapon]) -> float:
    return kind.ammo / sum(1 / _ticks_per_shot(weapon) for weapon in weapons)


def damage_per_second(kind: ActorType, target: ActorType) -> float:
    """To one such target after another, each standing still at full range. Time to rearm counts."""
    if not (weapons := _aimed_at(kind, target)):
        return 0
    firing = _ticks_per_load(kind, weapons)
    share_of_time = firing / (firing + kind.rearm_ticks) if kind.ammo else 1
    return _damage_per_tick(weapons, target) * share_of_time * TICKS_PER_SECOND


def damage_per_attack(kind: ActorType, target: ActorType) -> float:
    """Of a full load of ammunition, or of blowing itself up. 0 for a unit that can keep firing."""
    if kind.suicide_blast:
        return _shot_damage(kind.suicide_blast, target) if target.category != "aircraft" else 0
    weapons = _aimed_at(kind, target)
    return _damage_per_tick(weapons, target) * _ticks_per_load(kind, weapons) if weapons else 0


@cache
def _targets(handicap: int) -> dict[TargetClass, ActorType]:
    return {name: handicapped(target, handicap) for name, target in _TYPICAL.items()}


def damage_table(kind: ActorType, target_handicap: int = 0) -> dict[TargetClass, int]:
    targets = _targets(target_handicap)
    return _rounded({name: damage_per_second(kind, target) for name, target in targets.items()}, -1)


def attack_table(kind: ActorType, target_handicap: int = 0) -> dict[TargetClass, int]:
    targets = _targets(target_handicap)
    return _rounded({name: damage_per_attack(kind, target) for name, target in targets.items()}, -3)


def _rounded(table: dict[TargetClass, float], digits: int) -> dict[TargetClass, int]:
    return {name: rounded for name, damage in table.items() if (rounded := int(round(damage, digits)))}


def has_area_damage(kind: ActorType) -> bool:
    """Whether a burst takes a tenth of the health of a soldier who stands half a cell from its impact."""
    soldier, distance = _TYPICAL["infantry"], STEPS_PER_CELL / 2 - _RADIUS["infantry"]
    return any(
        weapon.burst * _shot_damage(weapon, soldier) * _share_at(distance, weapon.spread, weapon.falloff)
        >= soldier.health / 10
        for weapon in _aimed_at(kind, soldier)
        if weapon.spread >= STEPS_PER_CELL / 5
    )


def _range_against(kind: ActorType, target: ActorType) -> float:
    return max((weapon.range for weapon in _aimed_at(kind, target)), default=0) / STEPS_PER_CELL


def _strength(kind: ActorType, against: ActorType) -> float:
    """Lanchester's square law, for as many as the same money buys, with a bonus for range."""
    if not (damage := damage_per_second(kind, against)):
        return 0
    return damage * kind.health * (_range_against(kind, against) + 1) / max(kind.cost, 1) ** 2


def counters(kind: ActorType, candidates: Iterable[ActorType]) -> tuple[str, ...]:
    """The ground units that clearly beat it for the same money, best first."""
    if not is_armed(kind) or kind.category == "ship":
        return ()
    advantages = {}
    for other in candidates:
        if other.category in ("infantry", "vehicle") and other.id != kind.id and not other.build_limit:
            if not (ours := _strength(other, kind)):
                continue
            theirs = _strength(kind, other)
            if kind.is_structure and _range_against(other, kind) > _range_against(kind, other):
                theirs = 0
            if ours > CLEAR_ADVANTAGE * theirs:
                advantages[other.id] = (ours / theirs if theirs else float("inf"), ours)
    return tuple(sorted(advantages, key=advantages.__getitem__, reverse=True)[:COUNTERS_SHOWN])
