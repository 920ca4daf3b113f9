"""Filming a full game on each engine: its speed, size and sharpness, and OpenRA's two renderers."""

import math
import os
import shutil
import tempfile
import time
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import IO
from unittest.mock import patch

import numpy as np

from decision_ra import play_match
from decision_ra.engines import load_backend, openra_is_set_up
from decision_ra.engines.film import FilmRequest, Renderer
from decision_ra.game.setup import EngineName
from decision_ra.records.folder import GameFolder, read_record
from decision_ra.records.status import Status
from decision_ra.render import RenderOptions
from decision_ra.render.encoder import encoding
from decision_ra.render.layout import lay_out
from decision_ra.render.measure import video_seconds
from decision_ra.render.timeline import Timeline
from decision_ra.render.video import VideoRenderer
from decision_ra.render.web_copy import write_web_copy
from decision_ra.results.history import read_game
from tests.support.fidelity import Grainy, psnr_by_frame
from tests.support.pictures import psnr

from . import DECISION_RA, Figure, Run, watch

TICKS = 30_000
SEEDS = range(1, 21)
STANDARD = RenderOptions()
PICTURE_WORDS = math.prod(STANDARD.size) * 3 // 2 // 8
WEB_BYTES = 25 * 2**20
TICKS_PER_FRAME = 5
COMPARED_FRAMES = 60
SPEEDUP = 15


def measure(scratch: Path) -> Iterator[Figure]:
    yield from _measure_lite(scratch)
    if openra_is_set_up():
        yield from _measure_openra(scratch)
    else:
        print("video: OpenRA is left out, because it is not set up")


def _measure_lite(scratch: Path) -> Iterator[Figure]:
    folder = _full_lite_game(scratch)
    render = watch([*DECISION_RA, "render", folder.path])
    yield from _describe_filming("lite", folder, render.seconds, render.peak_mb, scratch)


def _measure_openra(scratch: Path) -> Iterator[Figure]:
    folder = GameFolder(scratch / "openra")
    match = _filmed_match(folder)
    yield Figure("openra: run-match with its video", match.seconds, "s")
    seconds = read_record(folder.status, Status).timings["video"]
    yield from _describe_filming("openra", folder, seconds, match.peak_mb, scratch)
    if shutil.which("Xvfb"):
        yield from _compare_renderers(folder, _battle(folder), _frame_count(folder) / seconds)
    else:
        print("video: the engine's own renderer is left out, because Xvfb is not on PATH")


