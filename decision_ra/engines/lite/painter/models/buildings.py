"""Buildings, and the parts that several of them share."""

from decision_ra.engines.lite.painter.models import paints as p
from decision_ra.engines.lite.painter.models.solids import (
    Design,
    Model,
    Solid,
    Vector,
    ball,
    box,
    dome,
    drum,
    rod,
)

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


def _construction_yard() -> Design:
    hangar = [
        rod((1.15, 0.6, 0.12), (1.15, 2.7, 0.12), 0.92, p.ROOF),
        *(rod((1.15, y, 0.12), (1.15, y + 0.14, 0.12), 0.97, p.SILVER) for y in (0.55, 1.25, 1.95)),
        rod((1.15, 2.62, 0.12), (1.15, 2.8, 0.12), 0.98, p.CONCRETE),
        rod((1.15, 2.7, 0.05), (1.15, 2.82, 0.05), 0.64, p.BLACK),
    ]
    yard = [
        paving(3, 3.6, 0.1),
        marking(1.15, 3.2, 1.2, 0.8, p.ASPHALT),
        *hazard_stripes(1.15, 2.95, 7),
        box((2.52, 0.85, 0), (0.62, 0.9, 0.5), p.CONCRETE),
        box((2.52, 0.85, 0.5), (0.5, 0.78, 0.03), p.TEAM_DARK),
        box((2.5, 2.2, 0), (0.5, 0.5, 0.2), p.IRON),
        box((2.5, 2.2, 0.2), (0.22, 0.22, 1.1), p.YELLOW),
        box((2.42, 3.05, 0), (0.34, 0.3, 0.26), p.WOOD),
        box((2.68, 3.3, 0), (0.26, 0.26, 0.2), p.KHAKI),
    ]
    jib = [
        box((0, -0.35, 1.3), (0.15, 1.5, 0.12), p.YELLOW),
        box((0, 0.35, 1.3), (0.28, 0.26, 0.2), p.IRON),
        box((0, 0, 1.3), (0.28, 0.28, 0.24), p.WHITE),
    ]
    return Design(hangar + yard, jib, pivot=(2.5, 2.2), spin=0.5)


def _power_plant() -> Design:
    body = [
        paving(2, 2.5, 0.1),
        *chimney(0.58, 0.75, 0.21, 1.3),
        *chimney(1.42, 0.75, 0.21, 1.3),
        *gabled((1, 1.55, 0), (1.6, 0.85, 0.5), p.BRICK),
        *windows((0.46, 1.98, 0.16), 4, 0.36),
        *barrels(1.45, 2.2),
    ]
    return Design(body, chimneys=((0.58, 0.75, 1.3), (1.42, 0.75, 1.3)))


def _cooling_tower(x: float, y: float) -> Model:
    return [
        drum((x, y, 0), 0.62, 0.75, p.CONCRETE, 0.42),
        drum((x, y, 0.75), 0.42, 0.22, p.TEAM),
        drum((x, y, 0.97), 0.42, 0.2, p.WHITE, 0.46),
        drum((x, y, 1.17), 0.36, 0.01, p.IRON),
    ]


def _advanced_power_plant() -> Design:
    body = [
        paving(3, 2.6, 0.1),
        *_cooling_tower(0.8, 0.9),
        *_cooling_tower(2.2, 0.9),
        *gabled((1.5, 1.85, 0), (2.4, 0.6, 0.42), p.BRICK),
        *windows((0.6, 2.15, 0.12), 6, 0.36),
    ]
    return Design(body, chimneys=((0.8, 0.9, 1.17), (2.2, 0.9, 1.17)))


