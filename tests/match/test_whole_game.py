import json
import shutil
import threading
from pathlib import Path

import pytest

from decision_ra.system.text import digest
from tests.support.chat_server import COST, OPENING, ChatServer
from tests.support.games import ENGINES, command, fresh_command, local, play, read, rows, story

KEY = "sk-or-v1-0123456789abcdef"


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.slow
def test_a_model_against_the_cpu_leaves_a_true_folder(engine, monkeypatch):
    with ChatServer(key=KEY) as server:
        monkeypatch.setenv("OPENROUTER_BASE_URL", server.url)
        monkeypatch.setenv("OPENROUTER_API_KEY", KEY)
        run = fresh_command(
            *("match", "--a", "openrouter:some/model|Some Model", "--b", "cpu:normal", "--game-id", "g1"),
            *("--max-ticks", 500, "--out", "game", "--engine", engine),
        )
    assert run.returncode == 0, run.stderr
    lines = run.stdout.splitlines()
    assert lines[0].startswith("Starting g1")
    assert [line[:37] for line in lines if line.startswith("[g1]")] == [
        f"[g1] tick {tick:5d} | Some Model: assets " for tick in (1, 201, 401)
    ]
    assert lines[-1] == f"Video: {Path('game/match.mp4')}"

    result, validation, config = map(read, ("result.json", "validation_report.json", "runtime_config.json"))
    model = result["players"]["a"]
    assert (result["engine"], result["end_tick"]) == (engine, 500)
    assert model["score"] == model["assets_value"] + model["value_destroyed"]
    assert (model["llm"]["calls"], model["llm"]["cost_usd"]) == (3, pytest.approx(3 * COST))
    assert validation["passed"] and validation["overall_passed"]
    assert validation["checks"]["video_complete"] and validation["checks"]["replay_in_sync"]
    assert [(row["turn"], row["slot"]) for row in rows()] == [(t, s) for t in (1, 2, 3) for s in "ab"]
    assert [row["briefing"] for row in rows(slot="a")] == [request.briefing for request in server.requests]
    assert rows(slot="a")[0]["reply"] == OPENING and "briefing" not in rows(slot="b")[0]
    assert config["players"]["a"]["system_prompt_hash"] == digest(config["players"]["a"]["system_prompt"])
    assert read("metrics.json")["players"]["a"]["orders_sent"] == 6
    assert read("status.json")["state"] == "finished"
    for path in Path("game").iterdir():
        assert KEY.encode() not in path.read_bytes()
        if path.suffix == ".json":
            assert json.loads(path.read_text())["schema_version"] == 1
    assert {"thumb.jpg", "summary.md", "report.html", "engine.log"} <= {
        p.name for p in Path("game").iterdir()
    }

    shutil.move("game", "moved")
    assert result["state_hash"] in command("verify", "moved").stdout


def test_both_players_are_asked_at_once():
    both = threading.Barrier(2)

    def reply(request):
        both.wait(timeout=60)
        return OPENING

    with ChatServer(reply) as server:
        result = play(local(server), local(server), outage_limit=0)
    assert [player.failed_turns for player in result.players.values()] == [0, 0]
    assert [player.name[-3:] for player in result.players.values()] == ["(A)", "(B)"]


@pytest.mark.parametrize("engine", ENGINES)
def test_the_seed_and_the_replies_decide_the_game_and_time_does_not(engine):
    for out, delay, seed in (("quick", 0, 5), ("slow", 0.05, 5), ("other", 0, 6)):
        with ChatServer(delay=delay) as server:
            play(local(server), "cpu:normal", out=out, seed=seed, engine=engine, max_ticks=1500)
    assert story("quick") == story("slow")
    assert read("result.json", "quick")["state_hash"] != read("result.json", "other")["state_hash"]


def test_the_log_holds_a_turn_before_the_next_is_asked():
    seen = []
    with ChatServer(lambda request: seen.append(len(rows())) or OPENING) as server:
        play(local(server), "cpu:easy")
    assert seen == [0, 2, 4]


def test_an_unknown_cost_is_null_and_not_zero():
    with ChatServer(cost=None) as server:
        result = play(local(server))
    assert result.players["a"].llm.cost_usd is None
    assert read("metrics.json")["players"]["a"]["per_minute"]["cost_usd"] is None
    assert result.players["b"].llm.cost_usd == 0


def test_a_seed_and_an_id_are_drawn_and_recorded():
    first, second = (play(out=None, seed=None, max_ticks=1) for _ in range(2))
    assert first.game_id != second.game_id and first.seed != second.seed
    assert read("runtime_config.json", f"games/{first.game_id}")["seed"] == first.seed
