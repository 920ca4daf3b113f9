"""What the commands of one reply share."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from decision_ra.commander.board import Board
from decision_ra.commander.command import Command, Rejected, as_integer, quote
from decision_ra.commander.production import Production
from decision_ra.commander.selectors import select
from decision_ra.game.observation import OwnActor, Sighting
from decision_ra.game.order import Order, OrderKind
from decision_ra.game.rules import ActorType

# One answer for the unseen, the dead and what never was, so that it gives nothing away.
NO_SUCH_ENEMY = (
    "No such target is in sight. Use an id under ENEMY UNITS IN SIGHT or ENEMY BUILDINGS, "
    "or attack_move to a place."
)


class Session:
    def __init__(self, board: Board, production: Production) -> None:
        self.board = board
        self.production = production
        self.number = 0
        """The present command's place in the reply."""
        self.surrendered = False
        self.powers_used: set[str] = set()
        self.boarding: Counter[int] = Counter()
        """For each transport, how many were sent into it."""
        self._busy: dict[int, int] = {}
        """For each unit that got an order in this reply, the command that gave it."""

    def select(self, command: Command, written: Any = None) -> list[int]:
        units = select(command.get("units") if written is None else written, command, self.board, self._busy)
        return self.keep(command, units, lambda actor: actor.id not in self.production.sold, "is being sold")

    def keep(
        self, command: Command, units: list[int], test: Callable[[OwnActor], bool], why: str
    ) -> list[int]:
        """Those that pass the test. The others are remarked on; if none passes, the command is refused."""
        passed = [unit for unit in units if test(self.board.own[unit])]
        if len(passed) < len(units):
            failed = self.board.describe(sorted(set(units) - set(passed)))
            if not passed:
                raise Rejected(f"Your {failed} {why}.")
            command.remarks.append(f"Left out: {failed} ({why}).")
        return passed

    def able(self, command: Command, test: Callable[[ActorType], bool], why: str) -> list[int]:
        return self.keep(command, self.select(command), lambda actor: test(self.board.kind(actor)), why)

    def target_number(self, command: Command) -> int:
        written = command.get("target")
        if written is None:
            raise command.missing("`target`")
        if isinstance(written, list | tuple) and len(written) == 1:
            written = written[0]
        number = as_integer(written)
        if number is None:
            raise Rejected(f"`target` must be one id from the briefing, not {quote(written)}.")
        return number

    def other(self, number: int) -> Sighting:
        if number in self.board.own:
            raise Rejected(f"#{number} is your own {self.board.own[number].type}. Target an enemy's id.")
        other = self.board.others.get(number)
        if other is None or not (self.board.in_sight(other) or self.board.kind(other).is_structure):
            raise Rejected(NO_SUCH_ENEMY)
        return other

    def send(self, kind: OrderKind, units: list[int], **details: Any) -> None:
        actors = tuple(self.board.own[unit].id for unit in units)
        if refusal := self.board.submit(Order(kind=kind, actors=actors, **details)):
            raise Rejected(refusal[:1].upper() + refusal[1:].rstrip(".") + ".")

    def direct(self, command: Command, kind: OrderKind, units: list[int], **details: Any) -> None:
        """Send an order that takes the place of the units' present ones, unless it is queued."""
        queued = kind != "stop" and command.flag("queued", default=False)
        self.send(kind, units, queued=queued, **details)
        if queued:
            command.remarks.append("It follows their earlier orders.")
        else:
            self._override(command, units)
        self._busy.update(dict.fromkeys(units, self.number))

    def _override(self, command: Command, units: list[int]) -> None:
        if earlier := sorted({self._busy[unit] for unit in units if unit in self._busy}):
            command.remarks.append(
                f"This replaces command {', '.join(map(str, earlier))} for those in both; "
                '"queued": true would follow it.'
            )
        if command.type != "deploy":
            stopped = self.production.deploying & {self.board.own[unit].id for unit in units}
            self.production.deploying -= stopped
            if stopped:
                self.prune(command)

    def prune(self, command: Command) -> None:
        if dropped := self.production.prune():
            command.remarks.append(dropped)
