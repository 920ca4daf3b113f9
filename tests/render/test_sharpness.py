from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from decision_ra.engines.film import Viewport
from decision_ra.render import RenderOptions, render_game
from decision_ra.render.encoder import encoding
from decision_ra.render.video import VideoRenderer
from tests.render.games import GreyEngine, write_filmable_game
from tests.support.fidelity import Grainy, psnr_by_frame

SIZE = (640, 360)


class Battlefield(GreyEngine):
    """From tick 200 on, blasts cover a third of each frame."""

    def film(self, replay, request):
        for tick in request.ticks:
            pixels = np.full((request.height, request.width, 4), 100, np.uint8)
            if tick >= 200:
                blasts = pixels[: request.height // 3]
                blasts[:] = np.random.default_rng(int(tick)).integers(40, 220, (*blasts.shape[:2], 1))
            yield pixels.ravel().data


class Cutting(Grainy):
    """It cuts to other ground every 150 ticks."""

    def film(self, replay, request):
        viewports = [Viewport(100 * int(tick // 150), 0, 24) for tick in request.ticks]
        return super().film(replay, replace(request, viewports=viewports))


@pytest.mark.parametrize("kind", [{"to_tick": 440}, pytest.param({"highlights": 10}, marks=pytest.mark.slow)])
def test_a_cut_and_a_fight_on_textured_ground_smear_no_frame(monkeypatch, kind):
    monkeypatch.setattr("decision_ra.render.video.load_backend", lambda name: Cutting(Battlefield()))
    game = write_filmable_game(Path("game"), end_tick=450, fight_at=300)
    options = RenderOptions(size=SIZE, output=Path("clip.mp4"), **kind)
    video, renderer = render_game(game, options), VideoRenderer(game, options)
    areas = [renderer.layout.map, *renderer.layout.panels()]
    decibels = psnr_by_frame(video, renderer.pictures(), SIZE, options.fps, areas)
    assert decibels.shape == (len(areas), renderer.frame_count)
    assert decibels.min() >= 33


def test_even_pure_noise_keeps_33_decibels():
    size, video, random = (192, 128), Path("noise.mp4"), np.random.default_rng(0)
    deviations = [each for deviation in (4, 6, 8, 12, 24, 48) for each in (0, deviation, deviation)]
    pictures = [random.normal(128, each, 192 * 192).clip(16, 235).astype(np.uint8) for each in deviations]
    with encoding(video, size, 30) as write:
        for picture in pictures:
            write(picture.data)
    assert psnr_by_frame(video, pictures, size, 30, [(0, 0, *size)]).min() >= 33
