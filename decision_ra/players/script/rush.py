"""script:rush: everything into infantry, and at the enemy before it has tanks."""

from decision_ra.players.script import base
from decision_ra.players.script.army import Army
from decision_ra.players.script.plan import Plan

FIRST_WAVE = 1500
QUEUE_SECONDS = 12
RIFLES_PER_ROCKET = 4


def play(plan: Plan) -> None:
    barracks = plan.ours("barr", "tent")
    base.deploy(plan)
    base.follow(plan, [("powr", 1), (barracks, 1), ("proc", 1), (barracks, 2), ("proc", 2)], QUEUE_SECONDS)
    base.maintain(plan)
    if plan.can_order("e1") and plan.seconds_queued("infantry") < QUEUE_SECONDS:
        plan.order("e1", RIFLES_PER_ROCKET)
        if plan.total("e1") > 2 * RIFLES_PER_ROCKET and plan.can_order("e3"):
            plan.order("e3")
    army = Army(plan)
    if army.gathered >= FIRST_WAVE:
        plan.memory["attacking"] = 1
    elif army.gathered < FIRST_WAVE // 3:
        plan.memory["attacking"] = 0
    if plan.memory.get("attacking"):
        army.attack()
    elif raiders := army.raiders():
        plan.think("Driving off the raiders.")
        army.send(raiders[0].cell)
    else:
        plan.think(f"Massing infantry: {army.gathered} of the {FIRST_WAVE} that a wave needs.")
        army.gather(plan.waypoint(2))
