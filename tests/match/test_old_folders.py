"""A folder of each format version must open in every later release. Never regenerate one."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from decision_ra import Game
from decision_ra.engines import load_backend
from decision_ra.match.outputs import refresh_outputs
from decision_ra.ratings.rate import rate
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import Answer
from decision_ra.render import RenderOptions, render_game
from decision_ra.render.measure import video_seconds
from tests.fixtures import model
from tests.support.chat_server import COST, ChatServer
from tests.support.games import ROOT, command, read, rows

# The state hashes on which version 0.1.0 ends these games when it resumes them.
SUSPENDED_HASH = "bda5cdd10493e27e"
TOURNAMENT_HASHES = {
    "r01_ann_vs_cpu-easy": "638d50f51d294a58",
    "r01_cpu-easy_vs_ann": "64adce1302222c7c",
    "r02_ann_vs_cpu-easy": "8dd6b7de308bf1b8",
    "r02_cpu-easy_vs_ann": "5a267516dec5ff48",
    "r03_ann_vs_cpu-easy": "aa8177f1e8bb903b",
    "r03_cpu-easy_vs_ann": "fbcd89e66f5c0949",
}


@pytest.fixture
def server(monkeypatch):
    with ChatServer(model.reply) as server:
        monkeypatch.setenv("OPENROUTER_BASE_URL", server.url)
        monkeypatch.setenv("OPENROUTER_API_KEY", "sk-or-test")
        yield server


def succeed(*arguments):
    run = command(*arguments)
    assert run.returncode == 0, run.stdout + run.stderr


def test_a_version_1_folder_is_reported_and_rendered():
    folder = GameFolder(Path(shutil.copytree(ROOT / "tests/fixtures/game-v1", "game")))
    recorded = read("metrics.json")["players"]["a"]
    assert refresh_outputs(folder).passed
    assert folder.require_result().players["a"].llm.failures == {"provider": 1, "unreadable": 1}
    refreshed = read("metrics.json")["players"]["a"]
    for old, new in zip(recorded.pop("series"), refreshed["series"], strict=True):
        assert old.items() <= new.items()
    assert recorded.items() <= refreshed.items()
    assert "Deploy, then power." in folder.report.read_text(encoding="utf-8")
    clip = render_game(folder, RenderOptions(size=(320, 180), fps=2, output=Path("clip.mp4")))
    assert video_seconds(clip) > 800 / 150


def test_a_suspended_version_1_game_resumes_without_paying_twice(server):
    """It has five turns in its log. Of the sixth, the journal holds test/a's reply but not test/b's."""
    shutil.copytree(ROOT / "tests/fixtures/suspended-v1", "game")
    logged, prompt = rows(), read("runtime_config.json")["players"]["a"]["system_prompt"]
    succeed("resume", "game")
    asked = sorted((request.model, model.turn_of(request)) for request in server.requests)
    assert asked == [("test/a", n) for n in range(7, 11)] + [("test/b", n) for n in range(6, 11)]
    assert rows()[:10] == logged
    assert read("result.json")["state_hash"] == SUSPENDED_HASH
    assert read("status.json")["cost_usd"] == pytest.approx(20 * COST)
    assert read("validation_report.json")["passed"]
    (earlier,) = read("runtime_config.json")["mixed_with"]
    assert (earlier["interface_version"], earlier["last_turn"], earlier["system_prompts"]["a"]) == (
        1,
        6,
        prompt,
    )


@pytest.mark.slow
def test_a_half_played_version_1_tournament_is_played_anew_and_its_pools_stay_apart(server):
    """Of its six games of seven turns, two are finished, and one is suspended after three turns."""
    shutil.copytree(ROOT / "tests/fixtures/tournament-v1", "cup")
    run = command("resume", "cup")
    assert (run.returncode, server.requests) == (2, [])
    (suspended,) = (game for game in Path("cup/games").iterdir() if not (game / "result.json").exists())
    succeed("match", "--resume", "--out", suspended, "--max-cost", 5)
    assert [model.turn_of(request) for request in server.requests] == [*range(4, 8)]
    assert read("result.json", suspended)["state_hash"] == TOURNAMENT_HASHES[suspended.name]
    succeed(*shlex.split(run.stderr.partition("season: decision-ra ")[2]))
    hashes = {game.name: read("result.json", game)["state_hash"] for game in Path("cup-2/games").iterdir()}
    assert hashes == TOURNAMENT_HASHES
    both = [Path("cup"), Path("cup-2")]
    ratings = rate(both, Path("ratings"))
    assert (ratings.games, ratings.left_out) == (6, {"mixed": 1, "interface_version": 2})
    older = rate(both, Path("older"), interface_version=1)
    assert (older.games, older.conditions.interface_version) == (2, 1)


def logged_games(version, *marks):
    lines = (ROOT / f"tests/fixtures/commands-v{version}.jsonl").read_text().splitlines()
    return [pytest.param(version, line, id=f"{version}-{len(line)}", marks=marks) for line in lines]


@pytest.mark.parametrize(("version", "line"), logged_games(1) + logged_games(2, pytest.mark.slow))
def test_older_commands_give_the_game_that_their_release_played(version, line):
    """Wrong commands, force labels, rally points, transports, marches, and fields of later versions."""
    logged = json.loads(line)
    with Game(seed=logged.get("seed", 1), max_ticks=logged["max_ticks"]) as new:
        config = new.config.model_copy(update={"interface_version": version})
    with Game.from_config(config, load_backend("lite")) as game:
        for turn in logged["turns"]:
            assert (game.turn, game.state_hash) == (game.turn, turn["hash"])
            for slot in turn.get("waited", ()):
                game.skip(slot)
            game.submit({slot: Answer(commands=turn[slot]) for slot in "ab"})
            assert [[result.ok for result in game.results[slot]] for slot in "ab"] == turn["ok"]
            game.advance()
    assert game.verdict and game.state_hash == logged["end_hash"]
