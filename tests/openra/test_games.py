"""Repeatability, replays, endings, maps and factions."""

import re
import struct
import time
from contextlib import closing

import pytest

from decision_ra.errors import EngineFailure
from decision_ra.game.base import SLOTS
from decision_ra.game.setup import GameSetup, Side
from studies.staging import setup_for
from tests.support.games import play

pytestmark = pytest.mark.openra


def metadata_of(replay):
    """Each player's name and outcome, read from the end of the file as the replay browser does."""
    data = replay.read_bytes()
    length, end_marker = struct.unpack("<ii", data[-8:])
    assert end_marker == -2
    text = data[-4 - length : -8].decode()
    names = [name.replace("\\#", "#") for name in re.findall(r"^\tName: (.*)$", text, re.MULTILINE)]
    return list(zip(names, re.findall(r"^\tOutcome: (.*)$", text, re.MULTILINE), strict=True))


def land_around(game_map, cell):
    reached, edge = {cell}, [cell]
    for x, y in edge:
        steps = {(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
        fresh = set(filter(game_map.is_passable, steps)) - reached
        reached |= fresh
        edge += fresh
    return reached


def confirmed(backend, game, winner):
    standing = game.standing
    played = backend.play_back(game.finish(winner), standing.tick)
    assert (played.end_tick, played.state_hash, played.in_sync) == (standing.tick, standing.state_hash, True)
    return played.winner


def test_bots_play_the_same_game_however_long_the_pauses(start):
    def hash_after(seed, step, pause_s):
        game = start(seed=seed, a="normal", b="easy")
        while game.tick < 4001:
            game.run(step)
            time.sleep(pause_s)
        return game.standing.state_hash

    assert hash_after(5, 4000, 0) == hash_after(5, 500, 0.3) != hash_after(6, 4000, 0)


@pytest.mark.parametrize("levels", [("beginner", "normal"), ("medium", "easy")])
def test_every_cpu_level_replays_in_sync_under_the_stock_rules(start, backend, levels):
    game = start("england", "ukraine", a=levels[0], b=levels[1])
    game.run(9000)
    assert all(stats.army_value + stats.value_lost > 0 for stats in game.standing.stats.values())
    assert confirmed(backend, game, "b") == "b"


def test_a_doctored_or_cut_replay_does_not_pass(start, backend):
    game = start()
    game.a.deploy()
    game.run(300)
    replay = game.finish()
    whole = replay.read_bytes()
    replay.write_bytes(whole.replace(b"DeployTransform", b"DeployTransfarm"))
    assert not backend.play_back(replay, game.tick).in_sync
    replay.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(EngineFailure, match="not a whole OpenRA replay"):
        backend.play_back(replay, game.tick)


@pytest.mark.parametrize(
    ("names", "shown", "winner"),
    [
        (("O'Neil #1: \\#2, «é» 模型 🙂", "Rush AI"), None, "a"),
        (("x\n\tOutcome: Won", "-@^ y"), ("x Outcome: Won", "-@^ y"), "b"),
        (("Open", "Closed"), None, None),
    ],
)
def test_the_metadata_has_the_display_names_and_the_winner(backend, tmp_path, names, shown, winner):
    sides = {"a": Side(name=names[0]), "b": Side(name=names[1], cpu="easy")}
    replay = tmp_path / "a b#c.orarep"
    with closing(backend.start(GameSetup(map="singles", seed=1, sides=sides))) as engine:
        engine.advance(1)
        engine.finish(winner, replay)
    outcomes = ["Won" if slot == winner else "Lost" for slot in SLOTS]
    assert metadata_of(replay) == list(zip(shown or names, outcomes, strict=True))
    replay.chmod(0o444)
    assert backend.play_back(replay, 1).winner == winner


def test_stats_are_taken_before_the_loser_is_wiped(start, backend):
    game = start()
    game.a.deploy()
    game.a.build("powr", "barr")
    game.a.train("e1", 3)
    game.run(50)
    game.a.order("sell", game.a.own("fact", "powr", "barr"))
    game.run(500)
    assert game.standing.eliminated == ("a",)
    assert game.a.stats.assets_value >= 300
    assert game.a.stats.value_lost == 0
    assert game.engine.advance(game.tick + 100) == game.standing.model_copy(update={"woken": ()})
    assert confirmed(backend, game, "b") == "b"


def test_a_game_that_both_lose_at_once_replays_with_the_winner_on_score(start, backend):
    game = start()
    for player in (game.a, game.b):
        player.deploy()
    game.run(100)
    for player in (game.a, game.b):
        player.order("sell", player.own("fact"))
    game.run(500)
    assert game.standing.eliminated == SLOTS
    assert confirmed(backend, game, "b") == "b"


@pytest.mark.parametrize(
    ("b", "reason", "winner"), [("script:idle", "draw", None), ("cpu:normal", "score", "b")]
)
def test_a_match_to_the_tick_cap(b, reason, winner):
    result = play("script:idle", b, engine="openra", max_ticks=801)
    assert (result.end_reason, result.winner_slot, result.end_tick) == (reason, winner, 801)
    assert result.players["a"].assets_value == 2000


def test_the_catalogue_has_the_conquest_maps_and_no_mission(backend):
    names = [each.name for each in backend.maps()]
    assert len(set(names)) == len(names) == 21
    assert {"singles", "ore-lord"} <= set(names)
    assert not {"evacuation", "exodus", "doubles"} & set(names)
    assert backend.factions() == ("england", "france", "germany", "russia", "ukraine")


@pytest.mark.parametrize("number", range(21))
def test_every_map_and_faction_plays_with_a_in_the_west(start, backend, number):
    entry, factions = backend.maps()[number], backend.factions()
    faction = factions[number % len(factions)]
    game = start(faction, factions[number // len(factions)], map_name=entry.name, b="normal")
    assert game.map.starts["a"] < game.map.starts["b"]
    assert game.b.start in land_around(game.map, game.a.start)
    assert game.map.bounds[2:] == (entry.width, entry.height)
    assert game.a.own("mcv")[0].cell == game.a.start
    game.a.deploy()
    game.a.build("powr", near=game.a.start)
    tech = game.rules.factions[faction].tech
    expected = {item for item, needs in tech.items() if all({"fact", "powr"} & set(need) for need in needs)}
    assert game.a.buildable() == expected
    assert game.b.stats.buildings >= 1


def test_games_run_side_by_side_and_write_nothing_to_the_install(backend, tmp_path):
    def files():
        parts = (path for path in backend.install.root.iterdir() if path != backend.install.bridges)
        return {
            path: path.stat().st_mtime_ns
            for part in (*parts, backend.bridge.folder)
            for path in part.rglob("*")
        }

    before = files()
    with (
        closing(backend.start(setup_for(backend, a="easy"))) as first,
        closing(backend.start(setup_for(backend, a="easy"))) as second,
    ):
        assert first.advance(500) == second.advance(500)
        first.finish("a", tmp_path / "replay.orarep")
    assert files() == before
