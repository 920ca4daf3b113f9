"""Copying, saving and asking scripts in a stepped game."""

import copy
import html
import pickle
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from decision_ra import Game, Refused, read_game
from decision_ra.catalogue.find import find_games
from decision_ra.catalogue.scan import scan
from decision_ra.commander.schema import RESPONSE_SCHEMA
from decision_ra.engines import load_backend
from decision_ra.engines.lite.short_replay import with_drawing, write_short_replay
from decision_ra.match.audit.game import audit_game
from tests.support.games import ENGINES, command, play, read, rows

PASS = {"commands": []}
LASTING = [
    {"type": "train", "item": "e1", "repeat": True},
    {"type": "rally", "name": "alpha"},
    {"type": "attack_move", "units": "army", "x": 80, "y": 24, "together": True, "retreat_below": 50},
    {"type": "wait", "count": 2},
]


def stepped(turns, script="script:rush", **options):
    game = Game(**{"b": "script:rush", "engine": "lite", "seed": 1, "max_ticks": 7000} | options)
    while game.turn < turns:
        game.step({"a": game.suggest("a", script)})
    return game


def course(game):
    return [(row.state_hash, row.briefing, row.results) for turn in game.log for row in turn.values()]


def assert_verifies(path):
    audit = audit_game(Path(path))
    assert (audit.differences, audit.refusal) == ([], None)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("opponent", ["script:rush", "cpu:normal"])
def test_every_kind_of_copy_goes_on_as_the_original_and_leaves_it_alone(engine, opponent):
    with stepped(20, b=opponent, engine=engine, max_ticks=6000, adjudicate=True) as game:
        game.step({"a": {"commands": LASTING}})
        twins = [game.copy(), copy.deepcopy(game), pickle.loads(pickle.dumps(game))]
        with game.copy() as other:
            other.step({"a": {"commands": [{"type": "sell", "units": "fact"}]}})
        assert other.state_hash != game.state_hash
        for twin in twins:
            with twin:
                assert (twin.turns, twin.results) == (game.turns, game.results)
                twin.play_out(a="script:rush")
        game.play_out(a="script:rush")
    assert game.stats["a"].value_lost + game.stats["b"].value_lost > 0 or engine == "openra"
    for twin in twins:
        assert (twin.verdict, twin.state_hash, course(twin)) == (game.verdict, game.state_hash, course(game))


def test_a_pickle_plays_on_in_another_process_and_a_closed_game_can_be_copied():
    with stepped(22) as game:
        Path("game.pickle").write_bytes(pickle.dumps(game))
    code = "import pickle; g = pickle.load(open('game.pickle', 'rb'))"
    code += "; g.play_out(a='script:rush'); print(g.state_hash)"
    twin = game.copy()
    twin.play_out(a="script:rush")
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == twin.state_hash


@pytest.mark.slow
def test_a_seed_gives_another_future_which_is_saved_verified_forked_and_published():
    game = stepped(20)
    twins = [game.copy(seed) for seed in (None, 0, 0, 2)]
    assert {twin.state_hash for twin in twins} == {game.state_hash}
    for twin in twins:
        twin.play_out(a="script:rush")
    same, first, again, second = (twin.stats for twin in twins)
    assert first == again and same != first != second != same
    twins[1].save("game")
    assert_verifies("game")
    assert read("validation_report.json")["passed"]
    fork = play("script:rush", None, fork_from="game", turn=10, out="fork", seed=None, max_ticks=None)
    assert fork.state_hash == twins[1].state_hash
    assert_verifies("fork")
    write_short_replay(Path("game/replay.json.gz"), game.config.setup(), Path("short.gz"))
    with with_drawing(Path("short.gz"), game.config.engine.rules_hash) as whole:
        assert load_backend("lite").play_back(whole, fork.end_tick).state_hash == fork.state_hash
    with pytest.raises(Refused, match="seed"):
        game.copy(seed=-1)


