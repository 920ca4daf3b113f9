"""Renders a View as the briefing's text, and shortens it until it is within the length limit."""

from collections.abc import Iterable

from decision_ra.commander.alerts import ore_text
from decision_ra.commander.shortening import cut, without_detachments
from decision_ra.commander.state import spans, tally
from decision_ra.commander.terrain import cell_text
from decision_ra.commander.view import (
    Batch,
    Building,
    Cause,
    Cluster,
    Detachment,
    Discovery,
    Force,
    Happening,
    Members,
    Power,
    QueueView,
    View,
)
from decision_ra.game.base import TICKS_PER_SECOND, Cell, clock

_EVENTS = {
    "lost": "you lost",
    "attacked": "came under fire:",
    "killed": "you saw the enemy lose",
    "captured": "you captured",
    "completed": "completed",
}
_BLAMES = {"unseen": "an unseen attacker", "own": "your own side's fire or explosions", "capture": "capture"}
_TASKS = {"getting_repairs": "going for repairs", "coming_out": "just coming out"}
_BEFORE_TARGET = {"rearming": "at", "getting_repairs": "at", "landing": "at", None: "with"}
_OWNERS = {"own": "your", "enemy": "an enemy", "neutral": "a neutral"}
_GAINS = {
    "credits": "you stole {credits} credits",
    "power_outage": "the enemy has no power for 20s",
    "power_reset": "its support power must charge again from the start",
    "sonar": "you gain the Sonar Pulse support power",
    "veteran_infantry": "your new infantry will be veterans",
    "veteran_vehicles": "your new vehicles will be veterans",
    "veteran_aircraft": "your new aircraft will be veterans",
    None: "it gave you nothing",
}

_WAKE_REASONS = {
    "contact": "contact with the enemy",
    "loss": "a loss",
    "empty_queue": "an idle queue, with credits to spend",
    "idle_army": "troops in the field that have finished their orders",
    "power_ready": "a support power being ready",
    "alert": "a new alert",
}

# Each list's share of the briefing. The one furthest above its share is cut first.
_SHARES = {
    "alerts": 6,
    "results": 10,
    "events": 7,
    "discoveries": 2,
    "queues": 6,
    "unlocks": 2,
    "support_powers": 3,
    "buildings": 7,
    "forces": 12,
    "enemies": 8,
    "remembered": 2,
    "enemy_buildings": 6,
    "neutral_buildings": 1,
}


def render_briefing(view: View) -> tuple[str, View]:
    """The text, and the View with the same cuts, so that a program is told no more than a model."""
    own_actors = sum(view.building_counts.values()) + sum(view.unit_counts.values())
    max_characters = 5999 if own_actors <= 100 else 9999
    steps = dict.fromkeys(_SHARES, 0)
    while True:
        parts = _sections(view)
        text = "\n".join(filter(None, parts.values()))
        lists = [field for field in _SHARES if getattr(view, field)]
        if len(text) < max_characters or not lists:
            return text, view
        if (shorter := without_detachments(view)) != view:
            view = shorter
            continue
        field = max(lists, key=lambda name: (len(parts[name]) + 1) / _SHARES[name])
        view = cut(view, field, steps[field])
        steps[field] += 1


