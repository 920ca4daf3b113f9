"""What the rules' numbers say about who beats whom."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import count, islice
from math import ceil, hypot
from statistics import fmean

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
# A shot that lands this near to where it was aimed is a direct hit. A building covers 3 by 2 cells.
_RADIUS: dict[Category, int] = {"infantry": 128, "building": 1415, "defense": 512, "wall": 512}
_VEHICLE_RADIUS = 426
# From where a shot is aimed to each soldier of a crowd that fills 3 by 3 cells, five to a cell.
_CROWD = tuple(
    round(hypot(x * STEPS_PER_CELL + dx, y * STEPS_PER_CELL + dy))
    for x in (-1, 0, 1)
    for y in (-1, 0, 1)
    for dx, dy in ((0, 0), (-280, -256), (280, -256), (-280, 256), (280, 256))
)
_OUTCOMES = 16
LEAST_SPLASH = 1.5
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
def _shares(scatter: int, spread: int, falloff: tuple[int, ...], radius: int, away: int) -> tuple[float, ...]:
    """Equally likely shares of a direct hit, for a target that stands `away` from the point of aim."""
    if not scatter:
        return (_share_at(away - radius, spread, falloff),)
    # Along each axis, small misses are linearly more likely than large.
    misses = [scatter * (1 - ((step + 0.5) / 8) ** 0.5) for step in range(8)]
    shares = sorted(
        _share_at(hypot(away + side * x, y) - radius, spread, falloff)
        for side in (-1, 1)
        for x in misses
        for y in misses
    )
    size = len(shares) // _OUTCOMES
    return tuple(fmean(shares[start : start + size]) for start in range(0, len(shares), size))


def _usual_distance(weapon: Weapon) -> float:
    """A unit stops a little inside its range."""
    return weapon.range - STEPS_PER_CELL / 2


def _outcomes(weapon: Weapon, target: ActorType, away: int = 0) -> list[float]:
    """Equally likely amounts of damage from one shot."""
    radius = _RADIUS.get(target.category, _VEHICLE_RADIUS)
    direct = weapon.damage * weapon.versus.get(target.armor, 100) / 100
    scatter = round(weapon.scatter * _usual_distance(weapon) / max(weapon.range, 1))
    return [direct * share for share in _shares(scatter, weapon.spread, weapon.falloff, radius, away)]


def _shot_damage(weapon: Weapon, target: ActorType) -> float:
    return fmean(_outcomes(weapon, target))


def _ticks_per_shot(weapon: Weapon) -> float:
    """On average, without the time to charge. No two shots fall in one tick."""
    return (
        max(1, weapon.reload_ticks) + max(1, weapon.burst_delay_ticks) * (weapon.burst - 1)
    ) / weapon.burst


def _ticks_per_burst(weapon: Weapon) -> float:
    return _ticks_per_shot(weapon) * weapon.burst + weapon.charge_ticks


def _moves_on(weapon: Weapon) -> bool:
    """Whether a shot lands before the next of its burst is fired, which can then go to another target."""
    return not weapon.speed or _usual_distance(weapon) / weapon.speed < weapon.burst_delay_ticks


def _exposure(weapon: Weapon, pause: int, soldier: ActorType) -> float:
    """The share of a hit that it takes so long after the last. Lying down halves it."""
    if pause == soldier.prone_ticks and weapon.scatter:
        return 1 - 0.5 / 3  # Flights differ in length, so a third of the shots come just before it gets up.
    return 0.5 if pause < soldier.prone_ticks else 1


def _wounds(weapons: tuple[Weapon, ...], soldier: ActorType, away: int = 0) -> Iterator[dict[float, float]]:
    """After each shot of all the weapons, the chance of each health that the soldier may have left.

    A lucky shot kills where the mean would not, so the mean will do only when it takes many shots.
    """
    first, chances = weapons[0], {float(soldier.health): 1.0}
    hits = [_outcomes(weapon, soldier, away) for weapon in weapons]
    hits = [
        each if fmean(each) > soldier.health / 8 or max(each) > soldier.health / 2 else [fmean(each)]
        for each in hits
    ]
    for shot in count():
        pause = first.burst_delay_ticks if shot % first.burst else first.reload_ticks
        for outcomes in hits:
            after: dict[float, float] = defaultdict(float)
            grain = soldier.health / 50 if len(outcomes) > 1 else 0
            for health, chance in chances.items():
                exposed = _exposure(first, pause, soldier) if health < soldier.health else 1
                for damage in outcomes:
                    if (left := health - damage * exposed) > 0:
                        after[max(1, round(left / grain)) * grain if grain else left] += chance / len(
                            outcomes
                        )
            chances, pause = after, 0
        yield chances


@lru_cache(maxsize=1024)
def _ticks_per_kill(weapons: tuple[Weapon, ...], soldier: ActorType) -> float:
    weapon, alive, ticks = weapons[0], 1.0, 0.0
    for shots, chances in enumerate(_wounds(weapons, soldier), 1):
        bursts = ceil(shots / weapon.burst)
        fired = shots if _moves_on(weapon) else bursts * weapon.burst
        left = sum(chances.values())
        ticks += (alive - left) * (fired * _ticks_per_shot(weapon) + bursts * weapon.charge_ticks)
        if (alive := left) < 0.001:
            break
    return ticks


def _aimed_at(kind: ActorType, target: ActorType) -> tuple[Weapon, ...]:
    return tuple(
        weapon
        for weapon in kind.weapons
        if _hits(weapon, target) and target.category not in weapon.never_hits and _shot_damage(weapon, target)
    )


def _damage_per_tick(kind: ActorType, weapons: tuple[Weapon, ...], target: ActorType) -> float:
    """While they fire. Soldiers die of a few shots, so that against them it is the kills that count."""
    if target.category == "infantry":
        run = STEPS_PER_CELL / kind.speed if weapons[0].melee else 0
        return target.health / (_ticks_per_kill(weapons, target) + run)
    return sum(_shot_damage(weapon, target) * weapon.burst / _ticks_per_burst(weapon) for weapon in weapons)


def _ticks_per_load(kind: ActorType, weapons: tuple[Weapon, ...]) -> float:
    return kind.ammo / sum(1 / _ticks_per_shot(weapon) for weapon in weapons)


def damage_per_second(kind: ActorType, target: ActorType) -> float:
    """To one such target after another, each standing still at full range. Time to rearm counts."""
    if not (weapons := _aimed_at(kind, target)):
        return 0
    firing = _ticks_per_load(kind, weapons)
    share_of_time = firing / (firing + kind.rearm_ticks) if kind.ammo else 1
    return _damage_per_tick(kind, weapons, target) * share_of_time * TICKS_PER_SECOND


def damage_per_attack(kind: ActorType, target: ActorType) -> float:
    """Of a full load of ammunition, or of blowing itself up. 0 for a unit that can keep firing."""
    if kind.suicide_blast:
        return _shot_damage(kind.suicide_blast, target) if target.category != "aircraft" else 0
    weapons = _aimed_at(kind, target)
    return _damage_per_tick(kind, weapons, target) * _ticks_per_load(kind, weapons) if weapons else 0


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


def volley(kind: ActorType, target_handicap: int = 0) -> tuple[int, float]:
    """The damage of a burst from all its guns at its best target, and the seconds to the next."""
    if not (table := damage_table(kind, target_handicap)):
        return 0, 0
    target = _TYPICAL[max(table, key=table.__getitem__)]
    weapons = _aimed_at(kind, target)
    damage = sum(_shot_damage(weapon, target) * weapon.burst for weapon in weapons)
    return round(damage), round(_ticks_per_burst(weapons[0]) / TICKS_PER_SECOND, 1)


@lru_cache(maxsize=1024)
def splash(kind: ActorType, target_handicap: int = 0) -> float:
    """The soldiers' worth of health that one burst takes from a tight crowd. 0 if that is little."""
    soldier = _targets(target_handicap)["infantry"]
    weapons = _aimed_at(kind, soldier)
    if not weapons or kind.ammo or weapons[0].spread < STEPS_PER_CELL / 5:
        return 0
    weapon, lost = weapons[0], 0.0
    at_one_place = 1 if _moves_on(weapon) else weapon.burst
    for away, soldiers in Counter(_CROWD).items():
        chances = next(islice(_wounds(weapons, soldier, away), at_one_place - 1, None))
        lost += soldiers * (1 - sum(health * chance for health, chance in chances.items()) / soldier.health)
    # The shots that move on find the soldiers lying down.
    return round(lost * (1 + (weapon.burst - at_one_place) / 2), 1) if lost >= LEAST_SPLASH else 0


