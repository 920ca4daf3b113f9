"""Commands for units."""

import re
from collections.abc import Callable, Sequence

from decision_ra.commander.command import Command, Rejected, fold, quote
from decision_ra.commander.handlers.context import CommandContext, is_reserved
from decision_ra.commander.placement import deployment_site
from decision_ra.commander.schema import MAX_GROUP_NAME, MAX_GROUPS, STANCES
from decision_ra.commander.state import SideState
from decision_ra.commander.terrain import cell_text, squared_distance
from decision_ra.game.base import Cell
from decision_ra.game.map import WATER
from decision_ra.game.rules import ActorType

ORE_SEARCH_RADIUS = 8
"""A harvester looks this far for ore by itself."""
_GROUP_NAME = re.compile(rf"[a-z][a-z0-9_]{{0,{MAX_GROUP_NAME - 1}}}")


def _is_mobile(kind: ActorType) -> bool:
    return kind.speed > 0


def move(command: Command, context: CommandContext) -> str:
    state = context.state
    units = context.select_if(command, _is_mobile, "cannot move")
    cell = command.cell(state.terrain)
    units = context.order(command, "move" if command.type == "move" else "attack_move", units, cell=cell)
    on_land = [unit for unit in units if state.kind(state.own[unit]).category in ("infantry", "vehicle")]
    reached = state.terrain.from_start
    if cell not in reached and any(state.own[unit].cell in reached for unit in on_land):
        command.remarks.append("No way by land leads to that cell: ground units stop short of it.")
    is_water = state.terrain.map.terrain[cell[1]][cell[0]] == WATER
    if not is_water and any(state.kind(state.own[unit]).category == "ship" for unit in units):
        command.remarks.append("Ships stop at the nearest water.")
    return f"{state.describe(units)} to {cell_text(cell)}."


def attack(command: Command, context: CommandContext) -> str:
    if not command.get("target") and command.get("x"):
        raise Rejected("bad_field", "`attack` takes a `target`. To attack a place, use attack_move.")
    number = context.target_number(command)
    target = context.other(number)
    # Only the engine can judge who can, since some units attack with explosives rather than with a weapon.
    units = context.order(command, "attack", context.select(command), target=target.id)
    return f"{context.state.describe(units)} on {target.type} #{number}."


def stop(command: Command, context: CommandContext) -> str:
    units = context.select_if(
        command, lambda kind: _is_mobile(kind) or bool(kind.weapons), "has no orders to drop"
    )
    units = context.order(command, "stop", units)
    return f"{context.state.describe(units)}."


def guard(command: Command, context: CommandContext) -> str:
    number = context.target_number(command)
    if number not in context.state.own:
        raise Rejected("no_such_target", "`target` must be the id of a unit or building of yours.")
    target = context.state.own[number]
    units = context.select_if(command, lambda kind: _is_mobile(kind) and bool(kind.weapons), "cannot guard")
    units = context.keep(command, units, lambda actor: actor is not target, "cannot guard itself")
    units = context.order(command, "guard", units, target=target.id)
    return f"{context.state.describe(units)} with {target.type} #{number}."


def stance(command: Command, context: CommandContext) -> str:
    written = command.text("stance")
    chosen = next((name for name in STANCES if fold(name) == fold(written)), None)
    if chosen is None:
        raise Rejected("bad_field", f"There is no stance {quote(written)}. Use one of {', '.join(STANCES)}.")
    units = context.select_if(command, lambda kind: bool(kind.weapons), "has no weapon")
    units = context.submit(command, "stance", units, stance=chosen)
    return f"{context.state.describe(units)} now {chosen}."


def group_name(command: Command, context: CommandContext) -> str:
    known_names = [*context.state.groups, *context.rally.groups()]
    name = re.sub(r"[\s-]+", "_", command.text("name").strip()[: 2 * MAX_GROUP_NAME].lower())
    if not _GROUP_NAME.fullmatch(name):
        raise Rejected(
            "bad_field", f"A name is a letter, then letters, digits or _, {MAX_GROUP_NAME} in all at most."
        )
    name = next((known for known in known_names if fold(known) == fold(name)), name)
    if is_reserved(name, context.state):
        raise Rejected(
            "bad_field", f'"{name}" already selects other units. Choose another name, such as "alpha".'
        )
    return name


def group(command: Command, context: CommandContext) -> str:
    groups, name = context.state.groups, group_name(command, context)
    if command.get("units") is None:
        if groups.pop(name, None) is None:
            raise command.missing("`units`")
        return f"{name} is disbanded."
    units = context.select_if(command, _is_mobile, "cannot join a group")
    joining = set(units)
    left = {known: [unit for unit in members if unit not in joining] for known, members in groups.items()}
    regrouped = {known: members for known, members in (left | {name: units}).items() if members}
    if len(regrouped) > MAX_GROUPS:
        raise Rejected(
            "limit", f"You may have {MAX_GROUPS} groups. Reuse a name, or disband one by giving no units."
        )
    if others := [known for known in groups if known != name and left[known] != groups[known]]:
        command.remarks.append(f"They leave {', '.join(others)}.")
    context.state.groups = regrouped
    return f"{name} is now {context.state.describe(units)}."


