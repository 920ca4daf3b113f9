"""The buildings that make power, money and machines."""

from decision_ra.engines.lite.painter.models import paints as p
from decision_ra.engines.lite.painter.models.parts import (
    barrels,
    chimney,
    doorway,
    gabled,
    hazard_stripes,
    marking,
    paving,
    windows,
)
from decision_ra.engines.lite.painter.models.solids import Design, Model, box, dome, drum, rod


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
