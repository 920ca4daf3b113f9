from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from decision_ra.cli.render import render
from decision_ra.engines.film import Viewport
from decision_ra.errors import Refused
from decision_ra.records.folder import GameFolder, write_record
from decision_ra.records.log import CommandResult
from decision_ra.render import RenderOptions, render_game
from decision_ra.render.camera import read_action, without_bars
from decision_ra.render.camera.action import Points
from decision_ra.render.highlights import Highlights
from decision_ra.render.measure import video_seconds
from decision_ra.render.picture import Picture
from decision_ra.render.timeline import Timeline
from decision_ra.results.history import read_game
from tests.render import games
from tests.support.written import write_fork, write_game


def losses(*pairs):
    return Points(np.array([(tick, 9, 9, value) for tick, value in pairs], np.float32))


# The game has one fight, from tick 1801 to 2201, and a skirmish in turn 22.
LOSSES = losses((1900, 6000), (2100, 4000), (4300, 1800))


def clips_of(folder, seconds=21, lost=LOSSES):
    return Highlights(read_game(folder.path), seconds, 30).choose(lost)


def attack_in(turn, slot="a", ok=True):
    order = {"commands": [{"type": "Attack_Move"}], "results": [CommandResult(ok=ok, message="")]}
    return lambda *row: order if row == (turn, slot) else {}


def test_the_fight_comes_first_and_then_the_next_largest_loss(tmp_path):
    fight, skirmish = clips_of(write_game(tmp_path))
    assert fight.start < 1900 < 2100 < fight.end
    assert skirmish.start < 4300 < skirmish.end
    assert fight.caption.heading == "Fight at 1:12 ends even"
    assert skirmish.caption.sides == {"a": "lost 900", "b": "lost 900"}


def test_an_elimination_is_shown(tmp_path):
    folder = write_game(tmp_path)
    write_record(
        folder.result, folder.read_result().model_copy(update={"end_reason": "elimination"}), durable=False
    )
    fight, end = clips_of(folder)
    assert fight.start < 1900 < fight.end < end.end == 6000


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        ({"changes": attack_in(5)}, "Plan a5."),
        ({"changes": attack_in(5, ok=False)}, "Plan a9."),
        ({"changes": attack_in(12)}, "Plan a9."),
        ({"cpu": "a"}, "Plan b9."),
        ({"cpu": "ab"}, None),
    ],
)
def test_the_thought_is_that_of_the_attack_order_or_from_just_before(tmp_path, game, expected):
    thought = clips_of(write_game(tmp_path, **game))[0].thought
    assert (thought and thought[1].text) == expected


def test_a_thought_is_cut_to_what_can_be_read_before_its_caption(tmp_path):
    game = read_game(write_game(tmp_path, changes=lambda *_: {"thoughts": "Attack! " * 60}).path)
    highlights, timeline = Highlights(game, 13, 30), Timeline.of(game, RenderOptions())
    clips = highlights.choose(LOSSES)
    highlights.script(timeline, clips, captions_hide_thoughts=True)
    (ticks,) = highlights.ticks(clips)
    assert [bool(timeline.caption(tick)) for tick in ticks] == [False] * 150 + [True] * 90
    assert {len(timeline.featured_thought(tick)[1].text) for tick in ticks} == {95}


def test_a_fork_shows_its_own_turns_and_no_other_players_thought(tmp_path):
    first, second = clips_of(write_fork(tmp_path, end_reason="cutoff"), lost=losses((1900, 6000), (3050, 50)))
    assert 3001 == first.start < second.start
    assert first.thought[1].tick == 3001


@pytest.fixture(scope="module")
def by_turns(tmp_path_factory):
    return {n: read_game(write_game(tmp_path_factory.mktemp("game"), turns=n).path) for n in (4, 11, 30)}