def _sections(view: View) -> dict[str, str]:
    """The briefing's parts in order, each under the name of the View's field that it lists."""

    def block(field: str, title: str, lines: Iterable[str], empty: str | None = None) -> tuple[str, str]:
        listed = [f"- {line}" for line in lines]
        if left_out := view.omitted.get(field):
            listed.append(f"- ({left_out} more not shown)")
        if not listed:
            return field, f"{title}: {empty}" if empty else ""
        return field, "\n".join([f"{title}:", *listed])

    results = [f"{r.number}. {'ok' if r.ok else 'REFUSED'} {r.message}" for r in view.results]
    unlocks = [f"{unlock.building} -> {' '.join(unlock.items)}" for unlock in view.unlocks]
    ore = ", ".join(f"{cell_text(field.cell)} {ore_text(field)}" for field in view.ore)
    return dict(
        [
            ("heading", _heading(view)),
            ("waited", _waited(view)),
            block("alerts", "ALERTS", view.alerts),
            block("results", "YOUR LAST COMMANDS", results),
            block("events", "SINCE LAST TURN", map(_event, view.events)),
            block("discoveries", "ALSO LEARNED", map(_discovery, view.discoveries)),
            block("queues", "QUEUES", map(_queue, view.queues), "none"),
            ("can_build", _line("CAN BUILD", " ".join(view.can_build))),
            ("can_train", _line("CAN TRAIN", " ".join(view.can_train))),
            block("unlocks", "UNLOCKS NEXT", _joined(unlocks)),
            block("support_powers", "SUPPORT POWERS", _joined(map(_power, view.support_powers))),
            block("buildings", "YOUR BUILDINGS", _buildings(view.buildings, view.building_counts), "none"),
            ("units", f"YOUR UNITS: {tally(view.unit_counts) or 'none'}. Army value {view.army_value}."),
            ("groups", _line("GROUPS", ", ".join(f"{name} ({size})" for name, size in view.groups.items()))),
            (
                "rally_groups",
                _line("NEW UNITS JOIN", ", ".join(map(_rally_group, view.rally_groups.items()))),
            ),
            block("forces", "YOUR FORCES", map(_force, view.forces)),
            block("enemies", "ENEMY UNITS IN SIGHT", map(_cluster, view.enemies), "none"),
            block("remembered", "ENEMY UNITS SEEN EARLIER", map(_cluster, view.remembered)),
            block("enemy_buildings", "ENEMY BUILDINGS", _buildings(view.enemy_buildings), "none known"),
            ("enemy_types", _line("ENEMY TYPES SEEN SO FAR", " ".join(view.enemy_types))),
            block("neutral_buildings", "NEUTRAL BUILDINGS", _buildings(view.neutral_buildings)),
            ("ore", _line("ORE CELLS LEFT", ore)),
            ("notes", f"YOUR NOTES: {view.notes or 'none'}"),
        ]
    )


def _line(title: str, text: str) -> str:
    return f"{title}: {text}" if text else ""


def _joined(parts: Iterable[str]) -> list[str]:
    line = "; ".join(parts)
    return [line] if line else []


def _heading(view: View) -> str:
    money, ledger = view.economy, view.ledger
    return (
        f"TURN {view.turn} | tick {view.tick} | clock {clock(view.tick)} | "
        f"{clock(view.seconds_left * TICKS_PER_SECOND)} left\n"
        f"Credits {money.credits} | income {money.income}/min over the last minute | "
        f"queues still to pay {money.owed} | ore stored {money.stored} of {money.storage}\n"
        f"Power {money.power_provided - money.power_drained:+} "
        f"({money.power_provided} provided, {money.power_drained} drained)\n"
        f"Your score {ledger.score} and value destroyed {ledger.value_destroyed}, "
        f"counting only kills that you saw | value lost {ledger.value_lost}"
    )


def _waited(view: View) -> str:
    if not (view.waited or view.woken_by):
        return ""
    reasons = ", ".join(_WAKE_REASONS[reason] for reason in view.woken_by)
    ending = f"Woken by: {reasons}." if reasons else "Nothing woke you."
    return f"YOU WAITED {view.waited} turn{'s' * (view.waited != 1)}. {ending}"


def _power(power: Power) -> str:
    when = f"in {power.seconds_left}s" if power.seconds_left else "READY"
    return f"{power.name} ({power.id}) {when}" + ", PAUSED while its building has no power" * power.paused


def _rally_group(entry: tuple[str, tuple[int, ...]]) -> str:
    name, buildings = entry
    return name + (f" (from {spans(buildings)})" if buildings else "")


def _event(event: Happening) -> str:
    where = f" {_place(event.cell, event.spread, 'near')}" if event.cell else ""
    verb = "to" if event.kind == "lost" else "hit by"
    if [cause.count for cause in event.causes] == [sum(event.types.values())]:
        why = f", {verb} {_cause(event.causes[0])}"
    else:
        why = "".join(f"; {cause.count} {verb} {_cause(cause)}" for cause in event.causes)
    return f"{_EVENTS[event.kind]} {tally(event.types)}{where}{why}"


def _cause(cause: Cause) -> str:
    if cause.blame == "own" and cause.type:
        return f"a shot or explosion caused by your own {cause.type}"
    who = _BLAMES.get(cause.blame) or f"enemy {cause.type}"
    return who + (f" from the {'/'.join(cause.directions)}" if cause.directions else "")


def _discovery(found: Discovery) -> str:
    building = f"{found.type}{f' #{found.id}' if found.id else ''} at {cell_text(found.cell)}"
    if found.kind == "gone":
        return f"the enemy's {building} is gone: sold, or destroyed out of your sight"
    if found.kind == "robbed":
        return f"the enemy stole credits from your {building}"
    return f"you infiltrated the enemy's {building}: {_GAINS[found.gain].format(credits=found.credits)}"


def _place(cell: Cell, spread: int, word: str = "at") -> str:
    return f"{f'within {spread} cells of' if spread else word} {cell_text(cell)}"


