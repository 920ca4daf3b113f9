"""The CPU renderer against the engine's own."""

import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil
import pytest

from decision_ra.engines import load_backend
from decision_ra.engines.film import LETTERBOX, FilmRequest, Viewport
from decision_ra.engines.openra.build import SOURCES_VARIABLE, sources_folder
from decision_ra.engines.openra.film import virtual_display
from decision_ra.errors import EngineFailure, Refused
from decision_ra.game.base import SIDE_COLORS
from decision_ra.game.setup import GameSetup, Side
from tests.support.pictures import psnr

needs_xvfb = pytest.mark.skipif(not shutil.which("Xvfb"), reason="Xvfb is not on PATH")


def record(folder, map_name, until):
    """A game of two bots, ended once `until(standing)`: its replay and last tick."""
    sides = {"a": Side(name="Ann", cpu="normal"), "b": Side(name="Bob", faction="england", cpu="normal")}
    with closing(load_backend("openra").start(GameSetup(map=map_name, seed=1, sides=sides))) as game:
        standing = game.advance(10)
        while not until(standing):
            standing = game.advance(standing.tick + 10)
        game.finish("a", folder / "replay.orarep")
    return folder / "replay.orarep", standing.tick


@pytest.fixture(scope="module")
def battle(tmp_path_factory):
    return record(tmp_path_factory.mktemp("battle"), "singles", lambda now: now.stats["a"].units_lost >= 3)


def frames(replay, ticks, size=(1920, 816), **options):
    film = load_backend("openra").film(replay, FilmRequest(ticks, *size, **options))
    return [np.frombuffer(frame, np.uint8).reshape(size[1], size[0], 4).copy() for frame in film]


def count(frame, slot):
    """Pixels in about the side's colour."""
    return (np.abs(frame[..., 2::-1].astype(int) - SIDE_COLORS[slot]).max(axis=2) < 30).sum()


def servers():
    return [child for child in psutil.Process().children(recursive=True) if child.name() == "Xvfb"]


@needs_xvfb
@pytest.mark.openra
@pytest.mark.parametrize(("size", "view"), [((1920, 816), None), ((480, 304), "a")])
def test_both_renderers_draw_the_same_battle(battle, size, view):
    replay, end = battle
    ticks = [0, *range(end - 15, end + 1, 5)]
    ours, stock = (frames(replay, ticks, size, view=view, renderer=name) for name in ("cpu", "xvfb"))
    assert min(psnr(one.data, other.data) for one, other in zip(ours, stock, strict=True)) >= 50
    assert psnr(ours[-2].data, stock[-1].data) < psnr(ours[-1].data, stock[-1].data) - 5
    assert not servers()


@needs_xvfb
@pytest.mark.openra
def test_both_renderers_draw_the_same_test_card(battle, tmp_path, monkeypatch):
    plain = frames(battle[0], [1])[0]
    sources = Path(shutil.copytree(sources_folder(), tmp_path / "bridge"))
    shutil.copy(Path(__file__).with_name("TestCard.cs"), sources)
    (sources / "Overlay/hooks.yaml").write_text("World:\n\tSeededBots:\n\tTestCard:\n")
    mode = sources / "Drawing/FilmMode.cs"
    mode.write_text(mode.read_text().replace("ruleOverlay: false", "ruleOverlay: true"))
    monkeypatch.setenv(SOURCES_VARIABLE, str(sources))
    try:
        ours, stock = (frames(battle[0], [1, 2, 3], renderer=name) for name in ("cpu", "xvfb"))
    finally:
        shutil.rmtree(load_backend("openra").bridge.folder)
    assert psnr(plain.data, stock[0].data) < 30
    for one, other in zip(ours, stock, strict=True):
        assert (np.abs(one.astype(int) - other)[..., :3].max(axis=2) > 8).sum() < 100


@needs_xvfb
@pytest.mark.openra
@pytest.mark.parametrize("view", [None, "a"])
def test_both_renderers_draw_the_same_close_shots(battle, view):
    replay, end = battle
    shots = [Viewport(9 * scale + 1, 18 * scale + 2, scale) for scale in (48, 40, 24, 120, 37, 10)]
    shots += [None, Viewport(-77, -31, 48), Viewport(108 * 40 - 99, 50 * 40 - 99, 40), Viewport(-999, 0, 48)]
    ticks = [100, 100, *[end] * (len(shots) - 2)]
    ours, stock = (
        frames(replay, ticks, (304, 480), view=view, viewports=shots, renderer=name)
        for name in ("cpu", "xvfb")
    )
    assert min(psnr(one.data, other.data) for one, other in zip(ours, stock, strict=True)) >= 45


