"""Builds the Guide from an engine's rules and map, with a few words on what each item is for."""

from typing import Any

from decision_ra.commander.combat import counters, damage_table, is_armed, reach
from decision_ra.commander.overview import overview
from decision_ra.commander.schema import COMMAND_TYPES
from decision_ra.commander.terrain import Terrain
from decision_ra.commander.view import Guide, Item, Product, TargetClass
from decision_ra.game.base import STEPS_PER_CELL, TICKS_PER_SECOND
from decision_ra.game.rules import Ability, ActorType, Rules

_CATEGORY_ORDER = ("building", "defense", "wall", "infantry", "vehicle", "aircraft", "ship", "other")

ARTILLERY_RANGE = 9

# What the numbers in the rules do not show.
_REMARKS = {
    "dome": "sees far",
    "kenn": "for dogs only",
    "iron": "support power: makes your vehicles invulnerable for a while",
    "pdox": "support power: teleports your vehicles for a while",
    "mslo": "support power: a nuclear strike",
    "atek": "shows the map once its satellite is up",
    "afld": "rearms planes; gives support powers",
    "hpad": "rearms helicopters",
    "gap": "hides the ground around it",
    "mgg": "hides the ground around it",
    "mrj": "jams radar and turns missiles aside",
    "mech": "mends vehicles",
    "e7": "blows up buildings",
    "mnly": "lays a mine on `deploy`",
    "spy": "`enter` an enemy building to infiltrate it",
    "thf": "`enter` an enemy refinery to steal credits",
    "dtrk": "blows itself up with a huge blast",
    "qtnk": "on `deploy`, destroys itself and damages all vehicles and buildings around",
    "truk": "carries credits to an ally, so useless here",
    "tsla": "does not fire while power is low",
    "sam": "does not fire while power is low",
    "agun": "does not fire while power is low",
}
NEUTRALS = {
    "oilb": "neutral: pays credits to whoever captures it",
    "hosp": "neutral: heals the infantry of whoever captures it",
    "fcom": "neutral: lets whoever captures it build around it",
    "miss": "neutral: sees far for whoever captures it",
}
_ABILITIES: dict[Ability, str] = {
    "harvest": "gathers ore by itself",
    "refine": "turns ore into credits",
    "capture": "can `capture`",
    "hide": "hard to see",
}
_TARGET_NAMES: dict[TargetClass, str] = {
    "infantry": "infantry",
    "light": "light vehicles",
    "heavy": "tanks",
    "building": "buildings",
    "air": "aircraft",
}
# The same damage means more to a target with little health.
_WEIGHT: dict[TargetClass, float] = {"infantry": 2, "light": 1, "heavy": 1.3, "building": 0.9, "air": 1.3}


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


def role(kind: ActorType) -> str:
    if kind.id in NEUTRALS:
        return NEUTRALS[kind.id]
    if kind.decoy:
        return "DECOY: only looks like the real building, and does nothing"
    parts = [_fighting_role(kind)] if is_armed(kind) else []
    parts += [text for ability, text in _ABILITIES.items() if ability in kind.abilities]
    if "heal" in kind.abilities:
        patients = "ships" if "ship" in kind.produces else "vehicles"
        parts.append(f"mends {patients} sent to it with `repair`" if kind.is_structure else "heals")
    optional = {
        "has ammunition for a short attack, then flies home to rearm": kind.category == "aircraft"
        and kind.weapons,
        "blocks the way": kind.category == "wall",
        f"deploys into {kind.deploys_into}": kind.deploys_into and not kind.is_structure,
        f"comes with a free {kind.comes_with}": kind.comes_with,
        f"runs the {' and '.join(kind.produces)} queue": kind.produces,
        "supplies power": kind.power > 0,
        f"stores {kind.storage}": kind.storage and kind.is_structure,
        f"carries {kind.cargo}": kind.cargo,
    }
    parts += [text for text, applies in optional.items() if applies]
    if remark := _REMARKS.get(kind.id.split(".")[0]):
        parts.append(remark)
    return "; ".join(parts) or ("unlocks technology" if kind.is_structure else "unarmed")


def _fighting_role(kind: ActorType) -> str:
    worth = {name: damage * _WEIGHT[name] for name, damage in damage_table(kind).items()}
    if not worth:
        return "fights ships"
    targets = [_TARGET_NAMES[name] for name in worth if worth[name] >= 0.6 * max(worth.values())]
    artillery = "artillery, " if reach(kind) >= ARTILLERY_RANGE and kind.category == "vehicle" else ""
    return f"{artillery}best against {', '.join(targets)}"
