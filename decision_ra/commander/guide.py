"""Builds the Guide from an engine's rules and map, with a few words on what each item is for."""

from typing import Any

from decision_ra.commander.combat import (
    attack_table,
    counters,
    crowd_factor,
    damage_table,
    handicapped,
    is_armed,
    reach,
    splash,
    volley,
)
from decision_ra.commander.overview import has_room_for_ships, overview
from decision_ra.commander.schema import COMMAND_TYPES
from decision_ra.commander.terrain import Terrain, centre, squared_distance
from decision_ra.commander.view import Guide, Item, PowerGuide, Product, TargetClass
from decision_ra.game.base import STEPS_PER_CELL, TICKS_PER_SECOND, Cell
from decision_ra.game.rules import Ability, ActorType, Faction, Rules

_CATEGORY_ORDER = ("building", "defense", "wall", "infantry", "vehicle", "aircraft", "ship", "other")

ARTILLERY_RANGE = 9

# What the numbers in the rules do not show.
_REMARKS = {
    "kenn": "dogs only",
    "ss": "fights only ships",
    "gap": "hides ground near it; needs power",
    "mgg": "hides ground near it",
    "mrj": "turns missiles aside",
    "medi": "heals infantry",
    "mech": "repairs vehicles",
    "e7": "`attack` blows up a building",
    "mnly": "`deploy` lays 1 of 5 anti-vehicle mines",
    "spy": (
        "`enter` a soldier for a disguise (dogs and spies see through it), a refinery to steal credits, "
        "a power plant for a 20s outage, a barracks or factory to get veterans, a superweapon to reset it"
    ),
    "thf": "only vehicles; `enter` a refinery to steal credits",
    "dtrk": "explodes on `deploy`, `attack` (buildings only) or death, killing all infantry within 9",
    "qtnk": "`deploy` destroys it and 1/3 of the hp of vehicles and buildings within 7",
    "4tnk": "range 4.8 at vehicles and buildings",
    "truk": "useless",
    "tsla": "needs power",
    "sam": "needs power",
    "agun": "needs power",
}
NEUTRALS = {
    "oilb": "pays 100 credits every 15s",
    "hosp": "heals your infantry everywhere",
    "fcom": "lets you build around it",
    "miss": "sees 10 cells",
}
_TELEPORT = "teleports the vehicles in `units` to x, y for 16s, killing passengers. They must stand within"
_POWERS = {
    "spy_plane": "briefly shows the ground at x, y",
    "paratroopers": "drops 3 e1 and 2 e3 at x, y",
    "parabombs": "drops 10 bombs in a line across x, y",
    "invulnerability": "for 16s, protects vehicles and buildings within 1 of x, y or `units`",
    "chronoshift": f"{_TELEPORT} 1 of their middle",
    "advanced_chronoshift": f"{_TELEPORT} 2 of their middle",
    "atom_bomb": "16s later, destroys most things within 3 and infantry within 12, yours too",
    "gps_satellite": "adds nothing to briefings",
}
# The rules do not list it, since no building of a side's own gives it.
_SONAR_PULSE = PowerGuide(
    id="sonar_pulse",
    building="spy in a spen",
    charge_seconds=30,
    effect="for 10s, shows submarines within 10 of x, y, in water that is in sight",
)
_ABILITIES: dict[Ability, str] = {"harvest": "harvester", "capture": "can `capture`", "hide": "can hide"}
_MAKES = {"building": "buildings", "defense": "defences", "vehicle": "vehicles", "ship": "ships"}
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


def make_guide(
    rules: Rules,
    faction: str,
    terrain: Terrain,
    max_ticks: int,
    enemy_faction: str | None = None,
    handicaps: tuple[int, int] = (0, 0),
) -> Guide:
    """Without the enemy's faction, the items of every faction are in play."""
    enemies = [rules.factions[enemy_faction]] if enemy_faction else list(rules.factions.values())
    neutrals = _neutral_buildings(rules, terrain)
    in_play = _in_play(rules, [rules.factions[faction], *enemies], terrain) | neutrals.keys()
    tech = rules.factions[faction].tech
    made = {item for other in rules.factions.values() for item in other.tech}
    made |= {into for item in made if (into := rules.actors[item].deploys_into)}
    made |= NEUTRALS.keys() & rules.actors.keys() | neutrals.keys()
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
    own, enemy = handicaps
    ours = [handicapped(kind, own) for kind in kinds if kind.id in tech]
    theirs = {
        kind.id: Item(
            **_figures(kind, enemy, own),
            countered_by=counters(handicapped(kind, enemy), ours),
            in_play=kind.id in in_play,
        )
        for kind in kinds
    }
    products = {
        kind.id: Product(
            **_figures(rules.actors[kind.id], own, enemy),
            countered_by=theirs[kind.id].countered_by,
            in_play=kind.id in in_play,
            queue=kind.queue,
            build_seconds=seconds(kind.build_ticks),
            power=kind.power,
            needs=tech[kind.id],
            limit=kind.build_limit,
            can_power_down="power_down" in kind.abilities,
            decoy=kind.decoy,
            enemy_has=any(kind.id in other.tech for other in enemies),
        )
        for kind in ours
    }
    return Guide(
        faction=rules.factions[faction].name,
        starting_credits=rules.starting_credits,
        cell_credits=rules.cell_credits,
        max_ticks=max_ticks,
        handicap=own,
        enemy_handicap=enemy,
        map=overview(terrain).model_copy(update={"neutral_buildings": neutrals}),
        products=products,
        foreign={kind.id: theirs[kind.id] for kind in kinds if kind.id not in tech and not kind.decoy},
        enemy_products={item: theirs[item] for item in products} if own != enemy else {},
        commands=tuple(name for name in COMMAND_TYPES if name not in rules.absent_orders),
        enemy_faction=enemies[0].name if enemy_faction else None,
        support_powers=_support_powers(rules.factions[faction], enemies, in_play),
    )


