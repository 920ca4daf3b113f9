"""Foot soldiers. All wear their side's colour, and differ by helmet and equipment."""

from decision_ra.engines.lite.painter.models import paints as p
from decision_ra.engines.lite.painter.models.solids import (
    Design,
    Model,
    Solid,
    ball,
    box,
    dome,
    drum,
    paired,
    placed,
    rod,
)

_STRIDES = (0.14, 0, -0.14, 0)
_SOLDIER_SIZE = (0.78, 0.78, 0.88)
"""Five of them share a cell."""


def _soldier(helmet: p.Paint, *kit: Solid) -> Design:
    upper = [
        box((0, 0, 0.27), (0.29, 0.21, 0.33), p.TEAM),
        *paired(rod((0.17, 0, 0.55), (0.15, -0.12, 0.38), 0.05, p.TEAM_LIGHT)),
        drum((0, -0.01, 0.6), 0.085, 0.1, p.SKIN, sides=6),
        dome((0, 0.01, 0.69), 0.105, 0.1, helmet),
        *kit,
    ]

    def pose(stride: float) -> Model:
        legs = [
            rod((side * 0.075, 0, 0.3), (side * 0.085, side * stride, 0), 0.058, p.TEAM_DARK)
            for side in (-1, 1)
        ]
        return placed(upper + legs, size=_SOLDIER_SIZE)

    return Design(pose(0), strides=tuple(map(pose, _STRIDES)))


def _gun(paint: p.Paint, radius: float = 0.03) -> Solid:
    return rod((0.1, 0.02, 0.44), (0.05, -0.42, 0.48), radius, paint)


def rifleman() -> Design:
    return _soldier(p.SILVER, _gun(p.BLACK))


def _grenadier() -> Design:
    return _soldier(
        p.KHAKI, box((0, 0.16, 0.3), (0.26, 0.14, 0.26), p.KHAKI), *ball((0.22, -0.1, 0.62), 0.06, p.BLACK)
    )


def _rocket_soldier() -> Design:
    return _soldier(p.IRON, rod((0.16, 0.3, 0.6), (0.16, -0.38, 0.7), 0.062, p.WHITE))


def _flamethrower() -> Design:
    tanks = paired(drum((0.08, 0.17, 0.3), 0.08, 0.36, p.FLAME, sides=6))
    return _soldier(p.BLACK, *tanks, _gun(p.IRON, 0.04))


def _engineer() -> Design:
    return _soldier(p.YELLOW, box((0.24, -0.05, 0.18), (0.12, 0.26, 0.17), p.YELLOW))


def _shock_trooper() -> Design:
    return _soldier(p.IRON, drum((0, 0.18, 0.34), 0.1, 0.42, p.SPARK, sides=6), _gun(p.SPARK, 0.04))


def _dog() -> Design:
    trunk = [
        rod((0, 0.22, 0.22), (0, -0.18, 0.25), 0.09, p.COPPER),
        rod((0, 0.08, 0.24), (0, -0.12, 0.25), 0.11, p.TEAM),
        rod((0, -0.17, 0.35), (0, -0.42, 0.31), 0.085, p.WOOD, 0.04),
        rod((0, 0.2, 0.26), (0, 0.4, 0.36), 0.03, p.BLACK),
    ]

    def pose(stride: float) -> Model:
        legs = (
            rod((0.06, y, 0.2), (0.06, y + side * stride, 0), 0.035, p.WOOD)
            for y, side in ((-0.14, 1), (0.18, -1))
        )
        return trunk + paired(*legs)

    return Design(pose(0), strides=tuple(map(pose, _STRIDES)))


INFANTRY = {
    "e1": rifleman,
    "e2": _grenadier,
    "e3": _rocket_soldier,
    "e4": _flamethrower,
    "e6": _engineer,
    "shok": _shock_trooper,
    "dog": _dog,
}
