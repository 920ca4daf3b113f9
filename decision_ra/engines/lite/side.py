"""All that one player owns and knows."""

from collections import Counter, deque
from dataclasses import dataclass
from random import Random
from typing import Literal, NamedTuple

from decision_ra.engines.lite import figures
from decision_ra.engines.lite.actor import LONG_AGO, Actor
from decision_ra.engines.lite.grid import AROUND, mask_of
from decision_ra.engines.lite.kinds import Kind
from decision_ra.engines.lite.maps import Land
from decision_ra.engines.lite.paths import Routes
from decision_ra.game.base import Slot
from decision_ra.game.order import Order
from decision_ra.game.rules import QueueName

QUEUES: tuple[QueueName, ...] = ("building", "defense", "vehicle", "infantry")
_NEWS_KEPT = 4000

NewsKind = Literal["lost", "attacked", "completed", "killed", "captured"]


class Glimpse(NamedTuple):
    """An enemy as it was last seen."""

    actor: Actor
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
class Purse:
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


class Side:
    enemy: "Side"

    def __init__(self, slot: Slot, land: Land, seed: int) -> None:
        self.slot = slot
        self.hand = 1 if slot == "a" else -1
        self.around = AROUND[self.hand]
        self.dice = Random(f"{seed} {slot}")
        self.last_id = -1 if slot == "a" else 0
        self.units: dict[int, Actor] = {}
        self.buildings: dict[int, Actor] = {}
        self.agenda: dict[int, list[Actor]] = {}
        """Who acts at each coming tick."""
        self.orders: list[Order] = []
        """Accepted, to be carried out at the next tick."""

        self.purse = Purse()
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

        self.lookout = 0
        """What its buildings see."""
        self.visible = 0
        self.explored = 0
        self.known_ore = mask_of(land.bales)
        self.seen: dict[int, Actor] = {}
        self.memory: dict[int, Glimpse] = {}
        self.foes = 0
        """The cells of the enemies in sight."""
        self.threats = 0
        """The same without unarmed buildings."""
        self.routes = Routes(land.passable, self.hand)
        self.crowds = (LONG_AGO, 0, 0)
        """A tick, and the cells then closed by standing units to vehicles and to infantry."""
        self.news: deque[tuple[NewsKind, int, int, str, int]] = deque(maxlen=_NEWS_KEPT)
        self.reported_hit: set[int] = set()

    @property
    def low_power(self) -> bool:
        return self.power_drained > self.power_provided

    def roll(self, sides: int) -> int:
        return self.dice.getrandbits(30) % sides

    def own(self, actor_id: int) -> Actor | None:
        return self.units.get(actor_id) or self.buildings.get(actor_id)

    def buildings_of(self, kind_id: str) -> list[Actor]:
        return [building for building in self.buildings.values() if building.kind.id == kind_id]

    def tell(self, kind: NewsKind, tick: int, actor: Actor) -> None:
        self.news.append((kind, tick, actor.id, actor.kind.id, actor.cell))

    def known_buildings(self) -> list[Actor]:
        remembered = [glimpse.actor for glimpse in self.memory.values() if glimpse.actor.kind.footprint]
        return [*self.buildings.values(), *remembered]
