"""decision-ra bench. Its players surrender early, so that whole games are short."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from decision_ra import Refused, Suspended, read_game
from decision_ra.bench.plan import plan_bench
from decision_ra.cli.bench import bench
from decision_ra.cli.control import resume
from decision_ra.cli.tournament import tournament
from decision_ra.match.audit.game import audit_game
from decision_ra.ratings.rate import rate
from decision_ra.system.home import home
from tests.bench.helpers import LADDER, rung_near, write_bench
from tests.support.chat_server import OPENING, ChatServer
from tests.support.folders import succeed
from tests.support.games import local, read
from tests.tournament.helpers import planned, saved

OUT = Path("bench")
SURRENDER = json.dumps({"commands": [{"type": "surrender"}]})
QUITTER = """
class Quitter:
    def decide(self, turn):
        return {"commands": [{"type": "surrender"}]}

class Twin(Quitter):
    pass
"""

pytestmark = pytest.mark.usefixtures("forked_workers")


def start(*players, **options):
    bench(players=list(players), **{"out": OUT, "jobs": 1} | options)


def players():
    return {player["name"]: player for player in read("bench.json", OUT)["players"]}


def quitter(name="Quitter"):
    Path("quit.py").write_text(QUITTER)
    return f"python:quit.py:{name}|{name}"


def model_server():
    """Its games have two turns, for 2 cents."""
    replies = iter([OPENING, SURRENDER] * 100)
    return ChatServer(cost=0.01, reply=lambda request: next(replies))


def test_more_games_are_added_under_the_cap_and_none_is_begun_that_might_not_fit(capsys):
    with model_server() as server:
        start(f"{local(server)}|Model", games=1)
        logs = {path: path.stat().st_mtime_ns for path in OUT.glob("games/*/decisions.jsonl")}
        # 150 turns at the price of the first two would fit, but later turns cost more.
        with pytest.raises(Suspended, match=r"the next game may need.*decision-ra bench --out bench"):
            start(games=3, max_cost=1.6)
        assert "Earlier runs used $0.0200 of the --max-cost of $1.60" in capsys.readouterr().out
        assert (len(server.requests), players()["Model"]["games"]) == (2, 1)
        start(max_cost=3)
        resume(OUT)
    model = players()["Model"]
    assert (len(server.requests), model["games"], model["turns"], model["cost_usd"]) == (6, 3, 6, 0.06)
    assert model["low"] < model["rating"] < model["high"] and model["sentence"] in capsys.readouterr().out
    assert "It has lost every game, so it may be far weaker." in model["sentence"]
    assert logs == {path: path.stat().st_mtime_ns for path in logs}
    games = model["ladder_games"]
    assert [(game["seed"], game["slot"]) for game in games] == [(1, "a"), (2, "b"), (3, "a")]
    assert len({game["map"] for game in games}) == 3
    assert games[0]["rung_rating"] > games[1]["rung_rating"] > games[2]["rung_rating"]
    told = json.dumps([request.body["messages"] for request in server.requests]).lower()
    assert not re.search(r"\b(bench|rung|ladder)", told)
    assert audit_game(OUT / "games/model_g02").outcome == "verified"
    assert rate([OUT], Path("ratings")).players[0].rating == model["rating"]

    before = read("bench.json", OUT)
    (OUT / "bench.json").write_text(json.dumps(before | {"players": [model | {"rating": 3000}]}))
    start()
    assert read("bench.json", OUT) == before
    with pytest.raises(Refused, match="holds a bench"):
        tournament(players=["script:idle", "script:rush"], out=OUT)
    with pytest.raises(Refused, match="began with --seed 1, not 2"):
        start(seed=2)


def test_two_players_get_the_same_games_whatever_the_jobs_and_a_loss_can_be_forked(capsys):
    start(quitter(), games=2, seed=40)
    start(quitter("Twin"), jobs=2)
    found, printed = players(), capsys.readouterr().out
    one, other = (
        [(g["rung"], g["seed"], g["map"], g["slot"]) for g in each["ladder_games"]] for each in found.values()
    )
    assert one == other and [game[1] for game in one] == [40, 41]
    (pair,) = read("bench.json", OUT)["pairs"]
    assert (
        pair["low"] < pair["difference"] == 0 < pair["high"]
        and "Cannot tell yet" in (OUT / "bench.md").read_text()
    )
    assert found["Twin"]["cost_usd"] is None and "for an unknown amount (agent)" in printed
    assert "bench/games/twin_g02/report.html#turn=1" in printed
    fork = re.search("run-match (--from bench/games/twin_g02 .*)", printed)[1]
    succeed("match", *shlex.split(fork), "--no-video")
    assert read_game(OUT / "forks/twin_g02-turn-1").config.benched is None
    assert (
        "run-match --from games/twin_g02 --turn 1 --out forks/twin_g02-turn-1"
        in (OUT / "bench.html").read_text()
    )


def test_precision_stops_a_player_that_is_off_the_ladder_and_one_that_has_reached_it(capsys):
    start(quitter(), precision=5000)
    assert players()["Quitter"]["games"] == 1 and "its interval is within ±5000" in capsys.readouterr().out
    start(precision=50)
    assert (players()["Quitter"]["games"], players()["Quitter"]["beyond_ladder"]) == (6, -1)
    assert "no rung is near its strength" in capsys.readouterr().out


def test_a_game_that_was_deleted_is_played_again_alike():
    start(quitter(), games=3)
    before = players()
    shutil.rmtree(OUT / "games/quitter_g02")
    start()
    assert players() == before


def test_a_server_that_was_entered_with_its_twin_is_the_same_player_when_named_alone():
    specs = [f"local:test/model@http://127.0.0.1:{port}/v1" for port in (1, 2)]
    both = saved(*specs, plan=plan_bench, max_ticks=None)
    assert planned(specs[0], plan=plan_bench, max_ticks=None).record.entered == both.record.entered[:1]


def test_a_dry_run_prices_only_the_players_turns_and_writes_nothing(monkeypatch, capsys):
    with ChatServer() as server:
        monkeypatch.setenv("OPENROUTER_BASE_URL", server.url)
        monkeypatch.setenv("OPENROUTER_API_KEY", "sk-or-test")
        start("openrouter:test/model|Model", "cpu:easy", dry_run=True, engine="lite", max_cost=0.01)
    printed = capsys.readouterr().out
    assert (
        re.search(r"Model: at most 900 turns, \$[1-9]", printed)
        and "cpu:easy: at most 900 turns, $0.00\n" in printed
    )
    assert 300 < int(re.search(r"±(\d+) Elo", printed)[1]) < 500
    assert "of the 12 games" in printed and not server.requests and not list(Path().iterdir())


def test_a_calibration_on_this_install_is_continued_used_and_named(capsys):
    for games in (1, 2):
        start(calibrate=True, games=games, out=None)
        assert "calibration on lite: 1." in capsys.readouterr().out
    (own,) = home().glob("ladders/*.json")
    fields = json.loads(own.read_text())
    # Lite plays alike everywhere.
    assert [rung["rating"] for rung in fields["rungs"]] == pytest.approx(
        [r.rating for r in LADDER.rungs], abs=1
    )
    own.write_text(
        json.dumps(fields | {"rungs": [r | {"rating": r["rating"] + 100} for r in fields["rungs"]]})
    )
    write_bench("Ann", rung_near(2000, "script:macro"), "wl")
    assert rate([Path("games")], Path("ratings")).players[0].rating == 2100
    assert (
        f"calibrated on this install by 2 of its {LADDER.games:,}"
        in Path("ratings/leaderboard.html").read_text()
    )


@pytest.mark.parametrize(
    ("players", "options", "cause"),
    [
        ([], {}, "needs a player"),
        (["remote"], {}, "cannot enter"),
        (["script:rush", "script:rush|Twin"], {}, "are one player"),
        (["script:rush"], {"out": None}, "need a folder"),
        (["script:rush"], {"games": 1001}, "--games cannot be 1001"),
        (["script:rush"], {"precision": float("nan")}, "--precision cannot be nan"),
        (["script:rush"], {"rounds": "3"}, "Give --games"),
        (["script:rush"], {"max_ticks": "600"}, "takes no --max-ticks"),
        (["script:rsh"], {"calibrate": True}, "rsh"),
        (["sonnet5"], {}, "would play on the lite engine"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(players, options, cause):
    with pytest.raises(Refused, match=cause):
        start(*players, **options)
    assert not list(Path().iterdir()) and not (home() / "ladders").exists()
