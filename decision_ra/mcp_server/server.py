"""The tools on the MCP SDK's server, and the life of its process. Only this module needs the SDK."""

import asyncio
import os
import sys
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Annotated, Any, NoReturn

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.mcpserver.tools import Tool
from mcp.types import CallToolResult, InputRequiredResult, TextContent, ToolAnnotations
from pydantic import Field, ValidationError

from decision_ra.errors import ArenaError, Refused, Suspended
from decision_ra.game.setup import MAX_SEED
from decision_ra.match.sides import read_handicaps
from decision_ra.mcp_server.arguments import ArgumentFilter
from decision_ra.mcp_server.request import HOW_TO_BE_RATED, GameRequest
from decision_ra.mcp_server.session import ClientSession
from decision_ra.mcp_server.tools import DESCRIPTIONS, INSTRUCTIONS, input_schemas
from decision_ra.records.config import MAX_TICKS
from decision_ra.system.control import HANG_UP_GRACE_S, POLL_S, RunControl
from decision_ra.system.secrets import redact
from decision_ra.system.text import well_formed
from decision_ra.version import VERSION


class ArenaServer(MCPServer[Any]):
    def __init__(self, session: ClientSession) -> None:
        self._client_session = session
        self._schemas = input_schemas(session.settings)
        tools = [self._tool(each) for each in (self.new_game, self.observe, self.act)]
        self._arguments = ArgumentFilter(self._schemas)
        unrated = f" Before a game, tell the person that it will not be rated. {HOW_TO_BE_RATED}"
        instructions = INSTRUCTIONS + unrated * (not session.settings.name)
        super().__init__(
            "decision-ra", instructions=instructions, version=VERSION, tools=tools, log_level=None
        )

    async def new_game(
        self,
        context: Context[Any, Any],
        opponent: str | None = None,
        engine: str | None = None,
        seed: Annotated[int | None, Field(ge=0, le=MAX_SEED)] = None,
        map: str | None = None,
        max_ticks: Annotated[int | None, Field(ge=0, le=MAX_TICKS)] = None,
        handicap: str | int | list[int | str] | None = None,
        out: str | None = None,
    ) -> CallToolResult:
        engine = None if _word(engine) == "auto" else _word(engine)
        # Some models write 0 for a number that they leave out.
        request = GameRequest(_word(opponent), engine, seed, _word(map), max_ticks or None)

        async def start() -> str:
            figures = read_handicaps(handicap) if handicap else None
            return await self._client_session.new_game(
                _client_name(context), replace(request, handicap=figures), out
            )

        return await _reply(start())

    async def observe(self, context: Context[Any, Any], rules: bool | None = None) -> CallToolResult:
        return await _reply(self._client_session.observe(_client_name(context), rules=bool(rules)))

    async def act(
        self,
        context: Context[Any, Any],
        turn: int,
        commands: Any,
        thoughts: str = "",  # With any other type, the SDK would parse text that looks like JSON.
        notes: str = "",
    ) -> CallToolResult:
        client = _client_name(context)
        return await _reply(self._client_session.act(client, turn, commands, thoughts, notes or None))

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        """Explains bad arguments. The SDK would ignore a misspelt one, and so start the wrong game."""
        try:
            meant = self._arguments.meant(name, arguments) if name in self._schemas else arguments
            return await super().call_tool(name, meant, context)
        except Refused as refusal:
            return _text(str(refusal), is_error=True)
        except ToolError as error:
            if not isinstance(error.__cause__, ValidationError):
                raise
            problems = " ".join(f"`{each['loc'][0]}`: {each['msg']}." for each in error.__cause__.errors())
            return _text(f"{problems} Nothing was done, so call {name} again.", is_error=True)

    def _tool(self, function: Callable[..., Any]) -> Tool:
        name = function.__name__
        hints = ToolAnnotations(
            read_only_hint=name == "observe",
            destructive_hint=False,
            idempotent_hint=name != "new_game",
            open_world_hint=bool(self._client_session.settings.max_cost),
        )
        tool = Tool.from_function(function, description=DESCRIPTIONS[name], annotations=hints)
        tool.parameters = self._schemas[name]
        return tool


class _ServerControl(RunControl):
    """Passes a signal on to the games."""

    def __init__(self, session: ClientSession) -> None:
        super().__init__()
        self._session = session

    def stop(self, reason: Suspended, grace_s: float) -> None:
        super().stop(reason, grace_s)
        self._session.stop(reason, grace_s)


async def serve(session: ClientSession) -> NoReturn:
    """Serve on stdin and stdout until the client leaves or a signal comes, and then end the process."""
    with _ServerControl(session).signals() as control:
        # While it serves, the SDK sends all else that is written to stdout, also by children, to stderr.
        serving = asyncio.create_task(ArenaServer(session).run_stdio_async())
        while not serving.done() and control.reason is None:
            await asyncio.wait([serving], timeout=POLL_S)
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        control.stop(Suspended("The MCP client went away.", "interrupted"), HANG_UP_GRACE_S)
        await session.stopped()
        error = serving.exception() if serving.done() else None
        if error:
            print(redact(f"The connection failed: {error!r}"), file=sys.stderr)
        # An ordinary exit would wait for the SDK's thread that reads stdin.
        os._exit(1 if error else 0)


def _word(text: str | None) -> str | None:
    return (text or "").strip().lower() or None


def _client_name(context: Context[Any, Any]) -> str | None:
    client = context.session.client_params
    return client.client_info.name if client else None


async def _reply(answer: Awaitable[str]) -> CallToolResult:
    try:
        return _text(await answer)
    except (ArenaError, OSError) as error:
        return _text(str(error), is_error=True)


def _text(text: str, *, is_error: bool = False) -> CallToolResult:
    """Without structured content, which clients would show to the model as a second copy."""
    return CallToolResult(content=[TextContent(text=redact(well_formed(text)))], is_error=is_error)
