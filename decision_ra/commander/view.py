"""What a player is told, as data. The prompt and the briefing are rendered from these and nothing else."""

from typing import Literal

from decision_ra.game.base import Cell, Frozen
from decision_ra.game.observation import Activity, Blame, Direction, Disguise, Gain, Ledger, Task
from decision_ra.game.order import Stance
from decision_ra.game.rules import Category, QueueName, Requirement
from decision_ra.records.log import ResultCode

TargetClass = Literal["infantry", "light", "heavy", "building", "air"]
WakeReason = Literal["contact", "loss", "empty_queue", "idle_army", "power_ready", "alert"]


class Item(Frozen):
    """A type of unit or building."""

    id: str
    name: str
    category: Category
    cost: int
    health: int
    armor: str
    role: str
    """What it is for, which includes `remarks`."""
    remarks: tuple[str, ...] = ()
    """What its figures do not show."""
    speed: float = 0
    """Cells a second."""
    range: float = 0
    """Cells."""
    damage: dict[TargetClass, int] = {}
    """Per second, to one target after another. An aircraft's time to rearm counts, but not its flight."""
    countered_by: tuple[str, ...] = ()
    """The player's own units that beat it, in the enemy's hands, for the same money."""
    sight: float = 0
    """Cells."""
    min_range: float = 0
    damage_per_attack: dict[TargetClass, int] = {}
    """Of a full load of ammunition, or of blowing itself up."""
    rearm_seconds: int = 0
    damage_per_shot: int = 0
    """Of one burst from all its guns, to the target for which `damage` is highest."""
    reload_seconds: float = 0
    """From one such burst to the next."""
    splash: float = 0
    """The soldiers' worth of health that one burst takes from a tight crowd. 0 if that is little."""
    in_play: bool = True
    """False when it cannot occur in this match. The prompt then leaves it out."""


class Product(Item):
    """An item that the player's faction can make."""

    queue: QueueName | None
    build_seconds: int
    power: int
    needs: tuple[Requirement, ...]
    """One building of each tuple."""
    limit: int | None = None
    can_power_down: bool = False
    decoy: bool = False
    enemy_has: bool = True
    """Whether the enemy's faction can make it too."""


class OreField(Frozen):
    cell: Cell
    size: int
    """Cells of ore at the start."""
    from_you: int | None
    """Cells to drive from your start; None when there is no way by land."""
    from_enemy: int | None
    mines: int = 0
    """Ore grows back only around mines."""


class Chokepoint(Frozen):
    cell: Cell
    width: int


class Route(Frozen):
    points: tuple[Cell, ...]
    length: int


class TerrainGrid(Frozen):
    """The map in squares: `.` land, `#` no way through, `~` water, `$` ore, `Y` you, `E` the enemy."""

    corner: Cell
    """The top-left cell of the first square."""
    step: int
    """The cells along a square's side."""
    rows: tuple[str, ...]


class MapOverview(Frozen):
    name: str
    top_left: Cell
    bottom_right: Cell
    start: Cell
    enemy_start: Cell
    route: tuple[Cell, ...]
    """Evenly spaced points on the main way by land from your start to the enemy's."""
    route_length: int | None
    ore_fields: tuple[OreField, ...]
    """Nearest first."""
    chokepoints: tuple[Chokepoint, ...]
    other_routes: tuple[Route, ...] = ()
    grid: TerrainGrid | None = None
    neutral_buildings: dict[str, tuple[Cell, ...]] = {}
    """The places of those that can be captured, by type, nearest first."""


class PowerGuide(Frozen):
    """A support power that either side can get."""

    id: str
    building: str
    charge_seconds: int
    effect: str
    enemy_only: bool = False


