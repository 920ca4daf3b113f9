"""Checks and carries out commands: one function for each type."""

from collections.abc import Callable, Mapping
from typing import Any

from decision_ra.commander.command import Command, Rejected
from decision_ra.commander.handlers import base, lasting, powers, queues, units
from decision_ra.commander.handlers.context import CommandContext
from decision_ra.commander.schema import MAX_COMMANDS, MAX_MESSAGE
from decision_ra.records.log import CommandResult, ResultCode
from decision_ra.system.text import one_line


def _surrender(_command: Command, context: CommandContext) -> str:
    context.surrendered = True
    return "You give up the game."


Handler = Callable[[Command, CommandContext], str]

HANDLERS: dict[str, Handler] = {
    "deploy": units.deploy,
    "build": queues.produce,
    "train": queues.produce,
    "cancel": queues.cancel,
    "move": lasting.move,
    "attack_move": lasting.move,
    "attack": lasting.attack,
    "stop": units.stop,
    "guard": units.guard,
    "stance": units.stance,
    "group": units.group,
    "harvest": units.harvest,
    "capture": units.capture,
    "enter": units.enter,
    "unload": units.unload,
    "sell": base.sell,
    "repair": base.repair,
    "rally": queues.rally,
    "power_down": base.power_down,
    "support_power": powers.support_power,
    "wait": lasting.wait,
    "surrender": _surrender,
}
_TOO_MANY = CommandResult(
    ok=False, code="limit", message=f"Ignored: a reply may hold {MAX_COMMANDS} commands."
)


def execute_commands(
    commands: tuple[Any, ...], context: CommandContext, handlers: Mapping[str, Handler]
) -> list[CommandResult]:
    results = [_execute_one(raw, context, handlers) for raw in commands[:MAX_COMMANDS]]
    return results + [_TOO_MANY] * (len(commands) - len(results))


def _execute_one(raw: Any, context: CommandContext, handlers: Mapping[str, Handler]) -> CommandResult:
    context.number += 1
    try:
        command = Command(raw)
    except Rejected as refusal:
        return CommandResult(ok=False, code=refusal.code, message=one_line(str(refusal), MAX_MESSAGE))
    try:
        if context.surrendered:
            raise Rejected("unavailable", "You have surrendered.")
        for kind, reason in context.state.rules.absent_orders.items():
            if kind == command.type:
                raise Rejected("unavailable", f"Not available: {reason}")
        ok, outcome, remarks = True, handlers[command.type](command, context), command.remarks
        code: ResultCode = "partial" if command.is_partial else "ok"
    except Rejected as refusal:
        ok, outcome, remarks, code = False, str(refusal), [], refusal.code
    parts = [f"{command.type}: {outcome}", *command.ignored(was_refused=not ok), *remarks]
    return CommandResult(ok=ok, code=code, message=one_line(" ".join(parts), MAX_MESSAGE))
