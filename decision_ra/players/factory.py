"""Choosing the driver for a player. Each is imported only when it plays."""

import os
from collections.abc import Callable

from decision_ra.errors import Refused
from decision_ra.players.protocol import Context, Driver
from decision_ra.records.config import PlayerConfig
from decision_ra.system.text import one_line

DriverFactory = Callable[[PlayerConfig, Context], Driver]


def create_driver(config: PlayerConfig, context: Context) -> Driver:
    config.require_playable(context.slot)
    match config.kind:
        case "openrouter" | "local":
            from decision_ra.players.model.driver import ModelDriver

            return ModelDriver(config, context)
        case "script":
            from decision_ra.players.script.driver import ScriptDriver

            return ScriptDriver(config, context.seed)
        case "agent":
            if os.name != "posix":
                raise Refused("agent:COMMAND needs Linux, macOS or WSL. Here, use python:FILE.py:Class.")
            from decision_ra.players.agent.driver import AgentDriver

            return AgentDriver(config, context)
        case "remote":
            from decision_ra.players.remote.host import RemoteDriver

            return RemoteDriver(config, context)
        case "python":
            from decision_ra.players.python import PythonDriver

            return PythonDriver(config, context)
        case "human":
            from decision_ra.players.human import HumanDriver

            return HumanDriver(config, context)
        case "mcp":
            raise Refused(
                f"Player {context.slot} ({one_line(config.name)}) plays over MCP, so only it can continue.",
                hint="Ask that agent to call new_game with this game's folder as `out`.",
            )
        case "cpu":
            raise Refused(f"{config.spec} lives inside the engine. Use a model, a script or an agent here.")
