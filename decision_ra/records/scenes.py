"""The lines of map.jsonl, which pages/scripts/map/ draws: a Board, and then a Frame for each turn."""

from typing import Literal, NamedTuple

from decision_ra.game.base import Cell, Frozen, Slot
from decision_ra.game.order import OrderKind
from decision_ra.game.rules import Ability
from decision_ra.records import Record

UnitIcon = Literal["soldier", "tank", "artillery", "car", "truck", "harvester", "mcv", "aircraft", "ship"]
BuildingIcon = Literal["yard", "power", "refinery", "factory", "defense", "depot", "other", "wall"]


class Look(Frozen):
    """How a type is drawn, and what a person can do with it."""

    name: str
    icon: UnitIcon | BuildingIcon
    """A building that makes soldiers, aircraft or ships has their icon."""
    box: tuple[float, float, float, float] | None
    """Of a building: its left, top, width and height, from its cell."""
    sight: float
    is_armed: bool
    cargo: int
    abilities: tuple[Ability, ...]


class Board(Record):
    corner: Cell
    terrain: tuple[str, ...]
    """The playable cells from `corner`, as in `GameMap`."""
    starts: dict[Slot, Cell]
    types: dict[str, Look]


class Marker(NamedTuple):
    owner: Slot | None
    type: str
    id: int
    """As the side whose scene it is knows it. The referee uses its owner's."""
    x: int
    y: int
    health: int
    last_seen: int = 0
    """The tick, if it is out of sight now."""


class Arrow(NamedTuple):
    kind: OrderKind
    path: tuple[Cell, ...]
    """From the units to each of their goals."""


class Scene(Frozen):
    actors: tuple[Marker, ...]
    ore: tuple[int, ...]
    """Row by row over the board: how many cells have none, then how many have some, and so on."""
    arrows: tuple[Arrow, ...] = ()


class OwnScene(Scene):
    """A side's, for the person who plays it. These are ids."""

    idle: tuple[int, ...]
    groups: dict[str, list[int]]


class Frame(Record):
    tick: int
    state_hash: str
    referee: Scene
    sides: dict[Slot, Scene]
    """Without the side's own actors. The engine's own AI has none."""