@settings(max_examples=30)
@given(
    st.sampled_from([4, 11, 30]),
    st.floats(10, 130),
    st.integers(1, 60),
    st.lists(st.tuples(st.integers(0, 6000), st.integers(1, 3000)), max_size=9),
)
def test_the_clips_fill_the_time_exactly_and_in_order(by_turns, turns, seconds, fps, lost):
    highlights = Highlights(by_turns[turns], seconds, fps)
    ticks = [tick for clip in highlights.ticks(highlights.choose(losses(*lost))) for tick in clip]
    assert len(ticks) + 5 * fps == round(seconds * fps)
    assert all(one < other for one, other in pairwise([-1, *ticks, 200 * turns]))
    assert highlights.speed == pytest.approx(min(2.5, 8 * turns / (len(ticks) / fps)), abs=0.07)


def test_a_game_that_is_too_short_is_refused_with_what_it_can_fill(by_turns):
    with pytest.raises(Refused, match="lasted only 0:32") as refusal:
        Highlights(by_turns[4], 134, 30)
    assert refusal.value.hint == "Ask for at most 133 s."
    assert Highlights(by_turns[4], 133, 30).frame_count == 133 * 30


@pytest.mark.parametrize("seconds", [0, 9.9, 301, -20, float("nan")])
def test_a_length_outside_the_range_is_refused(seconds):
    with pytest.raises(Refused, match="from 10 to 300 seconds"):
        RenderOptions(highlights=seconds)


@pytest.mark.parametrize("other", [{"speed": 2}, {"start": "1:00"}, {"end": "2:00"}])
def test_options_that_choose_the_ticks_are_refused(other):
    with pytest.raises(Refused, match="chooses its own moments"):
        render(Path("game"), highlights=30, **other)


def test_each_shape_and_view_has_its_own_file_and_none_is_the_match(tmp_path):
    folder = GameFolder(tmp_path)
    kinds = [{}, {"size": (1440, 2560)}, {"size": (720, 720)}, {"view": "b"}]
    names = [RenderOptions(highlights=30, **kind).destination(folder).name for kind in kinds]
    assert names == [f"highlights{end}.mp4" for end in ("", "-upright", "-square", "-b")]
    with pytest.raises(Refused, match="reserved"):
        RenderOptions(highlights=30, output=folder.video).destination(folder)


def test_the_title_does_not_depend_on_the_result(tmp_path):
    def cards(winner):
        game, options = read_game(write_game(tmp_path, winner=winner).path), RenderOptions(size=(180, 320))
        picture = Picture(game.config, game.result, Timeline.of(game, options), options)
        frame = memoryview(bytes(4 * picture.layout.map.w * picture.layout.map.h))
        return bytes(picture.show_title(frame)), bytes(picture.show_card(frame))

    titles, results = zip(*map(cards, ("a", "b", None)), strict=True)
    assert (len(set(titles)), len(set(results))) == (1, 3)


@pytest.mark.parametrize(("size", "camera"), [((180, 320), "auto"), ((320, 180), "map")])
def test_the_video_has_the_length_and_takes_one_pass(tmp_path, engine, size, camera):
    folder, steps = games.write_filmable_game(tmp_path, end_tick=450, fight_at=300), []
    options = RenderOptions(highlights=11, size=size, fps=4, camera=camera, view="a")
    video = render_game(folder, options, lambda *step: steps.append(step))
    assert video_seconds(video) == 11
    assert steps[-1] == (44, 44)
    assert not folder.video.exists()
    (request,) = engine.requests
    assert request.view == "a"
    assert {viewport is None for viewport in request.viewports} == {camera == "map"}


def test_a_wide_shot_for_a_phone_fills_the_frame_around_the_next_close_one():
    action, close = read_action(games.StagedTracking(0, cells=(100, 50))), Viewport(2750, 0, 50)
    wide = Viewport(950, 0, 20)
    assert without_bars([None, close, None], action, (500, 1000)) == [wide, close, wide]
    assert without_bars([None], action, (500, 1000)) == [Viewport(750, 0, 20)]
