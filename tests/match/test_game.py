import re
import socket
from pathlib import Path

import pytest

from decision_ra import Game, Refused, read_game
from decision_ra.match.options import MatchOptions
from decision_ra.records.config import Limits
from tests.support.games import ENGINES, ROOT, play

PASS = {"commands": []}


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("opponent", ["cpu:normal", "script:rush"])
def test_stepping_gives_the_game_that_a_match_logged(engine, opponent):
    options = {"engine": engine, "seed": 3, "max_ticks": 2500}
    result = play("script:macro", opponent, **options)
    history = read_game("game")
    with Game(b=opponent, **options) as game:
        told = game.intros["a"].system_prompt, history.config.players["a"].system_prompt
        assert len({prompt.partition("# Winning")[2] for prompt in told}) == 1 and "# Winning" in told[0]
        for logged in history.turns:
            row = logged.rows["a"]
            assert (game.turn, game.tick, game.state_hash) == (logged.turn, logged.tick, logged.state_hash)
            assert list(game.turns) == ["a"] and game.turns["a"].briefing == row.briefing
            verdict = game.step({"a": row.reply})
            assert game.results["a"] == row.results
        assert verdict is game.verdict and game.turns == {}
        assert (verdict.winner_slot, verdict.end_reason) == (result.winner_slot, result.end_reason)
        assert (game.state_hash, game.stats["b"]) == (result.state_hash, result.players["b"].stats)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_game_leaves_no_file_opens_no_socket_and_prints_nothing(engine, monkeypatch, capfd):
    monkeypatch.setattr(socket, "socket", None)
    with Game("script:rush", "cpu:easy", engine=engine, max_ticks=500) as game:
        while game.step() is None:
            pass
    assert game.tick == 500 and list(Path().iterdir()) == [] and capfd.readouterr() == ("", "")


def test_the_caller_can_play_both_sides_and_the_end_rules_apply():
    with Game() as game:
        while game.step({"a": "no orders here", "b": PASS}) is None:
            pass
        assert (game.turn, game.verdict.winner_slot, game.verdict.end_reason) == (10, "b", "forfeit")


@pytest.mark.parametrize(
    ("replies", "words"),
    [
        (None, "side 'a' is missing"),
        ({"a": None}, "side 'a' is missing"),
        ({"a": PASS, "b": PASS}, "'b' is not one of your sides"),
        (PASS, "'commands' is not one of your sides"),
        ([PASS], "not a list"),
    ],
)
def test_a_wrong_step_is_refused_and_changes_nothing(replies, words):
    with Game(b="script:idle", max_ticks=100) as game:
        with pytest.raises(Refused, match=words) as refusal:
            game.step(replies)
        assert 'step({"a": {"commands": []}})' in refusal.value.hint
        assert game.turn == 1 and game.step({"a": PASS}).end_reason == "draw"


def test_a_game_that_has_ended_or_is_closed_takes_no_step():
    with Game(b="cpu:easy", max_ticks=1) as ended, pytest.raises(Refused, match="has ended"):
        ended.step({"a": PASS})
    with Game(b="cpu:easy") as closed, pytest.raises(Refused, match="no replay"):
        closed.save_replay("replay.json.gz")
    with pytest.raises(Refused, match="is closed"):
        closed.step({"a": PASS})


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"max_tiks": 5}, TypeError, "max_tiks"),
        ({"max_ticks": 0}, Refused, "from 1 to 1000000"),
        ({"b": "sonnet5"}, Refused, "use play_match"),
        ({"b": object()}, Refused, "Leave that side out"),
        ({"map": "atlantis"}, Refused, "Its maps"),
    ],
)
def test_a_wrong_option_is_named(options, error, words):
    with pytest.raises(error, match=words):
        Game(**options)


def test_options_and_limits_take_no_unknown_name():
    with pytest.raises(TypeError, match="Did you mean 'max_ticks'"):
        MatchOptions(max_tiks=5)
    with pytest.raises(ValueError, match="max_tiks"):
        Limits(max_tiks=5)


def test_limits_keep_their_released_names_in_files():
    assert MatchOptions(max_cost=2).limits(Limits(turn_timeout=5)).model_dump() == {
        "max_ticks": 30000,
        "max_cost_usd": 2,
        "max_time_s": None,
        "turn_timeout_s": 5,
        "outage_limit_s": 600,
    }


def test_the_examples_in_the_docs_run(capsys):
    page = (ROOT / "docs/reference/python.md").read_text()
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(code, {})
    printed = capsys.readouterr().out
    assert "\nb score " in printed and "2801 Dig in." in printed
