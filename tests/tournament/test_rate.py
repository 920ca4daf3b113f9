import csv
import json
import random
import shutil
from fnmatch import fnmatchcase
from itertools import pairwise
from pathlib import Path

import pytest

from decision_ra.cli.rate import rate as rate_command
from decision_ra.errors import ArenaError, Refused
from decision_ra.ratings.rate import rate
from decision_ra.ratings.verdict import describe_best
from decision_ra.records.config import Limits
from tests.support.written import player, write_random_results, write_result

GAMES, OUT = Path("games"), Path("out")


def figures(ratings):
    return [(each.id, each.rating, each.low, each.high) for each in ratings.players]


def test_ratings_json_holds_the_results():
    write_result(GAMES / "1", "ann", "bob", "a", costs=(1, None), failed=(0, 10))
    write_result(GAMES / "2", "bob", "ann", "b", costs=(None, 2), end_reason="score")
    write_result(GAMES / "3", "ann", "bob", None, seed=2, costs=(3, None))
    write_result(GAMES / "4", "ann", "bob", "a", seed=3, costs=(2, None))
    rate([GAMES], OUT)
    ratings = json.loads((OUT / "ratings.json").read_text())
    ann, bob = ratings["players"]
    # 3.5 points to 0.5, and half a virtual point each: odds of 4 to 1.
    assert ann["rating"] - bob["rating"] == pytest.approx(240.8, abs=0.1)
    assert ann["low"] < ann["rating"] < ann["high"]
    assert (ann["name"], ann["games"], ann["wins"], ann["draws"], ann["losses"]) == ("ann", 4, 3, 1, 0)
    assert (ann["cost_per_game_usd"], bob["cost_per_game_usd"]) == (2, None)
    assert (bob["turns"], bob["failed_turns"], bob["idle_turns"]) == (400, 10, 20)
    assert (ratings["west_win_rate"], ratings["decided_on_score"]) == (0.625, 0.25)
    assert (ratings["schema_version"], ratings["swapped_pairs"], ratings["connected"]) == (1, 1, True)


