"""Commands for buildings."""

from decision_ra.commander.command import Command, Rejected, as_integer
from decision_ra.commander.handlers.context import CommandContext
from decision_ra.game.rules import Ability


def named(command: Command) -> object:
    """Models name a building under any of these keys. A target of 0 is a placeholder."""
    written = (command.get(key) for key in ("units", "target", "item"))
    return next((value for value in written if value is not None and as_integer(value) != 0), None)


def select_buildings(command: Command, context: CommandContext, ability: Ability, why: str) -> list[int]:
    units = context.select(command, named(command))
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
    units = select_buildings(command, context, "sell", "cannot be sold")
    units = context.submit(command, "sell", units)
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
    if named(command) is None:
        units = _damaged_buildings(context)
        if not units:
            raise Rejected(
                "nothing_to_do", "No building of yours is damaged. To repair vehicles, name them in `units`."
            )
    else:
        units = context.select(command, named(command))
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
        buildings = context.submit(command, "repair", buildings, on=on)
        done.append(f"{state.describe(buildings)} {'being repaired' if on else 'no longer being repaired'}.")
    if vehicles:
        try:
            done.append(_send_to_depot(command, context, vehicles, on=on))
        except Rejected as refusal:
            if not buildings:
                raise
            command.fall_short(f"Left out: {state.describe(vehicles)}. {refusal}")
    if on and not state.seen.credits:
        command.remarks.append("You have no credits, so the repairs wait until some come in.")
    return " ".join(done)


def _send_to_depot(command: Command, context: CommandContext, vehicles: list[int], *, on: bool) -> str:
    if not on:
        raise Rejected("bad_field", "To call vehicles back from a depot, give them another order.")
    vehicles = context.order(command, "repair", vehicles)
    return f"{context.state.describe(vehicles)} to a depot."


def power_down(command: Command, context: CommandContext) -> str:
    down = command.flag("on", default=True)
    units = select_buildings(command, context, "power_down", "cannot be switched off")
    units = context.submit(command, "power_down", units, on=down)
    return f"{context.state.describe(units)} {'switched off' if down else 'working again'}."
