"""How close a video is to the pictures that it was made from, and ground that makes that hard."""

import re
import subprocess
import tempfile
from itertools import repeat
from pathlib import Path

import ffmpeg
import numpy as np

from decision_ra.render.encoder import find_ffmpeg

_GRAIN_SIDE, _GRAIN_DEVIATION = 768, 9


class Grainy:
    """An engine with a fine texture, as the real art has. It is fixed to the map, so it pans and cuts."""

    def __init__(self, engine):
        self._engine = engine

    def __getattr__(self, name):
        return getattr(self._engine, name)

    def film(self, replay, request):
        width, height = request.width, request.height
        tile = np.random.default_rng(0).normal(0, _GRAIN_DEVIATION, (_GRAIN_SIDE, _GRAIN_SIDE, 1))
        grain = np.pad(tile.round().astype(np.int16), ((0, height), (0, width), (0, 3)), "wrap")
        viewports = request.viewports or repeat(None)
        for frame, viewport in zip(self._engine.film(replay, request), viewports, strict=False):
            left, top = np.mod(viewport[:2], _GRAIN_SIDE) if viewport else (0, 0)
            pixels = np.frombuffer(frame, np.uint8).reshape(height, width, 4)
            yield (pixels + grain[top:, left:][:height, :width]).clip(0, 255).astype(np.uint8).ravel().data


def psnr_by_frame(video, pictures, size, fps, areas):
    """In decibels of luma, for each area and then each frame. `pictures` are in yuv420p."""
    source = ffmpeg.input("pipe:", f="rawvideo", pix_fmt="yuv420p", s="{}x{}".format(*size), framerate=fps)
    # ffmpeg would convert the colours of one input if only the other named its colour space.
    inputs = ffmpeg.input(f"file:{video.absolute()}"), source
    both = [each.filter("setparams", colorspace="bt709").split() for each in inputs]
    compared = [
        ffmpeg.filter([each[index].crop(*area) for each in both], "psnr", stats_file=index)
        for index, area in enumerate(areas)
    ]
    command = ffmpeg.output(*compared, "-", f="null", loglevel="error").compile(find_ffmpeg())
    with tempfile.TemporaryDirectory() as scratch:
        with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=scratch) as process:
            for picture in pictures:
                process.stdin.write(picture)
        assert process.returncode == 0
        logs = [Path(scratch, str(index)).read_text() for index in range(len(areas))]
    return np.array([re.findall(r"psnr_y:(\S+)", log) for log in logs], float)
