"""The tools' behaviour, without the protocol around them."""

import asyncio
import json
import re
import shutil
import threading
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from decision_ra import ArenaError, Refused, Suspended, play_match
from decision_ra.catalogue.find import find_games
from decision_ra.catalogue.scan import scan
from decision_ra.match import outputs
from decision_ra.match.audit.game import audit_game
from decision_ra.mcp_server import session as session_module
from decision_ra.mcp_server.request import GameRequest, ServerSettings, client_player
from decision_ra.mcp_server.session import ClientSession
from decision_ra.records import hidden
from decision_ra.records.config import PlayerConfig, player_id
from decision_ra.records.hidden import hidden_games, locate
from decision_ra.records.privacy import public_player
from tests.support.chat_server import COST, OPENING, ChatServer, error
from tests.support.games import command, play, read, resume, rows, wait_until

DEPLOY = [{"type": "deploy", "units": ["mcv"]}]
SURRENDER = [{"type": "surrender"}]
pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def provider(monkeypatch):
    with ChatServer() as server:
        monkeypatch.setenv("OPENROUTER_BASE_URL", server.url)
        monkeypatch.setenv("OPENROUTER_API_KEY", "sk-or-v1-" + "0" * 64)
        yield server


class Agent:
    def __init__(self, session, name):
        self.session, self.name = session, name

    async def new_game(self, out="game", **request):
        return await self.session.new_game(self.name, GameRequest(**request), out)

    async def observe(self, rules=False):
        return await self.session.observe(self.name, rules=rules)

    async def act(self, turn, commands=()):
        return await self.session.act(self.name, turn, commands, "Mine.", None)


@asynccontextmanager
async def connected(name="tester", **settings):
    session = ClientSession(ServerSettings(Path.cwd().resolve(), **{"video": False} | settings))
    try:
        yield Agent(session, name)
    finally:
        session.stop(Suspended("The client left.", "interrupted"), 30)
        await session.stopped()


def kept(out="game"):
    return locate(Path(out)).path


def files():
    return {str(path) for path in Path().rglob("*") if path.is_file()}


def next_turn(text):
    return int(re.search(r"Next: call act with turn=(\d+)", text)[1])


async def test_a_turn_is_applied_once_however_it_is_repeated():
    async with connected() as agent:
        first, second = await asyncio.gather(agent.new_game(), agent.new_game())
        assert "# Winning" in first + second and "already in play" in second
        answers = await asyncio.gather(agent.act(1, DEPLOY), agent.act(1, DEPLOY))
        assert answers == [await agent.act(1, DEPLOY)] * 2
        assert answers[0].count("ok deploy") == 1 and "# Winning" not in answers[0]
        for turn, commands in ((1, []), (3, []), (0, DEPLOY), (2, "deploy it")):
            with pytest.raises(Refused, match=r"turn=2 |Turn 2 is still open"):
                await agent.act(turn, commands)
        with pytest.raises(Refused, match="still in play, and has another opponent and out"):
            await agent.new_game("other", opponent="cpu:easy")
        assert "# Winning" in await agent.observe(rules=True)
        assert "# Winning" not in await agent.observe()
        waited = await agent.act(2, [{"type": "wait", "count": 2}])
        assert next_turn(waited) == 5
    assert [len(row["commands"]) for row in rows(kept(), slot="a")] == [1, 1, 0, 0]
    assert re.search(r"suspended, turn 4(?s:.*)calling new_game", command("status", "game").stdout)
    assert "calling new_game" in (kept() / "report.html").read_text()
    with pytest.raises(Refused, match="call new_game"):
        await asyncio.to_thread(resume)
    with pytest.raises(Refused, match="a fork cannot call it"):
        await asyncio.to_thread(play_match, fork_from="game", turn=2, out="fork")

    async with connected("another") as agent:
        with pytest.raises(Refused, match="another player, 'tester'"):
            await agent.new_game()
    async with connected() as agent:
        with pytest.raises(Refused, match="began with another max_ticks"):
            await agent.new_game(max_ticks=5)
        assert "# Winning" in await agent.new_game()
        assert await agent.act(2, [{"type": "wait", "count": 2}]) == waited
        ending = await agent.act(5, SURRENDER)
        assert "You lost" in ending and "ok surrender" in ending
        assert ending in await agent.new_game() and await agent.act(5, SURRENDER) == ending
    assert audit_game(Path("game")).differences == []


