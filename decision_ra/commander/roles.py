"""What each item is for, in a few words."""

from decision_ra.commander.combat import damage_table, is_armed, reach
from decision_ra.commander.view import TargetClass
from decision_ra.game.rules import Ability, ActorType

ARTILLERY_RANGE = 9

# What no figure in the rules tells.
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
_PREY: dict[TargetClass, str] = {
    "infantry": "infantry",
    "light": "light vehicles",
    "heavy": "tanks",
    "building": "buildings",
    "air": "aircraft",
}
# The same damage means more to a target with little health.
_WEIGHT: dict[TargetClass, float] = {"infantry": 2, "light": 1, "heavy": 1.3, "building": 0.9, "air": 1.3}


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
    prey = [_PREY[name] for name in worth if worth[name] >= 0.6 * max(worth.values())]
    artillery = "artillery, " if reach(kind) >= ARTILLERY_RANGE and kind.category == "vehicle" else ""
    return f"{artillery}best against {', '.join(prey)}"
