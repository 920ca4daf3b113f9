"""decision-ra bench, on a suite of two short positions."""

import json
from pathlib import Path

import pytest

from decision_ra import Refused, Suspended, read_game
from decision_ra.bench import schedule, suite
from decision_ra.bench.plan import plan_bench
from decision_ra.cli.bench import bench
from decision_ra.cli.control import resume
from decision_ra.cli.tournament import tournament
from decision_ra.match.audit.game import audit_game
from decision_ra.records.bench import PAGE_NAME
from decision_ra.system.control import send
from tests.support.chat_server import ChatServer
from tests.support.games import ROOT, local, read
from tests.tournament.helpers import planned, saved

OUT = Path("bench")


@pytest.fixture(autouse=True)
def short_suite(monkeypatch):
    monkeypatch.setattr(suite, "RECIPES", tuple(suite.Recipe(skill="opening", turn=turn) for turn in (1, 3)))
    monkeypatch.setattr(suite, "TURNS", 3)


def start(*players, **options):
    bench(players=list(players), **{"out": OUT, "rounds": 1, "jobs": 1} | options)


def scores():
    return {player["name"]: player for player in read("bench.json", OUT)["players"]}


@pytest.mark.usefixtures("forked_workers")
def test_a_model_is_added_under_a_cap_and_nobody_plays_twice(monkeypatch, capsys):
    start("script:idle|Idle", "script:macro|Macro")
    assert {name: each["score"] for name, each in scores().items()} == {"Macro": 100, "Idle": 0}
    assert "Macro is better than Idle" in capsys.readouterr().out
    logs = {path: path.stat().st_mtime_ns for path in OUT.glob("games/*/decisions.jsonl")}

    monkeypatch.setattr(schedule, "make_reference", pytest.fail)  # The cache has them now.
    with ChatServer(cost=0.25) as server:
        with pytest.raises(Suspended, match=r"1 of 2 games finished.*decision-ra bench --out bench"):
            start(f"{local(server)}|Model", max_cost=1)
        assert read("bench.json", OUT)["unfinished"] == [
            {"name": "Model", "positions_played": 1, "cost_usd": 0.75}
        ]
        start(max_cost=2)
        resume(OUT)
    model = scores()["Model"]
    assert (len(server.requests), model["turns"], model["cost_usd"]) == (6, 6, 1.5)
    assert model["low"] <= model["score"] <= model["high"] and set(model["skills"]) == {"opening"}
    assert len(scores()) == len(read("bench.json", OUT)["pairs"]) == 3
    assert logs == {path: path.stat().st_mtime_ns for path in logs}
    told = json.dumps([request.body["messages"] for request in server.requests]).lower()
    assert not any(word in told for word in ("bench", "cut off", "cutoff", "setting up", "p02"))

    game = read_game(OUT / "games" / "model_p02")
    assert (game.result.end_reason, game.config.first_turn) == ("cutoff", 3) and game.folder.report.is_file()
    assert audit_game(game.folder.path).outcome == "verified"

    before = read("bench.json", OUT)
    forged = [each | {"chances": dict.fromkeys(each["chances"], 1)} for each in before["players"]]
    (OUT / "bench.json").write_text(json.dumps(before | {"players": forged}))
    start()
    assert read("bench.json", OUT) == before

    with pytest.raises(Refused, match="holds a bench"):
        tournament(players=["script:idle", "script:rush"], out=OUT)
    monkeypatch.setattr(suite, "SUITE_VERSION", 2)
    with pytest.raises(Refused, match="suite version 1, not 2"):
        start()
    (OUT / "batch.json").unlink()
    with pytest.raises(Refused, match=r"status\.json was not written by"):
        start("script:idle")


def test_a_server_that_was_entered_with_its_twin_is_the_same_player_when_named_alone():
    specs = [f"local:test/model@http://127.0.0.1:{port}/v1" for port in (1, 2)]
    both = saved(*specs, plan=plan_bench)
    assert planned(specs[0], plan=plan_bench).record.entered == both.record.entered[:1]


def test_stop_works_while_the_positions_are_set_up(monkeypatch):
    make_reference = schedule.make_reference
    monkeypatch.setattr(
        schedule, "make_reference", lambda *given: send(OUT, "stop") or make_reference(*given)
    )
    with pytest.raises(Suspended, match="To resume: decision-ra bench"):
        start("script:idle")
    assert read("status.json", OUT)["cause"] == "stopped" and not (OUT / "games").exists()


def test_a_dry_run_prices_only_the_players_turns_and_writes_nothing(monkeypatch, capsys):
    with ChatServer() as server:
        monkeypatch.setenv("OPENROUTER_BASE_URL", server.url)
        monkeypatch.setenv("OPENROUTER_API_KEY", "sk-or-test")
        start("openrouter:test/model|Model", "script:rush|Rush", dry_run=True, engine="lite")
    printed = capsys.readouterr().out
    assert "Model: at most 6 turns, $0.0" in printed and "Rush: at most 6 turns, $0.00\n" in printed
    assert not server.requests and not list(Path().iterdir())


@pytest.mark.parametrize(
    ("players", "options", "cause"),
    [
        ([], {}, "needs a player"),
        (["cpu:easy"], {}, "plays inside the engine"),
        (["remote"], {}, "cannot enter"),
        (["script:rush", "script:rush|Twin"], {}, "are one player"),
        (["script:rush"], {"out": None}, "need a folder"),
        (["script:rush"], {"rounds": 26}, "--rounds cannot be 26"),
        (["script:rush"], {"seed": "3"}, "takes no --seed"),
        (["sonnet5"], {}, "would play on the lite engine"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(players, options, cause):
    with pytest.raises(Refused, match=cause):
        start(*players, **options)
    assert not list(Path().iterdir())


@pytest.mark.usefixtures("forked_workers")
def test_an_agent_is_marked_and_its_cost_is_unknown(capsys):
    player = f"python:{ROOT / 'examples/player.py'}:Swarm|Swarm"
    start(player, dry_run=True)
    assert "Estimated cost: an unknown amount." in capsys.readouterr().out
    start(player, max_cost=0.01)
    assert (scores()["Swarm"]["is_agent"], scores()["Swarm"]["cost_usd"]) == (True, None)
    assert "for an unknown amount (agent)" in capsys.readouterr().out
    assert read("status.json", OUT)["has_unknown_cost"]
    page = (OUT / PAGE_NAME).read_text()
    assert 'class="agent"' in page and "cost unknown" in page
