"""Commands for the base: production, buildings and support powers."""

from decision_ra.commander.command import Command, Rejected, as_integer, fold, quote
from decision_ra.commander.guide import seconds
from decision_ra.commander.handlers.context import CommandContext
from decision_ra.commander.production import PendingItem, describe_needs
from decision_ra.commander.schema import MAX_BUILD_COUNT, MAX_QUEUE_LENGTH, MAX_TRAIN_COUNT
from decision_ra.commander.terrain import cell_text, middle, squared_distance
from decision_ra.game.base import Cell
from decision_ra.game.observation import SupportPower
from decision_ra.game.rules import Ability, ActorType

NEXT_TO_BASE = 8


def produce(command: Command, context: CommandContext) -> str:
    """Serves `build` and `train` alike, since the item says which is meant."""
    state, production = context.state, context.production
    kind = state.kind(state.names.item(command.text("item")))
    most = MAX_BUILD_COUNT if kind.is_structure else MAX_TRAIN_COUNT
    count = command.count(1, most, zero_is_blank=kind.is_structure)
    near = command.optional_cell(state.terrain) if kind.is_structure else None
    _check_tech(kind, context)
    count = _allowed_count(count, kind, command, context)
    ahead = len(production.ordered(kind.queue))
    production.pending += [PendingItem(kind.id, near) for _ in range(count)]
    if near and _is_far_from_base(near, context):
        command.remarks.append(
            f"{cell_text(near)} is far from your base, so it goes on that side of the base."
        )
    if kind.power < 0 and (spare := production.power_ahead()[-1]) < 0:
        command.remarks.append(f"Power will then be {spare}; a plant should come before it.")
    if "ship" in kind.produces and not state.sites(kind.id):
        command.remarks.append(
            "It needs water next to your base, and has no site now; it will block the queue."
        )
    if kind.decoy:
        command.remarks.append(f"Note that {kind.id} is a decoy and does nothing.")
    if waits_for := production.holds()[-1][1]:
        return f"{count} {kind.id} held, waiting for {waits_for}."
    return f"{count} {kind.id} queued" + (f", with {ahead} more in that queue." if ahead else ".")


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


def _is_far_from_base(cell: Cell, context: CommandContext) -> bool:
    state = context.state
    return not context.production.deploying and all(
        squared_distance(cell, state.position(actor)) > NEXT_TO_BASE**2
        for actor in state.seen.own
        if state.kind(actor).is_structure
    )


def cancel(command: Command, context: CommandContext) -> str:
    state, production = context.state, context.production
    kind = state.kind(state.names.item(command.text("item")))
    wanted = command.count(MAX_QUEUE_LENGTH, MAX_QUEUE_LENGTH, zero_is_blank=True)
    count = min(wanted, production.ordered(kind.queue).count(kind.id))
    if not count:
        raise Rejected("nothing_to_do", f"No {kind.id} is queued or held. QUEUES shows what is.")
    withdrawn = production.withdraw(kind.id, count)
    if count > withdrawn and (refusal := production.cancel(kind.id, count - withdrawn)):
        if not withdrawn:
            raise Rejected.by_engine(refusal)
        command.fall_short(f"The others stay: {refusal.reason}.")
        count = withdrawn
    context.prune(command)
    return f"{count} {kind.id}; {production.ordered(kind.queue).count(kind.id)} left in the queue."


def _named(command: Command) -> object:
    """Models name a building under any of these keys. A target of 0 is a placeholder."""
    written = (command.get(key) for key in ("units", "target", "item"))
    return next((value for value in written if value is not None and as_integer(value) != 0), None)


def _buildings(command: Command, context: CommandContext, ability: Ability, why: str) -> list[int]:
    units = context.select(command, _named(command))
    return context.keep(command, units, lambda actor: ability in context.state.kind(actor).abilities, why)


def _damaged_buildings(context: CommandContext) -> list[int]:
    return [
        unit
        for unit, actor in context.state.own.items()
        if (kind := context.state.kind(actor)).is_structure
        and "repair" in kind.abilities
        and actor.health < 100
        and actor.id not in context.production.sold
    ]


