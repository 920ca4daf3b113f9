from pathlib import Path

import pytest

from decision_ra import Refused, Suspended
from decision_ra.records.output import hold_folder
from tests.support.games import play, read, rows


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"a": "sonet5"}, "sonnet5"),
        ({"a": "sonnet5"}, "OPENROUTER_API_KEY"),
        ({"a": "{{player_a}}"}, "{{player_a}}"),
        ({"game_id": "{{ game_id }}"}, "unfilled"),
        ({"b": None}, "--b"),
        ({"map": "atlantis"}, "Its maps: "),
        ({"factions": "russia,england"}, "--engine openra"),
        ({"factions": "russia"}, "two names"),
        ({"engine": "unreal"}, "auto, openra or lite"),
        ({"max_ticks": 0}, "--max-ticks"),
        ({"max_ticks": 10**9}, "--max-ticks"),
        ({"seed": -1}, "--seed"),
        ({"max_cost": float("nan")}, "--max-cost"),
        ({"turn_timeout": 0}, "--turn-timeout"),
        ({"outage_limit": -1}, "--outage-limit"),
        ({"game_id": "../up"}, "plain name"),
        ({"game_id": "g1\n"}, "plain name"),
        ({"a": "agent:no-such-program"}, "no-such-program"),
        ({"a": "python:missing.py:Bot"}, "missing.py"),
        ({"a": "remote", "listen": "127.0.0.1:99999"}, "--listen"),
        ({"resume": True, "a": None, "b": None}, "holds no game"),
    ],
)
def test_bad_input_is_refused_before_the_engine_starts(options, words):
    with pytest.raises(Refused) as refusal:
        play(**options)
    assert words in str(refusal.value) and "\n" not in str(refusal.value)
    validation = read("validation_report.json")
    assert (
        not validation["passed"] and not validation["checks"]["has_winner"] and words in validation["reason"]
    )
    assert not Path("game/engine.log").exists() and not Path("game/runtime_config.json").exists()


@pytest.mark.parametrize("options", [{"a": "sonet5", "out": None}, {"out": "{{results_dir}}"}])
def test_a_refusal_makes_no_folder_that_was_not_asked_for(options):
    with pytest.raises(Refused):
        play(**options)
    assert list(Path().iterdir()) == []


def test_an_unwritable_folder_is_refused():
    Path("file").touch()
    with pytest.raises(Refused, match="Cannot write to"):
        play(out="file/game")


def test_a_folder_in_use_is_refused_and_left_alone():
    with hold_folder(Path("game")), pytest.raises(Refused, match="in use"):
        play()
    assert not Path("game/validation_report.json").exists()


def contents(folder="game"):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


@pytest.mark.parametrize("options", [{}, {"game_id": "another"}, {"a": "bad"}, {"resume": True, "seed": 2}])
def test_a_finished_game_is_never_touched(options):
    play(max_ticks=1)
    before = contents()
    with pytest.raises(Refused):
        play(max_ticks=1, **options)
    assert contents() == before


def test_an_unfinished_game_is_kept_under_attempts():
    with pytest.raises(Suspended):
        play(game_id="old", max_time=0.001, a="script:rush")
    Path("game/run.log").write_text("not ours")
    old_rows = rows()
    with pytest.raises(Refused, match="Add --resume"):
        play(game_id="old")
    with pytest.raises(Refused):
        play(game_id="new", a="bad")
    assert rows() == old_rows != []
    assert play(game_id="new").game_id == "new"
    assert rows("game/attempts/old") == old_rows
    assert Path("game/run.log").read_text() == "not ours"


def test_auto_says_that_it_takes_lite(monkeypatch, tmp_path):
    monkeypatch.delenv("DECISION_RA_ENGINE")
    monkeypatch.setenv("DECISION_RA_HOME", str(tmp_path / "empty"))
    notices = []
    assert play(on_notice=notices.append).engine == "lite"
    assert "decision-ra setup" in notices[0]
    with pytest.raises(Refused, match="decision-ra setup"):
        play(engine="openra", out="other")