def crowd_factor(kind: ActorType) -> float:
    """How much splash multiplies its damage to soldiers, who in a fight are half as dense as can be."""
    if not (soldiers := splash(kind)):
        return 1
    soldier = _TYPICAL["infantry"]
    bursts = _ticks_per_kill(weapons := _aimed_at(kind, soldier), soldier) / _ticks_per_burst(weapons[0])
    return (1 + soldiers * bursts) / 2


def _range_against(kind: ActorType, target: ActorType) -> float:
    return max((weapon.range for weapon in _aimed_at(kind, target)), default=0) / STEPS_PER_CELL


def _misses(kind: ActorType, target: ActorType) -> bool:
    """Whether its shots fly for over a second, to where a moving target was."""
    return (
        bool(target.speed)
        and target.category != "aircraft"
        and any(
            weapon.speed and weapon.range / weapon.speed > TICKS_PER_SECOND
            for weapon in _aimed_at(kind, target)
        )
    )


def _strength(kind: ActorType, against: ActorType, crowding: float) -> float:
    """Lanchester's square law, for as many as the same money buys, with a bonus for range."""
    if not (damage := damage_per_second(kind, against)):
        return 0
    if against.category == "infantry":
        damage *= crowding
    if _misses(kind, against):
        damage /= 2
    cells = 0 if kind.weapons[0].melee else _range_against(kind, against)
    return damage * kind.health * (cells + 1) / max(kind.cost, 1) ** 2


def counters(kind: ActorType, candidates: Iterable[ActorType]) -> tuple[str, ...]:
    """The ground units that clearly beat it for the same money, best first."""
    if not is_armed(kind) or kind.category == "ship":
        return ()
    advantages, crowding = {}, crowd_factor(kind)
    for other in candidates:
        is_regular = not other.build_limit and "hide" not in other.abilities
        if other.category in ("infantry", "vehicle") and other.id != kind.id and is_regular:
            # A slow shell also lands among its own side once the two have met.
            if _misses(other, kind) or not (ours := _strength(other, kind, 1)):
                continue
            theirs = _strength(kind, other, crowding)
            if kind.is_structure and _range_against(other, kind) > _range_against(kind, other):
                theirs = 0
            if ours > CLEAR_ADVANTAGE * theirs:
                advantages[other.id] = (ours / theirs if theirs else float("inf"), ours)
    return tuple(sorted(advantages, key=advantages.__getitem__, reverse=True)[:COUNTERS_SHOWN])
