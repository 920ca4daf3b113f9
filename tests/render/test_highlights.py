from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from decision_ra.cli.render import render
from decision_ra.engines.film import Viewport
from decision_ra.errors import Refused
from decision_ra.game.standing import Stats
from decision_ra.records.folder import GameFolder, write_record
from decision_ra.records.log import CommandResult
from decision_ra.render import RenderOptions, render_game
from decision_ra.render.camera import read_action, without_bars
from decision_ra.render.camera.action import Points
from decision_ra.render.highlights import Highlights
from decision_ra.render.measure import video_seconds
from decision_ra.render.picture import Picture
from decision_ra.render.scenes import choose_scenes
from decision_ra.render.timeline import Timeline, write_caption
from decision_ra.results.history import read_game
from decision_ra.results.moments import find_deciding_swing, turns_until_decided
from tests.render import games
from tests.report.made_up import game_with
from tests.support.written import write_fork, write_game


def losses(*pairs):
    return Points(np.array([(tick, 9, 9, value) for tick, value in pairs], np.float32))


# The game has one fight, from tick 1801 to 2201, and a skirmish in turn 22.
LOSSES = losses((1900, 6000), (2100, 4000), (4300, 1800))


def clips_of(folder, seconds=30, lost=LOSSES):
    return Highlights(read_game(folder.path), seconds, 30).choose(lost)


def attack_in(turn, slot="a", ok=True):
    order = {"commands": [{"type": "Attack_Move"}], "results": [CommandResult(ok=ok, message="")]}
    return lambda *row: order if row == (turn, slot) else {}


def test_the_fight_comes_first_and_then_the_next_largest_loss(tmp_path):
    fight, skirmish = clips_of(write_game(tmp_path))
    assert fight.start < 1900 < 2100 < fight.end
    assert skirmish.start < 4300 < skirmish.end
    assert fight.caption.heading == "Fight at 1:12 ends even"
    assert skirmish.caption.sides == {"a": "destroyed 900", "b": "destroyed 900"}


def scenes_of(turns, seconds=25, last=1, **options):
    """Each turn is the win probability of a at its start, and what is lost in it."""
    chances, lost = zip(*turns, strict=True)
    game = game_with(
        [(each, 0) for each in lost], [*chances, last], is_decided=last in (0, 0.5, 1), **options
    )
    return game, choose_scenes(game, losses(*((200 * n + 99, each) for n, each in enumerate(lost))), seconds)


def quiet(chance, turns=5):
    return [(chance, 0)] * turns


@pytest.mark.parametrize("seconds", [5, 8, 15, 25])
def test_a_small_deciding_swing_is_shown_rather_than_the_losers_great_fight(seconds):
    turns = [*quiet(0.56), (0.56, 9000), (0.7, 9000), *quiet(0.81), (0.81, 1500), *quiet(0.2)]
    _, scenes = scenes_of(turns, seconds, last=0)
    assert any(12 in scene and 13 in scene for scene in scenes)


def test_a_lead_that_fades_is_not_lost_off_screen():
    fading = [(chance / 100, 0) for chance in range(81, 35, -3)]
    turns = [*quiet(0.56), (0.56, 9000), *fading, (0.35, 3000), *quiet(0.1)]
    game, scenes = scenes_of(turns, last=0)
    shown = [game.win_probabilities["a"][turn] for scene in scenes for turn in scene]
    assert {(one, other) for one, other in pairwise(shown) if one > 0.5 > other} == {(0.51, 0.48)}


@pytest.mark.parametrize("dip", [0.99, 0.88])
def test_mopping_up_gets_only_the_closing_scene_however_much_is_destroyed(dip):
    _, scenes = scenes_of([*quiet(0.5, 20), (0.5, 2000), *[(0.99, 9000)] * 20, (dip, 0), *[(0.99, 9000)] * 9])
    assert [scene for scene in scenes if scene.start > 20] == [range(49, 51)]


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.sampled_from([0.02, 0.3, 0.48, 0.6, 0.81, 0.99]), st.sampled_from([0, 0, 900, 7000])),
        min_size=1,
        max_size=25,
    ),
    st.floats(5, 100),
    st.sampled_from([0, 0.5, 0.7, 1]),
    st.integers(1, 25),
)
def test_any_game_has_its_deciding_swing_and_no_reversal_in_a_cut(turns, seconds, last, first_turn):
    game, scenes = scenes_of(turns, seconds, last, first_turn=min(first_turn, len(turns)))
    chances = game.win_probabilities["a"]
    assert scenes and all(scene.start < turns_until_decided(game) for scene in scenes[:-1])
    for one, other in pairwise(scenes):
        left, found = chances[one[-1]], chances[other.start]
        assert one.stop <= other.start
        assert one.stop == other.start or (left > 0.5) == (found > 0.5)
    if seconds > 9 and (swing := find_deciding_swing(game)):
        outcome = min(swing.last_turn, len(turns) - 1)
        assert any(swing.first_turn - 1 in scene and outcome in scene for scene in scenes)