class Guide(Frozen):
    """All that the system prompt says."""

    faction: str
    starting_credits: int
    max_ticks: int
    map: MapOverview
    products: dict[str, Product]
    foreign: dict[str, Item]
    """What other factions make, and neutral buildings."""
    commands: tuple[str, ...]
    """The command types that this engine has."""
    enemy_faction: str | None = None
    support_powers: tuple[PowerGuide, ...] = ()
    cell_credits: dict[str, int] = {}
    """What a full cell of `ore` and of `gems` is worth."""
    handicap: int = 0
    enemy_handicap: int = 0
    """Both in percent. The figures of `products` count the first, and those of `foreign` the second."""
    enemy_products: dict[str, Item] = {}
    """The types of `products` under the enemy's handicap. Empty when both handicaps are the same."""

    def enemy_item(self, type: str) -> Item | None:
        """The type with the figures that it has in the enemy's hands."""
        return self.enemy_products.get(type) or self.products.get(type) or self.foreign.get(type)


class Economy(Frozen):
    credits: int
    income: int
    """The credits per minute from ore and oil derricks, as a mean over about the last minute."""
    owed: int
    """What all that is queued or held has still to cost."""
    stored: int
    storage: int
    power_provided: int
    power_drained: int


class Batch(Frozen):
    """A run of one item in a queue."""

    item: str
    count: int
    waits_for: str | None = None
    """Set when the batch is held."""


class QueueView(Frozen):
    name: QueueName
    batches: tuple[Batch, ...]
    """What the game works on, then what is held."""
    progress: int | None = None
    """Percent, of the first item; None when nothing has started."""
    seconds_left: int | None = None
    more: int = 0
    """Items beyond those listed."""
    repeats: tuple[Batch, ...] = ()
    """What is added whenever the queue runs low, in proportion to the counts."""


class Unlock(Frozen):
    building: str
    items: tuple[str, ...]


class Members(Frozen):
    """The units of one type in a cluster."""

    type: str
    count: int
    ids: tuple[int, ...] = ()
    """May be fewer than `count`. Units out of sight have none."""
    health: int = 100
    """The mean, in percent."""
    hurt: tuple[int, ...] = ()
    """The ids of those under half health."""
    ammo: int | None = None
    """The shots that they have left, in all. Only for own units whose ammunition can run out."""
    max_ammo: int | None = None
    disguises: dict[int, Disguise] = {}
    """Of own spies, by id."""


class Building(Frozen):
    id: int
    type: str
    cell: Cell
    health: int
    """Percent."""
    rally: Cell | None = None
    repairing: bool = False
    powered_down: bool = False
    age: int = 0
    """Seconds since it was last seen; 0 for one's own and for one in sight."""
    cargo: tuple[Members, ...] = ()
    """Own units that were sent into it."""


class Detachment(Frozen):
    """Units that are listed with a force or a cluster, but are more than 8 cells from its place."""

    cell: Cell
    spread: int = 0
    count: int
    ids: tuple[int, ...] = ()
    """Units out of sight have none."""


class Cluster(Frozen):
    """Enemy units that are close together."""

    cell: Cell
    members: tuple[Members, ...]
    age: int = 0
    """Seconds since the last of them was seen."""
    spread: int = 0
    """All but those `apart` are within so many cells of `cell`. 0 stands for 6 or fewer."""
    oldest_age: int = 0
    """Seconds since the first of them was lost from sight; 0 when that is `age`."""
    apart: tuple[Detachment, ...] = ()


class Target(Frozen):
    id: int | None
    """None for an enemy unit that is out of sight."""
    type: str
    in_sight: bool = True
    """A building that is out of sight may be gone already."""


