"""The map's file, and the map in a report."""

import re
import shutil
from pathlib import Path

import pytest

from decision_ra import Game, Suspended
from decision_ra.players.script.driver import answer
from decision_ra.records.folder import GameFolder
from tests.browser.served import point_on, settle
from tests.support.browser import PHONE, overflows_sideways
from tests.support.games import ENGINES, ROOT, command, play, resume

PICTURE = "document.querySelector('#map canvas').toDataURL()"


def frames(out="game"):
    return list(GameFolder(Path(out)).read_frames())


@pytest.fixture(scope="module")
def fight(tmp_path_factory):
    out = tmp_path_factory.mktemp("fight") / "game"
    play("script:rush|<b>Rush</b>", "script:macro", out=out, max_ticks=5000)
    return out


@pytest.mark.parametrize("engine", ENGINES)
def test_a_frame_agrees_with_the_referees_figures_and_each_sides_briefing(engine):
    with Game(b="cpu:normal", engine=engine, seed=1, max_ticks=7000) as game:
        board, has_seen_enemy = game.board(), False
        while game.verdict is None:
            frame, view = game.frame(), game.turns["a"].view
            for slot in "ab":
                own = [board.types[each.type] for each in frame.referee.actors if each.owner == slot]
                assert sum(each.icon == "harvester" for each in own) == game.stats[slot].harvesters
                assert (
                    sum(each.icon != "wall" and bool(each.box) for each in own) == game.stats[slot].buildings
                )
            assert list(frame.sides) == ["a"]
            known = [each for each in game.scene("a").actors if each.owner == "b"]
            in_sight = [each for each in known if not (each.last_seen or board.types[each.type].box)]
            assert len(in_sight) == sum(members.count for each in view.enemies for members in each.members)
            assert {each.id for each in known if board.types[each.type].box} == {
                e.id for e in view.enemy_buildings
            }
            assert {(e.type, e.x, e.y) for e in in_sight} <= {
                (e.type, e.x, e.y) for e in frame.referee.actors
            }
            has_seen_enemy |= bool(in_sight)
            game.step({"a": answer("rush", game.intros["a"].guide, view).reply})
    assert has_seen_enemy


def test_an_arrow_leads_from_the_units_through_their_goals():
    class Walker:
        def decide(self, turn):
            goals = [(20, 20), (24, 30)] * (turn.turn == 1)
            return {
                "commands": [
                    {"type": "move", "units": "mcv", "x": x, "y": y, "queued": True} for x, y in goals
                ]
            }

    play(Walker())
    start = GameFolder(Path("game")).read_board().starts["a"]
    assert frames()[0].sides["a"].arrows == (("move", (start, (20, 20), (24, 30))),)


def test_a_resume_a_fork_and_a_damaged_file_end_with_the_same_map(fight):
    with pytest.raises(Suspended):
        play("script:rush", "script:macro", max_ticks=5000, max_time=0.001)
    with Path("game/map.jsonl").open("a") as file:
        file.write('{"tick": 9999, "torn')
    resume(max_time=600)
    play(None, None, out="fork", fork_from=fight, turn=20, seed=None, max_ticks=None)
    assert len(frames()) == 25
    assert frames() == frames("fork") == frames(fight)
    Path("game/map.jsonl").write_text("Not a map.\n")
    assert command("report", "game").returncode == 0
    assert frames() == frames(fight)


def test_a_game_of_an_earlier_release_gets_its_map_from_its_log():
    shutil.copytree(ROOT / "tests/fixtures/game-v1", "game")
    assert command("publish", "game", "--out", "site").returncode == 0
    assert not Path("game/map.jsonl").exists()
    assert command("report", "game").returncode == 0
    (published,) = Path("site/games").glob("*/report.html")
    maps = [
        re.search('id="map-data">([^<]+)', each.read_text())[1]
        for each in (published, Path("game/report.html"))
    ]
    assert maps[0] == maps[1]


def test_it_follows_the_slider_and_switches_whose_view_it_shows(open_page, fight):
    page = open_page(fight / "report.html")
    pictures = set()
    for turn, view in (("1", "Referee"), ("20", "Referee"), ("20", "<b>Rush</b>"), ("20", "script:macro")):
        page.locator("#slider").fill(turn)
        page.locator("#map-views label", has_text=view).click()
        settle(page)
        pictures.add(page.evaluate(PICTURE))
    assert len(pictures) == 4


def named_at(page, board, cell):
    box, size = page.locator("#map canvas").bounding_box(), (len(board.terrain[0]), len(board.terrain))
    point = point_on(box, size, board.corner, cell)
    page.mouse.move(*point)
    return point, page.locator(".map-tip").text_content()


def test_it_names_what_is_pointed_at_zooms_on_it_and_hides_it_in_the_fog(open_page, fight):
    page, board = open_page(fight / "report.html"), GameFolder(fight).read_board()
    settle(page)
    point, name = named_at(page, board, board.starts["a"])
    assert name.startswith("Mobile Construction Vehicle #1 · <b>Rush</b> · 100% health")
    page.mouse.wheel(0, -400)
    page.wait_for_selector("#map:not(.whole)")
    page.mouse.down()
    page.mouse.move(point[0] - 40, point[1], steps=3)
    page.mouse.up()
    page.mouse.move(point[0] - 41, point[1])
    assert "#1" in page.locator(".map-tip").text_content()
    page.get_by_label("Zoom out").click()
    page.locator("#map-views .side-b").click()
    assert named_at(page, board, board.starts["a"])[1].startswith("Start")


def test_two_fingers_zoom_on_a_phone(chromium, fight):
    with chromium.new_context(viewport=PHONE, has_touch=True, is_mobile=True) as window:
        page = window.new_page()
        page.goto((fight / "report.html").as_uri())
        page.wait_for_selector("#map.whole")
        assert not overflows_sideways(page)
        box, touch = page.locator("#map canvas").bounding_box(), window.new_cdp_session(page)
        for kind, gap in (("touchStart", 20), ("touchMove", 40), ("touchMove", 80)):
            fingers = [
                {"x": box["x"] + 170 + side * gap, "y": box["y"] + 90, "id": side + 1} for side in (-1, 1)
            ]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        page.wait_for_selector("#map:not(.whole)")
