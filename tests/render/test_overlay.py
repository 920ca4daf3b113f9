import subprocess
import sys
from itertools import combinations, groupby

import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from decision_ra.engines.film import Viewport
from decision_ra.engines.tracking import TrackedActor
from decision_ra.game.base import SIDE_COLORS
from decision_ra.game.standing import Stats
from decision_ra.render import RenderOptions, panels
from decision_ra.render.bidi import is_right_to_left, visual_runs
from decision_ra.render.layout import lay_out
from decision_ra.render.minimap import Minimap
from decision_ra.render.picture import Picture
from decision_ra.render.text import Pen, drawable
from decision_ra.render.timeline import Thought, Timeline, short_name, shorten
from decision_ra.results.history import Snapshot, read_game
from tests.render.games import StagedTracking, write_filmable_game
from tests.support.written import write_fork, write_game

HEBREW, ARABIC = "שלום עולם", "مرحبا بالعالم"
AWKWARD = [
    "W" * 5000,
    "<b>{x}</b> %s \\n\0\n\x1b[31m",
    f"\u202e{ARABIC} 3 (T-34) " * 30,
    "Zoë 进攻 " * 90,
    "😀",
    "\u0301",
]
PEN = Pen(20, (255, 255, 255))


def even(least, most):
    return st.integers(least // 2, most // 2).map(lambda half: 2 * half)


@given(
    even(180, 3840), even(180, 3840), st.integers(16, 256), st.integers(16, 256), st.booleans(), st.booleans()
)
def test_the_map_and_the_panels_fill_the_picture_without_overlapping(
    width, height, columns, rows, camera, highlights
):
    layout = lay_out((width, height), (columns, rows), camera=camera, highlights=highlights)
    areas = [layout.map, *layout.panels()]
    assert sum(area.w * area.h for area in areas) == width // 8 * 8 * (height // 8 * 8)
    assert layout.caption == layout.featured or layout.map.contains(layout.caption.move(0, -8))
    assert (layout.minimap is not None) == camera
    for area in areas:
        assert pygame.Rect(0, 0, width, height).contains(area)
        assert min(area.size) > 0
        assert area.w % 8 == area.h % 8 == area.x % 2 == area.y % 2 == 0
    assert not any(one.colliderect(other) for one, other in combinations(areas, 2))


def test_the_panels_give_way_to_the_maps_shape():
    assert lay_out((1920, 1080), (108, 50)).map.size == (1920, 816)
    assert lay_out((1920, 1080), (96, 96)).map.size == (1120, 1024)
    assert lay_out((1920, 1080), (108, 50), camera=True).map.size == (1920, 816)
    assert lay_out((1920, 1080), (96, 96), camera=True).map.size == (1360, 1024)
    assert lay_out((1080, 1920), (108, 50), camera=True).map.size == (1080, 1152)
    assert lay_out((1080, 1920), (108, 50)).map.size == (1080, 504)


def picture_of(folder, tracking=None, **options):
    game, options = read_game(folder.path), RenderOptions(**options)
    picture = Picture(game.config, game.result, Timeline.of(game, options), options, tracking)
    return picture, np.full(picture.layout.map.w * picture.layout.map.h * 4, 255, np.uint8).data


def test_all_text_in_an_upright_video_is_large_enough_for_a_phone(tmp_path, monkeypatch):
    sizes, draw = set(), Pen._draw
    monkeypatch.setattr(Pen, "_draw", lambda pen, *rest: (sizes.add(pen.size), draw(pen, *rest)))
    folder = write_game(tmp_path, "W" * 60, "进攻" * 30)
    picture, white = picture_of(folder, StagedTracking(6000), size=(1080, 1920))
    picture.show_title(white)
    picture.show(2300, white)
    picture.show_card(white)
    assert min(sizes) == 36


def test_a_fights_caption_appears_when_it_ends_and_then_uncovers_the_map(tmp_path):
    folder = write_game(tmp_path)
    caption = Timeline.of(read_game(tmp_path), RenderOptions()).caption(2201)
    assert (caption.heading, caption.sides["b"]) == ("Fight at 1:12 ends even", "destroyed 5,000")
    picture, white = picture_of(folder, size=(640, 360))
    strip = picture.layout.caption
    for tick, is_shown in [(2200, False), (2201, True), (2201 + 749, True), (2201 + 750, False)]:
        luma = np.asarray(picture.show(tick, white))[: 640 * 360].reshape(360, 640)
        assert (luma[strip.top : strip.bottom].min() < 235) == is_shown
        assert luma[picture.layout.map.top : strip.top].min() >= 235


def test_a_fight_that_lasts_until_the_end_gets_its_caption_on_the_card(tmp_path):
    for turns, is_on_card in [(11, True), (30, False)]:
        game = read_game(write_game(tmp_path, turns=turns).path)
        assert (Timeline.of(game, RenderOptions()).last_caption is not None) == is_on_card


@pytest.mark.parametrize(("view", "shown"), [(None, [10, 50, 90]), ("a", [10, 50]), ("b", [50, 90])])
def test_the_minimap_shows_what_the_viewer_may_see_and_the_cameras_frame(view, shown):
    sides = {10: "a", 50: "b", 90: "b"}
    actors = [(TrackedActor(slot, "base", x, 5, 1, x == 50), range(25, 50)) for x, slot in sides.items()]
    minimap = Minimap(StagedTracking(100, actors=actors, cells=(100, 50)), view, (400, 200))
    surface = pygame.Surface((416, 216))  # Four pixels to a cell, inside a margin of 8.
    for tick, expected in [(24, []), (25, shown), (50, [])]:
        minimap.advance(tick)
        minimap.draw(surface, panels.Style(1), Viewport(800, 1000, 40))
        assert [x for x in sides if surface.get_at((8 + 4 * x, 28))[:3] == SIDE_COLORS[sides[x]]] == expected
    frame = pygame.mask.from_threshold(surface, panels.TEXT, (1, 1, 1)).get_bounding_rects()
    assert frame == [pygame.Rect(8 + 80, 8 + 100, 40, 20)]


def test_a_phone_shows_the_sides_thoughts_in_turn(tmp_path):
    timeline = Timeline.of(read_game(write_game(tmp_path).path), RenderOptions())
    shown = [timeline.featured_thought(tick) for tick in (1, 450, 451, 901)]
    assert [thought.text for _, thought in shown] == ["Plan a1.", "Plan a1.", "Plan b3.", "Plan a5."]


def test_a_long_name_loses_its_vendor_and_keeps_its_model():
    assert short_name("openrouter:anthropic/claude-sonnet-4.5 (A)") == "claude-sonnet-4.5 (A)"
    for name in ("openai/gpt-5", "The team that says yes/no", "x" * 30 + "/"):
        assert short_name(name) == name


def test_a_thought_is_cut_after_a_sentence_or_else_a_word():
    assert shorten("Attack the base now. Then build 2.5 more tanks.", 40) == "Attack the base now."
    assert shorten("Go. Then build many more heavy tanks at home.", 30) == "Go. Then build many more…"
    assert shorten("进" * 50, 10) == "进" * 9 + "…"


@pytest.mark.parametrize("size", [(320, 180), (320, 900), (960, 540)])
@pytest.mark.parametrize("text", AWKWARD, ids=range(len(AWKWARD)))
def test_awkward_text_leaves_the_map_untouched(tmp_path, size, text):
    folder = write_filmable_game(tmp_path, west=text, east=text, changes=lambda *_: {"thoughts": text})
    options, result = RenderOptions(size=size), folder.require_result()
    picture = Picture(folder.read_config(), result, Timeline.of(read_game(folder.path), options), options)
    area = picture.layout.map
    white = np.full(area.w * area.h * 4, 255, np.uint8).data
    luma = np.asarray(picture.show(50, white))[: size[0] * size[1]].reshape(size[::-1])
    assert luma[area.top : area.bottom, area.left : area.right].min() >= 235
    before = luma.copy()
    picture.show_card(white)
    assert not np.array_equal(before, luma)


@settings(max_examples=40)
@given(st.text(max_size=80) | st.sampled_from(AWKWARD))
def test_a_line_stays_inside_its_box(text):
    surface, box = pygame.Surface((400, 40), pygame.SRCALPHA), pygame.Rect(100, 0, 200, 40)
    PEN.write(surface, text, box, 0.5)
    ink = surface.get_bounding_rect()
    assert not ink or box.inflate(4, 0).contains(ink)


def test_wrapping_keeps_words_whole_and_marks_the_cut():
    text = "attack the harvesters before the tanks arrive"
    assert " ".join(PEN.wrap(text, 150, 9)) == text
    lines = PEN.wrap(text, 150, 2)
    assert len(lines) == 2
    assert lines[1].endswith("…")
    assert max(map(PEN.width, lines)) <= 150


def test_mixed_directions_are_drawn_in_reading_order():
    assert visual_runs(f"go {HEBREW} 12.5 now", False) == [
        ("go ", False),
        ("12.5", False),
        (f"{HEBREW} ", True),
        (" now", False),
    ]
    line = f"{ARABIC} GPT 5!"
    assert is_right_to_left(line)
    assert visual_runs(line, True) == [("!", True), ("GPT 5", False), (f"{ARABIC} ", True)]


def test_arabic_letters_are_joined():
    assert PEN.width("ببب") < 0.8 * 3 * PEN.width("ب")


def test_the_fonts_cover_the_common_scripts():
    covered = f"Zoë Привет Ελλάς {HEBREW} {ARABIC} 进攻 こんにちは 공격 नमस्ते ไทย → ✓"
    assert drawable(covered) == covered
    assert drawable("go😀 \N{ETHIOPIC SYLLABLE HA}") == "go □"


@pytest.mark.parametrize("speed", [1, 6, 30])
@pytest.mark.parametrize("length", [10, 280])
def test_thoughts_are_held_long_enough_to_read_and_are_the_newest(speed, length):
    thoughts = [Thought(tick, "x" * length) for tick in range(1, 30_000, 200)]
    samples = [Snapshot(1, {"a": Stats(), "b": Stats()})]
    timeline = Timeline(samples, {"a": thoughts, "b": []}, RenderOptions(speed=speed))
    spans = [
        (shown, list(ticks))
        for shown, ticks in groupby(range(1, 30_000, 5), lambda t: timeline.thought("a", t))
    ]
    assert len(spans) > 2
    for thought, ticks in spans[:-1]:
        assert 0 <= ticks[0] - thought.tick < 205
        assert (ticks[-1] + 10 - ticks[0]) / 25 / speed >= max(3, length / 20)
    assert timeline.thought("b", 500) is None


def test_the_cjk_font_is_drawn_without_importing_its_package():
    program = (
        "import sys; from decision_ra.render.text import Pen, face_for; "
        "print(face_for('进'), Pen(20, (0, 0, 0)).width('进攻'), [m for m in sys.modules if 'noto' in m])"
    )
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert printed.stdout == "cjk 40 []\n"


def test_a_forks_turns_are_shown_under_the_names_of_those_who_played_them(tmp_path, monkeypatch):
    game, options = read_game(write_fork(tmp_path).path), RenderOptions(size=(320, 180))
    timeline = Timeline.of(game, options)
    picture, names = Picture(game.config, game.result, timeline, options), {}
    monkeypatch.setattr(
        panels, "draw_name", lambda surface, style, slot, name, *rest: names.update({slot: name})
    )
    black = memoryview(bytes(picture.layout.map.w * picture.layout.map.h * 4))
    for tick, name, turns in [(1000, "Cy", range(1, 6)), (1001, "Eve", [6]), (3001, "Ann", [16])]:
        picture.show(tick, black)
        assert names["a"] == name
        assert timeline.thought("a", tick).text in [f"Plan a{turn}." for turn in turns]