class Force(Frozen):
    """Own units that are close together and do the same."""

    label: str
    """Selects them, in this turn only."""
    cell: Cell
    members: tuple[Members, ...]
    activity: Activity
    destination: Cell | None = None
    group: str | None = None
    stance: Stance | None = None
    """Shown when it keeps them from opening fire."""
    passengers: int = 0
    spread: int = 0
    """All but those `apart` are within so many cells of `cell`. 0 stands for 6 or fewer."""
    target: Target | None = None
    """What they were sent to attack, guard, capture or enter."""
    waypoints: tuple[Cell, ...] = ()
    """Where their queued orders send them afterwards."""
    more_waypoints: int = 0
    with_other_orders: int = 0
    """How many of them have another task, destination, target or waypoints than those given here."""
    other_ids: tuple[int, ...] = ()
    """Which those are. May be fewer."""
    cargo: tuple[Members, ...] = ()
    """The passengers. Their health is not known."""
    waiting: int = 0
    """How many of them stand still to keep `together` with the unit `waiting_for`."""
    waiting_for: Target | None = None
    task: Task | None = None
    """What `busy` stands for."""
    apart: tuple[Detachment, ...] = ()
    gathering_for: str | None = None
    """The distant group for which these new units wait until there are more of them."""
    retreat_below: int | None = None


class Cause(Frozen):
    """What killed or hit some of the player's units and buildings."""

    blame: Blame
    type: str | None = None
    """The type of the player's own that did it, or of the enemy if it was seen."""
    count: int
    """Of victims."""
    directions: tuple[Direction, ...] = ()
    """Where it came from, as far as that could be seen. The most frequent is first."""


class Happening(Frozen):
    kind: Literal["lost", "attacked", "completed", "killed", "captured"]
    types: dict[str, int]
    cell: Cell | None = None
    spread: int = 0
    """All were within so many cells of `cell`. 0 stands for 6 or fewer."""
    causes: tuple[Cause, ...] = ()
    """For `lost` and `attacked`, those with the most victims. A victim counts under one cause only."""


class Discovery(Frozen):
    """An enemy building was found `gone` or was `infiltrated`, or one of the player's was `robbed`."""

    kind: Literal["gone", "infiltrated", "robbed"]
    type: str
    cell: Cell
    gain: Gain | None = None
    credits: int | None = None
    """What the infiltration took."""
    id: int | None = None
    """Of a building that is gone, since the enemy may have built another in its place."""


class Ore(Frozen):
    cell: Cell
    size: int
    """Its cells as they were last seen, including the `stale` ones."""
    stale: int = 0
    """Those that have been out of sight for more than half a minute, and may be gone."""
    age: int = 0
    """Seconds since those were seen: the median."""


class Power(Frozen):
    id: str
    name: str
    seconds_left: int
    paused: bool = False
    """Its building has no power, so it neither charges nor fires."""


class Outcome(Frozen):
    number: int
    """The command's place in the last reply, from 1."""
    ok: bool
    message: str
    code: ResultCode | None = None


class View(Frozen):
    """All that one turn's briefing says."""

    turn: int
    tick: int
    seconds_left: int
    economy: Economy
    alerts: tuple[str, ...]
    queues: tuple[QueueView, ...]
    can_build: tuple[str, ...]
    can_train: tuple[str, ...]
    unlocks: tuple[Unlock, ...]
    support_powers: tuple[Power, ...]
    building_counts: dict[str, int]
    buildings: tuple[Building, ...]
    unit_counts: dict[str, int]
    """Passengers included."""
    army_value: int
    forces: tuple[Force, ...]
    groups: dict[str, int]
    """Each group's number of units."""
    enemies: tuple[Cluster, ...]
    enemy_buildings: tuple[Building, ...]
    remembered: tuple[Cluster, ...]
    neutral_buildings: tuple[Building, ...]
    ore: tuple[Ore, ...]
    events: tuple[Happening, ...]
    results: tuple[Outcome, ...]
    notes: str
    omitted: dict[str, int] = {}
    """For each list above that was cut to keep the briefing short, how many entries were left out."""
    waited: int = 0
    """The turns that a `wait` skipped just before this one. `events` and `results` cover them too."""
    woken_by: tuple[WakeReason, ...] = ()
    """What ended that wait early."""
    ledger: Ledger = Ledger()
    discoveries: tuple[Discovery, ...] = ()
    enemy_types: tuple[str, ...] = ()
    """Every type of enemy unit and building that was seen so far, except walls."""
    rally_groups: dict[str, tuple[int, ...]] = {}
    """The groups that new units join, each with the ids of the buildings that feed it."""
