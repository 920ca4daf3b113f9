"""Commands, local paths and addresses stay in the files that a resume needs."""

import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.chat_server import ChatServer, Raw, completion, error
from tests.support.folders import command, files_with, succeed
from tests.support.games import ROOT, local, read

TOKEN = "hf_NeverShown0123456789"
AGENT = f"agent:{sys.executable} bot.py --token {TOKEN}"


@pytest.fixture(autouse=True)
def bot():
    shutil.copy(ROOT / "examples/agent.py", "bot.py")


def holders(*secrets):
    for archive in list(Path().rglob("*.zip")):
        zipfile.ZipFile(archive).extractall(archive.with_suffix(""))
    return {Path(path).name for secret in secrets for path in files_with(secret)}


def test_nothing_derived_from_a_tournament_holds_them():
    answer = Raw(completion().body | {"model": f"{Path.cwd()}/models/test-model.gguf"})
    with ChatServer(answer) as one, ChatServer() as other:
        players = [AGENT, f"{AGENT}2", local(one), local(other)]  # Each two have one name.
        one.faults.append(error(500, f"Cannot reach {one.url}/x"))
        entered = [word for spec in players for word in ("--player", spec)]
        succeed("tournament", *entered, "--anchor", "script:idle", "--max-ticks", 200, "--out", "cup")
    Path("cup/broken").mkdir()
    Path("cup/broken/result.json").write_text("{")
    for arguments in (
        ["rate", "cup"],
        ["export", "cup", "--out", "data"],
        ["publish", "cup", "--out", "site"],
    ):
        succeed(*arguments)
    addresses = [server.url.split("/")[2] for server in (one, other)]
    assert holders(TOKEN, str(Path.cwd()), sys.executable, *addresses) == {
        "runtime_config.json",
        "batch.json",
    }
    assert not files_with(TOKEN, "site")
    assert "agent:[withheld]" in {player["spec"] for player in read("ratings.json", "cup")["players"]}


def test_nor_do_the_files_of_a_suspended_game():
    out = Path("game").absolute()
    with ChatServer(faults=[None, "401"]) as server:
        run = command(
            "match", "--a", AGENT, "--b", local(server), "--max-ticks", 600, "--no-video", "--out", out
        )
    assert run.returncode == 3 and server.url.split("/")[2] in run.stderr
    assert holders(TOKEN, str(Path.cwd()), server.url.split("/")[2]) == {"runtime_config.json"}
    assert read("status.json")["message"] in read("validation_report.json")["reason"] != ""


def test_a_player_that_repeats_its_token_keeps_it_out_of_the_report():
    Path("bot.py").write_text(
        "import json, sys\n"
        "for line in sys.stdin:\n"
        "    if 'decision_needed' in line:\n"
        "        print(json.dumps({'thoughts': sys.argv[2], 'commands': []}), flush=True)\n"
    )
    succeed("match", "--a", AGENT, "--b", "script:idle", "--max-ticks", 200, "--no-video", "--out", "game")
    assert holders(TOKEN) == {"runtime_config.json", "decisions.jsonl", "journal.jsonl"}
    assert "*" * len(TOKEN) in Path("game/report.html").read_text()


@pytest.mark.parametrize(
    "spec", [f"{AGENT} 'unclosed", AGENT.replace("agent:", "agnet:"), f"agent:TOKEN={TOKEN} 'x"]
)
def test_the_reason_for_a_refusal_holds_no_argument(spec):
    assert command("match", "--a", spec, "--b", "script:idle", "--out", "game").returncode == 2
    assert read("validation_report.json")["reason"] and not holders(TOKEN)