def _refinery() -> Design:
    body = [
        paving(3, 2.9, 0.7),
        drum((1.55, 0.85, 0), 0.46, 0.85, p.SILVER),
        drum((1.55, 0.85, 0.52), 0.48, 0.2, p.TEAM),
        dome((1.55, 0.85, 0.85), 0.46, 0.22, p.SILVER),
        *gabled((0.62, 1.95, 0), (0.85, 1.6, 0.6), p.CONCRETE, ridge_runs_south=True),
        *windows((0.45, 2.75, 0.22), 2, 0.34),
        *chimney(0.45, 1.05, 0.13, 1.35),
        box((2.05, 1.6, 0), (1.6, 0.75, 0.42), p.TEAM_DARK),
        box((2.05, 1.6, 0.42), (1.42, 0.58, 0.01), p.BLACK),
        *(dome((x, 1.6, 0.42), 0.29, 0.24, p.GOLD) for x in (1.65, 2.05, 2.45)),
        rod((2.5, 1.35, 0.5), (1.8, 0.9, 1.05), 0.08, p.IRON),
        marking(1.9, 2.7, 1.55, 1.3, p.ASPHALT),
        *hazard_stripes(1.9, 2.12, 9),
        *barrels(0.35, 3.05),
    ]
    return Design(body, chimneys=((0.45, 1.05, 1.35),))


def _silo() -> Design:
    return Design(
        [
            paving(1, 1),
            drum((0.5, 0.55, 0), 0.37, 0.55, p.SILVER),
            drum((0.5, 0.55, 0.22), 0.39, 0.22, p.TEAM),
            drum((0.5, 0.55, 0.55), 0.39, 0.2, p.GOLD, 0.08),
        ]
    )


def _war_factory() -> Design:
    roof = [
        part
        for x in (0.6, 1.5, 2.4)
        for part in (
            box((x, 1.15, 0.75), (0.88, 1.6, 0.3), p.ROOF, (0.32, 0)),
            box((x, 1.15, 1.03), (0.16, 1.2, 0.02), p.GLASS),
        )
    ]
    body = [
        paving(3, 2.85, 0.1),
        box((1.5, 1.15, 0), (2.7, 1.65, 0.75), p.STEEL),
        box((1.5, 2.0, 0), (1.5, 0.2, 0.78), p.CONCRETE),
        doorway(1.5, 2.1, 1.2, 0.62),
        *windows((0.42, 1.98, 0.35), 2, 2.16),
        marking(1.5, 2.5, 1.2, 0.75, p.ASPHALT),
        *hazard_stripes(1.5, 2.24, 7),
        *barrels(2.45, 2.3),
    ]
    return Design(body + roof)


def _service_depot() -> Design:
    return Design(
        [
            drum((1.5, 1.5, 0), 1.32, 0.05, p.PAVING, sides=8),
            drum((1.5, 1.5, 0), 1.1, 0.07, p.TEAM, sides=8),
            drum((1.5, 1.5, 0), 0.86, 0.075, p.ASPHALT, sides=8),
            box((1.5, 1.5, 0), (1.0, 0.28, 0.08), p.YELLOW),
            box((1.5, 1.5, 0), (0.28, 1.0, 0.08), p.YELLOW),
            box((1.5, 0.35, 0), (0.8, 0.4, 0.4), p.CONCRETE),
            box((1.5, 0.35, 0.4), (0.86, 0.46, 0.05), p.TEAM),
            *(
                rod((1.5 + side * 1.15, 1.4, 0), (1.5 + side * 1.05, 1.4, 0.7), 0.08, p.SILVER)
                for side in (-1, 1)
            ),
            *(
                rod((1.5 + side * 1.08, 1.4, 0.7), (1.5 + side * 0.6, 1.4, 0.8), 0.06, p.YELLOW)
                for side in (-1, 1)
            ),
        ]
    )


INDUSTRY = {
    "fact": _construction_yard,
    "powr": _power_plant,
    "apwr": _advanced_power_plant,
    "proc": _refinery,
    "silo": _silo,
    "weap": _war_factory,
    "fix": _service_depot,
}


def _barracks() -> Design:
    huts = [
        part
        for x in (0.54, 1.46)
        for part in (
            *gabled((x, 1.15, 0), (0.68, 1.55, 0.45), p.KHAKI, ridge_runs_south=True),
            doorway(x, 1.92, 0.24, 0.34),
        )
    ]
    parade = [
        paving(2, 2.6, 0.1),
        rod((1, 2.3, 0), (1, 2.3, 1.25), 0.03, p.WHITE),
        box((1.22, 2.3, 0.88), (0.42, 0.04, 0.37), p.YELLOW),
        *(rod((x, 2.5, 0.07), (x + 0.45, 2.5, 0.07), 0.09, p.KHAKI) for x in (0.15, 1.4)),
    ]
    return Design(huts + parade)