def _describe_filming(
    engine: EngineName, folder: GameFolder, seconds: float, peak_mb: float, scratch: Path
) -> Iterator[Figure]:
    yield Figure(f"{engine}: length of the video", _frame_count(folder) / STANDARD.fps, "s", at_least=200)
    yield Figure(f"{engine}: filming, with loading, overlay and encoding", seconds, "s", at_most=200)
    alone = yield from _describe_encoding(engine, VideoRenderer(folder, STANDARD), scratch)
    limit = 1.5 if engine == "openra" else None
    yield Figure(f"{engine}: filming against ffmpeg alone", seconds / alone, "times", at_most=limit)
    with patch("decision_ra.render.video.load_backend", lambda name: Grainy(load_backend(name))):
        grainy = VideoRenderer(folder, STANDARD)
    yield from _describe_encoding(f"{engine} with fine grain", grainy, scratch)
    copy, started = scratch / "web.mp4", time.perf_counter()
    write_web_copy(folder.video, copy, WEB_BYTES)
    yield Figure(f"{engine}: making a copy for the web", time.perf_counter() - started, "s")
    yield Figure(f"{engine}: peak memory, all processes", peak_mb, "MB", at_most=1000)
    opening = watch(
        [*DECISION_RA, "render", folder.path, "--to", str(TICKS // 5), "--output", scratch / "opening.mp4"]
    )
    yield Figure(f"{engine}: peak memory for the first fifth alone", opening.peak_mb, "MB")


def _frame_count(folder: GameFolder) -> int:
    return round((video_seconds(folder.video) or 0) * STANDARD.fps)


def _filmed_match(folder: GameFolder) -> Run:
    """A short game first builds the bridge."""
    players = ["--a", "cpu:normal", "--b", "cpu:normal"]
    match = [*DECISION_RA, "match", "--engine", "openra", *players, "--seed", "1"]
    watch([*match, "--max-ticks", "10", "--out", f"{folder.path}-short"])
    return watch([*match, "--max-ticks", str(TICKS), "--out", folder.path])


def _full_lite_game(scratch: Path) -> GameFolder:
    """The first game of two normal bots that lasts until the tick cap."""
    for seed in SEEDS:
        folder = GameFolder(scratch / f"lite-{seed}")
        play_match(
            "cpu:normal",
            "cpu:normal",
            engine="lite",
            seed=seed,
            max_ticks=TICKS,
            video=False,
            out=folder.path,
        )
        if folder.require_result().end_tick == TICKS:
            return folder
    raise RuntimeError(f"None of {len(SEEDS)} games on lite lasted {TICKS} ticks.")


def _battle(folder: GameFolder) -> int:
    """A tick shortly before the game's biggest fight."""
    busiest = Timeline.of(read_game(folder.path), STANDARD).busiest_tick()
    span = COMPARED_FRAMES * TICKS_PER_FRAME
    return max(0, min(int(busiest) - span // 2, folder.require_result().end_tick - span))


def _describe_encoding(name: str, renderer: VideoRenderer, scratch: Path) -> Generator[Figure, None, float]:
    """Encode the frames with nothing else running, and compare the video with them. Returns the seconds."""
    video, areas = scratch / "alone.mp4", [(0, 0, *STANDARD.size), *renderer.layout.panels()]
    with tempfile.TemporaryFile(dir=scratch) as file:
        pictures = _StoredPictures(renderer.pictures(), file)
        started = time.perf_counter()
        with encoding(video, STANDARD.size, STANDARD.fps) as write:
            for picture in pictures:
                write(picture)
        seconds = time.perf_counter() - started - pictures.reading_seconds / (os.cpu_count() or 1)
        whole, *panels = psnr_by_frame(video, pictures, STANDARD.size, STANDARD.fps, areas).min(axis=1)
    yield Figure(f"{name}: ffmpeg alone", seconds, "s")
    yield Figure(f"{name}: size", video.stat().st_size / 1e6, "MB", at_most=100)
    yield Figure(f"{name}: PSNR of the worst frame", whole, "dB", at_least=33)
    yield Figure(f"{name}: PSNR of the worst panel in any frame", min(panels), "dB", at_least=33)
    return seconds


class _StoredPictures:
    """A game's frames would take 19 GB, so only their changes are kept."""

    def __init__(self, pictures: Iterator[memoryview], file: IO[bytes]) -> None:
        self._file, self._counts, self.reading_seconds = file, [], 0.0
        shown = np.zeros(PICTURE_WORDS, np.uint64)
        for picture in pictures:
            words = np.frombuffer(picture, np.uint64)
            where = np.flatnonzero(words != shown).astype(np.uint32)
            shown[where] = words[where]
            file.writelines([where.data, shown[where].data])
            self._counts.append(len(where))

    def __iter__(self) -> Iterator[memoryview]:
        shown = np.zeros(PICTURE_WORDS, np.uint64)
        self._file.seek(0)
        for count in self._counts:
            began = time.thread_time()
            where = np.frombuffer(self._file.read(4 * count), np.uint32)
            shown[where] = np.frombuffer(self._file.read(8 * count), np.uint64)
            self.reading_seconds += time.thread_time() - began
            yield shown.view(np.uint8).data


def _compare_renderers(folder: GameFolder, start: int, whole_fps: float) -> Iterator[Figure]:
    ours, our_fps = _draw(folder, start, "cpu")
    stock, stock_fps = _draw(folder, start, "xvfb")
    yield Figure("openra: --renderer cpu, drawing that battle", our_fps, "frames/s")
    yield Figure("openra: --renderer xvfb, drawing that battle", stock_fps, "frames/s")
    yield Figure("openra: cpu against xvfb", our_fps / stock_fps, "times", at_least=SPEEDUP)
    yield Figure(
        "openra: the whole render against xvfb's drawing alone",
        whole_fps / stock_fps,
        "times",
        at_least=SPEEDUP,
    )
    yield Figure("openra: lowest PSNR of cpu against xvfb", min(map(psnr, ours, stock)), "dB", at_least=30)


def _draw(folder: GameFolder, start: int, renderer: Renderer) -> tuple[list[bytes], float]:
    """The frames, and their rate after the first, which waits for loading and for the game to get there."""
    game_map = folder.read_config().map
    size = lay_out(STANDARD.size, (game_map.width, game_map.height)).map.size
    ticks = [start + frame * TICKS_PER_FRAME for frame in range(COMPARED_FRAMES)]
    request = FilmRequest(ticks, *size, renderer=renderer)
    frames, times = [], []
    for frame in load_backend("openra").film(folder.replay("openra"), request):
        frames.append(bytes(frame))
        times.append(time.perf_counter())
    return frames, (len(times) - 1) / (times[-1] - times[0])