def test_a_surrender_in_the_turn_of_a_new_seed_verifies():
    twin = stepped(3).copy(seed=5)
    twin.step({"a": {"commands": [{"type": "surrender"}]}})
    twin.save("game")
    assert_verifies("game")


@pytest.mark.openra
def test_openra_refuses_a_new_seed():
    with stepped(2, engine="openra") as game, pytest.raises(Refused, match="only at the start"):
        game.copy(seed=2)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_saved_game_is_an_ordinary_folder_that_is_never_rated_or_overwritten(engine):
    with stepped(3, engine=engine, max_ticks=1200) as game:
        game.save("early")
        game.step({"a": "Nonsense."})
        game.play_out(a="script:macro")
    game.save("game")
    assert (read_game("early").result, len(read_game("early").turns)) == (None, 2)
    assert Path("early/report.html").is_file() and read("result.json")["state_hash"] == game.state_hash
    assert rows(slot="a")[2]["error"] == "unreadable"
    assert_verifies("game")
    assert [(each.unrated, each.is_copy) for each in scan(find_games([Path()]))] == [("stepped", False)] * 2
    filmed = command("render", "game", "--size", "320x180", "--fps", "1", "--output", "small.mp4")
    assert filmed.returncode == 0, filmed.stderr
    with pytest.raises(Refused, match="never overwritten"):
        game.save("early")
    with Game(fork_from="game", turn=3) as fork:
        fork.play_out(a="script:idle", b="script:idle")
        fork.save("fork")
    assert_verifies("fork")
    assert rows("fork")[:4] == rows()[:4]


def test_garbage_is_told_from_a_pass_and_from_a_cut_reply():
    game = stepped(1)
    told = []
    for reply in (PASS, "I attack!", '{"commands": [{"type": "deploy", "units": "mcv"}, {"ty'):
        game.step({"a": reply})
        told.append(game.errors["a"])
    assert told[0] is None and "could not be read" in told[1] and "cut off" in told[2]


def test_the_win_probability_is_the_reports_and_ends_with_the_result():
    game = stepped(10, handicap="0,20", max_ticks=2500)
    chance = game.win_probability("b")
    assert chance == pytest.approx(1 - game.win_probability("a")) != 0.5
    winner = game.play_out(a="script:rush").winner_slot
    game.save("game")
    assert read_game("game").win_probabilities["b"][9] == pytest.approx(chance, abs=1e-3)
    assert game.win_probability(winner) == 1


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("script", ["script:expert", "script:macro-lazy"])
def test_suggestions_pass_the_strict_schema_and_play_as_the_script_does(engine, script):
    check = jsonschema.Draft202012Validator(RESPONSE_SCHEMA).validate
    options = {"b": "script:rush", "engine": engine, "seed": 4, "max_ticks": 11_000}
    with Game(script, **options) as own, Game(**options) as game:
        own.play_out()
        while game.verdict is None:
            check(reply := game.suggest("a", script))
            game.step({"a": reply})
    assert course(game) == course(own)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda game: game.suggest("b", "script:rush"), "'b' is not asked"),
        (lambda game: game.suggest("a", "cpu:easy"), "is not a script.*script:expert"),
        (lambda game: game.play_out(), 'a="script:macro"'),
        (lambda game: game.play_out(a="script:rush", b="script:idle"), "played by script:rush"),
        (lambda game: game.win_probability("c"), "no side 'c'"),
    ],
)
def test_a_mistake_is_named_and_plays_nothing(call, message):
    game = stepped(1)
    with pytest.raises(Refused, match=message):
        call(game)
    assert game.turn == 1


def test_a_notebook_gets_a_page_in_which_a_name_stays_text():
    game = stepped(2, b='script:rush|</script>"<b>')
    frame = game._repr_html_()
    assert frame.count("<") == 2 and '</script>"<b>' not in html.unescape(frame)
    game.close()
    assert game._repr_html_() is None
