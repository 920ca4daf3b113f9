"""What commit af70dc5 stored opens whole. tests/fixtures/README.md says what each folder holds."""

import json
import shlex
from pathlib import Path

import pytest

from decision_ra.ratings.rate import rate
from decision_ra.records.batch_folder import read_batch
from tests.publish.test_site import crawl
from tests.support.chat_server import ChatServer
from tests.support.folders import command, contents, files_with, fixture, succeed
from tests.support.games import local, read, rows

TOKEN = "hf_FixtureToken0123456789"
BOT = f"agent:python3 agent.py --token {TOKEN}"
AGENT = """
import json, sys
for message in map(json.loads, sys.stdin):
    if message["type"] == "decision_needed":
        print(json.dumps({"commands": []}), flush=True)
"""


def overview(out):
    return json.loads(succeed("status", out, "--json"))


def test_a_suspended_game_resumes_once_its_agent_is_named():
    fixture("suspended-v2", "game")
    Path("agent.py").write_text(AGENT)
    logged, run = rows(), command("resume", "game")
    assert run.returncode == 2 and run.stderr.endswith(f"--a {shlex.quote(BOT)}\n")
    succeed("match", "--resume", "--out", "game", "--a", BOT, "--max-time", 600)
    assert rows()[: len(logged)] == logged and len(rows()) == 20
    assert files_with(TOKEN) == ["game/runtime_config.json"]
    succeed("verify", "game")


def test_a_half_played_tournament_keeps_its_games_its_spending_and_its_mark():
    cup = fixture("tournament-v2", "cup")
    stored, before = contents(), overview(cup)
    assert (before["games_finished"], before["games_total"], before["max_cost_usd"]) == (4, 6, 0.5)
    assert {row["name"] for row in before["standings"]} == {"Ann", "Bot", "script:rush"}
    ratings = rate([cup], Path("ratings"))
    assert ratings.sequential and ratings.unfinished.tournaments[0].games == 4
    assert not files_with(TOKEN, "ratings")
    assert command("resume", cup / "games/r02_ann_vs_script-rush").returncode == 2
    assert all(path.read_bytes() == content for path, content in stored.items() if content)
    succeed("verify", cup)


def test_a_stored_tournament_pays_for_no_game_that_it_could_not_rate_and_names_the_command_that_works():
    cup = fixture("tournament-v2", "cup")
    Path("agent.py").write_text(AGENT)
    stored = contents(cup)
    with ChatServer() as server:
        players = ["--player", f"{local(server, 'test/a')}|Ann", "--player", f"{BOT}|Bot"]
        run = command("tournament", "--out", cup, *players, "--rounds", 2)
        assert run.returncode == 2 and "could not be rated with its own" in run.stderr
        assert (contents(cup), server.requests) == (stored, [])
        succeed(*shlex.split(run.stderr.partition("season: decision-ra ")[2]))
    before, after = read_batch(cup).record, read_batch(Path("cup-2")).record
    assert (after.plan.maps, after.plan.seed, after.limits) == (
        before.plan.maps,
        before.plan.seed,
        before.limits,
    )
    ratings = read("ratings.json", "cup-2")
    assert (ratings["games"], ratings["left_out"]) == (4, {})


def test_a_stored_tournament_is_continued_with_games_that_cost_nothing():
    cup = fixture("tournament-v2", "cup")
    spent = overview(cup)["cost_usd"]
    free = ["--player", "script:rush", "--player", "script:idle", "--no-until-separated", "--rounds", 1]
    said = succeed("tournament", "--out", cup, *free)
    assert "rated apart from the earlier ones" in said
    assert (
        overview(cup)["cost_usd"] == spent and read("ratings.json", cup)["left_out"]["interface_version"] == 2
    )
    assert {path.name for path in cup.glob("*.json")} == {"batch.json", "ratings.json", "status.json"}
    succeed("verify", cup)


def test_repeated_forks_are_continued():
    forks = fixture("forks-v2", "forks")
    assert [game["state"] for game in overview(forks)["games"]] == ["finished", "finished", "suspended"]
    with ChatServer() as server:
        succeed(
            "match",
            "--resume",
            "--out",
            forks,
            "--a",
            local(server, "test/a"),
            "--max-cost",
            5,
            "--repeat",
            4,
        )
    assert (overview(forks)["games_finished"], len(server.requests)) == (4, 3)


@pytest.mark.slow
def test_a_bench_of_positions_verifies_and_publishes_its_games_and_is_not_continued():
    bench = fixture("bench-v2", "bench")
    stored = contents(bench)
    assert overview(bench)["games_finished"] == 16
    for run in (command("bench", "--out", bench, "--player", "script:rush"), command("resume", bench)):
        assert run.returncode == 2 and "a bench of short positions" in run.stderr
    assert contents(bench) == stored
    assert "16 verified, 0 failed" in succeed("verify", bench)
    succeed("publish", bench, "--out", "site")
    assert len(list(Path("site").glob("games/*/*.zip"))) == 16


@pytest.mark.slow
def test_a_site_keeps_its_addresses_ratings_bench_and_notes():
    site = fixture("site-v2", "site")
    addresses, before = set(contents(site)), read("ratings.json", site)
    page = Path("site/bench.html").read_text()
    succeed("publish", site, fixture("tournament-v2", "cup"), "--out", site)
    after = read("ratings.json", site)
    assert {path for path in contents(site) if path.name != "map.jsonl.gz"} == addresses
    before["baseline"]["same_conditions"] = False  # The shipped baseline has today's interface version.
    for ratings in (before, after):
        del ratings["left_out_games"]
        ratings.setdefault("unused_pins", {})
        for player in ratings["players"]:
            added = {"handicap": 0, "level": None, "beyond_ladder": 0}
            player |= added | {"is_human": False, "cost_is_self_reported": False} | player
        ratings.setdefault("ladder", None)
        for tournament in ratings["unfinished"]["tournaments"]:
            tournament.setdefault("kind", "tournament")
        ratings["conditions"].pop("prompt_template_hash", None)
    assert after == before and after["sequential"] and after["pins"] and after["unfinished"]["tournaments"]
    assert Path("site/bench.html").read_text() == page and page.count("report.html") == 13
    assert "bench.html" in crawl(site)


@pytest.mark.slow
def test_a_winner_edited_in_a_sites_entry_fails_verify_and_does_not_survive_publish():
    site = fixture("site-v2", "site")
    path = next(site.glob("games/r01-ann-vs-script-rush-*/entry.json"))
    entry, (download,) = json.loads(path.read_text()), path.parent.glob("*.zip")
    assert entry["result"]["winner_slot"] == "a"
    entry["result"] |= {"winner": "script:rush", "winner_slot": "b"}
    path.write_text(json.dumps(entry))
    run = command("verify", download)
    assert run.returncode == 1 and "'script:rush' in entry.json" in run.stderr
    succeed("publish", site, "--out", site)
    card = Path("site/games.html").read_text().partition(f"games/{path.parent.name}/report.html")[2]
    ids = {player["name"]: player["id"] for player in read("ratings.json", site)["players"]}
    assert f'data-winner="{ids["Ann"]}"' in card.partition(">")[0]
    assert read("ratings.json", site)["sequential"]
    succeed("verify", download)
