"""What needs the player's attention now."""

from decision_ra.commander.placement import SitePlanner
from decision_ra.commander.production import ProductionQueues
from decision_ra.commander.schema import MAX_COMMANDS, MAX_NOTES
from decision_ra.commander.state import SideState, spans
from decision_ra.records.log import Answer
from decision_ra.system.text import one_line

MAX_ALERT = 200
NEARLY_FULL = 0.9
LOW_CREDITS = 20
OUT_OF_CREDITS = "out_of_credits"

_FAULTS = {
    "unreadable": "Your last reply could not be read. Reply with one JSON object.",
    "truncated": "Your last reply was cut off. Think and write less.",
    "timeout": "Your last reply did not come in time.",
}


def about_answer(answer: Answer) -> list[str]:
    notices = []
    if answer.error:
        fault = _FAULTS.get(answer.error, "No reply of yours came through last turn.")
        notices.append(f"{fault} No new commands were given.")
    # Other details are not about the reply, and may name a provider or a wall-clock time.
    if answer.error_detail and answer.error in (None, "unreadable", "truncated"):
        notices.append(answer.error_detail)
    if len(answer.commands) > MAX_COMMANDS:
        notices.append(f"Only your first {MAX_COMMANDS} commands were carried out: that is the limit.")
    if answer.notes and len(answer.notes) > MAX_NOTES:
        notices.append(f"Your notes were cut to {MAX_NOTES} characters.")
    return notices


def alerts(state: SideState, production: ProductionQueues) -> dict[str, str]:
    """Each alert under a key that stays the same while its cause lasts. A new key ends a `wait`."""
    found = {notice: notice for notice in state.notices}
    found |= _about_base(state, production) | _about_economy(state, production)
    return {key: one_line(alert, MAX_ALERT) for key, alert in found.items()}


def _about_base(state: SideState, production: ProductionQueues) -> dict[str, str]:
    found = {}
    if not any("building" in state.kind(item).produces for item in production.expected()):
        has_mcv = any(state.kind(actor).deploys_into for actor in state.seen.own)
        found["no_yard"] = (
            f"You have no construction yard: {'deploy your' if has_mcv else 'to build, you need an'} MCV."
        )
    if state.seen.power_drained > state.seen.power_provided:
        coming = any(state.kind(item).power > 0 for item in production.ordered("building"))
        advice = "A power plant is ordered." if coming else "Build a power plant."
        found["low_power"] = f"LOW POWER: production is slow and powered defences are off. {advice}"
    elif (spare := min(production.power_ahead())) < 0:
        found["power_ahead"] = (
            f"Power will be {spare} as your ordered buildings go up, unless a plant comes before them."
        )
    for item in production.ready():
        if not production.site(item, SitePlanner(state)):
            found[f"no_room_{item}"] = (
                f"{item} is ready but there is no room for it, and it blocks its queue. "
                "Cancel it, or make room: move units, sell a building or deploy an MCV."
            )
    return found


def _about_economy(state: SideState, production: ProductionQueues) -> dict[str, str]:
    seen = state.seen
    found = {}
    harvesters = {
        unit: actor for unit, actor in state.own.items() if "harvest" in state.kind(actor).abilities
    }
    kinds = [state.kind(item) for item in production.expected()]
    if not any("refine" in kind.abilities for kind in kinds):
        if any(kind.is_structure for kind in kinds):
            found["no_refinery"] = "You have no refinery, so no income."
    elif not harvesters and not any(
        state.kind(item).comes_with or "harvest" in state.kind(item).abilities
        for item in production.ordered("building") + production.ordered("vehicle")
    ):
        found["no_harvester"] = "You have no harvester, so no income."
    if idle := [unit for unit, actor in harvesters.items() if actor.activity == "idle"]:
        found["idle_harvesters"] = f"Idle harvesters: {spans(idle[:8])}. Send them to a field with `harvest`."
    if seen.storage and seen.stored >= NEARLY_FULL * seen.storage:
        found["storage_full"] = (
            "Ore storage is nearly full, and what does not fit is lost. Spend more, or build a silo."
        )
    if seen.credits < LOW_CREDITS and any(production.queues.values()):
        found[OUT_OF_CREDITS] = "Out of credits: your queues advance only as fast as ore comes in."
    return found
