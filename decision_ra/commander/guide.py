"""Builds the Guide from an engine's rules and map."""

from typing import Any

from decision_ra.commander.combat import counters, damage_table, reach
from decision_ra.commander.overview import overview
from decision_ra.commander.roles import NEUTRALS, role
from decision_ra.commander.schema import COMMAND_TYPES
from decision_ra.commander.terrain import Terrain
from decision_ra.commander.view import Guide, Item, Product
from decision_ra.game.base import STEPS_PER_CELL, TICKS_PER_SECOND
from decision_ra.game.rules import ActorType, Rules

_CATEGORY_ORDER = ("building", "defense", "wall", "infantry", "vehicle", "aircraft", "ship", "other")


def seconds(ticks: int) -> int:
    """Rounded up, so that only what is due now shows as 0."""
    return -(-ticks // TICKS_PER_SECOND)


def make_guide(rules: Rules, faction: str, terrain: Terrain, max_ticks: int) -> Guide:
    tech = rules.factions[faction].tech
    made = {item for other in rules.factions.values() for item in other.tech}
    made |= {into for item in made if (into := rules.actors[item].deploys_into)}
    made |= NEUTRALS.keys() & rules.actors.keys()
    kinds = sorted(
        (rules.actors[item] for item in made),
        key=lambda kind: (
            kind.queue != "building",
            _CATEGORY_ORDER.index(kind.category),
            kind.decoy,
            kind.cost,
            kind.id,
        ),
    )
    ours = [kind for kind in kinds if kind.id in tech]
    products = {
        kind.id: Product(
            **_figures(kind, ours),
            queue=kind.queue,
            build_seconds=seconds(kind.build_ticks),
            power=kind.power,
            needs=tech[kind.id],
            limit=kind.build_limit,
        )
        for kind in ours
    }
    return Guide(
        faction=rules.factions[faction].name,
        starting_credits=rules.starting_credits,
        max_ticks=max_ticks,
        map=overview(terrain),
        products=products,
        foreign={k.id: Item(**_figures(k, ours)) for k in kinds if k.id not in tech and not k.decoy},
        commands=tuple(name for name in COMMAND_TYPES if name not in rules.absent_orders),
    )


def _figures(kind: ActorType, ours: list[ActorType]) -> dict[str, Any]:
    return {
        **kind.model_dump(include={"id", "name", "category", "cost", "health", "armor"}),
        "role": role(kind),
        "speed": round(kind.speed * TICKS_PER_SECOND / STEPS_PER_CELL, 1),
        "range": round(reach(kind), 1),
        "damage": damage_table(kind),
        "countered_by": counters(kind, ours),
    }