def test_waited_turns_are_added_up_apart_from_the_turns_asked():
    for seed, waited in enumerate((7, 30)):
        game = write_result(GAMES / str(seed), "ann", "bob", seed=seed)
        result = json.loads(game.result.read_text())
        result["players"]["a"]["waited_turns"] = waited
        game.result.write_text(json.dumps(result))
    rate([GAMES], OUT)
    players = json.loads((OUT / "ratings.json").read_text())["players"]
    assert [(each["turns"], each["waited_turns"]) for each in players] == [(200, 37), (200, 0)]
    with (OUT / "ratings.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["waited_turns"] for row in csv.DictReader(file)] == ["37", "0"]


def test_names_and_the_order_of_folders_change_nothing():
    write_random_results(Path("one"), [player(model) for model in "abcd"], 36, random.Random(1))
    renamed = [player(model, name) for model, name in zip("abcd", "zyxw", strict=True)]
    write_random_results(Path("two"), renamed, 36, random.Random(1))
    shuffled = random.Random(2).sample(sorted(Path("two").iterdir()), 36)
    moved = [path.rename(path.with_name(str(number))) for number, path in enumerate(shuffled)]
    assert figures(rate([Path("one")], OUT)) == figures(rate(moved, OUT))


def test_a_player_is_its_model_and_settings():
    write_result(GAMES / "1", player("m", "Old name"), "foe")
    write_result(GAMES / "2", player("m", "Twin", key_variable="OTHER_KEY"), "foe", seed=2)
    write_result(GAMES / "3", player("m", "Twin"), "foe", seed=3)
    write_result(GAMES / "4", player("m", "twin", reasoning_effort="high"), "foe")
    write_result(GAMES / "5", player("m", "Own", prompt="Rush."), player("n", "Own"))
    games = {each.name: each.games for each in rate([GAMES], OUT).players}
    assert games == {
        "Twin (default settings)": 3,
        "twin (high effort)": 1,
        "Own (m)": 1,
        "Own (n)": 1,
        "foe": 4,
    }


def test_games_are_found_at_any_depth_and_counted_once():
    game = write_result(GAMES / "trajectory-1a2b" / "app" / "results", "ann", "bob")
    write_result(GAMES / "attempts" / "mine", "bob", "ann")
    shutil.copytree(game.path, "downloaded again")
    (GAMES / "loop").symlink_to(GAMES.resolve())
    ratings = rate([GAMES, game.path, Path("downloaded again")], OUT)
    assert (ratings.games, ratings.left_out) == (2, {"copy": 1})


def test_other_games_are_left_out_and_counted(capsys):
    write_result(GAMES / "good", "ann", "bob")
    write_result(GAMES / "good too", "bob", "ann")
    write_result(GAMES / "good" / "attempts" / "old", "ann", "bob", seed=9)
    write_result(GAMES / "unfinished", "ann", "bob").result.unlink()
    write_result(GAMES / "torn", "ann", "bob").result.write_text('{"game_id": ')
    write_result(GAMES / "newer", "ann", "bob").result.write_text('{"schema_version": 99}')
    write_result(GAMES / "bare", "ann", "bob").config.unlink()
    write_result(GAMES / "mirror", player("ann", "A"), player("ann", "B"))
    others = {"engine": "openra", "rules": "old", "interface_version": 99, "limits": Limits(max_ticks=600)}
    for name, value in others.items():
        write_result(GAMES / name, "ann", "cat", **{name: value})
    rate_command([GAMES])
    ratings = json.loads((GAMES / "ratings.json").read_text())
    once = ("unfinished", "attempt", "self_play", "engine", "rules", "interface_version", "max_ticks")
    assert ratings["left_out"] == dict.fromkeys(once, 1) | {"damaged": 3}
    assert (ratings["games"], ratings["groups"]) == (2, [[each["name"] for each in ratings["players"]]])
    printed = capsys.readouterr().out
    assert "1 unfinished, 3 damaged" in printed
    assert "torn/result.json is damaged" in printed
    assert rate([GAMES], OUT, engine="openra").conditions.engine == "openra"
    assert rate([GAMES], OUT, max_ticks=600).conditions.max_ticks == 600


def test_players_that_no_games_connect_are_rated_apart(capsys):
    for number, (west, east) in enumerate(["ab", "cd", "bc", "xy"]):
        write_result(GAMES / str(number), west, east)
    rate_command([GAMES], OUT)
    ratings = json.loads((OUT / "ratings.json").read_text())
    assert (ratings["connected"], ratings["groups"]) == (False, [list("abcd"), list("xy")])
    assert sum(each["rating"] for each in ratings["players"] if each["group"] == 2) == pytest.approx(3000)
    assert "not connected" in capsys.readouterr().out
    assert "not connected" in (OUT / "leaderboard.html").read_text()


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ('=HYPERLINK("x")', '\'=HYPERLINK("x")'),
        ("\t+1", "'+1"),
        ("-1", "'-1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("a;=1+1", "a;'=1+1"),
        ('Zoë, "the\nfirst"', 'Zoë, "the first"'),
    ],
)
def test_no_name_is_a_formula_in_the_csv(name, cell):
    write_result(GAMES / "1", player("m", name), "foe")
    ratings = rate([GAMES], OUT)
    with (OUT / "ratings.csv").open(encoding="utf-8-sig", newline="") as file:
        first, _ = csv.DictReader(file)
    assert (first["name"], float(first["rating"])) == (cell, ratings.players[0].rating)


def test_bad_folders_are_refused_by_name():
    Path("run.zip").touch()
    write_result(GAMES / "1", "ann", "bob").result.unlink()
    for folder, words in [("nowhere", "does not exist"), ("run.zip", "cut off"), (GAMES, "1 unfinished")]:
        with pytest.raises(Refused, match=words):
            rate([Path(folder)], OUT)
    assert not OUT.exists()
    write_result(GAMES / "1", "ann", "bob")
    with pytest.raises(ArenaError, match=r"cannot be written to run\.zip"):
        rate([GAMES], Path("run.zip"))


