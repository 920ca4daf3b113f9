"""The primitive orders that an engine takes."""

from typing import Literal

from decision_ra.game.base import Cell, Frozen

Stance = Literal["hold_fire", "return_fire", "defend", "attack_anything"]

OrderKind = Literal[
    "move",  # actors, cell
    "attack_move",  # actors, cell
    "attack",  # actors, target
    "stop",  # actors
    "guard",  # actors, target (one's own)
    "stance",  # actors, stance
    "deploy",  # actors
    "harvest",  # actors, optional cell
    "capture",  # actors, target
    "enter",  # actors, target: one's own transport or depot, or an enemy building to infiltrate
    "unload",  # actors
    "produce",  # item, count
    "cancel",  # item, count
    "place",  # item, cell (top-left)
    "sell",  # actors
    "repair",  # actors, on; a vehicle drives to a depot
    "rally",  # actors, cell
    "power_down",  # actors, on
    "support_power",  # item, cell; `source` for a power that moves units; if strict, the actors to use it on
]

RefusalCode = Literal[
    "unknown_command",
    "bad_field",
    "unknown_item",
    "unavailable",
    "no_such_units",
    "no_such_target",
    "not_capable",
    "bad_target",
    "missing_prerequisite",
    "unreachable",
    "blocked",
    "not_ready",
    "nothing_to_do",
    "limit",
]
"""Why a command or an order is refused. docs/reference/commands.md explains each cause."""


class Refusal(Frozen):
    code: RefusalCode
    reason: str
    """A clause in lower case. It holds no id and nothing that the side cannot see."""
    actors: tuple[int, ...] = ()
    """For a strict order, the actors that it is about. If there are none, it is about the whole order."""


class Order(Frozen):
    """Ids are the engine's own."""

    kind: OrderKind
    actors: tuple[int, ...] = ()
    target: int | None = None
    cell: Cell | None = None
    source: Cell | None = None
    item: str | None = None
    count: int = 1
    stance: Stance | None = None
    on: bool = True
    """The state wanted, so that repeating an order never undoes it."""
    queued: bool = False
    """Carry it out after the actors' present orders."""
    strict: bool = False
    """Refuse the whole order if it would have no effect on any one of its actors, and name those actors."""
    dry_run: bool = False
    """Only check it. This is for strict orders to units."""
