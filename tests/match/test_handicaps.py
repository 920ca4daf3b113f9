"""--handicap and --factions in one game."""

import csv
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest

from decision_ra import Game, Refused, Suspended
from decision_ra.match.options import MatchOptions
from decision_ra.match.sides import find_factions
from decision_ra.players.specs import PRESETS, parse_spec
from decision_ra.records.config import id_without_handicap, player_id
from decision_ra.records.privacy import public_player
from decision_ra.render.text import Pen
from decision_ra.render.timeline import short_name
from tests.support.games import ENGINES, command, match_arguments, play, read, resume, story

NAME = "script:rush (20% handicap)"
FIVE = SimpleNamespace(factions=lambda: ("england", "france", "germany", "russia", "ukraine"))


@pytest.mark.parametrize("given", ["20,0", "20%,0", " 20 % , 0% ", "20 0", (20, 0), [20.0, "0%"]])
def test_the_ways_to_write_it(given):
    with Game(b="cpu:easy", engine="lite", handicap=given) as game:
        assert [side.handicap for side in game.config.setup().sides.values()] == [20, 0]


@pytest.mark.parametrize(
    "given", ["0,7", "100,0", "-5,0", "0.2,0", "a,b", "", "20,", (True, 0), (0, None), {}]
)
def test_a_bad_figure_is_refused(given):
    with pytest.raises(Refused, match=r"--handicap cannot hold .* 0 to 95 in steps of 5"):
        MatchOptions(handicap=given)


@pytest.mark.parametrize("given", ["20", 20, "0,0,20", ()])
def test_a_match_takes_two_figures(given):
    with pytest.raises(Refused, match="two figures"):
        play(handicap=given)


@pytest.mark.parametrize(
    "spec", ["script:macro", "sonnet5", "remote|Ann", "agent:/opt/bot --token abc123456"]
)
def test_each_handicap_is_another_entrant_of_the_same_player(spec):
    player = parse_spec(spec, PRESETS)
    entrants = [player.with_handicap(figure) for figure in (0, 5, 20)]
    assert len(set(map(player_id, entrants))) == 3
    assert entrants[2].with_handicap(5) == entrants[1]
    for each in entrants:
        assert id_without_handicap(each) == id_without_handicap(public_player(each)) == player_id(player)
        assert player_id(public_player(each)) == player_id(each)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.slow
def test_a_resume_and_a_fork_keep_it_and_refuse_another(engine):
    def stop(report):
        if report.turn == 2:
            raise Suspended("Enough.", "stopped")

    same = {"engine": engine, "handicap": "0,20", "factions": "random,random", "max_ticks": 1001}
    result = play("script:rush", "script:rush", out="whole", **same)
    assert [(side.name, side.handicap) for side in result.players.values()] == [
        ("script:rush", 0),
        (NAME, 20),
    ]
    assert "random" not in {side.faction for side in result.players.values()}
    with pytest.raises(Suspended):
        play("script:rush", "script:rush", on_turn=stop, **same)
    with pytest.raises(Refused, match="began with --handicap 0,20, not 0,0"):
        resume(handicap="0,0")
    resume(b="script:rush", factions="random,random")
    assert story() == story("whole")
    assert command("verify", "game").returncode == 0

    fork = {"fork_from": "whole", "turn": 3, "max_ticks": None, "out": "fork"}
    with pytest.raises(Refused, match="Cannot fork: the game began with --handicap 0,20, not 20,0"):
        play(None, None, handicap="20,0", **fork)
    assert play(None, None, **fork).players["b"].name == NAME
    assert story("fork")[0] == story("whole")[0]
    other = play(None, "script:idle", **fork | {"out": "other"}).players["b"]
    assert (other.name, other.handicap) == ("script:idle (20% handicap)", 20)


def test_every_output_shows_it():
    run = command(*match_arguments("cpu:easy", "script:rush", "--handicap", "0,20"))
    assert run.returncode == 0 and f"cpu:easy vs {NAME}" in run.stdout
    assert NAME in command("status", "game").stdout
    for file in ("summary.md", "report.html", "result.json", "metrics.json"):
        assert "(20% handicap)" in Path("game", file).read_text().replace("\\", ""), file
    assert command("export", "game", "--out", "data").returncode == 0
    (row,) = csv.DictReader(Path("data/games.csv").read_text("utf-8-sig").splitlines())
    assert (row["a_handicap"], row["b_handicap"], row["b_player"]) == ("0", "20", NAME)


def test_a_result_that_hides_it_does_not_verify():
    play(handicap="0,20")
    result = Path("game/result.json")
    result.write_text(result.read_text().replace('"handicap": 20', '"handicap": 0'))
    run = command("verify", "game")
    assert run.returncode == 1 and "players.b.handicap" in run.stdout + run.stderr


def test_a_video_cuts_a_long_name_and_not_its_handicap():
    name = short_name(f"openrouter:vendor/{'long-' * 9} (20% handicap)", 32)
    assert name.startswith("long-") and name.endswith("… (20% handicap)")
    pen = Pen(24, (0, 0, 0))
    for width, end in [(400, "… (20% handicap)"), (150, "… (20%)")]:
        (line,) = pen.wrap(name, width, 1)
        assert line.endswith(end) and pen.width(line) <= width


def test_random_factions_are_even_and_follow_from_the_seed_and_the_side():
    draws = [find_factions(FIVE, "random, Random", seed) for seed in range(2500)]
    counts = Counter((draw["a"], draw["b"]) for draw in draws)
    assert len(counts) == 25 and all(65 < count < 135 for count in counts.values())
    for seed, draw in enumerate(draws[:20]):
        assert find_factions(FIVE, "england,random", seed) == {"a": "england", "b": draw["b"]}


@pytest.mark.parametrize(
    "twice",
    [
        ("--map", "fords", "--map=crater"),
        ("--factions", "russia,russia", "--factions", "random,random"),
        ("--handicap", "0,20", "--handicap", "0,10"),
        ("--a", "script:rush"),
    ],
)
def test_two_values_for_one_option_are_refused(twice):
    run = command(*match_arguments("script:idle", "script:idle"), *twice)
    assert run.returncode == 2 and f"{twice[0]} is given with different values" in run.stderr
    assert not Path("game/runtime_config.json").exists()


def test_the_same_value_twice_is_taken():
    assert command(*match_arguments(), "--map", "crater", "--map=crater").returncode == 0
    assert read("result.json")["map"] == "crater"
