"""Commands that keep working over several turns."""

from decision_ra.commander.command import Command, Rejected
from decision_ra.commander.handlers import units
from decision_ra.commander.handlers.context import CommandContext
from decision_ra.commander.schema import MAX_WAIT


def wait(command: Command, context: CommandContext) -> str:
    if context.state.interface_version < 2:
        raise Rejected("unknown_command", "There is no such command.")
    turns = command.count(1, MAX_WAIT, zero_is_blank=False)
    if context.wait_turns:
        command.remarks.append("This replaces the earlier wait.")
    context.wait_turns = turns
    return f"up to {turns} turn{'s' * (turns > 1)}."


def move(command: Command, context: CommandContext) -> str:
    """`move` and `attack_move`, with or without `together`."""
    state = context.state
    together = state.interface_version >= 2 and command.flag("together", default=False)
    earlier = len(state.accepted)
    outcome = units.move(command, context)
    orders = state.accepted[earlier:]
    if not (together and orders and (goal := orders[0].cell)):
        return outcome
    sent = {actor for order in orders for actor in order.actors}
    kinds = {unit: state.kind(actor) for unit, actor in state.own.items() if actor.id in sent}
    on_land = [unit for unit, kind in kinds.items() if kind.category in ("infantry", "vehicle")]
    if apart := [unit for unit in kinds if unit not in on_land]:
        command.fall_short(f"Only ground units keep together, so {state.describe(apart)} go at full speed.")
    if not on_land:
        return outcome
    behind = context.marches.start([state.own[unit].id for unit in on_land], goal)
    if late := [unit for unit in on_land if state.own[unit].id in behind]:
        command.remarks.append(f"Too far behind to be waited for, and following: {state.describe(late)}.")
    return f"{outcome.removesuffix('.')}, together."
