"""What a side or the referee sees. Ids are the engine's own, so this is never shown to a player as it is."""

from typing import Literal

from decision_ra.game.base import Cell, Frozen, Slot
from decision_ra.game.order import Stance
from decision_ra.game.rules import QueueName

Activity = Literal["idle", "moving", "attack_moving", "attacking", "guarding", "harvesting", "busy"]
Task = Literal[
    "rearming",
    "getting_repairs",
    "capturing",
    "boarding",
    "infiltrating",
    "unloading",
    "deploying",
    "coming_out",
    "landing",
]
"""What a busy unit does, or is on its way to do. It comes out of a factory or a transport."""

Direction = Literal["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"]
EventKind = Literal["lost", "attacked", "completed", "killed", "captured", "gone", "infiltrated", "robbed"]
Blame = Literal["enemy", "unseen", "own", "capture"]
"""An enemy that was seen, one that was not, the side's own weapons or explosions, or a change of owner."""
Gain = Literal[
    "credits",
    "power_outage",
    "power_reset",
    "sonar",
    "veteran_infantry",
    "veteran_vehicles",
    "veteran_aircraft",
]

UNIT_MEMORY_TICKS = 1500


class Actor(Frozen):
    id: int
    type: str
    cell: Cell
    """For a building, the top-left cell of its footprint."""
    health: int
    """Percent, 1 to 100."""


class Passenger(Frozen):
    id: int
    type: str


class Disguise(Frozen):
    """The soldier that a spy looks like."""

    type: str
    owner: Literal["own", "enemy", "neutral"]


class OwnActor(Actor):
    activity: Activity = "idle"
    destination: Cell | None = None
    """Where it was sent; for a building, its rally point."""
    stance: Stance | None = None
    passengers: int = 0
    repairing: bool = False
    powered_down: bool = False
    target: int | None = None
    """The actor that it was sent against or to, while that is the side's own, in sight or remembered."""
    waypoints: tuple[Cell, ...] = ()
    """Where its queued orders send it afterwards."""
    cargo: tuple[Passenger, ...] = ()
    ammo: int = 0
    max_ammo: int = 0
    """0 when it never runs out."""
    task: Task | None = None
    """An aircraft that rearms after an attack still has the activity `attacking`."""
    disguise: Disguise | None = None


class Sighting(Actor):
    """Another's actor as it was last seen. It is in sight now when `seen_tick` is the present tick.

    A building is remembered until its place is seen without it. A unit is remembered until it is
    seen to die, or for UNIT_MEMORY_TICKS. Engines look every few ticks, not only at turns.
    """

    owner: Literal["enemy", "neutral"]
    seen_tick: int


class QueueItem(Frozen):
    item: str
    progress: int = 0
    """Percent."""
    remaining_ticks: int = 0
    """At the present speed, if credits last."""
    ready: bool = False
    """A finished building that waits to be placed."""


class Queue(Frozen):
    name: QueueName
    items: tuple[QueueItem, ...]
    buildable: tuple[str, ...]


class SupportPower(Frozen):
    id: str
    name: str
    remaining_ticks: int
    """0 when it is ready."""
    paused: bool = False
    """Its building has no power."""


class Attacker(Frozen):
    """What harmed one of the side's actors. An enemy is named only if it is in sight or was seen to die."""

    blame: Blame
    id: int | None = None
    type: str | None = None
    """Also given for one of the side's own."""
    direction: Direction | None = None
    """Where it is from the victim. For an unseen enemy, where its shot came from, if shots of that kind show.

    None within one cell.
    """


class ObservedEvent(Frozen):
    """Something that the side could see happen.

    `lost`, `attacked` and `completed` are about its own actors; `completed` is a new unit or a
    building that has been placed or deployed. `killed` is an enemy that was seen to die, and `captured`
    an actor that became its own. `attacked` comes at most once for an actor in an observation.
    `infiltrated` is an enemy building that its spy or thief got into, and `robbed` one of its own from
    which credits were stolen. `gone` is an enemy building that is no longer where it was seen: the seat
    adds those, from the sightings.
    """

    kind: EventKind
    tick: int
    actor: int
    type: str
    cell: Cell
    attacker: Attacker | None = None
    """For `lost` and `attacked`."""
    gain: Gain | None = None
    """For `infiltrated`."""
    credits: int = 0
    """What the infiltration took."""


class Ledger(Frozen):
    """The side's own figures. They count only the kills that it saw, so the referee's may be higher."""

    score: int = 0
    value_destroyed: int = 0
    value_lost: int = 0


class Observation(Frozen):
    tick: int
    credits: int
    """Cash and stored ore."""
    earned: int
    """All that ore and oil derricks have brought so far, without refunds, sales and thefts."""
    stored: int
    storage: int
    power_provided: int
    power_drained: int
    own: tuple[OwnActor, ...]
    """In the order of their ids."""
    others: tuple[Sighting, ...]
    queues: tuple[Queue, ...]
    """Only those that have a producer."""
    ore: tuple[Cell, ...]
    """The map's ore, as corrected by what this side has seen since the start."""
    events: tuple[ObservedEvent, ...]
    """Since this side's last observation, oldest first."""
    ore_seen: tuple[Cell, ...] = ()
    """The cells of `ore` that have been in sight since this side's last observation."""
    support_powers: tuple[SupportPower, ...] = ()
    ledger: Ledger = Ledger()
    power_outage: bool = False
    """A spy has cut all of its power for a while."""


class OwnedActor(Actor):
    owner: Slot | None = None


class Position(Frozen):
    """All that is on the map, without fog."""

    actors: tuple[OwnedActor, ...]
    """Both sides', and the neutral buildings that can be captured. Passengers are left out."""
    ore: tuple[Cell, ...]
