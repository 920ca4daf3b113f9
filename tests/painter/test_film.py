import os
import subprocess
import sys
import tracemalloc
from itertools import combinations, islice
from typing import get_args

import numpy as np
import pytest

from decision_ra.engines.film import FilmRequest
from decision_ra.engines.lite.backend import load
from decision_ra.engines.lite.painter.frames import film
from decision_ra.engines.lite.replay import Look, ShotKind, read_header
from decision_ra.errors import ArenaError
from decision_ra.game.setup import GameSetup, Side
from tests.painter.staging import COLUMNS, ORE_CELL, ROWS, SCALE, Stage, cells, grains, pixels_of, skirmish
from tests.support.forked import in_own_process


@pytest.fixture(scope="module")
def real_game(tmp_path_factory):
    folder, backend = tmp_path_factory.mktemp("game"), load()
    sides = {slot: Side(name=slot, cpu="normal") for slot in "ab"}
    engine = backend.start(GameSetup(map=backend.default_map, seed=1, sides=sides))
    engine.advance(1500)
    engine.finish(None, folder / "replay.json.gz")
    engine.close()
    return folder / "replay.json.gz"


def test_a_real_game_shows_each_base_on_its_side(real_game):
    frame = np.asarray(next(film(real_game, FilmRequest([1500], 624, 288))))
    west, east = np.hsplit(frame.reshape(288, 624, 4)[..., 2::-1].astype(int), 2)
    assert pixels_of("a", west).sum() > 100 > 5 * pixels_of("a", east).sum()
    assert pixels_of("b", east).sum() > 100


def test_every_type_of_the_engine_has_its_own_look_in_its_sides_colour(real_game, tmp_path):
    from decision_ra.engines.lite.painter.sprites import DESIGNS

    looks = read_header(real_game).looks
    assert set(looks) <= set(DESIGNS)
    stage = Stage(tmp_path / "staged.json.gz", looks)
    for index, type_ in enumerate(looks):
        stage.new(50 * index, index, type_, "a", 5, 3).add(50 * index + 45, "gone", index, None)
    portraits = [cells(frame, 3, 1, 6, 7) for frame in stage.frames(*range(40, 50 * len(looks), 50))]
    assert all(pixels_of("a", portrait).any() for portrait in portraits)
    assert not any(np.array_equal(*pair) for pair in combinations(portraits, 2))


@pytest.mark.parametrize(
    "look",
    [
        Look(name="?", category="building", footprint=("x_", "xx")),
        Look(name="?", category="infantry"),
        Look(name="?", category="aircraft", turret=True),
    ],
)
def test_an_unknown_type_is_drawn_plainly(tmp_path, look):
    stage = Stage(tmp_path / "staged.json.gz", {"new": look}).new(0, 1, "new", "a", 5, 3)
    alive, _ = stage.shot(35, 1, "laser", 8, 3, 2).add(40, "gone", 1, "killed").frames(36, 45)
    assert pixels_of("a", cells(alive, 4, 2, 3, 3)).any()


@pytest.mark.parametrize("kind", [kind for kind in get_args(ShotKind) if kind != "bite"])
def test_a_shot_shows_between_any_two_frames_of_the_usual_video(stage, kind):
    stage.new(0, 1, "3tnk", "a", 2.5, 3.5).shot(
        11, 1, kind, 9.5, 3.5, 0 if kind in ("bullet", "tesla") else 8
    )
    before, during = (cells(frame, 4, 1, 7, 4) for frame in stage.frames(10, 15.9))
    assert np.abs(during - before).max() > 30


def test_a_unit_glides_between_ticks(stage):
    stage.new(0, 1, "3tnk", "a", 2.5, 3.5).add(10, "go", 1, *grains(6.5, 3.5), 0, 2)
    places = [np.nonzero(pixels_of("a", frame))[1].mean() for frame in stage.frames(10, 10.5, 11, 11.5, 12)]
    assert np.diff(places) == pytest.approx([SCALE] * 4, abs=1)


def test_ore_thins_and_grows_back(stage):
    stage.add(10, "ore", *ORE_CELL, 3).add(20, "ore", *ORE_CELL, 0).add(30, "ore", *ORE_CELL, 12)
    full, thin, bare, regrown = (cells(frame, 11, 0, 3, 3) for frame in stage.frames(0, 10, 20, 30))
    assert np.abs(full - bare).sum() > 2 * np.abs(thin - bare).sum() > 0
    assert np.array_equal(regrown, full)


