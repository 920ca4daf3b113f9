"""Commands for buildings and support powers."""

from decision_ra.commander.command import Command, Rejected, as_integer, fold, quote
from decision_ra.commander.geometry import middle, place
from decision_ra.commander.guide import seconds
from decision_ra.commander.handlers.session import Session
from decision_ra.game.observation import SupportPower
from decision_ra.game.rules import Ability


def _named(command: Command) -> object:
    """Models name a building under any of these keys. A target of 0 is a placeholder."""
    written = (command.get(key) for key in ("units", "target", "item"))
    return next((value for value in written if value is not None and as_integer(value) != 0), None)


def _buildings(command: Command, session: Session, ability: Ability, why: str) -> list[int]:
    units = session.select(command, _named(command))
    return session.keep(command, units, lambda actor: ability in session.board.kind(actor).abilities, why)


def _damaged_buildings(session: Session) -> list[int]:
    return [
        unit
        for unit, actor in session.board.own.items()
        if (kind := session.board.kind(actor)).is_structure
        and "repair" in kind.abilities
        and actor.health < 100
        and actor.id not in session.production.sold
    ]


def sell(command: Command, session: Session) -> str:
    board, production = session.board, session.production
    units = _buildings(command, session, "sell", "cannot be sold")
    session.send("sell", units)
    production.sold.update(board.own[unit].id for unit in units)
    standing = production.standing()
    kinds = [board.kind(item) for item in standing]
    if not any(kind.queue == "building" or kind.produces or kind.deploys_into for kind in kinds):
        command.remarks.append("That leaves you no building, which loses the game.")
    queued = dict.fromkeys(entry.item for queue in production.queues.values() for entry in queue)
    if lost := [item for item in queued if production.lacks(item, standing)]:
        command.remarks.append(f"That cancels the queued {', '.join(lost)}.")
        for queue in production.queues.values():
            queue[:] = [entry for entry in queue if entry.item not in lost]
    session.prune(command)
    return f"{board.describe(units)}."


def repair(command: Command, session: Session) -> str:
    board = session.board
    on = command.flag("on", default=True)
    if _named(command) is None:
        units = _damaged_buildings(session)
        if not units:
            raise Rejected("No building of yours is damaged. To mend vehicles, name them in `units`.")
    else:
        units = session.select(command, _named(command))
        units = session.keep(command, units, lambda actor: actor.health < 100, "is not damaged")
        units = session.keep(
            command,
            units,
            lambda actor: "repair" in board.kind(actor).abilities or board.kind(actor).category != "infantry",
            "cannot be repaired",
        )
    buildings = [unit for unit in units if board.kind(board.own[unit]).is_structure]
    vehicles = [unit for unit in units if unit not in buildings]
    done = []
    if buildings:
        session.send("repair", buildings, on=on)
        done.append(f"{board.describe(buildings)} {'being mended' if on else 'no longer being mended'}.")
    if vehicles:
        try:
            done.append(_send_to_depot(command, session, vehicles, on=on))
        except Rejected as refusal:
            if not buildings:
                raise
            command.remarks.append(f"Left out: {board.describe(vehicles)}. {refusal}")
    return " ".join(done)


def _send_to_depot(command: Command, session: Session, vehicles: list[int], *, on: bool) -> str:
    if not on:
        raise Rejected("To call vehicles back from a depot, give them another order.")
    session.direct(command, "repair", vehicles)
    return f"{session.board.describe(vehicles)} to a depot."


def rally(command: Command, session: Session) -> str:
    board, production = session.board, session.production
    cell = command.cell(board.terrain)
    if _named(command) is None:
        production.rally, production.rallied = cell, set(production.sold)
        return f"every barracks and factory, future ones too, to {place(cell)}."
    units = _buildings(command, session, "rally", "has no rally point; name a barracks or a factory")
    session.send("rally", units, cell=cell)
    production.rallied.update(board.own[unit].id for unit in units)
    return f"{board.describe(units)} to {place(cell)}."


def power_down(command: Command, session: Session) -> str:
    down = command.flag("on", default=True)
    units = _buildings(command, session, "power_down", "cannot be switched off")
    session.send("power_down", units, on=down)
    return f"{session.board.describe(units)} {'switched off' if down else 'working again'}."


def support_power(command: Command, session: Session) -> str:
    board = session.board
    power = _find_power(
        command.text("name" if command.get("item") is None and command.get("name") else "item"), session
    )
    if power.id in session.powers_used:
        raise Rejected(f"{power.name} was used earlier in this reply.")
    if power.remaining_ticks:
        raise Rejected(f"{power.name} is ready in {seconds(power.remaining_ticks)}s.")
    cell = command.cell(board.terrain)
    source = None
    if command.get("units") is not None:
        source = middle([board.own[unit].cell for unit in session.select(command)])
    session.send("support_power", [], item=power.id, cell=cell, source=source)
    session.powers_used.add(power.id)
    return f"{power.name} at {place(cell)}."


def _find_power(word: str, session: Session) -> SupportPower:
    powers = session.board.seen.support_powers
    for power in powers:
        if fold(word) in (fold(power.id), fold(power.name)):
            return power
    if not powers:
        raise Rejected("You have no support power. They come with advanced buildings.")
    raise Rejected(f"You have no power {quote(word)}. Yours: {', '.join(power.name for power in powers)}.")
