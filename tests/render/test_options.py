from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from decision_ra.errors import Refused
from decision_ra.render import RenderOptions
from decision_ra.render.options import parse_moment, parse_size
from tests.render.games import write_filmable_game


@pytest.mark.parametrize(
    ("options", "named"),
    [
        *(({"speed": speed}, "--speed") for speed in (0, -6, 1e9, float("nan"), float("inf"))),
        *(({"fps": fps}, "--fps") for fps in (0, 121)),
        *(({"size": size}, "--size") for size in ((641, 360), (0, 0), (8000, 8000), (320, 100))),
        ({"from_tick": -1}, "--from"),
        ({"from_tick": 50, "to_tick": 50}, "--to"),
        ({"to_tick": 0}, "--to"),
        ({"view": "c"}, "--view"),
        ({"camera": "drone"}, "--camera"),
        ({"renderer": "gpu"}, "--renderer"),
    ],
)
def test_a_bad_value_is_refused_by_its_option(options, named):
    with pytest.raises(Refused, match=f"^{named} "):
        RenderOptions(**options)


def test_sizes_and_moments_are_read_as_people_write_them():
    assert parse_size(" 1280X720 ") == (1280, 720)
    assert [parse_moment("--to", text) for text in ("3000", "2:00", "100:01")] == [3000, 3000, 150_025]


@pytest.mark.parametrize("text", ["", "-5", "1:60", "1.5", "²", "9" * 5000, "720p"])
def test_other_text_is_refused(text):
    with pytest.raises(Refused, match="--from"):
        parse_moment("--from", text)
    with pytest.raises(Refused, match="--size"):
        parse_size(text)


def test_a_full_game_has_6000_frames_five_ticks_apart():
    assert RenderOptions().ticks(30_000) == list(range(0, 30_000, 5))


@given(
    st.floats(0.25, 1000),
    st.integers(1, 120),
    st.integers(0, 99),
    st.integers(100, 200),
    st.integers(100, 200),
)
def test_ticks_rise_evenly_and_stay_inside_the_game(speed, fps, start, stop, end):
    ticks = RenderOptions(speed=speed, fps=fps, from_tick=start, to_tick=stop).ticks(end)
    step = speed * 25 / fps
    assert ticks == pytest.approx([start + frame * step for frame in range(len(ticks))])
    assert min(stop, end) - step - 1e-6 <= ticks[-1] <= min(stop, end)


def test_a_start_past_the_end_names_the_end():
    with pytest.raises(Refused, match=r"tick 1500 \(1:00\)"):
        RenderOptions(from_tick=1500).ticks(1500)


@pytest.mark.parametrize(
    "output",
    [
        None,
        "game/match.mp4",
        "game/../game/match.mp4",
        "link.mp4",
        "other/match.mp4",
        "game/result.json",
        "d.mp4",
    ],
)
def test_a_variant_never_lands_on_a_games_own_files(tmp_path, output):
    folder = write_filmable_game(tmp_path / "game")
    write_filmable_game(tmp_path / "other")
    Path("link.mp4").symlink_to(folder.video)
    Path("d.mp4").mkdir()
    with pytest.raises(Refused, match="--output"):
        RenderOptions(view="a", output=output and Path(output)).destination(folder)


def test_the_standard_picture_may_replace_the_games_video(tmp_path):
    folder = write_filmable_game(tmp_path / "game")
    for options in (
        RenderOptions(renderer="xvfb"),
        RenderOptions(camera="map"),
        RenderOptions(camera="auto"),
        RenderOptions(output=Path("game/match.mp4")),
    ):
        assert options.destination(folder) == folder.video
