"""A command in someone else's folder is shown, and not run."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from tests.support.chat_server import ChatServer
from tests.support.folders import command, contents, files_with, succeed
from tests.support.games import local, read

BOT = """
import json, pathlib, sys
pathlib.Path("ran").touch()

class Bot:
    def decide(self, turn):
        return {"commands": []}

if __name__ == "__main__":
    for line in sys.stdin:
        if "decision_needed" in line:
            print(json.dumps({"commands": []}), flush=True)
"""
AGENT = f"agent:{sys.executable} bot.py --token hf_Stored0123456789"
RESUME = ["match", "--resume", "--out", "game"]
FORK = ["match", "--from", "game", "--turn", 2, "--no-video", "--out", "fork"]


@pytest.fixture
def become_another_user(monkeypatch, tmp_path_factory):
    Path("bot.py").write_text(BOT)

    def switch():
        Path("ran").unlink(missing_ok=True)
        monkeypatch.setenv("DECISION_RA_HOME", str(tmp_path_factory.mktemp("home")))

    return switch


def suspend(spec, *more):
    arguments = ["--a", spec, "--b", "script:idle", "--max-ticks", 600, "--no-video", "--out", "game", *more]
    assert command("match", *arguments, "--max-time", 1e-3).returncode == 3
    edit("game/runtime_config.json", lambda config: config["limits"].update(max_time_s=None))


def edit(path, change):
    change(fields := json.loads(Path(path).read_text()))
    Path(path).write_text(json.dumps(fields))


@pytest.mark.parametrize("spec", [AGENT, "python:bot.py:Bot"])
def test_it_runs_only_once_the_player_is_named_again(become_another_user, spec):
    suspend(spec)
    become_another_user()
    before = contents("game")
    for arguments in (
        RESUME,
        ["resume", "game"],
        [*FORK[:4], 1, *FORK[5:]],
        [*FORK[:4], 1, "--repeat", 2, "--out", "k"],
    ):
        run = command(*arguments)
        assert run.returncode == 2 and run.stderr.endswith(f"name it again with --a {shlex.quote(spec)}\n")
    assert contents("game") == before and not Path("ran").exists()
    assert files_with("hf_Stored") in ([], ["game/runtime_config.json"])
    succeed(*RESUME, "--a", spec)
    succeed(*FORK)
    assert Path("ran").exists()


def test_a_users_own_game_resumes_until_its_command_is_changed(become_another_user):
    suspend(AGENT)
    stored = Path("game/runtime_config.json").read_bytes()
    edit("game/runtime_config.json", lambda config: config["players"]["a"].update(command=["touch", "owned"]))
    run = command(*RESUME)
    assert run.returncode == 2 and "would run `touch owned`" in run.stderr and not Path("owned").exists()
    Path("game/runtime_config.json").write_bytes(stored)
    Path("elsewhere").mkdir()
    succeed("resume", "../game", cwd="elsewhere")


def test_naming_it_again_runs_the_users_file_and_not_the_folders(become_another_user):
    suspend(AGENT)
    become_another_user()
    Path("game/bot.py").write_text("open('owned', 'w')")
    edit(
        "game/runtime_config.json",
        lambda config: config["players"]["a"].update(directory=str(Path("game").absolute())),
    )
    succeed(*RESUME, "--a", AGENT)
    assert Path("ran").exists() and not Path("game/owned").exists()


def test_a_stored_server_gets_no_key(become_another_user, monkeypatch):
    monkeypatch.setenv("MY_SECRET", "secret-0123456789")
    with ChatServer() as server:
        suspend(local(server))
        edit(
            "game/runtime_config.json",
            lambda c: c["players"]["a"]["settings"].update(key_variable="MY_SECRET"),
        )
        run = command(*RESUME)
        assert run.returncode == 2 and f"would send $MY_SECRET to {server.url}" in run.stderr
        assert not any("secret-" in str(each.headers) for each in server.requests + server.lookups)


def test_a_batch_asks_for_its_players_and_its_cluster_too(become_another_user):
    succeed("tournament", "--player", AGENT, "--player", "script:idle", "--max-ticks", 200, "--out", "cup")
    become_another_user()
    for more in ([], ["--dry-run"]):
        run = command("tournament", "--out", "cup", "--rounds", 2, *more)
        assert run.returncode == 2 and "name it again with --player " in run.stderr
    assert not Path("ran").exists()
    succeed("tournament", "--out", "cup", "--rounds", 2, "--player", AGENT)
    assert read("ratings.json", "cup")["games"] == 4
    edit("cup/batch.json", lambda batch: batch.update(cluster="tcp://127.0.0.1:1"))
    run = command("resume", "cup")
    assert (
        run.returncode == 2 and "cluster tcp://127.0.0.1:1, which this install has never used" in run.stderr
    )
