"""The units and buildings, and the two sides that own them."""

from collections import Counter, deque
from dataclasses import dataclass, field
from random import Random
from typing import Literal, NamedTuple

from decision_ra.engines.lite import figures
from decision_ra.engines.lite.grid import AROUND, HALF_CELL, Point, mask_of, scaled
from decision_ra.engines.lite.kinds import Gun, Kind
from decision_ra.engines.lite.maps import LiteMap
from decision_ra.engines.lite.paths import Routes
from decision_ra.engines.lite.replay import State
from decision_ra.game.base import Slot
from decision_ra.game.observation import Attacker, EventKind
from decision_ra.game.order import Order, Stance
from decision_ra.game.rules import QueueName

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

QUEUES: tuple[QueueName, ...] = ("building", "defense", "vehicle", "infantry")
_EVENTS_KEPT = 4000


class Task(NamedTuple):
    kind: TaskKind
    cell: int = 0
    target: "LiteActor | None" = None


@dataclass(slots=True, eq=False)
class LiteActor:
    id: int
    kind: Kind
    side: "LiteSide"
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

    target: "LiteActor | None" = None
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
    refinery: "LiteActor | None" = None
    passengers: list["LiteActor"] = field(default_factory=list)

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


class LastSeen(NamedTuple):
    """An enemy as it was last seen."""

    actor: LiteActor
    cell: int
    health: int
    tick: int


@dataclass(slots=True)
class Job:
    """An item in a production queue."""

    kind: Kind
    ticks: int = 0
    """0 until work on it begins."""
    done: int = 0
    paid: int = 0

    @property
    def ready(self) -> bool:
        return 0 < self.ticks == self.done


@dataclass(slots=True)
class Funds:
    cash: int = figures.STARTING_CREDITS
    stored: int = 0
    storage: int = 0
    earned: int = 0

    @property
    def credits(self) -> int:
        return self.cash + self.stored

    def pay(self, price: int) -> bool:
        """Stored ore is spent before cash."""
        if price <= self.stored:
            self.stored -= price
        elif price <= self.cash + self.stored:
            self.cash -= price - self.stored
            self.stored = 0
        else:
            return False
        return True


class LiteSide:
    enemy: "LiteSide"

    def __init__(self, slot: Slot, lite_map: LiteMap, seed: int) -> None:
        self.slot = slot
        self.hand = 1 if slot == "a" else -1
        self.around = AROUND[self.hand]
        self.handicap = 0
        self.random = Random(f"{seed} {slot}")
        self.last_id = -1 if slot == "a" else 0
        self.units: dict[int, LiteActor] = {}
        self.buildings: dict[int, LiteActor] = {}
        self.schedule: dict[int, list[LiteActor]] = {}
        """Who acts at each coming tick."""
        self.orders: list[Order] = []
        """Accepted, to be carried out at the next tick."""

        self.funds = Funds()
        self.queues: dict[QueueName, deque[Job]] = {name: deque() for name in QUEUES}
        self.owned: Counter[str] = Counter()
        """Buildings by type."""
        self.buildable: tuple[str, ...] = ()
        self.power_provided = 0
        self.power_drained = 0
        self.base_changed = False
        self.woken = False
        self.eliminated = False
        self.tally: Counter[str] = Counter()

        self.building_sight = 0
        """What its buildings see."""
        self.visible = 0
        self.explored = 0
        self.lately_visible = 0
        """Since its last observation."""
        self.known_ore = mask_of(lite_map.bales)
        self.seen: dict[int, LiteActor] = {}
        self.memory: dict[int, LastSeen] = {}
        self.foes = 0
        """The cells of the enemies in sight."""
        self.threats = 0
        """The same without unarmed buildings."""
        self.routes = Routes(lite_map.passable, self.hand)
        self.crowds = (LONG_AGO, 0, 0)
        """A tick, and the cells then closed by standing units to vehicles and to infantry."""
        self.events: deque[tuple[EventKind, int, int, str, int, Attacker | None]] = deque(maxlen=_EVENTS_KEPT)
        self.reported_hit: set[int] = set()
        self.seen_to_die: set[int] = set()
        self.value_seen_destroyed = 0

    @property
    def low_power(self) -> bool:
        return self.power_drained > self.power_provided

    def roll(self, sides: int) -> int:
        return self.random.getrandbits(30) % sides

    def own(self, actor_id: int) -> LiteActor | None:
        return self.units.get(actor_id) or self.buildings.get(actor_id)

    def buildings_of(self, kind_id: str) -> list[LiteActor]:
        return [building for building in self.buildings.values() if building.kind.id == kind_id]

    def add_event(self, kind: EventKind, tick: int, actor: LiteActor, by: Attacker | None = None) -> None:
        self.events.append((kind, tick, actor.id, actor.kind.id, actor.cell, by))

    def known_buildings(self) -> list[LiteActor]:
        remembered = [last_seen.actor for last_seen in self.memory.values() if last_seen.actor.kind.footprint]
        return [*self.buildings.values(), *remembered]
