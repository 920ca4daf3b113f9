"""A player that is a Python object."""

import copy
import importlib
import inspect
import json
import os
import runpy
import sys
import time
import traceback
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol, cast, runtime_checkable

from decision_ra.errors import ArenaError, Refused, Suspended
from decision_ra.players.metered import Meter, current_meter
from decision_ra.players.protocol import Context, Driver, Intro, Ledger, Turn
from decision_ra.players.python_calls import PlayerCall, PlayerLoop
from decision_ra.players.reply import read_reply
from decision_ra.players.self_reported import SelfReports
from decision_ra.players.source import class_source_hash
from decision_ra.players.specs import PRESETS, Roster
from decision_ra.records.config import PlayerConfig
from decision_ra.records.log import Answer
from decision_ra.system.secrets import redact
from decision_ra.system.text import one_line

_PACKAGE = f"{Path(__file__).parents[1]}{os.sep}"
_LEAST_START_S = 5
_SLOW_START = "Raise --turn-timeout if it needs longer."

Reply = Mapping[str, Any] | str
"""`commands`, and optionally `thoughts`, `notes` and `usage`; or text that holds them as JSON."""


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
        kind="python",
        spec=f"python:{kind.__qualname__}",
        name=name,
        script=kind.__qualname__,
        source_hash=class_source_hash(kind),
    )


def load_player(config: PlayerConfig, folder: Path) -> Player:
    """The object for a `python:FILE.py:Class` or `python:module:Class` spec that was given in `folder`."""
    source, class_name = config.command
    path = folder / source
    sys.path.append(str(path.parent if source.endswith(".py") else folder))
    try:
        names = runpy.run_path(str(path)) if source.endswith(".py") else vars(importlib.import_module(source))
        if class_name not in names:
            raise LookupError(f"{source} defines no {class_name}")
        player: Player = names[class_name](**copy.deepcopy(config.settings.args))
    except BaseException as error:
        raise Refused(
            f"Cannot load {config.spec}: {type(error).__name__}: {one_line(redact(str(error)), 200)}.",
            hint="The spec must name a class that takes just the `args` of its roster entry, if any.",
        ) from error
    describe_player(player)
    return player


class PythonDriver(Driver):
    _player: Player

    def __init__(
        self,
        config: PlayerConfig,
        context: Context,
        player: Player | None = None,
        loop: PlayerLoop | None = None,
        roster: Roster = PRESETS,
    ) -> None:
        """Without `player`, `check` loads the class. Without `loop`, it gets an event loop of its own."""
        self._first_folder = Path.cwd()
        self._config, self._folder = config, config.working_folder()
        if player is not None:
            self._player = player
        elif not config.command:
            raise Refused(
                f"{config.name} is a Python object.", hint="Resume from Python: play_match(..., resume=True)."
            )
        self._start_s = max(context.limits.turn_timeout, _LEAST_START_S)
        self._loop = loop or PlayerLoop()
        self._call: PlayerCall | None = None
        self._meter = Meter({**roster, **config.presets}, context)
        self._reports = SelfReports(config.name, context)

    async def check(self) -> None:
        if (config := self._config).command:
            # On its loop, since the constructor may create objects that are bound to the running one.
            call = self._begin(lambda: load_player(config, self._folder), in_thread=False)
            if not await call.ends_within(self._start_s, self._meter.serve):
                raise Refused(f"{config.spec} did not load within {self._start_s:g} s.", hint=_SLOW_START)
            if call.error is not None:
                raise call.error
            self._player = cast(Player, call.value)
        if not await self._meter.adopt(self._player):
            self._reports.warn_of_cost_limit(
                "It counts only those through a decision_ra.Client, and the `usage` that its replies report."
            )

    async def start(self, intro: Intro) -> None:
        self._meter.start(intro)
        start = getattr(self._player, "start", None)
        if start and not await self._ends_well(self._call_method(start, intro), self._start_s):
            message = f"{type(self._player).__name__}.start did not return within {self._start_s:g} s."
            raise Suspended(message, "timeouts", hint=_SLOW_START)

    async def decide(self, turn: Turn, ledger: Ledger) -> Answer:
        began = time.monotonic()
        answer = Answer(error="timeout", error_detail=f"No answer within {turn.deadline_s:g} s.")
        self._meter.begin_turn(turn, ledger)
        # A late call must end first, because the object may not support two calls at once.
        if self._call is None or await self._ends_well(self._call, turn.deadline_s):
            call = self._call_method(self._player.decide, turn)
            if await self._ends_well(call, turn.deadline_s):
                text = _reply_text(call.value)
                self._reports.record(text, ledger)
                answer = read_reply(text)
            elif inspect.iscoroutinefunction(self._player.decide):
                call.cancel()
        latency_s = round(time.monotonic() - began, 3)
        return answer.model_copy(update={"latency_s": latency_s, "chats": self._meter.end_turn()})

    async def close(self, reason: str | None) -> None:
        if self._call is not None:
            self._call.cancel()
        await self._meter.close()
        await self._loop.close()
        with suppress(OSError):
            os.chdir(self._first_folder)

    def _call_method(self, method: Callable[[Any], object], argument: object) -> PlayerCall:
        return self._begin(lambda: method(argument), in_thread=not inspect.iscoroutinefunction(method))

    def _begin(self, work: Callable[[], object], *, in_thread: bool) -> PlayerCall:
        def metered() -> object:
            current_meter.set(self._meter)  # In the call's own copy of the context.
            return work()

        self._call = PlayerCall(self._loop, self, metered, in_thread=in_thread)
        return self._call

    async def _ends_well(self, call: PlayerCall, timeout_s: float) -> bool:
        if not await call.ends_within(timeout_s, self._meter.serve):
            return False
        if (error := call.error) is not None:
            frames = traceback.extract_tb(error.__traceback__)
            frame = ([each for each in frames if not each.filename.startswith(_PACKAGE)] or frames)[-1]
            detail = one_line(redact(str(error)), 200)
            raise ArenaError(
                f"{type(self._player).__name__} raised {type(error).__name__} "
                f"at {frame.filename}:{frame.lineno}{': ' * bool(detail)}{detail}.",
                hint="No turn is lost. Fix the player, and resume the game.",
            ) from error
        return True


def read_python_reply(reply: object) -> Answer:
    return read_reply(_reply_text(reply))


def _reply_text(reply: object) -> str:
    try:
        return reply if isinstance(reply, str) else json.dumps(reply, default=_as_json)
    except (TypeError, ValueError, RecursionError) as error:
        return f"The reply is not JSON: {type(error).__name__}"


def _as_json(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays.
        return value.tolist()
    raise TypeError(type(value).__name__)
