"""decision-ra mcp"""

import shlex
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Option

from decision_ra.cli.terminal import warn
from decision_ra.errors import Refused

SDK_REQUIREMENT = "mcp>=2.4,<3"


def mcp(
    max_cost: Annotated[
        float | None,
        Option(metavar="USD", help="Allow paid opponents, up to this much in all of this server's games."),
    ] = None,
    turn_timeout: Annotated[
        float | None,
        Option(
            metavar="SECONDS",
            help="The deadline for one answer. Default: none for the agent, and 300 for its opponent.",
        ),
    ] = None,
    video: Annotated[bool, Option("--video/--no-video", help="Default: film each game.")] = True,
    name: Annotated[
        str | None,
        Option(
            "--name", metavar="NAME", help="The name of the agent's model. Without it, games are not rated."
        ),
    ] = None,
) -> None:
    """Let a coding agent play, as an MCP server on stdin and stdout. The agent's client starts it."""
    import asyncio

    from decision_ra.events import Event, Notice
    from decision_ra.match.options import MatchOptions
    from decision_ra.mcp_server.request import HOW_TO_BE_RATED, ServerSettings
    from decision_ra.mcp_server.session import ClientSession
    from decision_ra.records.config import display_name
    from decision_ra.records.hidden import hidden_games

    try:
        from decision_ra.mcp_server.server import serve
    except ImportError as error:
        raise Refused(
            f"decision-ra mcp needs version 2 of the MCP SDK, which cannot be imported ({error}).",
            hint=f"Install it: {_install_command()}",
        ) from None

    def show(event: Event) -> None:
        if isinstance(event, Notice):
            warn(str(event))

    MatchOptions(
        max_cost=max_cost, turn_timeout=turn_timeout
    )  # Refuses the values that a match would refuse.
    if sys.stdin.isatty():
        warn(
            "This server waits for an MCP client, which normally starts it. "
            "See docs/guides/own-player.md. Ctrl-C ends it."
        )
    settings = ServerSettings(
        Path.cwd().resolve(), max_cost, turn_timeout, video, display_name(name or "") or None
    )
    if not settings.name:
        warn(f"This server's games are not rated. {HOW_TO_BE_RATED}")
    if hidden_games().resolve().is_relative_to(settings.root):
        warn(
            f"Games in play are kept in {hidden_games()}, which lies in the agent's working folder. "
            "Start the client in another folder."
        )
    asyncio.run(serve(ClientSession(settings, show)))


def _install_command() -> str:
    """For this very Python, which a client starts by its path. Its environment may have no pip."""
    if find_spec("pip"):
        words = [sys.executable, "-m", "pip", "install"]
    elif shutil.which("uv"):
        words = ["uv", "pip", "install", "--python", sys.executable]
    else:
        words = ["python3", "-m", "pip", "--python", sys.executable, "install"]
    return shlex.join([*words, SDK_REQUIREMENT])