@pytest.mark.openra
def test_a_close_shot_is_placed_to_the_pixel(battle):
    shots = [Viewport(-5, -3, 24), Viewport(-10, -6, 48), Viewport(-25, -15, 120)]
    shots += [Viewport(-7, -9, 37), None, Viewport(46, 20, 37), Viewport(108 * 40 - 99, 50 * 40 - 51, 40)]
    drawn = frames(battle[0], [100] * len(shots), (600, 400), viewports=shots)
    life_size, double, fivefold, corner, _, moved, far_corner = (frame[..., 2::-1] for frame in drawn)
    for times, frame, most in ((2, double, 0), (5, fivefold, 1)):  # A fifth is not exact in binary.
        enlarged = life_size.repeat(times, 0).repeat(times, 1)[:400, :600]
        assert np.abs(frame.astype(int) - enlarged).max() <= most
    assert np.abs(corner[29:, 53:].astype(int) - moved[:-29, :-53]).max() <= 8
    for frame, map_area in ((corner, np.s_[9:, 7:]), (far_corner, np.s_[:51, :99])):
        is_map = np.zeros((400, 600), bool)
        is_map[map_area] = True
        assert np.array_equal((frame != LETTERBOX).any(axis=2), is_map)


@pytest.mark.openra
def test_a_view_shows_only_what_that_side_sees(battle):
    everything, through_fog = (frames(battle[0], [1000], view=view)[0] for view in (None, "b"))
    west, east = everything[:, :960], everything[:, 960:]
    assert min(count(west, "a"), count(east, "b"), count(through_fog, "b")) > 100
    assert count(through_fog, "a") == 0


@pytest.mark.openra
@pytest.mark.parametrize(("view", "last_shot"), [(None, None), ("a", Viewport(200, 300, 40))])
def test_repainting_only_changes_leaves_nothing_stale(battle, view, last_shot):
    replay, end = battle
    ticks = range(end - 500, end + 1, 5)
    shots = [None, Viewport(-90, 9, 48), *(Viewport(50 * step, 300, 40) for step in range(4))]
    shots += [last_shot] * (len(ticks) - len(shots))
    *_, stepped = load_backend("openra").film(replay, FilmRequest(ticks, 1920, 816, view, viewports=shots))
    assert psnr(stepped, frames(replay, [end], view=view, viewports=[last_shot])[0].data) >= 60


@pytest.mark.openra
@pytest.mark.parametrize("map_name", ["desert-rats", "polar-disorder"])
def test_both_bases_are_in_view_on_other_maps(tmp_path, map_name):
    replay, end = record(tmp_path, map_name, lambda now: now.tick >= 100)
    (frame,) = frames(replay, [end], (1120, 1024))
    assert min(count(frame, "a"), count(frame, "b")) > 30


@pytest.mark.openra
def test_a_film_tells_what_a_playback_does_and_is_the_same_each_time(tmp_path):
    replay, end = record(tmp_path, "singles", lambda now: now.tick >= 600)
    played = []
    one, other = (frames(replay, [300, last], on_playback=played.append) for last in (end, end - 7))
    assert played == [load_backend("openra").play_back(replay, last) for last in (end, end - 7)]
    assert (played[0].winner, played[0].in_sync) == ("a", True)
    assert np.array_equal(one[0], other[0])


@pytest.mark.openra
def test_a_tick_past_the_replays_end_is_an_error(tmp_path):
    replay, end = record(tmp_path, "singles", lambda now: True)
    with pytest.raises(EngineFailure, match="replay ends at tick"):
        frames(replay, [end, end + 1000])


@needs_xvfb
@pytest.mark.openra
def test_a_film_that_is_cut_short_leaves_no_process(battle):
    before = set(psutil.Process().children(recursive=True))
    request = FilmRequest([1, 2, 3], 320, 180, renderer="xvfb")
    with closing(load_backend("openra").film(battle[0], request)) as film:
        next(film)
        assert len(servers()) == 1
    assert set(psutil.Process().children(recursive=True)) <= before


@needs_xvfb
def test_two_displays_do_not_collide_and_are_stopped():
    with virtual_display(64, 64) as one, virtual_display(64, 64) as other:
        assert one != other
        assert len(servers()) == 2
    assert not servers()


def test_a_missing_xvfb_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(Refused, match="needs Xvfb"), virtual_display(64, 64):
        pass
