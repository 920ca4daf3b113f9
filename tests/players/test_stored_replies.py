"""A stored game keeps the reading that its replies had when it was played."""

from pathlib import Path

from tests.support.chat_server import ChatServer
from tests.support.folders import command, fixture, succeed
from tests.support.games import local, resume, rows


def test_a_game_whose_command_was_refused_as_json_text_resumes_and_verifies():
    fixture("text-command-v2", "game")
    with ChatServer(rows(slot="a")[0]["reply"]) as server:
        resume(a=f"{local(server, 'test/a')}|Ann", max_cost=1)
    assert [row["results"][0]["ok"] for row in rows(slot="a")[:3]] == [False, False, True]
    assert "each reply reads as its logged commands" in succeed("verify", "game")
    log = Path("game/decisions.jsonl")
    log.write_text(log.read_text().replace(r'\"mcv\"}"]', r'\"all\"}"]', 1))
    run = command("verify", "game")
    assert "does not read as the log says" in run.stdout + run.stderr