def sell(command: Command, context: CommandContext) -> str:
    state, production = context.state, context.production
    units = _buildings(command, context, "sell", "cannot be sold")
    context.send("sell", units)
    production.sold.update(state.own[unit].id for unit in units)
    standing = production.standing()
    kinds = [state.kind(item) for item in standing]
    if not any(kind.queue == "building" or kind.produces or kind.deploys_into for kind in kinds):
        command.remarks.append("That leaves you no building, which loses the game.")
    if lost := [item for item in production.started() if production.lacks(item, standing)]:
        command.remarks.append(f"That cancels the queued {', '.join(lost)}.")
        for queue in production.queues.values():
            queue[:] = [entry for entry in queue if entry.item not in lost]
    context.prune(command)
    return f"{state.describe(units)}."


def repair(command: Command, context: CommandContext) -> str:
    state = context.state
    on = command.flag("on", default=True)
    if _named(command) is None:
        units = _damaged_buildings(context)
        if not units:
            raise Rejected(
                "nothing_to_do", "No building of yours is damaged. To repair vehicles, name them in `units`."
            )
    else:
        units = context.select(command, _named(command))
        units = context.keep(
            command, units, lambda actor: actor.health < 100, "is not damaged", "nothing_to_do"
        )
        units = context.keep(
            command,
            units,
            lambda actor: "repair" in state.kind(actor).abilities or state.kind(actor).category != "infantry",
            "cannot be repaired",
        )
    buildings = [unit for unit in units if state.kind(state.own[unit]).is_structure]
    vehicles = [unit for unit in units if unit not in buildings]
    done = []
    if buildings:
        context.send("repair", buildings, on=on)
        done.append(f"{state.describe(buildings)} {'being repaired' if on else 'no longer being repaired'}.")
    if vehicles:
        try:
            done.append(_send_to_depot(command, context, vehicles, on=on))
        except Rejected as refusal:
            if not buildings:
                raise
            command.fall_short(f"Left out: {state.describe(vehicles)}. {refusal}")
    return " ".join(done)


def _send_to_depot(command: Command, context: CommandContext, vehicles: list[int], *, on: bool) -> str:
    if not on:
        raise Rejected("bad_field", "To call vehicles back from a depot, give them another order.")
    context.order(command, "repair", vehicles)
    return f"{context.state.describe(vehicles)} to a depot."


def rally(command: Command, context: CommandContext) -> str:
    state, production = context.state, context.production
    cell = command.cell(state.terrain)
    if _named(command) is None:
        production.rally, production.rallied = cell, set(production.sold)
        return f"every barracks and factory, future ones too, to {cell_text(cell)}."
    units = _buildings(command, context, "rally", "has no rally point; name a barracks or a factory")
    context.send("rally", units, cell=cell)
    production.rallied.update(state.own[unit].id for unit in units)
    return f"{state.describe(units)} to {cell_text(cell)}."


def power_down(command: Command, context: CommandContext) -> str:
    down = command.flag("on", default=True)
    units = _buildings(command, context, "power_down", "cannot be switched off")
    context.send("power_down", units, on=down)
    return f"{context.state.describe(units)} {'switched off' if down else 'working again'}."


def support_power(command: Command, context: CommandContext) -> str:
    state = context.state
    power = _find_power(
        command.text("name" if command.get("item") is None and command.get("name") else "item"), context
    )
    if power.id in context.powers_used:
        raise Rejected("not_ready", f"{power.name} was used earlier in this reply.")
    if power.remaining_ticks:
        raise Rejected("not_ready", f"{power.name} is ready in {seconds(power.remaining_ticks)}s.")
    cell = command.cell(state.terrain)
    source = None
    if command.get("units") is not None:
        source = middle([state.own[unit].cell for unit in context.select(command)])
    context.send("support_power", [], item=power.id, cell=cell, source=source)
    context.powers_used.add(power.id)
    return f"{power.name} at {cell_text(cell)}."


def _find_power(word: str, context: CommandContext) -> SupportPower:
    powers = context.state.seen.support_powers
    for power in powers:
        if fold(word) in (fold(power.id), fold(power.name)):
            return power
    if not powers:
        raise Rejected(
            "missing_prerequisite", "You have no support power. They come with advanced buildings."
        )
    raise Rejected(
        "unknown_item",
        f"You have no power {quote(word)}. Yours: {', '.join(power.name for power in powers)}.",
    )
