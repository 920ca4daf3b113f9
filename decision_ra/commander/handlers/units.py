"""Commands for units."""

import re

from decision_ra.commander.combat import can_hit
from decision_ra.commander.command import Command, Rejected, fold, quote
from decision_ra.commander.deployment import deployment_site
from decision_ra.commander.geometry import place, squared_distance
from decision_ra.commander.handlers.session import Session
from decision_ra.commander.limits import MAX_GROUP_NAME, MAX_GROUPS
from decision_ra.commander.schema import STANCES
from decision_ra.commander.selectors import is_reserved
from decision_ra.game.base import Cell
from decision_ra.game.rules import ActorType

_GROUP_NAME = re.compile(rf"[a-z][a-z0-9_]{{0,{MAX_GROUP_NAME - 1}}}")


def _is_mobile(kind: ActorType) -> bool:
    return kind.speed > 0


def move(command: Command, session: Session) -> str:
    board = session.board
    units = session.able(command, _is_mobile, "cannot move")
    cell = command.cell(board.terrain)
    session.direct(command, "move" if command.type == "move" else "attack_move", units, cell=cell)
    on_land = [unit for unit in units if board.kind(board.own[unit]).category in ("infantry", "vehicle")]
    reached = board.terrain.from_start
    if cell not in reached and any(board.own[unit].cell in reached for unit in on_land):
        command.remarks.append("No way by land leads to that cell: ground units stop short, or stay put.")
    return f"{board.describe(units)} to {place(cell)}."


def attack(command: Command, session: Session) -> str:
    if not command.get("target") and command.get("x"):
        raise Rejected("`attack` takes a `target` id. To attack a place, use attack_move.")
    number = session.target_number(command)
    target = session.other(number)
    kind = session.board.kind(target)
    units = session.able(command, lambda own: can_hit(own, kind), f"cannot hit a {target.type}")
    session.direct(command, "attack", units, target=target.id)
    return f"{session.board.describe(units)} on {target.type} #{number}."


def stop(command: Command, session: Session) -> str:
    units = session.able(
        command, lambda kind: _is_mobile(kind) or bool(kind.weapons), "has no orders to drop"
    )
    session.direct(command, "stop", units)
    return f"{session.board.describe(units)}."


def guard(command: Command, session: Session) -> str:
    number = session.target_number(command)
    if number not in session.board.own:
        raise Rejected("`target` must be the id of a unit or building of yours.")
    target = session.board.own[number]
    units = session.able(command, lambda kind: _is_mobile(kind) and bool(kind.weapons), "cannot guard")
    units = session.keep(command, units, lambda actor: actor is not target, "cannot guard itself")
    session.direct(command, "guard", units, target=target.id)
    return f"{session.board.describe(units)} with {target.type} #{number}."


def stance(command: Command, session: Session) -> str:
    written = command.text("stance")
    chosen = next((name for name in STANCES if fold(name) == fold(written)), None)
    if chosen is None:
        raise Rejected(f"There is no stance {quote(written)}. Use one of {', '.join(STANCES)}.")
    units = session.able(command, lambda kind: bool(kind.weapons), "has no weapon")
    session.send("stance", units, stance=chosen)
    return f"{session.board.describe(units)} now {chosen}."


def group(command: Command, session: Session) -> str:
    groups = session.board.groups
    name = re.sub(r"[\s-]+", "_", command.text("name").strip()[: 2 * MAX_GROUP_NAME].lower())
    if not _GROUP_NAME.fullmatch(name):
        raise Rejected(f"A name is a letter, then letters, digits or _, {MAX_GROUP_NAME} in all at most.")
    name = next((known for known in groups if fold(known) == fold(name)), name)
    if is_reserved(name, session.board):
        raise Rejected(f'"{name}" already selects other units. Choose another name, such as "alpha".')
    if command.get("units") is None:
        if groups.pop(name, None) is None:
            raise command.missing("`units`")
        return f"{name} is disbanded."
    units = session.able(command, _is_mobile, "cannot join a group")
    joining = set(units)
    left = {known: [unit for unit in members if unit not in joining] for known, members in groups.items()}
    regrouped = {known: members for known, members in (left | {name: units}).items() if members}
    if len(regrouped) > MAX_GROUPS:
        raise Rejected(f"You may have {MAX_GROUPS} groups. Reuse a name, or disband one by giving no units.")
    if others := [known for known in groups if known != name and left[known] != groups[known]]:
        command.remarks.append(f"They leave {', '.join(others)}.")
    session.board.groups = regrouped
    return f"{name} is now {session.board.describe(units)}."


