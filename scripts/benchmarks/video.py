"""Filming a full game on each engine, against ffmpeg alone, and OpenRA's two renderers."""

import math
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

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
from decision_ra.results.history import read_game
from tests.support.pictures import psnr

from . import DECISION_RA, Figure, Run, watch

TICKS = 30_000
SEEDS = range(1, 21)
STANDARD = RenderOptions()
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
    alone = _time_ffmpeg(folder, scratch)
    yield Figure(f"{engine}: ffmpeg alone on the same frames", alone, "s")
    limit = 1.5 if engine == "openra" else None
    yield Figure(f"{engine}: filming against ffmpeg alone", seconds / alone, "times", at_most=limit)
    yield Figure(f"{engine}: match.mp4", folder.video.stat().st_size / 1e6, "MB", at_most=50)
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


def _time_ffmpeg(folder: GameFolder, scratch: Path) -> float:
    """Encode every frame of the video again, with nothing else running.

    They would take 19 GB, so only their changes are kept. The time for applying those is taken off.
    """
    shown, counts = np.zeros(math.prod(STANDARD.size) * 3 // 2 // 8, np.uint64), []
    with tempfile.TemporaryFile(dir=scratch) as changes:
        for picture in VideoRenderer(folder, STANDARD).pictures():
            words = np.frombuffer(picture, np.uint64)
            where = np.flatnonzero(words != shown).astype(np.uint32)
            shown[where] = words[where]
            changes.writelines([where.data, shown[where].data])
            counts.append(len(where))
        changes.seek(0)
        shown[:], applying, started = 0, 0.0, time.perf_counter()
        with encoding(scratch / "alone.mp4", STANDARD.size, STANDARD.fps) as write:
            for count in counts:
                began = time.thread_time()
                where = np.frombuffer(changes.read(4 * count), np.uint32)
                shown[where] = np.frombuffer(changes.read(8 * count), np.uint64)
                applying += time.thread_time() - began
                write(shown.view(np.uint8).data)
        return time.perf_counter() - started - applying / (os.cpu_count() or 1)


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
