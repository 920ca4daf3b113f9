"""The rules as players are told them, with what the real game has and this engine lacks."""

from functools import cache

from decision_ra.engines.lite import figures
from decision_ra.engines.lite.kinds import KINDS, Gun, Kind
from decision_ra.game.rules import Ability, ActorType, Category, Faction, QueueName, Rules, Weapon
from decision_ra.game.setup import DEFAULT_FACTION

NO_SUPPORT_POWERS = "the lite engine has no support powers"

_ABSENT = {
    "the lite engine has no aircraft": (
        "afld, afld.ukraine, airfield, hpad, helipad, mig, mig attack plane, yak, yak attack plane, hind, "
        "heli, longbow, mh60, black hawk, tran, chinook, sam, sam site, agun, aa gun"
    ),
    "the lite engine has no ships": (
        "spen, sub pen, syrd, naval yard, ss, submarine, msub, missile submarine, dd, destroyer, ca, "
        "cruiser, pt, gunboat, lst, transport"
    ),
    NO_SUPPORT_POWERS: "iron, iron curtain, mslo, missile silo, pdox, chronosphere",
    "the lite engine has no walls or mines": (
        "fenc, wire fence, brik, concrete wall, sbag, sandbag wall, mnly, minelayer"
    ),
    "the lite engine has no such special unit": "thf, thief, truk, supply truck, qtnk, mad tank",
    "the lite engine has no faction but Russia": (
        "tent, allied barracks, atek, allied tech center, pbox, pillbox, hbox, camo pillbox, gun, turret, "
        "gap, gap generator, 1tnk, light tank, 2tnk, medium tank, jeep, ranger, arty, artillery, medi, "
        "medic, mech, mechanic, spy, british spy, e7, tanya, mgg, mobile gap generator, mrj, "
        "mobile radar jammer, ctnk, chrono tank, stnk, phase transport, dtrk, demolition truck, "
        "spy.england"
    ),
}
_ABILITIES: dict[str, tuple[Ability, ...]] = {
    "mcv": ("deploy",),
    "harv": ("harvest",),
    "e6": ("capture",),
    "fact": ("base",),
    "proc": ("refine",),
    "barr": ("rally",),
    "kenn": ("rally",),
    "weap": ("rally",),
    "fix": ("rally", "heal"),
    **dict.fromkeys(figures.NEED_POWER, ("power_down",)),
}
_BY_CATEGORY: dict[Category, tuple[Ability, ...]] = {
    "building": ("sell", "repair"),
    "defense": ("sell", "repair"),
    "infantry": ("board",),
    "vehicle": ("repair",),
}


def abilities(kind: Kind) -> tuple[Ability, ...]:
    return _ABILITIES.get(kind.id, ()) + _BY_CATEGORY[kind.category]


@cache
def rules() -> Rules:
    tech = {kind.id: kind.needs for kind in KINDS.values() if kind.queue}
    return Rules(
        actors={kind.id: _actor_type(kind) for kind in KINDS.values()},
        factions={DEFAULT_FACTION: Faction(id=DEFAULT_FACTION, name="Russia", tech=tech)},
        starting_credits=figures.STARTING_CREDITS,
        cell_credits={sort: value * figures.MOST_BALES[sort] for sort, value in figures.BALE_VALUE.items()},
        absent_items={name: reason for reason, names in _ABSENT.items() for name in names.split(", ")},
        absent_orders={"support_power": NO_SUPPORT_POWERS},
    )


def _actor_type(kind: Kind) -> ActorType:
    made: list[QueueName] = [item.queue for item in KINDS.values() if item.queue and item.producer == kind.id]
    return ActorType(
        id=kind.id,
        name=kind.name,
        category=kind.category,
        queue=kind.queue,
        cost=kind.cost,
        build_ticks=kind.ticks,
        health=kind.health,
        armor=kind.armor,
        speed=kind.speed,
        sight=kind.sight,
        power=kind.power,
        storage=kind.storage,
        cargo=figures.APC_SEATS if kind.id == "apc" else 0,
        footprint=kind.footprint,
        exits=kind.exits,
        produces=tuple(dict.fromkeys(made)),
        deploys_into="fact" if kind.id == "mcv" else None,
        comes_with="harv" if kind.id == "proc" else None,
        weapons=tuple(map(_weapon, kind.guns)),
        prone_ticks=figures.PRONE_TICKS if kind.on_foot and kind.id != "dog" else 0,
        abilities=abilities(kind),
    )


def _weapon(gun: Gun) -> Weapon:
    only_hits: tuple[Category, ...] = ()
    if gun.id in figures.ONLY_AT_INFANTRY:
        only_hits = ("infantry",)
    elif gun.id in figures.NEVER_AT_INFANTRY:
        only_hits = ("building", "defense", "vehicle")
    return Weapon(
        id=gun.id,
        damage=gun.damage * gun.falloff[0] // 100,
        reload_ticks=gun.reload,
        range=gun.range,
        burst=gun.burst,
        burst_delay_ticks=gun.gap,
        min_range=gun.least,
        charge_ticks={"tesla": gun.windup, "bite": figures.DOG_MEAL_TICKS - gun.reload}.get(gun.look, 0),
        speed=gun.flight,
        melee=gun.look == "bite",
        scatter=0 if gun.look == "missile" else gun.scatter,
        spread=gun.spread,
        falloff=tuple(100 * percent // gun.falloff[0] for percent in gun.falloff) if gun.spread else (),
        versus=gun.versus,
        only_hits=only_hits,
    )
