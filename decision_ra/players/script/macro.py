"""script:macro: a strong economy first, then one army that grows until it can roll over the enemy."""

from decision_ra.commander.geometry import place
from decision_ra.players.script import base
from decision_ra.players.script.army import Army
from decision_ra.players.script.plan import Plan

QUEUE_SECONDS = 10
HARVESTERS = 8
ATTACK_STRENGTH = 14000
RICH = 1500


def play(plan: Plan) -> None:
    army = Army(plan)
    base.deploy(plan)
    _build(plan)
    base.maintain(plan)
    _train_vehicles(plan, army)
    _train_infantry(plan, army)
    _fight(plan, army)


def _build(plan: Plan) -> None:
    barracks = plan.ours("barr", "tent")
    goals = [("powr", 1), ("proc", 1), (barracks, 1), ("proc", 2), ("weap", 1), ("proc", 3)]
    if plan.owned("harv") >= 5:
        goals += [("fix", 1), ("dome", 1), ("proc", 4)]
    if plan.view.economy.credits > RICH and plan.owned("fix"):
        goals += [
            (barracks, 2),
            ("dome", 1),
            ("weap", 2),
            (plan.ours("stek", "atek"), 1),
            (barracks, 3),
            ("weap", 3),
        ]
    base.follow(plan, goals, QUEUE_SECONDS)
    base.secure_power(plan)


def _train_vehicles(plan: Plan, army: Army) -> None:
    if not plan.owned("weap") or plan.seconds_queued("vehicle") >= QUEUE_SECONDS:
        return
    tank, artillery = plan.ours("3tnk", "2tnk"), plan.ours("v2rl", "arty")
    wanted = [
        ("mcv", not plan.total("fact") and not plan.total("mcv")),
        (
            "harv",
            plan.total("harv") + plan.queue("building").count("proc") < HARVESTERS and not army.raiders(),
        ),
        (artillery, plan.total(artillery) * 3 < plan.total(tank) * 2),
        ("4tnk", plan.total("4tnk") * 2 < plan.total(tank)),
        (tank, True),
    ]
    for item, is_wanted in wanted:
        if is_wanted and item in plan.view.can_train:
            plan.think(f"The factory makes a {plan.name(item)}.")
            plan.order(item)
            return


def _train_infantry(plan: Plan, army: Army) -> None:
    if "e1" not in plan.view.can_train or plan.seconds_queued("infantry") >= QUEUE_SECONDS:
        return
    growing = plan.owned("harv") < 5 and plan.view.economy.credits < RICH
    if growing and plan.total("e1") >= 6 and not army.raiders():
        return
    plan.order("e1", 3)
    if plan.total("e3") * 2 < plan.total("e1") - 6 and "e3" in plan.view.can_train:
        plan.order("e3", 2)


def _fight(plan: Plan, army: Army) -> None:
    memory = plan.memory
    needed = ATTACK_STRENGTH + 3000 * min(memory.get("failed", 0), 3)
    home = plan.waypoint(2)
    raiders = army.raiders()
    if army.gathered >= needed and not raiders:
        memory["attacking"] = 1
    elif memory.get("attacking") and (army.gathered < needed // 3 or army.opposition() > 1.3 * army.gathered):
        plan.think("The attack has run out of strength: falling back.")
        memory["attacking"] = 0
        memory["failed"] = memory.get("failed", 0) + 1
        army.send(home, "move")
        return
    if memory.get("attacking"):
        army.attack()
    elif raiders:
        plan.think(f"Defending against the enemy at {place(raiders[0].cell)}.")
        army.send(raiders[0].cell)
    else:
        plan.think(f"Gathering: the army is worth {army.gathered} of the {needed} that an attack needs.")
        army.gather(home)
