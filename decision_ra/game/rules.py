"""An engine's rules: what exists, what it costs, and what it needs."""

from typing import Literal

from decision_ra.game.base import Cell, Frozen
from decision_ra.game.order import OrderKind

Category = Literal["building", "defense", "wall", "infantry", "vehicle", "aircraft", "ship", "other"]
QueueName = Literal["building", "defense", "infantry", "vehicle", "aircraft", "ship"]
Domain = Literal["ground", "air", "water", "underwater"]
Ability = Literal[
    "deploy",
    "harvest",
    "refine",
    "capture",
    "board",
    "heal",
    "detect",
    "hide",
    "sell",
    "repair",
    "rally",
    "power_down",
    "base",
]
"""`board`: can enter a transport. `heal`: heals or repairs others. `base`: gives a build radius."""


class Weapon(Frozen):
    id: str
    damage: int
    """Of a direct hit by one shot, with all its warheads, before armour. Negative when it heals."""
    reload_ticks: int
    range: int
    burst: int = 1
    burst_delay_ticks: int = 0
    min_range: int = 0
    charge_ticks: int = 0
    """Lost before each burst, and again for each new target."""
    speed: int = 0
    """Steps a tick. 0 when a shot lands as it is fired."""
    melee: bool = False
    """Whether its owner has to run to each victim."""
    scatter: int = 0
    """The most by which a shot misses along each axis, at full range."""
    spread: int = 0
    falloff: tuple[int, ...] = ()
    """Percent of the damage at 0, 1, 2... times `spread` from the impact."""
    versus: dict[str, int] = {}
    """Percent of the damage dealt to each armour type; 100 where absent."""
    targets: tuple[Domain, ...] = ("ground",)
    only_hits: tuple[Category, ...] = ()
    """When not empty, nothing else can be hit, as with a dog's bite."""
    never_hits: tuple[Category, ...] = ()
    """It is not aimed at these."""

    def __hash__(self) -> int:
        """`versus` has none."""
        return hash((self.id, self.damage))


class ActorType(Frozen):
    id: str
    name: str
    category: Category
    queue: QueueName | None = None
    cost: int = 0
    build_ticks: int = 0
    health: int = 0
    armor: str = "none"
    speed: int = 0
    """Steps a tick."""
    sight: int = 0
    power: int = 0
    """Positive when it supplies power, negative when it drains it."""
    storage: int = 0
    cargo: int = 0
    build_limit: int | None = None
    footprint: tuple[str, ...] = ()
    """Rows from the top-left cell: `x` blocks, `=` can be crossed but not built on, `_` is free."""
    exits: tuple[Cell, ...] = ()
    """Where units leave it or dock, from its top-left cell."""
    produces: tuple[QueueName, ...] = ()
    deploys_into: str | None = None
    comes_with: str | None = None
    """A unit that is delivered free with this building."""
    weapons: tuple[Weapon, ...] = ()
    suicide_blast: Weapon | None = None
    """Set when it attacks by blowing itself up. Its damage is that at the distance where it does so."""
    ammo: int = 0
    """Shots until it must rearm; 0 when it never must."""
    rearm_ticks: int = 0
    prone_ticks: int = 0
    """For so long after a hit, it lies down and takes half the damage."""
    abilities: tuple[Ability, ...] = ()
    decoy: bool = False

    @property
    def is_structure(self) -> bool:
        return self.category in ("building", "defense", "wall")


Requirement = tuple[str, ...]
"""Building types, any one of which meets it."""


class SupportPowerType(Frozen):
    id: str
    building: str
    charge_ticks: int


class Faction(Frozen):
    id: str
    name: str
    tech: dict[str, tuple[Requirement, ...]]
    """Everything the faction can make, with all that it needs, the producing building included."""
    support_powers: tuple[SupportPowerType, ...] = ()


class Rules(Frozen):
    actors: dict[str, ActorType]
    factions: dict[str, Faction]
    starting_credits: int
    cell_credits: dict[str, int] = {}
    """What a full cell of `ore` and of `gems` is worth."""
    absent_items: dict[str, str] = {}
    """Lower-case ids and names that the real game has and this engine lacks, each with the reason."""
    absent_orders: dict[OrderKind, str] = {}
