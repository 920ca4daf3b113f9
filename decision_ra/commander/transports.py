"""Keeps a transport's queued orders back until its passengers have boarded.

An engine would start them at once, and OpenRA would then drop them when a passenger caught up.
"""

from dataclasses import dataclass, field

from decision_ra.commander.state import SideState
from decision_ra.game.order import Order


@dataclass
class Boarding:
    passengers: set[int] = field(default_factory=set)
    held: list[Order] = field(default_factory=list)


class Transports:
    """Ids are the player's."""

    def __init__(self, state: SideState) -> None:
        self._state = state
        self.boarding: dict[int, Boarding] = {}
        self._unloading: set[int] = set()

    def awaited(self, transport: int) -> set[int]:
        return self.boarding[transport].passengers if transport in self.boarding else set()

    def about_to_board(self, units: list[int]) -> list[int]:
        return [unit for unit in units if any(unit in each.passengers for each in self.boarding.values())]

    def holding(self) -> list[int]:
        return [transport for transport, boarding in self.boarding.items() if boarding.held]

    def expect(self, transport: int, passengers: list[int]) -> None:
        self.boarding.setdefault(transport, Boarding()).passengers.update(passengers)

    def expect_unloading(self, transports: list[int]) -> None:
        self._unloading.update(transports)

    def forget(self, units: list[int]) -> None:
        """These units got an order that replaces their earlier ones."""
        self._unloading.difference_update(units)
        for transport, boarding in self.boarding.items():
            boarding.passengers.difference_update(units)
            if transport in units:
                boarding.held.clear()

    def update(self) -> None:
        """At a turn, before the briefing: send off the transports that have nobody left to wait for."""
        own, notices = self._state.own, self._state.notices
        for transport in sorted(self._unloading - self.boarding.keys()):
            actor = own.get(transport)
            if actor is None or actor.activity == "idle" or not actor.passengers:
                self._unloading.remove(transport)
                if actor and actor.passengers:
                    notices.append(f"Your {actor.type} #{transport} found no room to unload. Move it first.")
        for transport, boarding in list(self.boarding.items()):
            outside = boarding.passengers & own.keys()
            if transport in own:
                boarding.passengers = {unit for unit in outside if self._is_coming(unit, transport)}
                self._report(transport, boarding, sorted(outside - boarding.passengers))
            if transport not in own or not boarding.passengers:
                del self.boarding[transport]
                for order in boarding.held if transport in own else ():
                    if refusal := self._state.submit(order):
                        notices.append(f"The queued {order.kind} of #{transport} failed: {refusal.reason}.")

    def _is_coming(self, unit: int, transport: int) -> bool:
        """A boat may have stopped short of the shore, where its passengers would wait for ever."""
        own = self._state.own
        order = Order(
            kind="enter", actors=(own[unit].id,), target=own[transport].id, strict=True, dry_run=True
        )
        refusal = self._state.submit(order)
        return own[unit].activity != "idle" and not (refusal and refusal.code == "unreachable")

    def alerts(self) -> dict[str, str]:
        state = self._state
        return {
            f"boarding_{transport}": f"Your {state.own[transport].type} #{transport} waits for "
            f"{state.describe(sorted(self.awaited(transport)))} to board."
            for transport in self.holding()
        }

    def _report(self, transport: int, boarding: Boarding, gave_up: list[int]) -> None:
        state = self._state
        name = f"{state.own[transport].type} #{transport}"
        if gave_up:
            state.notices.append(f"Your {state.describe(gave_up)} could not board {name}.")
        if boarding.held and not boarding.passengers:
            state.mention(f"Your {name} now starts its queued orders.")
