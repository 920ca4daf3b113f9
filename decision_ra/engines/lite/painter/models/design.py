"""All that is drawn of one type of actor."""

from dataclasses import dataclass, field

from decision_ra.engines.lite.painter.models.solids import Model, Vector


@dataclass(frozen=True)
class Design:
    """A unit's origin is its middle, and it faces north. A building's origin is its top-left corner."""

    body: Model
    turret: Model = field(default_factory=list)
    """Turns about its own origin, which is put at `pivot`."""
    pivot: tuple[float, float] = (0, 0)
    spin: float = 0
    """Degrees a tick, for a turret that turns by itself."""
    strides: tuple[Model, ...] = ()
    """The body at each step of a walk."""
    spent: Model = field(default_factory=list)
    """The body while it reloads."""
    chimneys: tuple[Vector, ...] = ()
    coil: Vector | None = None
    """Glows while it has power."""
