"""Running the base: what every script that plays does alike."""

from math import dist

from decision_ra.players.script.plan import Plan

MIN_FIELD = 8
REPAIR_BELOW = 90


def deploy(plan: Plan) -> None:
    """Turn the MCV into a construction yard, at the start or else on open ground along the route."""
    for force in plan.view.forces:
        for some in force.members:
            if some.type == "mcv" and force.activity == "idle" and not plan.owned("fact"):
                plan.think("Deploying the MCV.")
                spot = plan.waypoint(1 + plan.view.turn % 3) if plan.view.turn > 1 else None
                plan.command("deploy", spot, units=some.ids[0])
                plan.expect("fact")


def follow(plan: Plan, goals: list[tuple[str, int]], seconds: int) -> None:
    """Keep the building queue busy for that long with the first goals not yet met, adding power as needed."""
    for item, count in goals:
        if plan.seconds_queued("building") >= seconds:
            return
        if plan.total(item) >= count or not plan.can_order(item):
            continue
        secure_power(plan, -plan.guide.products[item].power)
        plan.think(f"Next building: {plan.name(item)}.")
        plan.order(item)


def secure_power(plan: Plan, wanted: int = 0) -> None:
    plant = "apwr" if plan.owned("dome") and plan.can_order("apwr") else "powr"
    if plan.spare_power() < wanted and plan.can_order(plant):
        plan.think("Power would run short, so a plant comes first.")
        plan.order(plant)


def maintain(plan: Plan) -> None:
    view = plan.view
    damaged = [b.id for b in view.buildings if b.health < REPAIR_BELOW and not b.repairing]
    if damaged:
        plan.think("Repairing the damage.")
        plan.command("repair", units=damaged)
    idle = [
        unit
        for force in view.forces
        if force.activity == "idle"
        for some in force.members
        if some.type == "harv"
        for unit in some.ids
    ]
    fields = [ore.cell for ore in view.ore if ore.size >= MIN_FIELD]
    if idle and fields and plan.owned("proc"):
        plan.think("Idle harvesters go to the nearest field that still has ore.")
        plan.command("harvest", min(fields, key=lambda cell: dist(cell, plan.guide.map.start)), units=idle)
