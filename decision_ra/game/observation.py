"""What one side can see. Ids are the engine's own, so this is never shown to a player as it is."""

from typing import Literal

from decision_ra.game.base import Cell, Frozen
from decision_ra.game.order import Stance
from decision_ra.game.rules import QueueName

Activity = Literal["idle", "moving", "attack_moving", "attacking", "guarding", "harvesting", "busy"]

UNIT_MEMORY_TICKS = 1500


class Actor(Frozen):
    id: int
    type: str
    cell: Cell
    """For a building, the top-left cell of its footprint."""
    health: int
    """Percent, 1 to 100."""


class OwnActor(Actor):
    activity: Activity = "idle"
    destination: Cell | None = None
    """Where it was sent; for a building, its rally point."""
    stance: Stance | None = None
    passengers: int = 0
    repairing: bool = False
    powered_down: bool = False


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


class ObservedEvent(Frozen):
    """Something that the side could see happen.

    `lost`, `attacked` and `completed` are about its own actors; `completed` is a new unit or a
    building that has been placed or deployed. `killed` is an enemy that was seen to die, and `captured`
    an actor that became its own. `attacked` comes at most once for an actor in an observation.
    """

    kind: Literal["lost", "attacked", "completed", "killed", "captured"]
    tick: int
    actor: int
    type: str
    cell: Cell


class Observation(Frozen):
    tick: int
    credits: int
    """Cash and stored ore."""
    earned: int
    """All that was harvested so far."""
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
    support_powers: tuple[SupportPower, ...] = ()
