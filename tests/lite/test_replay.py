import gzip
import json
import math

import pytest

from decision_ra.engines.lite import backend
from decision_ra.engines.lite.grid import WIDTH
from decision_ra.engines.lite.replay import read_header
from decision_ra.engines.lite.scenes import scenes
from decision_ra.errors import ArenaError, Refused
from tests.lite.stage import Stage


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A raid on the cpu, with both sides' observations at each turn."""
    with Stage(tmp_path_factory.mktemp("game"), b="normal") as stage:
        stage.a.deploy()
        stage.a.build("powr", "barr")
        stage.a.order("attack_move", stage.a.train("e1", 6), cell=stage.b.start)
        scouts = stage.a.train("e1", 2)
        for waypoint in ((70, 40), (90, 33), (88, 24)):
            stage.a.order("move", scouts, cell=waypoint, queued=True)
        stage.run(1401 - stage.tick)
        stage.views = {}
        while stage.tick < 5000:
            stage.run(200)
            stage.views[stage.tick] = {"a": stage.a.view, "b": stage.b.view}
        stage.engine.finish("b", stage.replay)
    return stage


def edited(played, folder, old, new):
    text = gzip.decompress(played.replay.read_bytes())
    assert old in text
    path = folder / "replay.json.gz"
    path.write_bytes(gzip.compress(text.replace(old, new, 1)))
    return path


def test_a_replay_is_one_json_document(played):
    document = json.loads(gzip.decompress(played.replay.read_bytes()))
    assert document["schema_version"] == 1
    assert document["records"][-1][1][0][1]["state_hash"] == played.standing.state_hash


def test_scenes_show_what_the_engine_reported(played):
    for scene in scenes(played.replay, played.views):
        actors = {actor.id: actor for view in played.views[scene.tick].values() for actor in view.own}
        assert {figure.id for figure in scene.figures} == set(actors)
        for figure in scene.figures:
            actor = actors[figure.id]
            assert (figure.type, figure.health) == (actor.type, actor.health)
            assert math.dist((figure.x - 0.5, figure.y - 0.5), actor.cell) < 2


def test_a_view_shows_the_enemies_that_the_side_knew_of(played):
    remembered = 0
    for scene in scenes(played.replay, range(1, played.tick, 8), view="a"):
        if view := played.views.get(scene.tick):
            buildings = {figure.id for figure in scene.figures if figure.owner == "b" and figure.x % 1 == 0}
            known = {other.id for other in view["a"].others if played.rules.actors[other.type].is_structure}
            assert known <= buildings <= {other.id for other in view["a"].others}
            assert scene.fog["a"].visible >> played.a.start[1] * WIDTH + played.a.start[0] & 1
            remembered += sum(figure.remembered for figure in scene.figures)
    assert remembered


def test_motion_is_smooth_and_there_are_shots_deaths_and_digging(played):
    places, shots, deaths, dug = {}, set(), set(), set()
    for scene in scenes(played.replay, (tick / 2 for tick in range(4000, 7000))):
        for figure in scene.figures:
            here = (figure.x, figure.y)
            assert math.dist(places.get(figure.id, here), here) < 0.15
            places[figure.id] = here
        shots.update(scene.shots)
        deaths.update(scene.deaths)
        dug |= scene.ore_changed
    assert shots and deaths and dug


def test_a_changed_order_is_out_of_sync(played, tmp_path):
    path = edited(played, tmp_path, b'"count":6', b'"count":5')
    assert not played.backend.play_back(path, played.tick).in_sync


def test_other_rules_stop_a_check_but_not_the_drawing(played, tmp_path):
    path = edited(played, tmp_path, backend.RULES_HASH.encode(), b"older")
    with pytest.raises(Refused, match="can still be rendered"):
        played.backend.play_back(path, played.tick)
    assert next(scenes(path, [3000])).figures


def test_a_newer_format_asks_for_an_upgrade(played, tmp_path):
    with pytest.raises(ArenaError, match="Upgrade"):
        read_header(edited(played, tmp_path, b'"schema_version":1', b'"schema_version":2'))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda _: b"",
        lambda _: b"not gzip",
        lambda _: gzip.compress(b"[1, 2]"),
        lambda whole: whole[: len(whole) // 2],
        lambda whole: gzip.compress(b"".join(gzip.decompress(whole).splitlines(keepends=True)[:50])),
    ],
)
def test_a_damaged_replay_is_a_clear_error(played, tmp_path, spoil):
    path = tmp_path / "replay.json.gz"
    path.write_bytes(spoil(played.replay.read_bytes()))
    with pytest.raises(ArenaError, match="cannot be read as a lite replay"):
        played.backend.play_back(path, played.tick)
    with pytest.raises(ArenaError, match="cannot be read as a lite replay"):
        list(scenes(path, [played.tick]))
