import json
import shutil
import threading

import pytest

from decision_ra.batch.overview import read_overview
from decision_ra.cli.control import status
from decision_ra.cli.tournament_display import play_and_show
from decision_ra.records.batch_folder import read_batch
from decision_ra.records.folder import write_record
from decision_ra.records.status import Status
from decision_ra.tournament import live_ratings
from tests.support.chat_server import OPENING, ChatServer
from tests.support.games import DEADLINE_S, ROOT, wait_until
from tests.support.written import write_result
from tests.tournament.helpers import OUT, games, options, read_json, saved


@pytest.fixture
def quick_ratings(monkeypatch):
    monkeypatch.setattr(live_ratings, "SHORTEST_REST_S", 0.01)


def shown(capsys):
    status(OUT)
    text = capsys.readouterr().out
    status(OUT, as_json=True)
    return text, json.loads(capsys.readouterr().out)


def test_players_who_are_no_longer_entered_count_too(capsys):
    saved("script:idle|Ann", "script:rush|Bob")
    write_result(OUT / "games/r01_ann_vs_bob", "Ann", "Bob", costs=(1, 2))
    write_result(OUT / "games/r01_bob_vs_ann", "Bob", "Ann", None, costs=(2, 1))
    write_result(OUT / "games/r01_cy_vs_ann", "Cy", "Ann", "b", end_reason="adjudication")
    saved("script:macro|Cy", anchor="script:idle|Ann", max_cost=9)
    killed = {"message": "1 of 2 games finished", "playing": ("r01_cy_vs_ann",)}
    write_record(OUT / "status.json", Status(game_id="cup", state="playing", pid=1, heartbeat=0, **killed))
    text, fields = shown(capsys)
    for part in ("dead", "3 of 4 games", "$6.00 of $9.00", "Bob  won 0, drew 1, lost 1"):
        assert part in text
    assert "Ann wins by adjudication against Cy" in text
    assert (fields["message"], fields["playing"], fields["cost_usd"]) == ("3 of 4 games finished", [], 6)
    assert fields["standings"][0] == {"name": "Ann", "wins": 2, "draws": 1, "losses": 0, "cost_usd": 2}


def test_an_agents_cost_is_unknown_and_a_tie_break_is_named(capsys):
    saved("script:idle|Ann", "agent:bot|Bob", max_cost=9)
    write_result(OUT / "games/r01_ann_vs_bob", "Ann", "Bob", costs=(1, 0), end_reason="score")
    path = OUT / "games/r01_ann_vs_bob/result.json"
    result = read_json(path)
    result["players"]["b"]["score"] = result["players"]["a"]["score"]
    path.write_text(json.dumps(result))
    write_record(OUT / "status.json", Status(game_id="cup", state="finished", pid=1, heartbeat=0))
    text, fields = shown(capsys)
    assert "Spent $1.00 of $9.00 plus an unknown amount." in text and "lost 1, cost unknown" in text
    assert "Ann wins on a tie-break against Bob" in text
    assert [row["cost_usd"] for row in fields["standings"]] == [1, None]
    assert fields["has_unknown_cost"] and fields["games"][0]["has_unknown_cost"]


def test_the_releases_folder_shows_and_its_json_only_gains_fields(capsys):
    shutil.copytree(ROOT / "tests/fixtures/tournament-v1", OUT)
    text, fields = shown(capsys)
    assert "2 of 6 games finished, 1 suspended. The last run: Ann: OpenRouter wants more credit" in text
    assert [game["state"] for game in fields["games"]] == ["finished", "finished", "suspended"]
    released = read_json(OUT / "status.json")
    assert fields.keys() > released.keys() and fields["cost_usd"] == pytest.approx(released["cost_usd"])


@pytest.mark.usefixtures("forked_workers")
def test_the_leaderboard_and_the_status_follow_the_games(quick_ratings):
    seen = []

    def look_during_the_second_game(_):
        if len(server.requests) == 2:
            wait_until((OUT / "leaderboard.html").exists)
            wait_until(lambda: read_json(OUT / "status.json")["message"].startswith("1 of 2"))
            seen.append(read_json(OUT / "ratings.json")["games"])
            seen.append(read_overview(read_batch(OUT), Status(**read_json(OUT / "status.json"))).message)
        return OPENING

    with ChatServer(look_during_the_second_game) as server:
        play_and_show(options(f"local:a@{server.url}", "cpu:easy", max_ticks=100, adjudicate=True))
    assert seen == [1, "1 of 2 games finished, 1 playing"]
    assert read_json(OUT / "ratings.json")["games"] == 2
    assert all(game.read_config().adjudication for game in games())


def test_games_that_finish_during_a_write_share_the_next_even_if_it_failed(quick_ratings):
    began, may_fail = threading.Semaphore(0), threading.Event()

    def write():
        began.release()
        may_fail.wait(DEADLINE_S)
        raise OSError("No space left on device")

    live = live_ratings.LiveRatings(write)
    live.start()
    live.game_finished()
    assert began.acquire(timeout=DEADLINE_S)
    for _ in range(1000):
        live.game_finished()
    may_fail.set()
    assert began.acquire(timeout=DEADLINE_S)
    live.close()
    assert not began.acquire(blocking=False)
