"""What needs the player's attention now."""

from collections.abc import Sequence
from math import dist, inf

from decision_ra.commander.placement import SitePlanner
from decision_ra.commander.production import ProductionQueues
from decision_ra.commander.schema import MAX_COMMANDS, MAX_NOTES
from decision_ra.commander.state import SideState, spans
from decision_ra.commander.terrain import cell_text
from decision_ra.commander.view import Ore, OreField
from decision_ra.game.base import Cell
from decision_ra.records.log import Answer
from decision_ra.system.text import one_line

MAX_ALERT = 220
NEARLY_FULL = 0.9
LOW_CREDITS = 20
NOTABLE_WOUND = 5
EXPECTED = {"out_of_credits", "power_ahead"}
"""The keys of the alerts that only follow from the player's own orders, and so end no `wait`."""
RUNNING_OUT = 0.2
"""The share of a field's cells that is left when the player is warned."""
GOOD = 0.5
"""A field is recommended only with more than this share of its cells."""
MIDDLE = 1.1
"""A field that is up to so many times further from the player than from the enemy is not the enemy's."""
ENEMY_NEARBY = 12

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


def ore_text(field: Ore) -> str:
    """As in `1 now + 62 (216s ago)`."""
    fresh, stale = field.size - field.stale, f"{field.stale} ({field.age}s ago)"
    if not (field.stale or field.age):
        return str(fresh)
    return f"{fresh} now + {stale}" if fresh else stale


class FriendlyFire:
    """The engines report only the hits of others, so any other loss of health is the player's own doing."""

    def __init__(self, state: SideState) -> None:
        self._state = state
        self._health: dict[int, int] = {}

    def warnings(self) -> dict[str, str]:
        """Call once for each briefing."""
        state, before = self._state, self._health
        self._health = {actor.id: actor.health for actor in state.seen.own}
        hit = {event.actor for event in state.events if event.kind == "attacked"}
        hurt = [key for key, health in self._health.items() if before.get(key, 0) - health >= NOTABLE_WOUND]
        hurt = [key for key in hurt if key not in hit]
        return {"friendly_fire": f"Your own shells or splash hurt {state.name(hurt)}."} if hurt else {}


class OreWatch:
    """Warns once about each field that is the nearest to one of the player's refineries."""

    def __init__(self, state: SideState, fields: Sequence[OreField]) -> None:
        self._state = state
        self._first_sizes = {field.cell: field.size for field in fields}
        self._on_own_side = {
            field.cell
            for field in fields
            if field.from_you is not None and field.from_you <= MIDDLE * (field.from_enemy or inf)
        }
        self._warned: set[Cell] = set()

    def warnings(self, fields: Sequence[Ore]) -> list[str]:
        state = self._state
        low = [field for field in fields if field.size <= RUNNING_OUT * self._first_sizes[field.cell]]
        refineries = [
            state.position(a) for a in state.seen.own if low and "refine" in state.kind(a).abilities
        ]
        home = {_nearest(fields, refinery) for refinery in refineries}
        found = []
        for field in low:
            if field in home and field.cell not in self._warned:
                self._warned.add(field.cell)
                text = (
                    f"The ore field at {cell_text(field.cell)} is running out: "
                    f"of {self._first_sizes[field.cell]} cells it has {ore_text(field)}."
                )
                if others := [other for other in fields if other not in home and self._is_good(other)]:
                    spare = _nearest(others, field.cell)
                    text += " The nearest good field on your side with no refinery "
                    text += f"is at {cell_text(spare.cell)}, with {ore_text(spare)}."
                found.append(text)
        return found

    def _is_good(self, field: Ore) -> bool:
        state = self._state
        taken = any(
            other.owner == "enemy"
            and state.kind(other).is_structure
            and dist(other.cell, field.cell) <= ENEMY_NEARBY
            for other in state.seen.others
        )
        is_rich = field.size > GOOD * self._first_sizes[field.cell]
        return is_rich and field.cell in self._on_own_side and not taken


def _nearest(fields: Sequence[Ore], cell: Cell) -> Ore:
    return min(fields, key=lambda field: dist(field.cell, cell))


def power_forecast(production: ProductionQueues) -> str:
    """For the alert and for the result of `build` alike."""
    ahead = production.power_ahead()
    dip = f", and may be {min(ahead)} before that" if min(ahead) < ahead[-1] else ""
    return f"Power will be {ahead[-1]:+} when all ordered so far is built{dip}. A plant should come first."


def _about_base(state: SideState, production: ProductionQueues) -> dict[str, str]:
    found = {}
    if not any("building" in state.kind(item).produces for item in production.expected()):
        has_mcv = any(state.kind(actor).deploys_into for actor in state.seen.own)
        carried = any(state.kind(rider.type).deploys_into for rider, _ in state.aboard.values())
        advice = (
            "deploy your" if has_mcv else "unload and deploy your" if carried else "to build, you need an"
        )
        found["no_yard"] = f"You have no construction yard: {advice} MCV."
    if state.seen.power_outage:
        found["outage"] = "POWER OUTAGE: a spy got into one of your plants. The power comes back by itself."
    elif state.seen.power_drained > state.seen.power_provided:
        coming = any(state.kind(item).power > 0 for item in production.ordered("building"))
        advice = "A power plant is ordered." if coming else "Build a power plant."
        found["low_power"] = f"LOW POWER: production is slow and powered defences are off. {advice}"
    elif min(production.power_ahead()) < 0:
        found["power_ahead"] = power_forecast(production)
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
    carried = [rider.type for rider, _ in state.aboard.values()]
    if not any("refine" in kind.abilities for kind in kinds):
        if any(kind.is_structure for kind in kinds):
            found["no_refinery"] = "You have no refinery, so no income."
    elif not harvesters and not any(
        state.kind(item).comes_with or "harvest" in state.kind(item).abilities
        for item in production.ordered("building") + production.ordered("vehicle") + carried
    ):
        found["no_harvester"] = "You have no harvester, so no income."
    if idle := [unit for unit, actor in harvesters.items() if actor.activity == "idle"]:
        found["idle_harvesters"] = f"Idle harvesters: {spans(idle[:8])}. Send them to a field with `harvest`."
    if seen.storage and seen.stored >= NEARLY_FULL * seen.storage:
        found["storage_full"] = (
            "Ore storage is nearly full, and what does not fit is lost. Spend more, or build a silo."
        )
    if seen.credits < LOW_CREDITS and any(production.queues.values()):
        found["out_of_credits"] = "Out of credits: your queues advance only as fast as ore comes in."
    return found