def write_series(one, other, wins, losses=0):
    for seed in range((wins + losses) // 2):
        won = seed < wins // 2
        write_result(GAMES / f"{one}-{other}-{seed}", one, other, "a" if won else "b", seed=seed)
        write_result(GAMES / f"{other}-{one}-{seed}", other, one, "b" if won else "a", seed=seed)


def test_tiers_split_only_where_all_above_are_shown_better_than_all_below(capsys):
    write_series("ann", "bob", 14)
    write_series("ann", "cat", 14)
    write_series("bob", "cat", 4, 2)
    rate_command([GAMES], OUT)
    ratings = json.loads((OUT / "ratings.json").read_text())
    assert [each["tier"] for each in ratings["players"]] == [1, 2, 2]
    found = {(pair["a"], pair["b"]): pair["low"] > 0 for pair in ratings["pairs"]}
    assert found == {("ann", "bob"): True, ("ann", "cat"): True, ("bob", "cat"): False}
    lines = capsys.readouterr().out.splitlines()
    assert [below.split()[1] for line, below in pairwise(lines) if "-- clear gap" in line] == ["bob"]
    assert describe_best(rate([GAMES], OUT), 1) in lines
    write_series("dan", "bob", 2)  # Two games leave it open whether dan is above ann or below bob.
    assert {each.tier for each in rate([GAMES], OUT).players} == {1}


def test_pinned_players_keep_their_ratings_when_a_player_is_added():
    write_series("a=1", "bob", 4, 2)
    write_series("bob", "cat", 4, 2)
    before = rate([GAMES], OUT)
    shifted = rate([GAMES], OUT, pins=["bob=-0.25"])
    assert [each.rating for each in shifted.players] == pytest.approx(
        [each.rating - 1500.25 for each in before.players], abs=0.11
    )
    assert [(pair.low, pair.high) for pair in shifted.pairs] == [
        (pair.low, pair.high) for pair in before.pairs
    ]
    write_series("new", "a=1", 2, 2)
    ratings = rate([GAMES], OUT, pins=["a=1=1700.25", "bob=1400", "cat=1450"])
    found = {each.name: (each.low, each.rating, each.high) for each in ratings.players}
    assert (found["a=1"], found["bob"], found["cat"]) == ((1700.25,) * 3, (1400,) * 3, (1450,) * 3)
    assert found["new"][0] < 1500 and found["new"][1] == pytest.approx(1700.25, abs=0.1)
    assert ratings.pins == {"a=1": 1700.25, "bob": 1400, "cat": 1450}
    assert {each.tier for each in ratings.players} == {1}, "a pin is not evidence"


@pytest.mark.parametrize(
    ("series", "pins", "sentence"),
    [
        (
            [("ann", "bob", 14)],
            [],
            "ann is the best player here: the 14 rated games show with 95% confidence that it is "
            "better than bob.",
        ),
        (
            [("ann", "bob", 14), ("ann", "cat", 14), ("x", "y", 2)],
            [],
            "ann is the best player in this group: the 28 rated games show with 95% confidence that it is "
            "better than each of the other 2.",
        ),
        (
            [("ann", "bob", 4, 2), ("ann", "cat", 14)],
            ["cat=0"],
            "ann has the highest rating, but the 20 rated games do not show that it is better than bob. "
            "They do show, with 95% confidence, that it is better than cat.",
        ),
        (
            [("ann", other, 2) for other in "bcdef"],
            [],
            "but the 10 rated games do not show that it is better than ?, ?, ? or 2 others.",
        ),
        (
            [("ann", "bob", 14)],
            ["ann=0", "bob=1"],
            "bob has the highest rating, but pins set part of this order, and the 14 rated games do not show "
            "that it is better than ann.",
        ),
        (
            [("ann", "bob", 14)],
            ["ann=0", "bob=0"],
            "share the highest rating, but pins set part of this order.",
        ),
    ],
)
def test_the_sentence_on_who_is_best_claims_only_what_the_games_show(series, pins, sentence):
    for each in series:
        write_series(*each)
    assert fnmatchcase(describe_best(rate([GAMES], OUT, pins=pins), 1), f"*{sentence}")


def test_pins_stay_until_they_are_replaced_or_removed():
    write_series("ann", "bob", 4, 2)
    write_result(GAMES / "short", "cat", "dan", limits=Limits(max_ticks=600))
    rate_command([GAMES], OUT, pins=["ann=1000"])
    rate_command([GAMES], OUT)
    rate_command([GAMES], OUT, max_ticks=600)
    assert rate([GAMES], OUT).pins == {"ann": 1000}
    rate_command([GAMES], OUT, pins=["bob=5"])
    with pytest.raises(Refused, match="contradict"):
        rate_command([GAMES], OUT, pins=["ann=1"], no_pins=True)
    assert rate([GAMES], OUT).pins == {"bob": 5}
    rate_command([GAMES], OUT, no_pins=True)
    assert rate([GAMES], OUT).pins == {}


def test_pins_that_the_games_contradict_still_give_finite_intervals():
    write_series("ann", "bob", 6)
    write_series("bob", "cat", 6)
    bob = rate([GAMES], OUT, pins=["ann=-10000", "cat=10000"]).players[1]
    assert -20_000 < bob.low < bob.rating < bob.high < 20_000


@pytest.mark.parametrize(
    ("pins", "words"),
    [
        (["nobody=1"], "not among the rated players.*'ann'"),
        (["Twin=1"], r"more than one player.*'Twin \(m\)', 'Twin \(n\)'"),
        *(([text], "--pin cannot be") for text in ("ann", "=1", "ann=", "ann=x", "ann=nan", "ann=1e9")),
        (["ann=1", "openrouter:ann=1"], "ann is pinned twice"),
        (["Twin (m)=1"], "to a pinned one: ann, bob"),
    ],
)
def test_bad_pins_are_refused(pins, words):
    write_result(GAMES / "1", "ann", "bob")
    write_result(GAMES / "2", player("m", "Twin"), player("n", "Twin"))
    with pytest.raises(Refused, match=f"(?s){words}"):
        rate([GAMES], OUT, pins=pins)
    assert not OUT.exists()