def _in_play(rules: Rules, factions: list[Faction], terrain: Terrain) -> set[str]:
    """A captured building makes only what its first owner could, so no third faction's items can occur."""
    kinds = [rules.actors[item] for faction in factions for item in faction.tech]
    on_land = [kind for kind in kinds if kind.category != "ship" and "ship" not in kind.produces]
    if len(on_land) < len(kinds) and not has_room_for_ships(terrain):
        kinds = on_land
    return {item for kind in kinds for item in (kind.id, kind.deploys_into) if item}


def _neutral_buildings(rules: Rules, terrain: Terrain) -> dict[str, tuple[Cell, ...]]:
    places: dict[str, list[Cell]] = {}
    for building in terrain.map.neutrals:
        places.setdefault(building.type, []).append(centre(rules.actors[building.type], building.cell))
    return {
        item: tuple(sorted(cells, key=lambda cell: squared_distance(cell, terrain.start)))
        for item, cells in places.items()
    }


def _support_powers(own: Faction, enemies: list[Faction], in_play: set[str]) -> tuple[PowerGuide, ...]:
    powers: dict[str, PowerGuide] = {}
    for faction in (own, *enemies):
        for power in faction.support_powers:
            told = PowerGuide(
                id=power.id,
                building=power.building,
                charge_seconds=seconds(power.charge_ticks),
                effect=_POWERS.get(power.id, "its effect is not known; aim it with x, y"),
                enemy_only=faction is not own,
            )
            powers.setdefault(power.id, told)
        if "spen" in in_play and any(item.startswith("spy") for item in faction.tech):
            sonar = _SONAR_PULSE.model_copy(update={"enemy_only": faction is not own})
            powers.setdefault(sonar.id, sonar)
    return tuple(powers.values())


def _figures(plain: ActorType, handicap: int, target_handicap: int) -> dict[str, Any]:
    # Neutral buildings are told as they stand on the map.
    kind = plain if plain.id in NEUTRALS else handicapped(plain, handicap)
    shot, reload_seconds = volley(kind, target_handicap)
    return {
        **kind.model_dump(include={"id", "name", "category", "cost", "health", "armor"}),
        "role": role(plain),
        "remarks": remarks(plain),
        "speed": round(kind.speed * TICKS_PER_SECOND / STEPS_PER_CELL, 1),
        "range": round(reach(kind), 1),
        "damage": damage_table(kind, target_handicap),
        "sight": round(kind.sight / STEPS_PER_CELL, 1),
        "min_range": round(min((weapon.min_range for weapon in kind.weapons), default=0) / STEPS_PER_CELL, 1),
        "damage_per_attack": attack_table(kind, target_handicap),
        "rearm_seconds": seconds(kind.rearm_ticks) if kind.weapons else 0,
        "damage_per_shot": shot,
        "reload_seconds": reload_seconds,
        "splash": splash(kind, target_handicap),
    }


def role(kind: ActorType) -> str:
    if kind.id in NEUTRALS:
        return NEUTRALS[kind.id]
    if kind.decoy:
        return "DECOY, which does nothing"
    optional = {
        _fighting_role(kind): is_armed(kind),
        "area damage": splash(kind),
        "blocks the way": kind.category == "wall",
        "supplies power": kind.power > 0,
    }
    parts = [*(text for text, applies in optional.items() if applies), *remarks(kind)]
    return "; ".join(parts) or ("unlocks technology" if kind.is_structure else "unarmed")


def remarks(kind: ActorType) -> tuple[str, ...]:
    repairs = "heal" in kind.abilities and kind.is_structure
    optional = {
        **{text: ability in kind.abilities for ability, text in _ABILITIES.items()},
        "artillery": reach(kind) >= ARTILLERY_RANGE and kind.category == "vehicle",
        f"makes {' and '.join(_MAKES.get(queue, queue) for queue in kind.produces)}": kind.produces,
        f"repairs {'ships' if 'ship' in kind.produces else 'vehicles'}": repairs,
        f"deploys into {kind.deploys_into}": kind.deploys_into and not kind.is_structure,
        f"comes with a {kind.comes_with}": kind.comes_with,
        f"stores {kind.storage}": kind.storage and kind.is_structure,
        f"carries {kind.cargo}": kind.cargo and not kind.is_structure,
        _REMARKS.get(kind.id.split(".")[0], ""): True,
    }
    return tuple(text for text, applies in optional.items() if text and applies and not kind.decoy)


def _fighting_role(kind: ActorType) -> str:
    worth = {name: damage * _WEIGHT[name] for name, damage in damage_table(kind).items()}
    if not worth:
        return "fights ships"
    least = 0.6 * max(worth.values())
    worth["infantry"] = worth.get("infantry", 0) * crowd_factor(kind)
    targets = [text for name, text in _TARGET_NAMES.items() if worth.get(name, 0) >= least]
    return "all-round" if len(targets) > 2 else f"best against {', '.join(targets)}"
