"""Commands for the production queues."""

from decision_ra.commander.command import Command, Rejected
from decision_ra.commander.geometry import place, squared_distance
from decision_ra.commander.handlers.session import Session
from decision_ra.commander.limits import MAX_BUILD_COUNT, MAX_QUEUE_LENGTH, MAX_TRAIN_COUNT
from decision_ra.commander.production import Wish, wording
from decision_ra.game.base import Cell
from decision_ra.game.rules import ActorType

NEXT_TO_BASE = 8


def produce(command: Command, session: Session) -> str:
    """Serves `build` and `train` alike, since the item says which is meant."""
    board, production = session.board, session.production
    kind = board.kind(board.names.item(command.text("item")))
    most = MAX_BUILD_COUNT if kind.is_structure else MAX_TRAIN_COUNT
    count = command.count(1, most, zero_is_blank=kind.is_structure)
    near = command.optional_cell(board.terrain) if kind.is_structure else None
    _check_tech(kind, session)
    count = _fit(count, kind, command, session)
    ahead = len(production.ordered(kind.queue))
    production.wishes += [Wish(kind.id, near) for _ in range(count)]
    if near and _is_far_from_base(near, session):
        command.remarks.append(f"{place(near)} is far from your base, so it goes on that side of the base.")
    if kind.power < 0 and (spare := production.power_ahead()[-1]) < 0:
        command.remarks.append(f"Power will then be {spare}; a plant should come before it.")
    if "ship" in kind.produces and not board.sites(kind.id):
        command.remarks.append(
            "It needs water next to your base, and has no site now; it will block the queue."
        )
    if kind.decoy:
        command.remarks.append(f"Note that {kind.id} is a decoy and does nothing.")
    if waits_for := production.holds()[-1][1]:
        return f"{count} {kind.id} held, waiting for {waits_for}."
    return f"{count} {kind.id} queued" + (f", with {ahead} more in that queue." if ahead else ".")


def _check_tech(kind: ActorType, session: Session) -> None:
    board, production = session.board, session.production
    if kind.id not in board.tech and kind.id not in production.buildable:
        for source in board.tech:
            if board.kind(source).deploys_into == kind.id:
                raise Rejected(f"A {kind.id} is not built: train a {source} and deploy it.")
        raise Rejected(f"Your faction cannot make {board.names.label(kind.id)}.{board.names.hint(kind.name)}")
    if missing := production.unmet(kind.id, production.expected()):
        yard = any("building" in board.kind(choices[0]).produces for choices in missing)
        advice = "Deploy an MCV first" if yard else "Order that first"
        raise Rejected(f"{kind.id} needs {wording(missing)}, neither standing nor ordered. {advice}.")


def _fit(count: int, kind: ActorType, command: Command, session: Session) -> int:
    """As many as the queue and the item's own limit allow."""
    ordered = session.production.ordered(kind.queue)
    room = MAX_QUEUE_LENGTH - len(ordered)
    reason = f"the {kind.queue} queue holds at most {MAX_QUEUE_LENGTH} items"
    if kind.build_limit:
        owned = [
            a for a in session.board.seen.own if a.type == kind.id and a.id not in session.production.sold
        ]
        allowed = kind.build_limit - len(owned) - ordered.count(kind.id)
        if allowed < room:
            room, reason = allowed, f"you may have {kind.build_limit} {kind.id}, counting those ordered"
    if room <= 0:
        raise Rejected(f"No more {kind.id} now: {reason}.")
    if room < count:
        command.remarks.append(f"Not more, as {reason}.")
    return min(count, room)


def _is_far_from_base(cell: Cell, session: Session) -> bool:
    board = session.board
    return not session.production.deploying and all(
        squared_distance(cell, board.position(actor)) > NEXT_TO_BASE**2
        for actor in board.seen.own
        if board.kind(actor).is_structure
    )


def cancel(command: Command, session: Session) -> str:
    board, production = session.board, session.production
    kind = board.kind(board.names.item(command.text("item")))
    wanted = command.count(MAX_QUEUE_LENGTH, MAX_QUEUE_LENGTH, zero_is_blank=True)
    count = min(wanted, production.ordered(kind.queue).count(kind.id))
    if not count:
        raise Rejected(f"No {kind.id} is queued or held. QUEUES shows what is.")
    withdrawn = production.withdraw(kind.id, count)
    if count > withdrawn and (refusal := production.cancel(kind.id, count - withdrawn)):
        if not withdrawn:
            raise Rejected(refusal)
        command.remarks.append(f"The others stay: {refusal}")
        count = withdrawn
    session.prune(command)
    return f"{count} {kind.id}; {production.ordered(kind.queue).count(kind.id)} left in the queue."
