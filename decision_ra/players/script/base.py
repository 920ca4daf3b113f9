"""Running the base: what every script that plays does alike."""

from math import dist

from decision_ra.game.base import Cell
from decision_ra.players.script.plan import Plan

MIN_FIELD = 8
WORTH_A_REFINERY = 35
SHORT_DRIVE = 13
CONTESTED = 8
REPAIR_BELOW = 90


def deploy(plan: Plan) -> None:
    """The first MCV deploys at the start, and a later one by fresh ore."""
    for mcv in plan.idle("mcv")[:1]:
        if plan.owned("fact"):
            field = fresh_ore(plan)
            plan.think("The MCV founds an outpost.")
            plan.command("deploy", field or plan.waypoint(3), units=mcv)
        else:
            plan.think("Deploying the MCV.")
            # After a failure, some other spot is tried each time.
            spot = plan.guide.map.start if plan.view.turn % 2 == 0 else plan.waypoint(1)
            plan.command("deploy", spot if plan.view.turn > 1 else None, units=mcv)
            plan.expect("fact")


def ore_in_reach(plan: Plan) -> int:
    return sum(ore.size for ore in plan.view.ore if _is_served(plan, ore.cell))


def fresh_ore(plan: Plan) -> Cell | None:
    """The best field without a refinery that is not on the enemy's side."""
    drives = {
        field.cell: field.from_you
        for field in plan.guide.map.ore_fields
        if field.from_you and field.from_you <= (field.from_enemy or field.from_you) + CONTESTED
    }
    fields = [
        ore
        for ore in plan.view.ore
        if ore.cell in drives and ore.size >= WORTH_A_REFINERY and not _is_served(plan, ore.cell)
    ]
    return max(fields, key=lambda ore: ore.size / drives[ore.cell]).cell if fields else None


def _is_served(plan: Plan, field: Cell) -> bool:
    return any(b.type == "proc" and dist(b.cell, field) <= SHORT_DRIVE for b in plan.view.buildings)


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
    idle = plan.idle("harv")
    fields = [ore.cell for ore in view.ore if ore.size >= MIN_FIELD]
    if idle and fields and plan.owned("proc"):
        plan.think("Idle harvesters go to the nearest field that still has ore.")
        plan.command("harvest", min(fields, key=lambda cell: dist(cell, plan.guide.map.start)), units=idle)
