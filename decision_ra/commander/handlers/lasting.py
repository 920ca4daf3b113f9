"""Commands that keep working between turns, or over several."""

from collections.abc import Callable
from functools import wraps

from decision_ra.commander.command import Command, Rejected, as_number, quote, suggest
from decision_ra.commander.handlers import units
from decision_ra.commander.handlers.context import CommandContext
from decision_ra.commander.hunts import Hunt, known_targets
from decision_ra.commander.schema import MAX_WAIT
from decision_ra.commander.terrain import middle, squared_distance


def wait(command: Command, context: CommandContext) -> str:
    turns = command.count(1, MAX_WAIT, zero_is_blank=False)
    if context.wait_turns:
        command.remarks.append("This replaces the earlier wait.")
    context.wait_turns = turns
    return f"up to {turns} turn{'s' * (turns > 1)}."


def _may_retreat(
    handler: Callable[[Command, CommandContext], str],
) -> Callable[[Command, CommandContext], str]:
    @wraps(handler)
    def watched(command: Command, context: CommandContext) -> str:
        percent = command.percentage("retreat_below")
        earlier = context.state.orders.last_serial
        outcome = handler(command, context)
        if percent is None:
            return outcome
        context.retreats.watch(context.state.orders.since(earlier), percent)
        return f"{outcome} They retreat below {percent}% of their value now."

    return watched


@_may_retreat
def move(command: Command, context: CommandContext) -> str:
    """`move` and `attack_move`, with or without `together`."""
    state = context.state
    together = command.flag("together", default=False)
    earlier = state.orders.last_serial
    outcome = units.move(command, context)
    sent = state.orders.since(earlier)
    if not (together and sent and (goal := next(iter(sent.values())).order.cell)):
        return outcome
    kinds = {actor.id: state.kind(actor) for actor in state.own.values() if actor.id in sent}
    on_land = [unit for unit, kind in kinds.items() if kind.category in ("infantry", "vehicle")]
    if others := [unit for unit in kinds if unit not in on_land]:
        command.fall_short(f"Only ground units keep together, so {state.name(others)} go at full speed.")
    if not on_land:
        return outcome
    march = context.marches.start(on_land, goal)
    pacers = [unit for unit in on_land if march.units[unit].sets_pace]
    if late := [unit for unit in on_land if unit not in pacers]:
        command.remarks.append(f"Too far behind to be waited for, and following: {state.name(late)}.")
    if march.route and (far := [u for u in pacers if not march.is_near(context.marches.origin(march, u))]):
        command.remarks.append(f"Far from the rest, and taking their own way: {state.name(far)}.")
    return f"{outcome.removesuffix('.')}, together."


@_may_retreat
def attack(command: Command, context: CommandContext) -> str:
    """On one enemy, or on a type."""
    state, word = context.state, command.get("target")
    if isinstance(word, list | tuple) and len(word) == 1:
        word = word[0]
    if not isinstance(word, str) or as_number(word) is not None:
        return units.attack(command, context)
    if not (types := state.names.meanings(word)):
        advice = suggest(word, state.enemy_types) or " Give one id or one type from the briefing."
        raise Rejected("bad_field", f"The target {quote(word)} is neither an id nor a type.{advice}")
    if not (targets := known_targets(state, types)):
        raise Rejected(
            "no_such_target", f"No enemy {'/'.join(types)} is in sight. Use attack_move to find one."
        )
    selected = context.select(command)
    here = middle([state.own[unit].cell for unit in selected])
    first = min(targets, key=lambda target: squared_distance(state.position(target), here))
    earlier = state.orders.last_serial
    selected = context.order(command, "attack", selected, target=first.id)
    serials = {unit: step.serial for unit, step in state.orders.since(earlier).items()}
    context.hunts.under_way.append(Hunt(types, serials))
    return f"{state.describe(selected)} on {first.type}, nearest first, of {len(targets)} known."
