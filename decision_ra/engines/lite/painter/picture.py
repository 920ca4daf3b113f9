"""Puts each frame together, from the ground up."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from decision_ra.engines.film import FilmRequest, Frame
from decision_ra.engines.lite.painter.canvas import Canvas
from decision_ra.engines.lite.painter.figures import Figures
from decision_ra.engines.lite.painter.land.ground import Ground
from decision_ra.engines.lite.painter.remains import Remains
from decision_ra.engines.lite.painter.shots import draw_shots
from decision_ra.engines.lite.painter.wardrobe import Wardrobe
from decision_ra.engines.lite.replay import read_header
from decision_ra.engines.lite.scene import EFFECT_TICKS
from decision_ra.engines.lite.scenes import scenes


def frames(replay: Path, request: FilmRequest) -> Iterator[Frame]:
    header = read_header(replay)
    canvas = Canvas(request.width, request.height, header.width, header.height)
    wardrobe = Wardrobe(header.looks, canvas.scale)
    ground = Ground(header, canvas, request.view)
    figures = Figures(canvas, wardrobe)
    remains = Remains(canvas, wardrobe, ground)

    visits = (tick for tick, _ in _visits(request.ticks))
    for (_, is_filmed), scene in zip(
        _visits(request.ticks), scenes(replay, visits, request.view), strict=True
    ):
        ground.follow(scene)
        remains.follow(scene)
        if is_filmed:
            ground.draw(scene)
            remains.draw_wrecks()
            figures.draw(scene)
            remains.draw_fires()
            draw_shots(canvas, scene)
            figures.draw_health(scene)
            yield canvas.pixels


def _visits(ticks: Sequence[float]) -> Iterator[tuple[float, bool]]:
    """The ticks to film, and enough others between them that no wreck or scorch mark is missed."""
    visited: float = 0
    for tick in ticks:
        while tick - visited > EFFECT_TICKS:
            visited += EFFECT_TICKS
            yield visited, False
        visited = tick
        yield tick, True