def _kennel() -> Design:
    house = gabled((0.5, 0.45, 0), (0.55, 0.55, 0.35), p.WOOD, ridge_runs_south=True)
    fence = [box((x, 0.5, 0), (0.05, 0.86, 0.16), p.WHITE) for x in (0.08, 0.92)]
    return Design([paving(1, 1), *house, *fence, doorway(0.5, 0.72, 0.22, 0.27)])


def _radar_dome() -> Design:
    body = [
        paving(2, 2.5, 0.1),
        box((1, 1.15, 0), (1.7, 1.6, 0.42), p.CONCRETE),
        box((1, 1.15, 0.42), (1.6, 1.5, 0.04), p.ROOF),
        *ball((0.82, 1.0, 0.85), 0.55, p.WHITE),
        *windows((0.46, 1.95, 0.12), 4, 0.36, p.GLASS),
        drum((1.58, 1.65, 0.42), 0.07, 0.33, p.IRON),
    ]
    dish = [
        rod((0, 0.03, 0.86), (0, -0.1, 0.96), 0.1, p.SILVER, 0.3),
        rod((0, 0, 0.88), (0, -0.32, 1.13), 0.03, p.BLACK),
    ]
    return Design(body, dish, pivot=(1.58, 1.65), spin=2)


def _tech_center() -> Design:
    body = [
        paving(3, 2.6, 0.1),
        box((1.5, 1.25, 0), (2.6, 1.45, 0.5), p.WHITE),
        box((1.5, 1.25, 0.5), (2.66, 1.5, 0.12), p.ROOF, (0.15, 0.15)),
        box((1.5, 1.2, 0.6), (0.95, 0.85, 0.55), p.WHITE),
        *windows((1.22, 1.63, 0.8), 3, 0.28, p.GLASS),
        *windows((0.42, 1.98, 0.16), 7, 0.36, p.GLASS),
        box((1.5, 2.2, 0), (0.9, 0.45, 0.14), p.CONCRETE, (0.05, 0.1)),
    ]
    for x, z, radius in ((1.5, 1.15, 0.38), (0.58, 0.62, 0.23), (2.42, 0.62, 0.23)):
        body += ball((x, 1.2, z + 0.8 * radius), radius, p.GOLD)
        body.append(drum((x, 1.2, z + 1.5 * radius), 0.5 * radius, 1.5 * radius, p.GOLD, 0.01))
    return Design(body)


def _flame_tower() -> Design:
    return Design(
        [
            drum((0.5, 0.55, 0), 0.48, 0.2, p.CONCRETE, 0.4, sides=8),
            drum((0.5, 0.55, 0.2), 0.3, 0.42, p.TEAM, 0.25),
            drum((0.5, 0.55, 0.62), 0.22, 0.18, p.IRON, 0.32),
            dome((0.5, 0.55, 0.8), 0.19, 0.2, p.FLAME),
        ]
    )


def _tesla_coil() -> Design:
    body = [
        box((0.5, 0.55, 0), (0.85, 0.8, 0.26), p.TEAM, (0.12, 0.12)),
        drum((0.5, 0.55, 0.26), 0.09, 1.1, p.IRON),
        *(
            drum((0.5, 0.55, z), radius, 0.07, p.SILVER)
            for z, radius in ((0.52, 0.27), (0.84, 0.22), (1.12, 0.17))
        ),
        *ball((0.5, 0.55, 1.45), 0.16, p.SPARK),
    ]
    return Design(body, coil=(0.5, 0.55, 1.45))


def plain_building(footprint: tuple[str, ...]) -> Design:
    solid = [
        (x + 0.5, y + 0.5) for y, row in enumerate(footprint) for x, mark in enumerate(row) if mark == "x"
    ]
    walls = [box((x, y, 0), (1, 1, 0.45), p.CONCRETE) for x, y in solid]
    roofs = [box((x, y, 0.45), (0.9, 0.9, 0.06), p.TEAM) for x, y in solid]
    return Design([paving(len(footprint[0]), len(footprint)), *walls, *roofs])


MILITARY = {
    "barr": _barracks,
    "kenn": _kennel,
    "dome": _radar_dome,
    "stek": _tech_center,
    "ftur": _flame_tower,
    "tsla": _tesla_coil,
}
