"""script:macro."""

from decision_ra.players.script.plan import Plan


def play(plan: Plan) -> None:
    if not plan.owned("fact") and plan.owned("mcv"):
        plan.command("deploy", units="mcv")
        plan.expect("fact")
    for item in ("powr", plan.ours("barr", "tent"), "proc", "weap"):
        if not plan.total(item) and plan.can_order(item):
            plan.order(item)
    if plan.can_order("e1") and len(plan.queue("infantry")) < 3:
        plan.order("e1", 3)
    if plan.view.army_value > 1500:
        plan.command("attack_move", plan.guide.map.enemy_start, units="army")
    plan.think("Building up, then attacking.")