async def test_a_slow_opponent_is_waited_for_across_calls_and_servers(provider, monkeypatch):
    may_answer = threading.Event()
    provider.reply = lambda _: may_answer.wait(60) and OPENING
    async with connected(max_cost=1) as agent:
        await agent.new_game(opponent="sonnet5")
        call = asyncio.create_task(agent.act(1, DEPLOY))
        await asyncio.sleep(0.01)
        call.cancel()
        with monkeypatch.context() as patch:
            patch.setattr(session_module, "LONGEST_WAIT_S", 0.01)
            assert (await agent.act(1, DEPLOY)).endswith("the opponent is thinking.\nNext: call observe.")
            with pytest.raises(Refused, match="Turn 2 is not open"):
                await agent.act(2)
        agent.session.stop(Suspended("The client left.", "interrupted"), 30)
        may_answer.set()
    async with connected() as agent:
        with pytest.raises(Refused, match="without --max-cost"):
            await agent.new_game()
    assert len(provider.requests) == 1
    async with connected(max_cost=1) as agent:
        await agent.new_game()
        text = await agent.act(1, DEPLOY)
        assert next_turn(text) == 2 and "ok deploy" in text and "Deploy, then power" not in text
    assert sum("TURN 1 " in request.briefing for request in provider.requests) == 1


async def test_the_cap_holds_for_all_games_whatever_their_folders_say(provider):
    async with connected(max_cost=1) as agent:
        await agent.new_game("forged", opponent="jev")
        await agent.act(1)
    # Added to this figure, a call's cost is lost in rounding.
    entry = {"turn": 1, "slot": "b", "call": {"usage": {"estimated_cost_usd": -1e18}}}
    with (kept("forged") / "journal.jsonl").open("a") as journal:
        journal.write(json.dumps(entry) + "\n")
    provider.requests.clear()
    async with connected(max_cost=3 * COST) as agent:
        await agent.new_game(opponent="jev")
        await agent.act(1, SURRENDER)
        with pytest.raises(ArenaError, match="higher --max-cost"):
            text = await agent.new_game("forged")
            for _ in range(9):
                text = await agent.act(next_turn(text))
        for out in ("forged", "third"):
            with pytest.raises(ArenaError, match="used up its --max-cost"):
                await agent.new_game(out, opponent="jev")
        assert next_turn(await agent.new_game("free", opponent="script:idle")) == 1
    assert len(provider.requests) == 3


async def test_a_providers_error_is_not_passed_on(provider):
    provider.reply = error(403, "Flagged: YOUR UNITS at (90,10)", reasons=["violence"])
    async with connected(max_cost=1) as agent:
        await agent.new_game(opponent="jev")
        with pytest.raises(ArenaError, match="request was blocked") as raised:
            await agent.act(1, DEPLOY)
        assert "90,10" not in str(raised.value) and "90,10" in read("status.json", kept())["message"]
        provider.reply = OPENING
        assert "ok deploy" in await agent.new_game()


async def test_a_folder_cannot_name_another_opponent():
    async with connected() as agent:
        await agent.new_game(None, opponent="script:idle")
    (out,) = Path("games").iterdir()
    config = read("runtime_config.json", kept(out))
    Path("bot.py").write_text("open('ran', 'w')")
    forgeries = [
        {"kind": "agent", "spec": "agent:touch ran", "command": ["touch", "ran"]},
        {"kind": "agent", "command": ["touch", "ran"]},
        {"kind": "python", "command": ["bot.py", "Bot"]},
        {"kind": "local", "spec": "jev", "model": "typesafe/jev-router", "base_url": "http://127.0.0.1:1"},
        {"kind": "openrouter", "spec": "jev", "model": "some/model", "script": None},
        {"kind": "remote"},
        {"script": "../../bot"},
    ]
    async with connected(max_cost=1) as agent:
        with pytest.raises(Refused, match=f'out="{out}"'):
            await agent.observe()
        for forgery in forgeries:
            players = config["players"] | {"b": config["players"]["b"] | forgery}
            (kept(out) / "runtime_config.json").write_text(json.dumps(config | {"players": players}))
            with pytest.raises(Refused, match="not a cpu, a script or a preset"):
                await agent.new_game(str(out))
        forged_map = config["map"] | {"name": "../../map", "hash": "none"}
        (kept(out) / "runtime_config.json").write_text(json.dumps(config | {"map": forged_map}))
        with pytest.raises(ArenaError, match="no two-player map"):
            await agent.new_game(str(out))
    assert not Path("ran").exists()


