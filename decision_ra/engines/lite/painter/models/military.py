"""Quarters, research and defences."""

from decision_ra.engines.lite.painter.models import paints as p
from decision_ra.engines.lite.painter.models.parts import doorway, gabled, paving, windows
from decision_ra.engines.lite.painter.models.solids import Design, ball, box, dome, drum, rod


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
