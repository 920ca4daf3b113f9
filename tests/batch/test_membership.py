"""A batch owns the games that it lists, and no others."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from decision_ra import Refused
from decision_ra.ratings.rate import rate
from decision_ra.results.history import PublicGame
from decision_ra.results.report import fork_command
from tests.support.chat_server import ChatServer, completion
from tests.support.folders import (
    command,
    commands_on,
    contents,
    last_command,
    run_as_written,
    succeed,
    zipped,
)
from tests.support.games import local, read, resume

TURN_USD = 0.25
GAME = Path("my cup/games/r01_ann_vs_script-idle")


@pytest.fixture
def server():
    with ChatServer(cost=TURN_USD) as server:
        yield server


def tournament(server, *more):
    players = ["--player", f"{local(server)}|Ann", "--player", "script:idle"]
    return command("tournament", *players, "--max-ticks", 1400, "--jobs", 1, "--out", "my cup", *more)


def overview(out="my cup"):
    return json.loads(succeed("status", out, "--json"))


def cap_of(line):
    words = shlex.split(line)
    return float(words[words.index("--max-cost") + 1])


@pytest.fixture
def capped(server):
    """Its cap runs out in the third of its first game's seven turns."""
    run = tournament(server, "--max-cost", 0.5)
    assert (run.returncode, len(server.requests)) == (3, 2)
    return run


def test_one_game_of_a_capped_batch_is_not_resumed_without_a_cap(server, capped):
    shutil.copytree(GAME, "copy")
    before = contents()
    for game in (GAME, "copy"):
        with pytest.raises(Refused, match=r"no limit alone\. .*--max-cost [\d.]+$"):
            resume(game)
    assert command("resume", GAME).returncode == 2
    assert (len(server.requests), contents()) == (2, before)


@pytest.mark.parametrize("printer", ["run", "status", "game's status", "game's report"])
def test_each_printed_command_continues_the_batch_under_the_cap_that_it_names(server, capped, printer):
    cwd = GAME if printer == "game's report" else "."
    if printer == "game's report":
        (line,) = commands_on(GAME / "report.html")
    else:
        shown = {"run": lambda: capped.stderr, "status": lambda: succeed("status", "my cup")}
        line = last_command(shown.get(printer, lambda: succeed("status", GAME))())
    assert line.startswith("decision-ra tournament --out ")
    assert run_as_written(line, cwd).returncode in (0, 3)
    assert 0.5 < len(server.requests) * TURN_USD == overview()["cost_usd"] <= cap_of(line) + TURN_USD


def test_a_game_resumed_alone_with_its_own_cap_still_counts_and_is_finished_by_its_batch(server, capped):
    assert command("match", "--resume", "--out", GAME, "--max-cost", 0.75).returncode == 3
    assert overview()["cost_usd"] == 0.75
    succeed("tournament", "--out", "my cup", "--max-cost", 10)
    assert len(server.requests) == 14


def test_an_uncapped_paid_game_is_continued_with_a_cap(server):
    server.faults.extend([None, "401"])
    run = command(
        "match", "--a", local(server), "--b", "script:idle", "--max-ticks", 600, "--no-video", "--out=-g"
    )
    for line in (last_command(run.stderr), last_command(succeed("status", "./-g"))):
        assert cap_of(line) >= 3 * TURN_USD
    assert run_as_written(line).returncode == 0


def test_a_fork_is_no_game_of_the_batch_wherever_it_lies(server):
    assert tournament(server).returncode == 0
    before, line = overview(), fork_command(PublicGame(GAME), 7)
    assert cap_of(line) >= TURN_USD
    assert run_as_written(f"{line} --no-video", GAME).returncode == 0
    assert read("result.json", f"my cup/forks/{GAME.name}-turn-7")["players"]["a"]["inherited_turns"] == 6
    inside = Path(f"{GAME}-turn-3")
    assert command("match", "--from", GAME, "--turn", 3, "--max-cost", 0.25, "--out", inside).returncode == 3
    assert commands_on(inside / "report.html")[0].startswith("run-match --resume --out . --max-cost ")
    after = overview()
    assert [after[key] for key in ("cost_usd", "standings", "games")] == [
        before[key] for key in ("cost_usd", "standings", "games")
    ]
    succeed("tournament", "--out", "my cup")
    assert read("ratings.json", "my cup")["left_out"] == {}


def test_a_game_in_the_place_of_one_of_its_own_is_not_adopted(server):
    assert tournament(server).returncode == 0
    shutil.copytree(GAME, str(GAME).replace("r01", "r02"))
    run = command("tournament", "--out", "my cup", "--rounds", 2)
    assert run.returncode == 2 and "no batch.json in my cup lists it" in run.stderr


def test_a_run_with_nothing_to_play_leaves_the_settings(server):
    assert tournament(server, "--rounds", 1, "--max-cost", 9).returncode == 0
    before = Path("my cup/batch.json").read_bytes()
    succeed(
        "tournament", "--out", "my cup", "--max-cost", 99, "--adjudicate", "--until-separated", "--rounds", 1
    )
    assert Path("my cup/batch.json").read_bytes() == before


def test_the_mark_of_until_separated_goes_with_the_game():
    players = ["--player", "script:rush", "--player", "script:idle"]
    succeed("tournament", *players, "--max-ticks", 200, "--until-separated", "--rounds", 1, "--out", "cup")
    shutil.move("cup/games", "elsewhere")
    succeed("publish", "elsewhere", "--out", "site")
    for copy in (Path("elsewhere"), zipped("elsewhere", "packed"), next(Path("site").rglob("*.zip"))):
        assert rate([copy], Path("ratings")).sequential
    assert read("ratings.json", "site")["sequential"]


def test_repeated_forks_have_a_tournaments_status_and_resume(server):
    succeed(
        "match", "--a", "script:idle", "--b", "script:idle", "--max-ticks", 600, "--no-video", "--out", "g"
    )
    server.faults.append(completion(usage={"cost": 1}))
    forks = ["--from", "g", "--turn", 2, "--a", f"{local(server)}|Ann", "--repeat", 2, "--jobs", 1]
    assert command("match", *forks, "--max-cost", 1, "--out", "forks").returncode == 3
    now = overview("forks")
    assert (now["games_total"], now["cost_usd"], now["max_cost_usd"]) == (2, 1, 1)
    assert [game["state"] for game in now["games"]] == ["suspended"]
    succeed("match", "--resume", "--out", "forks", "--max-cost", 9)
    assert {row["name"]: row["cost_usd"] for row in overview("forks")["standings"]}["Ann"] == 1.75