async def test_bad_arguments_are_refused_and_write_nothing(tmp_path, monkeypatch):
    outside, root = tmp_path / "outside", tmp_path / "root"
    for folder in (outside, root / "source", root / "linked"):
        folder.mkdir(parents=True)
    monkeypatch.chdir(root)
    Path("source/summary.md").write_text("Mine.")
    Path("exit").symlink_to(outside)
    Path("loop").symlink_to("loop")
    Path("linked/engine.log").symlink_to(outside / "log")
    before = set(tmp_path.rglob("*"))
    outs = [
        "..",
        ".",
        "../outside/g",
        str(outside),
        "exit/g",
        "a/../../g",
        "~/g",
        "loop/g",
        "a\0",
        "x" * 5000,
    ]
    opponents = ["agent:touch ran", "python:a.py:B", "local:m@http://127.0.0.1:1", "openrouter:a/b", "remote"]
    opponents += ["mcp", "cpu:easy|Name", "script:../idle", "sonnet5"]
    requests = [{"out": out} for out in [*outs, "source", "source/summary.md", "linked"]]
    requests += [{"opponent": spec} for spec in opponents] + [{"map": "../maps/x"}, {"engine": "doom"}]
    async with connected() as agent:
        for request in requests:
            with pytest.raises(ArenaError):
                await agent.new_game(**request)
    assert set(tmp_path.rglob("*")) == before and not any(hidden_games().iterdir())


async def test_a_deadline_passes_the_turn():
    async with connected(turn_timeout=0.01) as agent:
        await agent.new_game(max_ticks=2)
        await agent.session.stopped()
        with pytest.raises(Refused, match="Turn 1 has passed its deadline"):
            await agent.act(1, DEPLOY)
    assert [row["error"] for row in rows(slot="a")] == ["timeout"]


async def test_the_result_does_not_wait_for_the_video(monkeypatch):
    filmed = []

    def endless_film(folder, on_progress, on_playback):
        filmed.append(folder.path.name)
        while not threading.Event().wait(0.01):
            on_progress(0, 1)

    monkeypatch.setattr(outputs, "render_game", endless_film)
    async with connected(video=True) as agent:
        for out in ("game", "second"):
            await agent.new_game(out)
            text = await agent.act(1, SURRENDER)
            assert Path(re.search("Report: (.*)", text)[1]).is_file() and "video is being made" in text
        assert "video is being made" in await agent.new_game()
        await asyncio.to_thread(wait_until, lambda: filmed)
    assert filmed == ["game"]
    for out in ("game", "second"):
        checks = read("validation_report.json", out)["checks"]
        assert {name for name in checks if not checks[name]} == {"video_rendered", "video_complete"}
        assert "To film it: decision-ra render" in command("status", out).stdout
    await asyncio.to_thread(resume, video=False)
    assert read("validation_report.json")["passed"]


async def test_the_result_does_not_wait_for_the_replays_check(monkeypatch):
    may_check, check = threading.Event(), outputs.check_replay
    monkeypatch.setattr(outputs, "check_replay", lambda folder: may_check.wait(60) and check(folder))
    async with connected() as agent:
        await agent.new_game()
        text = await agent.act(1, SURRENDER)
        assert "You lost" in text and "missing" not in text and Path("game/report.html").is_file()
        assert not Path("game/validation_report.json").exists()
        agent.session.stop(Suspended("The client left.", "interrupted"), 30)
        may_check.set()
    assert read("validation_report.json")["passed"] and read("status.json")["state"] == "finished"


