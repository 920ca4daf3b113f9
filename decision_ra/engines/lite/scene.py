"""What is to be drawn at one moment. Places are in cells: (0.5, 0.5) is the middle of the first one."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from decision_ra.engines.lite.replay import ShotKind, State
from decision_ra.game.base import Cell, Slot

EFFECT_TICKS = 60
"""How long a scene goes on listing a shot after it has landed, or a death."""
RISE_TICKS = 25
"""How long a new building takes to rise."""


class Figure(NamedTuple):
    id: int
    type: str
    owner: Slot
    x: float
    y: float
    """A unit's middle; a building's top-left corner."""
    facing: float
    turret: float
    """Both in degrees, clockwise from north."""
    health: int
    """Percent."""
    state: State
    moving: bool
    built: float
    """Rises from 0 to 1 when a building is new."""
    since_shot: float
    """Ticks since it last fired; infinite if it never has."""
    remembered: bool = False
    """A building out of the viewer's sight, as it was last seen."""


class Shot(NamedTuple):
    """In flight from `fired` to `lands` (the same tick for bullets and bolts), then an explosion."""

    kind: ShotKind
    owner: Slot
    start: tuple[float, float]
    end: tuple[float, float]
    fired: int
    lands: int


class Death(NamedTuple):
    figure: Figure
    tick: int
    cause: Literal["killed", "crushed", "sold"]


class Fog(NamedTuple):
    """Bit `y * width + x` of each mask is a cell."""

    visible: int
    explored: int


@dataclass(frozen=True)
class Scene:
    """Valid until the next one is asked for. With a view, it holds only what that side could see."""

    tick: float
    figures: list[Figure]
    shots: list[Shot]
    deaths: list[Death]
    ore: dict[Cell, int]
    """Bales in each cell that has any."""
    ore_changed: set[Cell]
    """Since the scene before."""
    fog: dict[Slot, Fog]