def deploy(command: Command, context: CommandContext) -> str:
    state = context.state
    mcvs = [unit for unit, actor in state.own.items() if state.kind(actor).deploys_into]
    units = mcvs if command.get("units") is None and len(mcvs) == 1 else context.select(command)
    units = context.keep(
        command, units, lambda actor: "deploy" in state.kind(actor).abilities, "cannot deploy"
    )
    if cell := command.optional_cell(state.terrain):
        units = context.keep(command, units, lambda actor: _is_mobile(state.kind(actor)), "cannot move")
        units = context.keep(
            command, units, lambda actor: actor is state.own[units[0]], "needs another place"
        )
        if into := state.kind(state.own[units[0]]).deploys_into:
            asked, (cell, obstacle) = cell, deployment_site(state, state.kind(into), cell)
            if cell is None:
                raise Rejected("blocked", f"There is no room for a {into} near there. Choose open ground.")
            if obstacle:
                command.remarks.append(f"At {cell_text(asked)} a {into} would {obstacle}.")
        else:
            context.submit(command, "deploy", units, queued=True, dry_run=True)
        units = context.order(command, "move", units, cell=cell)
        context.send("deploy", units, queued=True)
    else:
        units = context.order(command, "deploy", units)
    actors = [state.own[unit] for unit in units]
    context.production.deploying.update(actor.id for actor in actors if state.kind(actor).deploys_into)
    return state.describe(units) + (f" on arrival at {cell_text(cell)}." if cell else ".")


def _distant_ore(units: list[int], state: SideState) -> Cell | None:
    """None if each of them will find some by itself."""
    if all(_has_ore_nearby(state.own[unit].cell, state) for unit in units):
        return None
    by_land = [ore for ore in state.seen.ore if ore in state.terrain.from_start]
    return _nearest_ore(state.own[units[0]].cell, by_land or state.seen.ore, state)


def harvest(
    command: Command,
    context: CommandContext,
    find_ore: Callable[[list[int], SideState], Cell | None] = _distant_ore,
) -> str:
    units = context.select_if(command, lambda kind: "harvest" in kind.abilities, "cannot harvest")
    state = context.state
    cell = command.optional_cell(state.terrain)
    cell = _nearest_ore(cell, state.seen.ore, state) if cell else find_ore(units, state)
    units = context.order(command, "harvest", units, cell=cell)
    if not any("refine" in state.kind(item).abilities for item in context.production.expected()):
        command.remarks.append("You have no refinery, so the ore earns nothing yet.")
    return f"{context.state.describe(units)} to the ore {f'at {cell_text(cell)}' if cell else 'nearby'}."


def capture(command: Command, context: CommandContext) -> str:
    number = context.target_number(command)
    target = context.other(number)
    units = context.select_if(
        command, lambda kind: "capture" in kind.abilities, "cannot capture; use an engineer"
    )
    units = context.order(command, "capture", units, target=target.id)
    return f"{context.state.describe(units)} to take {target.type} #{number}."


def enter(command: Command, context: CommandContext) -> str:
    state = context.state
    number = context.target_number(command)
    target = state.own.get(number) or context.other(number)
    units = context.select_if(command, _is_mobile, "cannot move")
    units = context.keep(command, units, lambda actor: actor is not target, "cannot enter itself")
    if number in state.own and (seats := state.kind(target).cargo):
        units = context.keep(
            command, units, lambda actor: "board" in state.kind(actor).abilities, "cannot board"
        )
        expected = context.awaited(number, units)
        units = context.submit(command, "enter", units, target=target.id, dry_run=True)
        free = max(0, seats - state.own[number].passengers - expected)
        fitting = [state.own[unit] for unit in units[:free]]
        units = context.keep(
            command, units, lambda actor: actor in fitting, f"finds no room in #{number}", "limit"
        )
    units = context.order(command, "enter", units, target=target.id)
    if number in state.own and state.kind(target).cargo:
        context.expect(number, units)
    how = "disguised as" if state.kind(target).category == "infantry" else "into"
    return f"{state.describe(units)} {how} {target.type} #{number}."


def unload(command: Command, context: CommandContext) -> str:
    state, units = context.state, context.select(command)
    waits = command.flag("queued", default=False)
    filling = [state.own[unit] for unit in units if waits and context.transports.awaited(unit)]
    units = context.keep(
        command,
        units,
        lambda actor: actor.passengers > 0 or actor in filling,
        "carries nobody",
        "nothing_to_do",
    )
    units = context.order(command, "unload", units)
    context.transports.expect_unloading(units)
    return f"{state.describe(units)}."


def _has_ore_nearby(cell: Cell, state: SideState) -> bool:
    return any(squared_distance(ore, cell) <= ORE_SEARCH_RADIUS**2 for ore in state.seen.ore)


def _nearest_ore(cell: Cell, ore: Sequence[Cell], state: SideState) -> Cell:
    if not ore:
        raise Rejected("no_such_target", "You know of no ore. Wait for the fields to regrow.")
    return min(ore, key=lambda each: (squared_distance(each, cell), state.terrain.sort_key(each)))
