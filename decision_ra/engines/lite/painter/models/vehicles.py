"""Vehicles. They are a little oversized, and each has one feature that shows at a glance."""

from decision_ra.engines.lite.painter.models import paints as p
from decision_ra.engines.lite.painter.models.solids import Design, Model, ball, box, dome, drum, paired, rod


def _tracks(width: float, length: float, middle: float = 0) -> Model:
    return paired(box((width / 2 - 0.1, middle, 0), (0.2, length, 0.17), p.IRON, (0, 0.05)))


def _wheels(width: float, *axles: float) -> Model:
    outer = width / 2
    return paired(*(rod((outer - 0.16, y, 0.12), (outer, y, 0.12), 0.12, p.BLACK) for y in axles))


def _cab(y: float, width: float, paint: p.Paint = p.TEAM) -> Model:
    return [
        box((0, y, 0.1), (width, 0.36, 0.32), paint, (0.03, 0.04)),
        box((0, y - 0.11, 0.29), (width - 0.12, 0.15, 0.11), p.GLASS),
    ]


def _heavy_tank() -> Design:
    hull = [
        *_tracks(0.86, 1.08),
        box((0, 0, 0.08), (0.62, 1.0, 0.18), p.TEAM, (0.03, 0.09)),
        box((0, 0.35, 0.25), (0.36, 0.13, 0.03), p.IRON),
    ]
    turret = [
        drum((0, 0.03, 0.26), 0.27, 0.17, p.TEAM_LIGHT, 0.2),
        drum((0.04, 0.07, 0.43), 0.07, 0.03, p.TEAM_DARK),
        *paired(rod((0.075, -0.15, 0.35), (0.075, -0.76, 0.37), 0.036, p.SILVER)),
    ]
    return Design(hull, turret)


def _mammoth_tank() -> Design:
    hull = [
        *_tracks(1.14, 0.62, -0.38),
        *_tracks(1.14, 0.62, 0.38),
        box((0, 0, 0.08), (0.84, 1.3, 0.23), p.TEAM, (0.04, 0.1)),
        *paired(box((0.17, 0.48, 0.3), (0.2, 0.14, 0.04), p.IRON)),
    ]
    turret = [
        box((0, 0.03, 0.31), (0.6, 0.68, 0.22), p.TEAM_LIGHT, (0.06, 0.09)),
        drum((0, 0.1, 0.53), 0.1, 0.04, p.TEAM_DARK),
        *paired(
            rod((0.11, -0.25, 0.43), (0.11, -1.0, 0.45), 0.052, p.SILVER),
            box((0.37, 0.12, 0.38), (0.17, 0.36, 0.17), p.WHITE),
        ),
    ]
    return Design(hull, turret)


def _rocket_launcher() -> Design:
    truck = [
        *_wheels(0.74, -0.38, 0.12, 0.4),
        box((0, 0.1, 0.1), (0.58, 0.95, 0.15), p.TEAM),
        *_cab(-0.42, 0.6),
        rod((0, 0.5, 0.26), (0, -0.2, 0.48), 0.05, p.IRON),
    ]
    rocket = [
        rod((0, 0.56, 0.36), (0, -0.25, 0.62), 0.115, p.WHITE),
        rod((0, -0.25, 0.62), (0, -0.58, 0.73), 0.115, p.TEAM_LIGHT, 0.01),
        box((0, 0.5, 0.35), (0.46, 0.18, 0.05), p.WHITE),
    ]
    return Design(truck + rocket, spent=truck)


def _flak_truck() -> Design:
    truck = [*_wheels(0.72, -0.3, 0.3), box((0, 0.1, 0.1), (0.56, 0.76, 0.16), p.TEAM), *_cab(-0.34, 0.54)]
    gun = [
        drum((0, 0.05, 0.26), 0.19, 0.2, p.KHAKI, 0.16, sides=8),
        *paired(rod((0.07, 0, 0.44), (0.07, -0.42, 0.72), 0.035, p.BLACK)),
    ]
    return Design(truck, gun)


def _troop_carrier() -> Design:
    return Design(
        [
            *_tracks(0.78, 1.0),
            box((0, 0, 0.08), (0.68, 1.06, 0.32), p.TEAM, (0.08, 0.16)),
            *paired(box((0.12, 0.18, 0.4), (0.17, 0.3, 0.03), p.SILVER)),
            drum((0, -0.18, 0.4), 0.11, 0.08, p.IRON),
            rod((0, -0.2, 0.45), (0, -0.52, 0.45), 0.03, p.BLACK),
        ]
    )


def _tesla_tank() -> Design:
    body = [
        *_tracks(0.82, 1.0),
        box((0, 0, 0.08), (0.62, 0.96, 0.19), p.TEAM, (0.03, 0.1)),
        drum((0, 0.05, 0.27), 0.24, 0.07, p.IRON),
        drum((0, 0.05, 0.34), 0.17, 0.12, p.COPPER),
        *ball((0, 0.05, 0.6), 0.17, p.SPARK),
    ]
    return Design(body, coil=(0, 0.05, 0.6))


def _ore_truck() -> Design:
    return Design(
        [
            *_wheels(0.92, -0.36, 0.14, 0.44),
            box((0, 0.2, 0.12), (0.78, 0.88, 0.32), p.TEAM, (-0.01, -0.01)),
            box((0, 0.2, 0.44), (0.6, 0.7, 0.01), p.IRON),
            dome((0, 0.07, 0.44), 0.25, 0.14, p.GOLD),
            dome((0, 0.32, 0.44), 0.25, 0.16, p.GOLD),
            *_cab(-0.42, 0.62, p.TEAM_LIGHT),
            rod((-0.42, -0.68, 0.1), (0.42, -0.68, 0.1), 0.09, p.SILVER),
        ]
    )


def _construction_vehicle() -> Design:
    return Design(
        [
            *_wheels(1.0, -0.5, 0, 0.28, 0.56),
            box((0, 0.2, 0.12), (0.86, 1.1, 0.36), p.TEAM, (0.08, 0.03)),
            *(box((0, y, 0.12), (0.89, 0.12, 0.39), p.SILVER, (0.08, 0)) for y in (-0.12, 0.52)),
            *_cab(-0.56, 0.76, p.TEAM_LIGHT),
            drum((0, 0.4, 0.48), 0.17, 0.12, p.IRON),
            rod((0, 0.45, 0.62), (0, -0.45, 0.72), 0.07, p.YELLOW),
        ]
    )


def plain_vehicle() -> Design:
    return Design([*_tracks(0.8, 0.95), box((0, 0, 0.08), (0.62, 0.9, 0.28), p.TEAM, (0.06, 0.14))])


VEHICLES = {
    "3tnk": _heavy_tank,
    "4tnk": _mammoth_tank,
    "v2rl": _rocket_launcher,
    "ftrk": _flak_truck,
    "apc": _troop_carrier,
    "ttnk": _tesla_tank,
    "harv": _ore_truck,
    "mcv": _construction_vehicle,
}
