"""Commands for the queues, and for where their units go."""

from decision_ra.commander.alerts import power_forecast
from decision_ra.commander.command import Command, Rejected
from decision_ra.commander.handlers.base import named, select_buildings
from decision_ra.commander.handlers.context import CommandContext
from decision_ra.commander.handlers.units import group_name
from decision_ra.commander.placement import SitePlanner, missed_by
from decision_ra.commander.production import PendingItem, Spot, describe_needs
from decision_ra.commander.schema import (
    BUILD_RULE,
    MAX_BUILD_COUNT,
    MAX_GROUPS,
    MAX_QUEUE_LENGTH,
    MAX_TRAIN_COUNT,
)
from decision_ra.commander.state import tally
from decision_ra.commander.terrain import cell_text
from decision_ra.game.rules import ActorType


def produce(command: Command, context: CommandContext) -> str:
    """Serves `build` and `train` alike, since the item says which is meant."""
    state, production = context.state, context.production
    kind = state.kind(state.names.item(command.text("item")))
    most = MAX_BUILD_COUNT if kind.is_structure else MAX_TRAIN_COUNT
    count = command.count(1, most, zero_is_blank=kind.is_structure)
    near = command.optional_cell(state.terrain) if kind.is_structure else None
    _check_tech(kind, context)
    if command.flag("repeat", default=False):
        if not kind.is_structure:
            return _repeat(kind, count, context)
        command.fall_short("Only units repeat, so this is built once.")
    count = _allowed_count(count, kind, command, context)
    ahead = len(production.ordered(kind.queue))
    site = near and SitePlanner(state).choose(kind, state.sites(kind.id), near)
    miss = missed_by(kind, site, near) if near and site else None
    spot = Spot(near, named=site if miss else None) if near else None
    production.pending += [PendingItem(kind.id, spot) for _ in range(count)]
    if miss:
        command.remarks.append(f"The nearest site now is {miss}: {BUILD_RULE}.")
        if any(state.kind(actor).deploys_into for actor in state.seen.own):
            command.remarks.append("If your MCV deploys nearer before this is ready, it goes there.")
    if kind.power < 0 and production.power_ahead()[-1] < 0:
        command.remarks.append(power_forecast(production))
    if "ship" in kind.produces and not state.sites(kind.id):
        command.remarks.append(
            "It needs water next to your base, and has no site now; it will block the queue."
        )
    if kind.decoy:
        command.remarks.append(f"Note that {kind.id} is a decoy and does nothing.")
    if waits_for := production.holds()[-1][1]:
        return f"{count} {kind.id} held, waiting for {waits_for}."
    return f"{count} {kind.id} queued" + (f", with {ahead} more in that queue." if ahead else ".")


def _repeat(kind: ActorType, count: int, context: CommandContext) -> str:
    state, production = context.state, context.production
    counts = production.repeats.counts
    counts[kind.id] = count
    shares = {item: share for item, share in counts.items() if state.kind(item).queue == kind.queue}
    waits_for = production.repeat_waits_for(kind.id)
    return f"the {kind.queue} queue repeats {tally(shares)} until you cancel." + (
        f" {kind.id} waits for {waits_for}." if waits_for else ""
    )


def _check_tech(kind: ActorType, context: CommandContext) -> None:
    state, production = context.state, context.production
    if kind.id not in state.tech and kind.id not in production.buildable:
        for source in state.tech:
            if state.kind(source).deploys_into == kind.id:
                raise Rejected("unavailable", f"A {kind.id} is not built: train a {source} and deploy it.")
        raise Rejected(
            "unavailable",
            f"Your faction cannot make {state.names.label(kind.id)}.{state.names.suggest(kind.name)}",
        )
    if missing := production.unmet(kind.id, production.expected()):
        yard = any("building" in state.kind(choices[0]).produces for choices in missing)
        advice = "Deploy an MCV first" if yard else "Order that first"
        raise Rejected(
            "missing_prerequisite",
            f"{kind.id} needs {describe_needs(missing)}, neither standing nor ordered. {advice}.",
        )


def _allowed_count(count: int, kind: ActorType, command: Command, context: CommandContext) -> int:
    """As many as the queue and the item's own limit allow."""
    ordered = context.production.ordered(kind.queue)
    room = MAX_QUEUE_LENGTH - len(ordered)
    reason = f"the {kind.queue} queue holds at most {MAX_QUEUE_LENGTH} items"
    if kind.build_limit:
        owned = [
            a for a in context.state.seen.own if a.type == kind.id and a.id not in context.production.sold
        ]
        allowed = kind.build_limit - len(owned) - ordered.count(kind.id)
        if allowed < room:
            room, reason = allowed, f"you may have {kind.build_limit} {kind.id}, counting those ordered"
    if room <= 0:
        raise Rejected("limit", f"No more {kind.id} now: {reason}.")
    if room < count:
        command.fall_short(f"Not more, as {reason}.")
    return min(count, room)


def cancel(command: Command, context: CommandContext) -> str:
    state, production = context.state, context.production
    kind = state.kind(state.names.item(command.text("item")))
    keeps_all = command.integer("count") == 0
    wanted = 0 if keeps_all else command.count(MAX_QUEUE_LENGTH, MAX_QUEUE_LENGTH, zero_is_blank=False)
    count = min(wanted, production.ordered(kind.queue).count(kind.id))
    was_repeated = production.repeats.remove(kind.id)
    if keeps_all and not was_repeated:
        raise Rejected(
            "nothing_to_do",
            f"{kind.id} does not repeat, and a `count` of 0 cancels none. Leave it out to cancel all.",
        )
    if not (count or was_repeated):
        raise Rejected("nothing_to_do", f"No {kind.id} is queued or held. QUEUES shows what is.")
    if was_repeated:
        command.remarks.append("It no longer repeats.")
    withdrawn = production.withdraw(kind.id, count)
    if count > withdrawn and (refusal := production.cancel(kind.id, count - withdrawn)):
        if not (withdrawn or was_repeated):
            raise Rejected.by_engine(refusal)
        command.fall_short(f"The others stay: {refusal.reason}.")
        count = withdrawn
    context.prune(command)
    return f"{count} {kind.id}; {production.ordered(kind.queue).count(kind.id)} left in the queue."


def rally(command: Command, context: CommandContext) -> str:
    state = context.state
    group = None if command.get("name") is None else group_name(command, context)
    if group and len({group, *state.groups, *context.rally.groups()}) > MAX_GROUPS:
        raise Rejected("limit", f"You may have {MAX_GROUPS} groups. Reuse a name, or disband one first.")
    cell = command.optional_cell(state.terrain) if group else command.cell(state.terrain)
    if named(command) is None:
        context.rally.set_default(cell, group)
        producers = "every barracks and factory, future ones too,"
    else:
        units = select_buildings(
            command, context, "rally", "has no rally point; name a barracks or a factory"
        )
        if cell:
            context.send("rally", units, cell=cell)
        context.rally.set_own([state.own[unit].id for unit in units], cell, group)
        producers = state.describe(units)
    goals = ([f"group {group}"] if group else []) + ([cell_text(cell)] if cell else [])
    return f"{producers} to {', or while it is empty to '.join(goals)}."