async def test_nothing_of_a_game_is_in_the_working_folder_until_it_ends():
    async with connected() as agent:
        await agent.new_game(opponent="script:macro")
        await agent.act(1, DEPLOY)
        assert files() == {"game/in-play.json", "game/.lock"}
        assert "Stopped. The agent" in (await asyncio.to_thread(command, "stop", "game")).stdout
    assert files() == {"game/in-play.json"} and str(hidden_games()) not in str(read("in-play.json"))
    assert [entry.sides["b"].turns for entry in scan(find_games([Path()]))] == [1]
    with pytest.raises(Refused, match="unfinished game over MCP"):
        await asyncio.to_thread(play, out="game")
    Path("game").rename("moved")
    async with connected() as agent:
        assert next_turn(await agent.new_game("moved")) == 2
        await agent.act(2, SURRENDER)
    assert len(rows("moved", "b")) == 2 and read("validation_report.json", "moved")["passed"]
    assert "moved/in-play.json" not in files() and not any(hidden_games().iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("survives", [False, True])
async def test_a_game_that_is_stored_in_place_continues_and_a_broken_move_loses_nothing(
    survives, monkeypatch
):
    async with connected() as agent:
        await agent.new_game()
        await agent.act(1, DEPLOY)
    hidden.reveal(locate(Path("game")), Path("game"))
    copy = shutil.copyfile

    def fail_midway(source, target):
        if source.name == "journal.jsonl":
            raise OSError("The power failed.")
        copy(source, target)

    async with connected() as agent:
        if survives:
            assert next_turn(await agent.new_game()) == 2
            assert files() == {"game/in-play.json", "game/.lock"}
        with monkeypatch.context() as patch, pytest.raises(ArenaError, match="power failed"):
            patch.setattr(shutil, "copyfile", fail_midway)
            await (agent.act(2, SURRENDER) if survives else agent.new_game())
    async with connected() as agent:
        await agent.new_game()
        assert "You lost" in await agent.act(2, SURRENDER)
    assert [len(row["commands"]) for row in rows(slot="a")] == [1, 1]
    assert audit_game(Path("game")).differences == []


async def test_a_game_that_another_install_keeps_is_not_begun_again(monkeypatch):
    async with connected() as agent:
        await agent.new_game()
    monkeypatch.setenv("DECISION_RA_HOME", "elsewhere")
    async with connected() as agent:
        with pytest.raises(Refused, match="kept by another install"):
            await agent.new_game()


async def test_only_a_name_that_the_person_gave_is_rated():
    for out, settings in (("named", {"name": "Opus"}), ("unnamed", {})):
        session = ClientSession(ServerSettings(Path.cwd().resolve(), video=False, **settings))
        agent = Agent(session, "Opus")
        assert ("add --name" in await agent.new_game(out)) == (out == "unnamed")
        await agent.act(1, SURRENDER)
        await session.stopped()
    assert [entry.unrated for entry in scan(find_games([Path()]))] == [None, "unnamed"]
    assert public_player(client_player("/home/me/bot")).is_unnamed
    assert not client_player(None, "claude-code").is_unnamed


def test_a_stored_game_is_unnamed_if_it_has_a_known_clients_name():
    names = ["claude-code", "codex-mcp-client", "gemini-cli-mcp-client", "MCP client", "Opus", "opus-mcp"]
    stored = [PlayerConfig(kind="mcp", spec="mcp", name=name) for name in names]
    assert [player.name for player in stored if not player.is_unnamed] == ["Opus", "opus-mcp"]
    assert player_id(stored[4]) == player_id(client_player(None, "Opus"))


def test_a_clients_name_is_plain_text():
    names = {
        None: "MCP client",
        "\x1b[2J\n codex": "[2J codex",
        "x" * 999: "x" * 47 + "…",
        "CPU:easy": "CPU:easy (MCP)",
        "a|b": "a|b",
        "/home/me/bot": "********/bot",
    }
    players = [client_player(given) for given in names]
    assert [player.name for player in players] == list(names.values())
    assert len({player_id(player) for player in players}) == len(names)
    public = public_player(players[-1])
    assert "/home/me" not in public.model_dump_json() and player_id(public) == player_id(players[-1])


async def test_a_handicapped_game_is_continued_with_its_handicaps():
    async with connected() as agent:
        assert "yours 10%, its 20%" in await agent.new_game(handicap=(10, 20))
        await agent.act(1, DEPLOY)
    async with connected() as agent:
        with pytest.raises(Refused, match="another handicap"):
            await agent.new_game(handicap=(0, 20))
        assert "yours 10%, its 20%" in await agent.new_game()
        await agent.act(2, SURRENDER)
    assert read("result.json")["players"]["a"]["name"] == "tester (10% handicap)"
