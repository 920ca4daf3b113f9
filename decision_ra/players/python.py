"""A player that is a Python object."""

import asyncio
import importlib
import inspect
import json
import runpy
import sys
import time
import traceback
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Protocol, runtime_checkable

from decision_ra.errors import ArenaError, Refused
from decision_ra.players.protocol import Driver, Intro, Ledger, Turn
from decision_ra.players.reply import read_reply
from decision_ra.records.config import PlayerConfig
from decision_ra.records.log import Answer
from decision_ra.system.text import one_line
from decision_ra.system.threads import in_daemon_thread

Reply = Mapping[str, Any] | str
"""`commands`, and optionally `thoughts` and `notes`; or text that holds them as JSON."""


@runtime_checkable
class Player(Protocol):
    """It may also have a `name`, and a `start(intro)` that is called first. Either method may be async."""

    def decide(self, turn: Turn) -> Reply | Awaitable[Reply]: ...


def describe_player(player: Player) -> PlayerConfig:
    if isinstance(player, type) or not isinstance(player, Player):
        raise Refused(
            f"{player!r:.80} is not a player.", hint="Give a spec, or an object with a decide(turn) method."
        )
    kind = type(player)
    name = one_line(str(getattr(player, "name", "")), 60) or kind.__name__
    return PlayerConfig(
        kind="python", spec=f"python:{kind.__qualname__}", name=name, script=kind.__qualname__
    )


def load_player(config: PlayerConfig) -> Player:
    """The object for a `python:FILE.py:Class` or `python:module:Class` spec."""
    if not config.command:
        raise Refused(
            f"{config.name} is a Python object.", hint="Resume from Python: play_match(..., resume=True)."
        )
    source, class_name = config.command
    path = config.working_folder() / source
    sys.path.append(str(path.parent if source.endswith(".py") else config.working_folder()))
    try:
        names = runpy.run_path(str(path)) if source.endswith(".py") else vars(importlib.import_module(source))
        if class_name not in names:
            raise LookupError(f"{source} defines no {class_name}")
        player: Player = names[class_name]()
    except Exception as error:
        raise Refused(
            f"Cannot load {config.spec}: {type(error).__name__}: {one_line(str(error), 200)}.",
            hint="The spec must name a class that can be created without arguments.",
        ) from error
    describe_player(player)
    return player


class PythonDriver(Driver):
    def __init__(self, player: Player) -> None:
        self._player = player
        self._call: asyncio.Task[object] | None = None

    async def start(self, intro: Intro) -> None:
        if start := getattr(self._player, "start", None):
            await self._call_player(start, intro)

    async def decide(self, turn: Turn, ledger: Ledger) -> Answer:
        began = time.monotonic()
        reply = await self._reply_in_time(turn)
        if reply is None:
            answer = Answer(error="timeout", error_detail=f"No answer within {turn.deadline_s:g} s.")
        else:
            answer = read_python_reply(reply.result())
        return answer.model_copy(update={"latency_s": round(time.monotonic() - began, 3)})

    async def close(self, reason: str | None) -> None:
        if self._call is not None:
            self._call.cancel()

    async def _reply_in_time(self, turn: Turn) -> asyncio.Task[object] | None:
        """A late call is left to finish, because the object may not support two calls at once."""
        if self._call is not None:
            if not (await asyncio.wait([self._call], timeout=turn.deadline_s))[0]:
                return None
            self._call.result()
        self._call = asyncio.create_task(self._call_player(self._player.decide, turn))
        if (await asyncio.wait([self._call], timeout=turn.deadline_s))[0]:
            return self._call
        if inspect.iscoroutinefunction(self._player.decide):
            self._call.cancel()
            self._call = None
        return None

    async def _call_player(self, method: Callable[[Any], object], argument: object) -> object:
        try:
            is_async = inspect.iscoroutinefunction(method)
            value = method(argument) if is_async else await in_daemon_thread(lambda: method(argument))
            return await value if inspect.isawaitable(value) else value
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            raise ArenaError(
                f"{type(self._player).__name__} raised {type(error).__name__} "
                f"at {frame.filename}:{frame.lineno}: {one_line(str(error), 200)}.",
                hint="No turn is lost. Fix the player, and resume the game.",
            ) from error


def read_python_reply(reply: object) -> Answer:
    try:
        text = reply if isinstance(reply, str) else json.dumps(reply, default=_as_json)
    except (TypeError, ValueError, RecursionError) as error:
        text = f"The reply is not JSON: {type(error).__name__}"
    return read_reply(text)


def _as_json(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays.
        return value.tolist()
    raise TypeError(type(value).__name__)
