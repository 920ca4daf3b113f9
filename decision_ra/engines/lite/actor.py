"""A unit or a building."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from decision_ra.engines.lite.grid import HALF_CELL, Point, scaled
from decision_ra.engines.lite.kinds import Gun, Kind
from decision_ra.engines.lite.replay import State
from decision_ra.game.order import Stance

if TYPE_CHECKING:
    from decision_ra.engines.lite.side import Side

LONG_AGO = -10_000

TaskKind = Literal[
    "move",
    "attack_move",
    "attack",
    "guard",
    "harvest",
    "deploy",
    "capture",
    "board",
    "unload",
    "service",
    "sell",
]


class Task(NamedTuple):
    kind: TaskKind
    cell: int = 0
    target: "Actor | None" = None


@dataclass(slots=True, eq=False)
class Actor:
    id: int
    kind: Kind
    side: "Side"
    health: int
    facing: int
    aim: int
    stance: Stance
    alive: bool = True
    """False too while it rides in a transport."""
    state: State = ""
    tasks: list[Task] = field(default_factory=list)
    wakes: int = 0
    """The tick at which it next acts; 0 while it sleeps."""

    cell: int = 0
    """A building's top-left cell. A moving unit holds the cell that it is entering."""
    mask: int = 0
    """The cells that it stands on."""
    body: int = 0
    """The rectangle of cells in which it can be hit."""
    sight: int = 0
    watch: int = 0
    """The cells in which an enemy may be within range."""
    point: Point = (0, 0)
    """Its middle, once it has arrived."""
    spot: int = 0
    """Which place in the cell a soldier has."""

    origin: Point = (0, 0)
    departs: int = 0
    arrives: int = LONG_AGO
    carry: int = 0
    """Distance left over from the last step, so that speed is not lost to rounding."""
    goal: int = 0
    detour: list[int] = field(default_factory=list)
    waits: int = 0

    target: "Actor | None" = None
    aimed: int = 0
    tracked: tuple[int, int] = (0, 0)
    """The id of the target at which it last aimed, and when. A turret has been following it since."""
    charged_at: int = 0
    """The id of the target for which a coil has wound up."""
    loaded: dict[Gun, tuple[int, int]] = field(default_factory=dict)
    """The tick from which each gun can fire, and how much of its burst is spent."""
    last_hit: int = LONG_AGO

    bales: int = 0
    load_value: int = 0
    patch: int = 0
    """The cell at which a truck digs, or last dug."""
    refinery: "Actor | None" = None
    passengers: list["Actor"] = field(default_factory=list)

    rally: int = 0
    repairing: bool = False
    powered_down: bool = False
    offline: bool = False

    @property
    def percent(self) -> int:
        return max(1, 100 * self.health // self.kind.health)

    def position(self, tick: int) -> Point:
        if tick >= self.arrives:
            return self.point
        if tick <= self.departs:
            return self.origin
        (x, y), left, span = self.point, self.arrives - tick, self.arrives - self.departs
        return x + scaled(self.origin[0] - x, left, span), y + scaled(self.origin[1] - y, left, span)

    def nearest_point(self, to: Point, tick: int, inset: int = HALF_CELL) -> Point:
        """Where it is shot at from `to`: a unit's middle, or a building's nearest point `inset` within."""
        if not self.kind.footprint:
            return self.position(tick)
        (x, y), (width, height) = self.point, self.kind.size
        across, along = width * HALF_CELL - inset, height * HALF_CELL - inset
        return min(max(to[0], x - across), x + across), min(max(to[1], y - along), y + along)
