"""Pieces that several buildings share."""

from decision_ra.engines.lite.painter.models import paints as p
from decision_ra.engines.lite.painter.models.solids import Model, Solid, Vector, box, drum

PAVING_HEIGHT = 0.03


def paving(width: float, depth: float, top: float = 0) -> Solid:
    return box((width / 2, top + depth / 2, 0), (width - 0.1, depth - 0.1, PAVING_HEIGHT), p.PAVING)


def marking(x: float, y: float, width: float, depth: float, paint: p.Paint, layer: int = 1) -> Solid:
    """Paint on the paving. A higher `layer` covers a lower."""
    return box((x, y, 0), (width, depth, PAVING_HEIGHT + 0.003 * layer), paint)


def hazard_stripes(x: float, y: float, count: int) -> Model:
    middles = (x + (index - (count - 1) / 2) * 0.17 for index in range(count))
    return [
        marking(at, y, 0.17, 0.13, p.BLACK if index % 2 else p.YELLOW, 2) for index, at in enumerate(middles)
    ]


def windows(first: Vector, count: int, apart: float, paint: p.Paint = p.LAMP) -> Model:
    """A row of them on a south wall."""
    x, y, z = first
    return [box((x + index * apart, y, z), (0.15, 0.04, 0.17), paint) for index in range(count)]


def doorway(x: float, y: float, width: float, height: float) -> Solid:
    return box((x, y, 0), (width, 0.06, height), p.BLACK)


def gabled(base: Vector, size: Vector, walls: p.Paint, *, ridge_runs_south: bool = False) -> Model:
    """A house with a roof in its side's colour."""
    (x, y, z), (width, depth, height) = base, size
    eaves = (width + 0.1, depth + 0.1)
    inset = (eaves[0] / 2 - 0.02, 0.0) if ridge_runs_south else (0.0, eaves[1] / 2 - 0.02)
    return [box(base, size, walls), box((x, y, z + height), (*eaves, 0.8 * max(inset)), p.ROOF, inset)]


def chimney(x: float, y: float, radius: float, height: float) -> Model:
    return [
        drum((x, y, 0), radius * 1.25, height, p.CONCRETE, radius),
        drum((x, y, height - 0.36), radius * 1.14, 0.2, p.TEAM),
        drum((x, y, height), radius * 0.7, 0.01, p.BLACK),
    ]


def barrels(x: float, y: float) -> Model:
    places = ((0, 0, p.TEAM_DARK), (0.2, 0.04, p.IRON), (0.08, 0.2, p.YELLOW))
    return [drum((x + east, y + south, 0), 0.09, 0.22, paint, sides=8) for east, south, paint in places]
