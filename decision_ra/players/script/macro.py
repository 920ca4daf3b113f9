"""script:macro: a strong economy first, then one army that grows until it can roll over the enemy."""

from math import dist

from decision_ra.commander.geometry import place
from decision_ra.players.script import base
from decision_ra.players.script.army import Army
from decision_ra.players.script.plan import Plan

QUEUE_SECONDS = 10
"""A little more than a turn, so that no queue stands still and none runs far ahead."""
RICH = 1500
FIRST_HARVESTERS = 5
HARVESTERS = 7
GUARD = 6
"""The riflemen that are kept while the economy grows."""
LITTLE_ORE = 70
OUTPOST_REACH = 16
ATTACK_STRENGTH = 14_000
MORE_AFTER_DEFEAT = 3000
OUTNUMBERED = 1.3


def play(plan: Plan) -> None:
    army = Army(plan)
    base.deploy(plan)
    _build(plan)
    _fortify(plan, army)
    base.maintain(plan)
    _train_vehicles(plan, army)
    _train_infantry(plan, army)
    _fight(plan, army)


def _build(plan: Plan) -> None:
    field = base.fresh_ore(plan)
    outposts = [building.cell for building in plan.view.buildings if building.type == "fact"][1:]
    by_outpost = field and any(dist(field, outpost) <= OUTPOST_REACH for outpost in outposts)
    if by_outpost and plan.total("proc") == plan.owned("proc") < HARVESTERS and plan.can_order("proc"):
        plan.think("The outpost gets a refinery.")
        plan.order("proc", near=field)
    barracks, tech = plan.ours("barr", "tent"), plan.ours("stek", "atek")
    goals = [("powr", 1), ("proc", 1), (barracks, 1), ("proc", 2), ("weap", 1), ("proc", 3)]
    if plan.owned("harv") >= FIRST_HARVESTERS:
        goals += [("fix", 1), (barracks, 2), ("dome", 1)]
    if plan.view.economy.credits > RICH and plan.owned("fix"):
        goals += [("weap", 2), ("proc", 4), (tech, 1), (barracks, 3), ("weap", 3)]
    base.follow(plan, goals, QUEUE_SECONDS)
    base.secure_power(plan)


def _fortify(plan: Plan, army: Army) -> None:
    """Only with money to spare, or when raiders outweigh the army."""
    tower = plan.ours("tsla", "gun") if plan.owned("dome") else plan.ours("ftur", "pbox")
    pressed = plan.strength(army.raiders()) > army.strength
    wanted = plan.view.economy.credits > 2 * RICH and plan.owned("weap")
    if (
        (pressed or wanted)
        and tower in plan.view.can_build
        and not plan.queue("defense")
        and plan.total(tower) < 2
    ):
        base.secure_power(plan, -plan.guide.products[tower].power)
        plan.think(f"A {plan.name(tower)} will guard the approach.")
        plan.order(tower)


def _train_vehicles(plan: Plan, army: Army) -> None:
    if plan.seconds_queued("vehicle") >= QUEUE_SECONDS:
        return
    tank, artillery = plan.ours("3tnk", "2tnk"), plan.ours("v2rl", "arty")
    harvesters = plan.total("harv") + plan.queue("building").count("proc")
    expanding = base.ore_in_reach(plan) < LITTLE_ORE and base.fresh_ore(plan) and plan.owned(tank) >= 2
    wanted = [
        ("mcv", not plan.total("mcv") and plan.total("fact") < (2 if expanding else 1)),
        ("harv", harvesters < (2 if army.raiders() else HARVESTERS)),
        (artillery, plan.total(artillery) * 3 < plan.total(tank) * 2),
        ("4tnk", plan.total("4tnk") * 2 < plan.total(tank)),
        (tank, True),
    ]
    for item, is_wanted in wanted:
        if is_wanted and item in plan.view.can_train:
            plan.think(f"The factory starts on: {plan.name(item)}.")
            plan.order(item)
            return


def _train_infantry(plan: Plan, army: Army) -> None:
    if "e1" not in plan.view.can_train or plan.seconds_queued("infantry") >= QUEUE_SECONDS * 2:
        return
    saving = plan.owned("harv") < FIRST_HARVESTERS and plan.view.economy.credits < RICH
    if saving and plan.total("e1") >= GUARD and not army.raiders():
        return
    plan.order("e1", 6 if plan.view.economy.credits > 2 * RICH else 3)
    if plan.total("e3") * 2 < plan.total("e1") - GUARD and "e3" in plan.view.can_train:
        plan.order("e3", 2)


def _fight(plan: Plan, army: Army) -> None:
    memory = plan.memory
    needed = ATTACK_STRENGTH + MORE_AFTER_DEFEAT * min(memory.get("defeats", 0), 3)
    camp = plan.waypoint(4 if plan.owned("fact") + plan.owned("mcv") > 1 else 2)
    raiders = army.raiders()
    beaten = army.gathered < ATTACK_STRENGTH // 3 or army.opposition() > OUTNUMBERED * army.gathered
    if memory.get("attacking") and beaten and not memory.get("searched"):
        plan.think("The attack has run out of strength: falling back.")
        memory |= {"attacking": 0, "defeats": memory.get("defeats", 0) + 1}
        army.send(camp, "move")
    elif memory.get("attacking") or (army.gathered >= needed and not raiders):
        memory["attacking"] = 1
        army.attack()
    elif raiders:
        plan.think(f"Defending against the enemy at {place(raiders[0].cell)}.")
        army.send(raiders[0].cell)
    else:
        if army.forces:
            plan.think(f"Gathering: the army is worth {army.gathered} of the {needed} that an attack needs.")
        else:
            plan.think("The economy comes first.")
        army.gather(camp)