@pytest.mark.parametrize("view", [None, "a"])
def test_a_frame_is_the_same_whatever_was_filmed_before_it(stage, view):
    """So nothing is left smeared behind, and a film that starts late has the wrecks and scars."""
    skirmish(stage).flip_sight(0, range(8)).flip_sight(110, range(8, 13)).flip_sight(300, range(8, 13))
    size = (215, 99)
    every = stage.frames(*range(0, 401, 4), view=view, size=size)
    for tick in (176, 400):
        assert np.array_equal(stage.frames(tick, view=view, size=size)[0], every[tick // 4])


def test_a_wreck_fades_and_its_scorch_mark_stays(stage):
    before, rubble, later = (cells(frame, 9, 3, 2, 2) for frame in skirmish(stage).frames(0, 600, 9000))
    assert not np.array_equal(rubble, later)
    assert later.mean() < 0.9 * before.mean()


def test_a_view_shows_nothing_that_happens_out_of_sight(tmp_path):
    quiet, busy = (
        Stage(tmp_path / name).flip_sight(0, range(14)).flip_sight(5, range(2, 14)) for name in "qb"
    )
    skirmish(busy).add(120, "ore", *ORE_CELL, 0).add(100, "owner", 100, "b")
    ticks = range(90, 300, 7)
    assert np.array_equal(busy.frames(*ticks, view="a"), quiet.frames(*ticks, view="a"))

    frame = quiet.frames(90, view="a")[0]
    assert not cells(frame, 14, 0, 2, ROWS).any()
    assert 0 < cells(frame, 5, 3).mean() < 0.7 * cells(quiet.frames(0, view="a")[0], 5, 3).mean()


def test_a_shot_from_the_fog_does_not_give_its_gun_away(stage):
    stage.flip_sight(0, range(COLUMNS)).flip_sight(1, range(6, COLUMNS)).new(2, 1, "3tnk", "b", 11.5, 3.5)
    before, *after = stage.shot(10, 1, "tesla", 2.5, 3.5, 0).frames(9, 11, 14, view="a")
    for frame in after:
        assert np.array_equal(cells(frame, 7, 0, 9, ROWS), cells(before, 7, 0, 9, ROWS))
        assert not np.array_equal(frame, before)


def test_a_building_is_remembered_until_its_place_is_seen_again(stage):
    far = range(6, COLUMNS)
    stage.flip_sight(0, range(COLUMNS)).new(0, 1, "powr", "b", 9, 3).flip_sight(50, far)
    stage.add(100, "gone", 1, "killed").flip_sight(200, far)
    seen, remembered, stale, gone = (
        cells(frame, 8, 1, 4, 5) for frame in stage.frames(40, 60, 110, 210, view="a")
    )
    assert pixels_of("b", remembered).sum() > 50
    assert remembered.mean() < 0.7 * seen.mean()
    assert np.array_equal(stale, remembered)
    assert not pixels_of("b", gone).any()


@pytest.mark.parametrize("size", [(1, 1), (8, 8), (333, 41), (41, 333), (560, 280)])
@pytest.mark.parametrize("view", [None, "a"])
def test_any_frame_size(stage, size, view):
    frames = skirmish(stage).flip_sight(0, range(12)).frames(130, 165, 180, view=view, size=size)
    assert all(frame.shape == (size[1], size[0], 3) for frame in frames)
    if min(size) > 40:
        rows, columns = np.nonzero(pixels_of("a", frames[0]))
        scale = min(size[0] / COLUMNS, size[1] / ROWS)
        middle = (size[0] / 2 + (5 - COLUMNS / 2) * scale, size[1] / 2 + (3.3 - ROWS / 2) * scale)
        assert (columns.mean(), rows.mean()) == pytest.approx(middle, abs=0.5 * scale)


def bytes_held_while_filming(replay):
    frames = film(replay, FilmRequest(range(0, 36_000, 60), 128, 64))
    for _ in range(200):
        next(frames)
    tracemalloc.start()
    own = [tracemalloc.Filter(True, "*/engines/lite/*")]
    return [
        sum(trace.size for trace in tracemalloc.take_snapshot().filter_traces(own).traces)
        for _ in islice(frames, 100, None, 100)
    ]


@pytest.mark.slow
def test_memory_stays_flat(stage):
    for start in range(0, 36_000, 300):
        skirmish(stage, start)
    # The sprite cache outlives a film, so earlier films would decide when its table next doubles.
    held = in_own_process(bytes_held_while_filming, stage.save())
    assert held[0] > 0 and max(held) - held[0] < 100_000


def test_filming_prints_nothing_and_needs_no_display(stage):
    script = (
        "import sys, pathlib; from decision_ra.engines.film import FilmRequest;"
        "from decision_ra.engines.lite.painter.frames import film;"
        "next(film(pathlib.Path(sys.argv[1]), FilmRequest([0], 64, 32)))"
    )
    plain = {
        name: value for name, value in os.environ.items() if not name.startswith(("PYGAME", "SDL", "DISPLAY"))
    }
    run = subprocess.run(
        [sys.executable, "-c", script, stage.save()], env=plain, capture_output=True, text=True
    )
    assert (run.returncode, run.stdout, run.stderr) == (0, "", "")


def test_a_damaged_replay_is_named(tmp_path):
    (replay := tmp_path / "replay.json.gz").write_bytes(b"not a replay")
    with pytest.raises(ArenaError, match="cannot be read as a lite replay"):
        next(film(replay, FilmRequest([0], 64, 32)))
