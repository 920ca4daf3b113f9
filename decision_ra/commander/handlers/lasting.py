"""Commands that keep working over several turns."""

from decision_ra.commander.command import Command, Rejected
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
