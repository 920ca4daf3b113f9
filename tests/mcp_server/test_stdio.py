"""The real command, with the SDK's own client."""

import asyncio
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import tomllib
from pathlib import Path

import psutil
import pytest
from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from decision_ra import Refused
from decision_ra.cli.mcp import mcp
from decision_ra.commander.schema import COMMAND_FIELDS, COMMAND_TYPES
from decision_ra.match.audit.game import audit_game
from decision_ra.mcp_server.arguments import ArgumentFilter
from decision_ra.mcp_server.request import ServerSettings
from decision_ra.mcp_server.tools import input_schemas
from decision_ra.records.hidden import locate
from tests.support.games import DECISION_RA, ENGINES, ROOT, read, rows, wait_until_dead

OPENING = [{"type": "deploy", "units": ["mcv"]}, {"type": "fly"}, 5, {"type": "build", "item": "powr"}]


def connect(*flags, name="<b>Coder</b>"):
    server = StdioServerParameters(
        command=sys.executable, args=[*DECISION_RA[1:], "mcp", *flags], env=os.environ
    )
    return Client(server, client_info=Implementation(name=name, version="1"))


def kept(out="game"):
    return locate(Path(out)).path


async def call(client, tool, is_error=False, **arguments):
    answer = await client.call_tool(tool, arguments | {"wait_for_previous": True})
    (content,) = answer.content
    assert (answer.is_error, answer.structured_content) == (is_error, None), content.text
    return await call(client, "observe") if "Still waiting" in content.text else content.text


@pytest.mark.parametrize("engine", ENGINES)
def test_a_whole_game_and_one_that_the_client_leaves(engine):
    async def play():
        async with connect("--no-video") as client:
            assert [tool.name for tool in (await client.list_tools()).tools] == ["new_game", "observe", "act"]
            assert "no argument 'oponent'" in await call(client, "new_game", True, oponent="cpu:easy")
            assert "add --name" in client.instructions
            text = await call(client, "new_game", engine=engine, max_ticks=1201, out="game", map="", seed=1)
            assert read("runtime_config.json", kept())["players"]["a"]["system_prompt"].rstrip() in text
            assert "`turn`: Field required" in await call(client, "act", True, commands=[])
            second = await call(client, "act", turn=1, commands=OPENING, thoughts="Open.", notes='["Power."]')
            assert re.findall(r"- \d\. (\w+)", second) == ["ok", "REFUSED", "REFUSED", "ok"]
            text = await call(client, "act", turn=1, commands=json.dumps(OPENING))
            assert text == second
            while turn := re.search(r"call act with turn=(\d+)", text):
                assert '["Power."]' in text and '["Power."]' in await call(client, "observe", rules="")
                wait = [{"type": "wait", "count": 2, "units": [], "x": "", "item": None}]
                text = await call(client, "act", turn=int(turn[1]), commands=wait, thoughts=None, notes="")
            blanks = {"opponent": "", "engine": "", "seed": "", "map": None, "max_ticks": 0}
            await call(client, "new_game", out="left", **blanks)
            return second, text

    second, ending = asyncio.run(play())
    assert read("status.json", kept("left"))["state"] == "suspended"
    assert second.startswith(rows(slot="a")[1]["briefing"])
    assert "The game is over" in ending and str(Path("game/report.html").resolve()) in ending
    assert read("result.json")["players"]["a"]["name"] == "<b>Coder</b>"
    assert "<b>Coder" not in Path("game/report.html").read_text()
    assert read("validation_report.json")["passed"] and audit_game(Path("game")).differences == []


@pytest.mark.parametrize(
    ("engine", "ending"),
    [
        ("lite", signal.SIGTERM),
        *(pytest.param("openra", each, marks=pytest.mark.openra) for each in (None, signal.SIGKILL)),
    ],
)
@pytest.mark.slow
def test_only_protocol_is_written_and_nothing_outlives_the_server(engine, ending):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "", "version": ""}}
    start = {"name": "new_game", "arguments": {"engine": engine, "out": "game"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": start},
    ]
    with subprocess.Popen([*DECISION_RA, "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        for message in messages:
            server.stdin.write(json.dumps(message | {"jsonrpc": "2.0"}).encode() + b"\n")
            server.stdin.flush()
            if "id" in message:
                assert json.loads(server.stdout.readline())["id"] == message["id"]
        children = psutil.Process(server.pid).children(recursive=True)
        assert children or engine == "lite"
        server.send_signal(ending) if ending else server.stdin.close()
        assert server.stdout.read() == b""
        assert server.wait() == (-ending if ending == signal.SIGKILL else 0)
    wait_until_dead(children)
    assert ending == signal.SIGKILL or read("status.json", kept())["state"] == "suspended"
    assert read("runtime_config.json", kept())["players"]["a"]["name"] == "MCP client"

    async def continue_game():
        async with connect(name="") as client:
            await call(client, "new_game", out="game")
            return await call(client, "act", turn=1, commands=OPENING)

    if engine == "openra":  # On lite, the tests of the session continue games without starting a server.
        assert "call act with turn=2" in asyncio.run(continue_game())


def test_an_argument_is_ignored_if_the_client_adds_it_and_refused_if_it_is_misspelt():
    arguments = ArgumentFilter(input_schemas(ServerSettings(Path())))
    sent = {"turn": 1, "commands": [], "notes": " ", "thoughts": [], "task_progress": "- [x] Deploy"}
    assert arguments.meant("act", sent) == {"turn": 1, "commands": []}
    for name, meant in [("maxTicks", "max_ticks"), ("oponent", "opponent"), ("seeds", "seed")] * 2:
        for _ in range(2):
            with pytest.raises(Refused, match=f"Did you mean `{meant}`"):
                arguments.meant("new_game", {name: 1})
    for _ in range(2):  # A model that corrects itself may make the mistake again.
        with pytest.raises(Refused, match="no argument 'difficulty'"):
            arguments.meant("new_game", {"difficulty": "hard"})
        assert arguments.meant("new_game", {"seed": 0}) == {"seed": 0}
    with pytest.raises(Refused, match="send it again"):
        arguments.meant("observe", {"trace_id": 1})
    for tool in ("observe", "new_game"):
        assert arguments.meant(tool, {"trace_id": 2}) == {}


def test_the_schemas_are_plain_and_cover_every_command():
    def keywords(schema):
        inner = [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]
        assert isinstance(schema["type"], str)
        return set(schema).union(*map(keywords, inner))

    free, paid = (input_schemas(ServerSettings(Path(), max_cost)) for max_cost in (None, 1))
    used = set().union(*map(keywords, free.values()))
    assert used == {"type", "description", "properties", "required", "items", "enum"}
    command = free["act"]["properties"]["commands"]["items"]["properties"]
    assert tuple(command) == COMMAND_FIELDS
    assert tuple(re.findall(r"^- (\w+):", command["type"]["description"], re.MULTILINE)) == COMMAND_TYPES
    offers = ["sonnet5" in each["new_game"]["properties"]["opponent"]["enum"] for each in (free, paid)]
    assert offers == [False, True]


def test_without_the_sdk_it_says_how_to_install_it(monkeypatch):
    monkeypatch.delitem(sys.modules, "decision_ra.mcp_server.server", raising=False)
    monkeypatch.setitem(sys.modules, "mcp.server", None)
    with pytest.raises(Refused) as raised:
        mcp()
    extra = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]["mcp"]
    words = shlex.split(raised.value.hint)
    assert {sys.executable, "pip", "install"} <= set(words) and words[-1:] == extra