@pytest.mark.parametrize(
    ("lost", "chances", "is_fight", "heading", "side"),
    [
        (
            (2000, 2100),
            [0.56, 0.6, 0.6],
            True,
            "Fight at 0:00 ends even",
            "destroyed 2,100 (21 units, 1 building)",
        ),
        ((2000, 2100), [0.56, 0.81, 0.8], True, "The game swings to a", "win chance 56% → 81%"),
        ((2000, 2100), [0.1, 0.3, 0.3], True, "From 0:00 to 0:08", "destroyed 2,100 (21 units, 1 building)"),
        ((0, 1000), [0.5, 0.6, 0.6], True, "Fight at 0:00 won by a", "destroyed 1,000 (10 units)"),
        ((0, 1000), [0.5, 0.6, 0.4], True, "From 0:00 to 0:08", "destroyed 1,000 (10 units)"),
        ((0, 1000), [0.5, 0.3, 0.3], True, "The game swings to b", "win chance 50% → 30%"),
        ((0, 1000), [0.5, 0.55, 0.55], False, "From 0:00 to 0:08", "destroyed 1,000 (10 units)"),
    ],
)
def test_a_caption_agrees_with_the_win_chance_while_it_is_shown(lost, chances, is_fight, heading, side):
    caption = write_caption(game_with([lost, (0, 0)], chances), 0, 1, 2, is_fight=is_fight)
    assert (caption.heading, caption.sides["a"]) == (heading, side)


def test_a_caption_in_the_middle_of_a_fight_counts_only_what_the_panel_has_counted(tmp_path):
    def stats(turn, slot):
        lost = 1100 * min(max(turn - 10, 0), 12)
        return Stats(assets_value=20_000, value_lost=lost, value_destroyed=lost)

    game = read_game(write_game(tmp_path, stats=stats, winner=None).path)
    highlights, timeline = Highlights(game, 13, 30), Timeline.of(game, RenderOptions())
    clips = highlights.choose(losses((2500, 1100), (2700, 1100)))
    highlights.script(timeline, clips, captions_hide_thoughts=False)
    (ticks,) = highlights.ticks(clips)
    shown = {
        (each.heading, each.sides["a"], timeline.snapshot_index(tick))
        for tick in ticks
        if (each := timeline.caption(tick))
    }
    assert timeline.snapshot_index(ticks[0]) == 12
    assert shown == {("From 1:36 to 1:52", "destroyed 2,200", 14)}


def test_no_caption_of_the_full_video_stands_over_the_next_fight():
    game = game_with([(0, 3000), (0, 0), (3000, 0), *[(0, 0)] * 5])
    game.series, game.inherited = {"a": [], "b": []}, []
    timeline = Timeline.of(game, RenderOptions())
    captions = [timeline.caption(tick) for tick in (200, 201, 400, 401, 600, 601)]
    assert [each and each.slot for each in captions] == [None, "a", "a", None, None, "b"]


def test_an_elimination_is_shown(tmp_path):
    folder = write_game(tmp_path)
    write_record(
        folder.result, folder.read_result().model_copy(update={"end_reason": "elimination"}), durable=False
    )
    fight, *_, end = clips_of(folder)
    assert fight.start < 1900 < fight.end < end.end == 6000


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        ({"changes": attack_in(5)}, "Plan a5."),
        ({"changes": attack_in(5, ok=False)}, "Plan a10."),
        ({"changes": attack_in(12)}, "Plan a10."),
        ({"cpu": "a"}, "Plan b10."),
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
    assert [bool(timeline.caption(tick)) for tick in ticks] == [False] * 160 + [True] * 80
    assert {len(timeline.featured_thought(tick)[1].text) for tick in ticks} == {103}


def test_a_fork_shows_its_own_turns_and_no_other_players_thought(tmp_path):
    first, *_ = clips_of(write_fork(tmp_path, end_reason="cutoff"), lost=losses((1900, 6000), (3050, 50)))
    assert first.start == 3001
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
    clips, timeline = highlights.choose(losses(*lost)), Timeline.of(by_turns[turns], RenderOptions())
    highlights.script(timeline, clips, captions_hide_thoughts=False)
    ticks = [tick for clip in highlights.ticks(clips) for tick in clip]
    assert len(ticks) + 5 * fps == round(seconds * fps)
    assert all(one < other for one, other in pairwise([-1, *ticks, 200 * turns]))
    played_s = sum(clip.end - clip.start for clip in clips) / 25
    assert timeline.speed == pytest.approx(played_s / (len(ticks) / fps), abs=0.051)
    assert timeline.speed <= 5.5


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
