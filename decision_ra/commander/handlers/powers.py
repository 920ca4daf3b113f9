"""The command for support powers."""

from collections.abc import Mapping

from decision_ra.commander.command import Command, Rejected, fold, quote, singulars
from decision_ra.commander.guide import seconds
from decision_ra.commander.handlers.context import CommandContext
from decision_ra.commander.terrain import cell_text, middle
from decision_ra.game.observation import SupportPower

_CHRONOSHIFT = ("chronoshift", "chronosphere", "chrono", "pdox", "teleport")
# Players also call a power by its building's name or id, or by an everyday word.
_OTHER_NAMES = {
    "invulnerability": ("ironcurtain", "iron"),
    "chronoshift": _CHRONOSHIFT,
    "advanced_chronoshift": _CHRONOSHIFT,
    "atom_bomb": ("nuke", "abomb", "atomicbomb", "nuclearstrike", "nuclearmissile", "missilesilo", "mslo"),
    "paratroopers": ("paratrooper", "paratroop", "paradrop"),
    "parabombs": ("parabomb",),
    "gps_satellite": ("gps", "satellite"),
    "sonar_pulse": ("sonar",),
}


def support_power(command: Command, context: CommandContext) -> str:
    state = context.state
    power = find_power(command, context)
    if power.id == "gps_satellite":
        raise Rejected("nothing_to_do", f"{power.name} launches by itself when it is charged.")
    check_ready(power, context)
    if "chronoshift" in power.id:
        outcome = _teleport(power, command, context)
    elif power.id == "invulnerability" and command.get("units") is not None:
        units = context.select(command)
        cell = state.own[units[0]].cell
        units = context.submit(command, "support_power", units, item=power.id, cell=cell)
        outcome = f"on {state.describe(units)}."
    else:
        cell = command.cell(state.terrain)
        context.submit(command, "support_power", [], item=power.id, cell=cell)
        outcome = f"at {cell_text(cell)}."
    context.powers_used.add(power.id)
    return f"{power.name} {outcome}"


def find_power(
    command: Command, context: CommandContext, other_names: Mapping[str, tuple[str, ...]] = _OTHER_NAMES
) -> SupportPower:
    state = context.state
    word = command.text("name" if command.get("item") is None and command.get("name") else "item")
    powers, forms = state.seen.support_powers, set(singulars(word))
    meant = [name for name, others in other_names.items() if forms & {fold(name), *others}]
    for power in powers:
        if fold(word) in (fold(power.id), fold(power.name)):
            return power
        if power.id in meant:
            return power
    if not powers:
        raise Rejected(
            "missing_prerequisite", "You have no support power. They come with advanced buildings."
        )
    raise Rejected(
        "missing_prerequisite" if meant else "unknown_item",
        f"You have no power {quote(word)}. Yours: {', '.join(power.name for power in powers)}.",
    )


def check_ready(power: SupportPower, context: CommandContext) -> None:
    seen = context.state.seen
    if power.id in context.powers_used:
        raise Rejected("not_ready", f"{power.name} was used earlier in this reply.")
    if power.remaining_ticks:
        may_pause = seen.power_drained > seen.power_provided or any(actor.powered_down for actor in seen.own)
        condition = ", counting only the time that its building has power" if may_pause else ""
        raise Rejected("not_ready", f"{power.name} is ready in {seconds(power.remaining_ticks)}s{condition}.")


def _teleport(power: SupportPower, command: Command, context: CommandContext) -> str:
    state = context.state
    cell = command.cell(state.terrain)
    units = context.select(command)
    source = middle([state.own[unit].cell for unit in units])
    units = context.submit(command, "support_power", units, item=power.id, cell=cell, source=source)
    context.teleported.update(units)
    context.mark_busy(units)
    if any(state.own[unit].passengers for unit in units):
        command.remarks.append("This kills their passengers.")
    return f"takes {state.describe(units)} to {cell_text(cell)}, unless something unseen stands there."
