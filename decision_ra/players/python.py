"""A player that is a Python object."""

import asyncio
import importlib
import inspect
import json
import runpy
import sys
import threading
import time
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future
from typing import Any, Protocol, runtime_checkable

from decision_ra.errors import ArenaError, Refused
from decision_ra.players.protocol import Driver, Intro, Ledger, Turn
from decision_ra.players.reply import read_reply
from decision_ra.records.config import PlayerConfig
from decision_ra.records.log import Answer
from decision_ra.system.text import one_line

Reply = Mapping[str, Any] | str
"""`commands`, and optionally `thoughts` and `notes`; or text that holds them as JSON."""


@runtime_checkable
class Player(Protocol):
    """It may also have a `name`, and a `start(intro)` that is called first. Either method may be async."""

    def decide(self, turn: Turn) -> Reply | Awaitable[Reply]: ...


def describe_player(player: Player) -> PlayerConfig:
    if isinstance(player, type) or not isinstance(player, Player):
        raise Refused(
            f"{player!r:.80} is not a player. Give a spec, or an object with a decide(turn) method."
        )
    kind = type(player)
    name = one_line(str(getattr(player, "name", "")), 60) or kind.__name__
    return PlayerConfig(
        kind="python", spec=f"python:{kind.__qualname__}", name=name, script=kind.__qualname__
    )


def load_player(config: PlayerConfig) -> Player:
    """The object for a `python:FILE.py:Class` or `python:module:Class` spec."""
    if not config.command:
        raise Refused(f"{config.name} is a Python object. Resume from Python: play_match(..., resume=True).")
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
            f"Cannot load {config.spec}: {type(error).__name__}: {one_line(str(error), 200)}. "
            "It must name a class that can be made without arguments."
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
        """A call that is late is left to end, since the object may not bear two at once."""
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
            value = method(argument) if is_async else await asyncio.wrap_future(_in_thread(method, argument))
            return await value if inspect.isawaitable(value) else value
        except Exception as error:
            raise PlayerFailure(type(self._player).__name__, error) from error


class PlayerFailure(ArenaError):
    def __init__(self, name: str, error: Exception) -> None:
        frame = inspect.getinnerframes(error.__traceback__)[-1] if error.__traceback__ else None
        where = f" at {frame.filename}:{frame.lineno}" if frame else ""
        super().__init__(
            f"{name} raised {type(error).__name__}{where}: {one_line(str(error), 200)}. "
            "No turn is lost: mend it, and resume the game."
        )


def _in_thread(method: Callable[[Any], object], argument: object) -> Future[object]:
    """A daemon thread, so that a method that never returns cannot keep the process alive."""
    future: Future[object] = Future()
    future.set_running_or_notify_cancel()

    def call() -> None:
        try:
            future.set_result(method(argument))
        except BaseException as error:
            future.set_exception(error if isinstance(error, Exception) else RuntimeError(repr(error)))

    threading.Thread(target=call, daemon=True).start()
    return future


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