def deploy(command: Command, session: Session) -> str:
    board = session.board
    mcvs = [unit for unit, actor in board.own.items() if board.kind(actor).deploys_into]
    units = mcvs if command.get("units") is None and len(mcvs) == 1 else session.select(command)
    units = session.keep(
        command, units, lambda actor: "deploy" in board.kind(actor).abilities, "cannot deploy"
    )
    if cell := command.optional_cell(board.terrain):
        units = session.keep(command, units, lambda actor: _is_mobile(board.kind(actor)), "cannot move")
        units = session.keep(
            command, units, lambda actor: actor is board.own[units[0]], "needs another place"
        )
        if into := board.kind(board.own[units[0]]).deploys_into:
            cell = deployment_site(board, board.kind(into), cell)
            if cell is None:
                raise Rejected(f"There is no room for a {into} near there. Choose open ground.")
        session.direct(command, "move", units, cell=cell)
        session.send("deploy", units, queued=True)
    else:
        session.direct(command, "deploy", units)
    actors = [board.own[unit] for unit in units]
    session.production.deploying.update(actor.id for actor in actors if board.kind(actor).deploys_into)
    return board.describe(units) + (f" on arrival at {place(cell)}." if cell else ".")


def harvest(command: Command, session: Session) -> str:
    units = session.able(command, lambda kind: "harvest" in kind.abilities, "cannot harvest")
    cell = command.optional_cell(session.board.terrain)
    if cell:
        cell = _nearest_ore(cell, session)
    session.direct(command, "harvest", units, cell=cell)
    return f"{session.board.describe(units)} to the ore {f'at {place(cell)}' if cell else 'nearby'}."


def capture(command: Command, session: Session) -> str:
    number = session.target_number(command)
    target = session.other(number)
    units = session.able(command, lambda kind: "capture" in kind.abilities, "cannot capture; use an engineer")
    session.direct(command, "capture", units, target=target.id)
    return f"{session.board.describe(units)} to take {target.type} #{number}."


def enter(command: Command, session: Session) -> str:
    board = session.board
    number = session.target_number(command)
    target = board.own.get(number) or session.other(number)
    units = session.able(command, _is_mobile, "cannot move")
    units = session.keep(command, units, lambda actor: actor is not target, "cannot enter itself")
    if number in board.own and (seats := board.kind(target).cargo):
        units = session.keep(
            command, units, lambda actor: "board" in board.kind(actor).abilities, "cannot board"
        )
        free = max(0, seats - board.own[number].passengers - session.boarding[number])
        fitting = [board.own[unit] for unit in units[:free]]
        units = session.keep(command, units, lambda actor: actor in fitting, f"finds no room in #{number}")
    session.direct(command, "enter", units, target=target.id)
    session.boarding[number] += len(units)
    return f"{board.describe(units)} into {target.type} #{number}."


def unload(command: Command, session: Session) -> str:
    units = session.keep(
        command, session.select(command), lambda actor: actor.passengers > 0, "carries nobody"
    )
    session.direct(command, "unload", units)
    return f"{session.board.describe(units)}."


def _nearest_ore(cell: Cell, session: Session) -> Cell:
    board = session.board
    if not board.seen.ore:
        raise Rejected("You know of no ore. Wait for the fields to regrow.")
    return min(board.seen.ore, key=lambda ore: (squared_distance(ore, cell), board.terrain.facing(ore)))