def _apart(detachments: tuple[Detachment, ...]) -> str:
    places = (
        f"{_ids(some.ids, some.count) or some.count} {_place(some.cell, some.spread)}" for some in detachments
    )
    return f"; but far from the rest: {' and '.join(places)}" if detachments else ""


def _ids(ids: tuple[int, ...], count: int) -> str:
    return spans(ids) + ",…" * (len(ids) < count) if ids else ""


def _queue(queue: QueueView) -> str:
    parts = list(map(_batch, queue.batches))
    if parts and queue.progress is not None:
        which = "first " if queue.batches[0].count > 1 else ""
        parts[0] += f" ({which}{queue.progress}% done, {queue.seconds_left}s to go)"
    if queue.more:
        parts.append(f"{queue.more} more")
    repeats = f"; repeats {', '.join(map(_batch, queue.repeats))}" if queue.repeats else ""
    return f"{queue.name}: {', '.join(parts) or 'EMPTY'}{repeats}"


def _batch(batch: Batch) -> str:
    return f"{batch.count} {batch.item}" + (f" (held for {batch.waits_for})" if batch.waits_for else "")


def _buildings(buildings: tuple[Building, ...], counts: dict[str, int] | None = None) -> list[str]:
    by_type: dict[str, list[str]] = {item: [] for item in counts or ()}
    for building in sorted(buildings, key=lambda building: building.id):
        by_type.setdefault(building.type, []).append(_building(building))
    return [
        (f"{counts[item]} " if counts and item in counts else "") + f"{item} {', '.join(entries)}".rstrip()
        for item, entries in by_type.items()
    ]


def _building(building: Building) -> str:
    details = {
        f"{building.health}%": building.health < 100,
        "repairing": building.repairing,
        "switched off": building.powered_down,
        f"rally {building.rally and cell_text(building.rally)}": building.rally,
        f"seen {building.age}s ago": building.age,
        f"holding {' and '.join(map(_members, building.cargo))}": building.cargo,
    }
    return " ".join(
        [f"#{building.id} {cell_text(building.cell)}", *(text for text, shown in details.items() if shown)]
    )


def _force(force: Force) -> str:
    target, last, others = force.target, force.waiting_for, force.with_other_orders
    details = {
        _BEFORE_TARGET.get(force.task, ""): target and force.activity == "busy",
        f"{target and target.type} {f'#{target.id}' if target and target.id else 'out of sight'}": target,
        "(out of sight, and perhaps gone)": target and target.id and not target.in_sight,
        f"to {force.destination and cell_text(force.destination)}": force.destination,
        f"then {' '.join(map(cell_text, force.waypoints))}": force.waypoints,
        f"and {force.more_waypoints} more": force.more_waypoints,
        f"(except {others} with another goal: {_ids(force.other_ids, others)})": others,
        f"({force.waiting} waiting{f' for {last.type} #{last.id}' if last else ''})": force.waiting,
        f"(retreats below {force.retreat_below}%)": force.retreat_below,
        f"(gathering for group {force.gathering_for})": force.gathering_for,
        f"on {force.stance}": force.stance,
        f"carrying {force.passengers}": force.passengers,
        f"({'; '.join(map(_members, force.cargo))})": force.cargo,
    }
    verb = _TASKS.get(force.task, force.task) if force.task else force.activity
    doing = " ".join([verb, *(text for text, shown in details.items() if shown and text)])
    group = f" of group {force.group}" if force.group else ""
    where = _place(force.cell, force.spread)
    members = "; ".join(map(_members, force.members))
    return f"{force.label}{group} {where} {doing}: {members}{_apart(force.apart)}"


def _cluster(cluster: Cluster) -> str:
    ages = f"{cluster.age}-{cluster.oldest_age}" if cluster.oldest_age else cluster.age
    when = f" {ages}s ago" if ages else ""
    members = "; ".join(map(_members, cluster.members))
    return f"{_place(cluster.cell, cluster.spread)}{when}: {members}{_apart(cluster.apart)}"


def _members(members: Members) -> str:
    text = f"{members.count} {members.type}"
    if members.ids:
        text += f" {_ids(members.ids, members.count)}"
    if members.health < 100:
        text += f" {members.health}%"
    if members.max_ammo:
        text += f" ammo {members.ammo}/{members.max_ammo}"
    for unit, disguise in members.disguises.items():
        text += f" (#{unit} disguised as {_OWNERS[disguise.owner]} {disguise.type})"
    return text + (f" (hurt {spans(members.hurt)})" if members.hurt else "")
