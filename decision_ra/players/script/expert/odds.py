"""Who would win a fight, estimated from the figures in the guide."""

from collections import Counter
from collections.abc import Callable, Iterable
from math import sqrt

from decision_ra.commander.guide import ARTILLERY_RANGE
from decision_ra.commander.view import Cluster, Force, Item, TargetClass
from decision_ra.players.script.turn import ScriptTurn

Troops = Counter[str]
"""How many there are of each type."""
_Side = list[tuple[Item, int]]

USUAL_RANGE = 5
MOST_RANGE_BONUS = 1.5
MOST_DAMAGE = 6000
"""Higher figures come from weapons that waste most of their damage."""
LEAST_DAMAGE = 50
AREA_DAMAGE = 4
"""Artillery and defences hit about this many soldiers with each shot."""
CROWD = 30
"""Of more soldiers than this, ever fewer get within range."""
CERTAIN = 10.0


def is_fighter(item: Item) -> bool:
    return bool(item.damage) and item.category in ("infantry", "vehicle")


def armed(turn: ScriptTurn, clusters: Iterable[Cluster | Force]) -> Troops:
    """The armed ground units among them."""
    troops = Troops()
    for cluster in clusters:
        for some in cluster.members:
            if (item := turn.item(some.type)) and is_fighter(item):
                troops[some.type] += some.count
    return troops


def value(turn: ScriptTurn, troops: Troops) -> int:
    return sum(item.cost * count for item, count in _items(turn.item, troops))


def describe(turn: ScriptTurn, troops: Troops) -> str:
    """The two types that are worth most, as in "12 Rifle Infantry and 2 Heavy Tank"."""
    ranked = sorted(_items(turn.item, troops), key=lambda entry: (-entry[0].cost * entry[1], entry[0].id))
    return " and ".join(f"{count} {item.name}" for item, count in ranked[:2]) or "an enemy"


def odds(turn: ScriptTurn, ours: Troops, theirs: Troops) -> float:
    """By Lanchester's square law: at 2, the enemy would need twice its numbers for an even fight."""
    we, they = _items(turn.item, ours), _items(turn.guide.enemy_item, theirs)
    if not we or not they:
        return CERTAIN if we or not they else 0
    return sqrt(_seconds_to_destroy(they, we) / _seconds_to_destroy(we, they))


def _items(look_up: Callable[[str], Item | None], troops: Troops) -> _Side:
    return [(item, count) for kind, count in sorted(troops.items()) if count > 0 and (item := look_up(kind))]


def _seconds_to_destroy(shooters: _Side, targets: _Side) -> float:
    soldiers = sum(count for item, count in shooters if item.category == "infantry")
    in_range = sqrt(CROWD / max(soldiers, CROWD))
    firing = [(item, count * (in_range if item.category == "infantry" else 1)) for item, count in shooters]
    health = Counter[TargetClass]()
    for item, count in targets:
        health[_target_class(item)] += item.health * count
    return sum(
        total / sum(_damage(item, target) * count for item, count in firing)
        for target, total in health.items()
    )


def _damage(item: Item, target: TargetClass) -> float:
    """A longer range counts as more damage, because more units can fire, and they fire first."""
    damage = min(max(item.damage.get(target, 0), LEAST_DAMAGE), MOST_DAMAGE)
    if target == "infantry" and item.range >= ARTILLERY_RANGE:
        damage *= AREA_DAMAGE
    return damage * min(max(item.range, 1) / USUAL_RANGE, MOST_RANGE_BONUS) ** 2


def _target_class(item: Item) -> TargetClass:
    if item.category == "infantry":
        return "infantry"
    return "heavy" if item.armor == "heavy" else "light"
