import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import psutil
import pygame
import pytest

from decision_ra.engines.tracking import Incident
from decision_ra.errors import ArenaError, Refused
from decision_ra.records.folder import GameFolder
from decision_ra.render import RenderOptions, render_game, video_is_complete
from decision_ra.render.encoder import find_ffmpeg
from decision_ra.render.measure import video_seconds
from decision_ra.render.video import VideoRenderer
from tests.render.games import GreyEngine, StagedTracking, decode, shows, write_filmable_game

SMALL = {"size": (320, 180), "output": Path("clip.mp4")}


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    """A standard video of 3 s and the card. The only fight is in the second turn."""
    folder = write_filmable_game(tmp_path_factory.mktemp("filmed"), end_tick=450, fight_at=300)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("decision_ra.render.video.load_backend", lambda name: GreyEngine())
        assert render_game(folder) == folder.video
    return folder


@pytest.fixture
def game(filmed):
    return GameFolder(Path(shutil.copytree(filmed.path, "a game: 100%")))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.path.iterdir()}


def fake_ffmpeg(monkeypatch, script):
    program = Path("bin/ffmpeg").absolute()
    program.parent.mkdir()
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent))
    return str(program)


def test_the_standard_video_has_the_promised_format(filmed):
    facts = subprocess.run([find_ffmpeg(), "-i", filmed.video], capture_output=True, text=True).stderr
    assert all(fact in facts for fact in ("h264", "yuv420p", "bt709", "1920x1080", "30 fps", "00:00:06.00"))
    content = filmed.video.read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")


@pytest.mark.slow
def test_it_plays_and_seeks_in_a_browser(game, open_page):
    page_file = game.path / "page.html"
    page_file.write_text('<video src="match.mp4" muted></video>')
    page = open_page(page_file)
    page.wait_for_function("document.querySelector('video').readyState >= 2")
    page.eval_on_selector("video", "video => { video.currentTime = 5.8; return video.play() }")
    page.wait_for_function("document.querySelector('video').ended")
    assert page.eval_on_selector("video", "v => [v.videoWidth, v.duration, v.error]") == [1920, 6, None]


def test_the_thumbnail_is_from_the_fight(filmed):
    thumbnail = pygame.image.load(filmed.thumbnail)
    assert thumbnail.size == (1920, 1080)
    assert 4 * thumbnail.get_at((960, 400)).g == pytest.approx(301, abs=12)


def test_each_frame_shows_its_tick_and_the_card_follows(game, engine):
    before, steps = contents(game), []
    options = RenderOptions(speed=8, fps=5, from_tick=100, view="b", **SMALL)
    frames = decode(render_game(game, options, lambda *step: steps.append(step)), options.size)
    assert 4 * frames[:, 90, 160, 1].astype(int) == pytest.approx([*range(100, 450, 40), *[450] * 15], abs=14)
    assert np.abs(frames[8].astype(int) - frames[9]).mean() > 10
    assert steps == [(done, 24) for done in range(25)]
    assert engine.requests[0].view == "b"
    assert contents(game) == before


@pytest.mark.parametrize(
    ("recorded", "given", "is_close"),
    [(None, None, True), ("map", None, False), ("map", "auto", True), ("auto", "map", False)],
)
def test_the_camera_is_the_games_own_unless_another_is_given(game, engine, recorded, given, is_close):
    config = json.loads(game.config.read_text())
    del config["camera"]
    game.config.write_text(json.dumps(config | ({"camera": recorded} if recorded else {})))
    next(VideoRenderer(game, RenderOptions(camera=given)).pictures())
    request = engine.requests[0]
    # The thumbnail is one more frame, and is a close shot with either camera. The card has the whole map.
    assert request.ticks == sorted([*range(0, 450, 5), 305, 450])
    thumbnail, video = request.viewports[61], [*request.viewports[:61], *request.viewports[62:]]
    assert shows(thumbnail, 80, 30, (request.width, request.height))
    assert [view is not None for view in video] == [is_close] * 90 + [False]


def test_a_view_reaches_the_camera(game, engine):
    engine.tracking = lambda *_: StagedTracking(450, [Incident("loss", 296, "b", 80, 30, 900, is_seen=False)])
    for view in "ab":
        next(VideoRenderer(game, RenderOptions(view=view, **SMALL)).pictures())
    assert [any(request.viewports) for request in engine.requests] == [False, True]


def test_a_clip_that_stops_early_does_not_tell_the_result(game, engine):
    assert video_seconds(render_game(game, RenderOptions(to_tick=150, **SMALL))) == 1


def test_completeness_is_measured_from_the_file(game, engine):
    whole = game.video.read_bytes()
    assert video_is_complete(game)
    clip = render_game(game, RenderOptions(to_tick=450 - 1, **SMALL)).read_bytes()
    for content in (whole[:-1], whole[: whole.index(b"mdat") - 4], whole[:40], b"", b"no video" * 99, clip):
        game.video.write_bytes(content)
        assert not video_is_complete(game)
    game.video.unlink()
    assert not video_is_complete(game)


def test_an_interrupted_render_leaves_the_old_video_and_no_process(game, engine):
    def interrupt(done, total):
        if done == 3:
            raise KeyboardInterrupt

    before, children = contents(game), psutil.Process().children()
    with pytest.raises(KeyboardInterrupt):
        render_game(game, on_progress=interrupt)
    assert contents(game) == before
    assert engine.closed
    assert set(psutil.Process().children()) <= set(children)


def test_an_engine_that_stops_short_fails_the_render(game, engine):
    engine.film = lambda replay, request: (frame for frame in ())
    before = contents(game)
    with pytest.raises(ArenaError, match="0 of 92 frames"):
        render_game(game)
    assert contents(game) == before


@pytest.mark.parametrize("code", [0, 1])
def test_ffmpegs_complaint_is_passed_on(game, engine, monkeypatch, code):
    fake_ffmpeg(monkeypatch, f"echo No space left on device >&2; exit {code}")
    before = contents(game)
    with pytest.raises(ArenaError, match="No space left on device"):
        render_game(game)
    assert contents(game) == before


def test_an_ffmpeg_without_x264_gives_way_to_the_bundled_one(game, engine, monkeypatch):
    program = fake_ffmpeg(monkeypatch, "echo Encoders: mpeg4")
    assert find_ffmpeg() != program
    assert video_seconds(render_game(game, RenderOptions(**SMALL))) == 6


def test_a_replay_that_cannot_be_filmed_here_is_refused_before_drawing(game, engine):
    def refuse(played_on, played_map):
        raise Refused(f"played on {played_on.version}, {played_map.hash}")

    engine.check_replay = refuse
    with pytest.raises(Refused, match="played on 1, map"):
        render_game(game)
    game.replay("lite").unlink()
    with pytest.raises(Refused, match=r"replay\.json\.gz is missing"):
        render_game(game)
    assert not engine.requests
