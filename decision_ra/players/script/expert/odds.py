"""Who would win a fight, estimated from the figures in the guide."""

from collections import Counter
from collections.abc import Iterable
from math import sqrt

from decision_ra.commander.view import Cluster, Force, Item, TargetClass
from decision_ra.players.script.turn import ScriptTurn

Troops = Counter[str]
"""How many there are of each type."""

USUAL_RANGE = 5
MOST_RANGE_BONUS = 1.5
ARTILLERY_RANGE = 9
MOST_DAMAGE = 6000
"""Higher figures come from weapons that waste most of their damage."""
LEAST_DAMAGE = 50
AREA_DAMAGE = 3
"""Artillery and defences hit about this many soldiers with each shot."""
CERTAIN = 10.0


def armed(turn: ScriptTurn, clusters: Iterable[Cluster | Force]) -> Troops:
    """The armed ground units among them."""
    troops = Troops()
    for cluster in clusters:
        for some in cluster.members:
            item = turn.item(some.type)
            if item and item.damage and item.category in ("infantry", "vehicle"):
                troops[some.type] += some.count
    return troops


def value(turn: ScriptTurn, troops: Troops) -> int:
    return sum(item.cost * count for item, count in _items(turn, troops))


def describe(turn: ScriptTurn, troops: Troops) -> str:
    """The two types that are worth most, as in "12 Rifle Infantry and 2 Heavy Tank"."""
    ranked = sorted(_items(turn, troops), key=lambda entry: (-entry[0].cost * entry[1], entry[0].id))
    return " and ".join(f"{count} {item.name}" for item, count in ranked[:2])


def odds(turn: ScriptTurn, ours: Troops, theirs: Troops) -> float:
    """By Lanchester's square law: at 2, the enemy would need twice its numbers for an even fight."""
    we, they = _items(turn, ours), _items(turn, theirs)
    if not we or not they:
        return CERTAIN if we or not they else 0
    return sqrt(_seconds_to_destroy(they, we) / _seconds_to_destroy(we, they))


def best_counter(turn: ScriptTurn, choices: Iterable[str], ours: Troops, theirs: Troops) -> str | None:
    """The unit that improves the odds most for its price."""
    now = odds(turn, ours, theirs)

    def gain(item: str) -> float:
        return (odds(turn, ours + Troops([item]), theirs) - now) / turn.guide.products[item].cost

    return max(choices, key=gain, default=None)


def _items(turn: ScriptTurn, troops: Troops) -> list[tuple[Item, int]]:
    return [
        (item, count) for kind, count in sorted(troops.items()) if count > 0 and (item := turn.item(kind))
    ]


def _seconds_to_destroy(shooters: list[tuple[Item, int]], targets: list[tuple[Item, int]]) -> float:
    health = Counter[TargetClass]()
    for item, count in targets:
        health[_target_class(item)] += item.health * count
    return sum(
        total / sum(_damage(item, target) * count for item, count in shooters)
        for target, total in health.items()
    )


def _damage(item: Item, target: TargetClass) -> float:
    """A longer range counts as more damage, because more units can fire, and they fire first."""
    damage = min(max(item.damage.get(target, 0), LEAST_DAMAGE), MOST_DAMAGE)
    if target == "infantry" and (item.range >= ARTILLERY_RANGE or item.category == "defense"):
        damage *= AREA_DAMAGE
    return damage * min(max(item.range, 1) / USUAL_RANGE, MOST_RANGE_BONUS) ** 2


def _target_class(item: Item) -> TargetClass:
    if item.category == "aircraft":
        return "air"
    if item.category == "infantry":
        return "infantry"
    return "heavy" if item.armor == "heavy" else "light"
