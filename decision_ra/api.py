"""Playing a match from Python. It prints nothing and installs no signal handlers."""

import asyncio
import os
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Literal, TypedDict, Unpack

from pydantic import ValidationError

from decision_ra.errors import Refused, Suspended
from decision_ra.game.base import Slot
from decision_ra.match.halt import SIGNAL_GRACE_S, Halt
from decision_ra.match.observer import Observer, TurnReport
from decision_ra.match.options import MatchOptions
from decision_ra.match.run import run_match
from decision_ra.players.protocol import Driver, Hosting
from decision_ra.players.python import Player, PythonDriver, describe_player
from decision_ra.records.result import Result
from decision_ra.system.environment import load_dotenv_file
from decision_ra.system.text import nearest


class Options(TypedDict, total=False):
    """As run-match's flags of the same names."""

    game_id: str
    out: str | os.PathLike[str]
    engine: Literal["auto", "openra", "lite"]
    seed: int
    map: str
    factions: str
    roster: str | os.PathLike[str]
    video: bool
    resume: bool
    max_ticks: int
    max_cost: float
    max_time: float
    turn_timeout: float
    outage_limit: float
    listen: str
    advertise: str
    on_turn: Callable[[TurnReport], object]
    on_notice: Callable[[str], object]
    """Gets warnings, retries and a remote player's invitation."""


def play_match(
    a: str | Player | None = None, b: str | Player | None = None, **options: Unpack[Options]
) -> Result:
    """Play one game between two specs or Player objects. Raises Refused, Suspended or ArenaError.

    The game runs in a thread of its own, so this also works where an event loop is running, as in a notebook.
    """
    halt = Halt()
    with ThreadPoolExecutor(1) as thread:
        game = thread.submit(asyncio.run, _match(a, b, options, halt))
        try:
            while not wait([game], timeout=0.2).done:
                pass
        except BaseException:
            halt.ask(Suspended("Interrupted.", "interrupted"), SIGNAL_GRACE_S)
            raise
    return game.result()


async def play_match_async(
    a: str | Player | None = None, b: str | Player | None = None, **options: Unpack[Options]
) -> Result:
    """As play_match, in the running event loop. Cancelling it suspends the game."""
    return await _match(a, b, options, Halt())


class _Callbacks(Observer):
    def __init__(self, options: Options) -> None:
        self._on_turn, self._on_notice = options.get("on_turn"), options.get("on_notice")

    def turn(self, report: TurnReport) -> None:
        if self._on_turn:
            self._on_turn(report)

    def notice(self, text: str) -> None:
        if self._on_notice:
            self._on_notice(text)


def _match(
    a: str | Player | None, b: str | Player | None, options: Options, halt: Halt
) -> Coroutine[object, object, Result]:
    for name in options.keys() - Options.__annotations__.keys():
        near = nearest(name, Options.__annotations__, 1)
        raise TypeError(f"There is no option {name!r}." + (f" Did you mean {near[0]!r}?" if near else ""))
    fields: dict[str, object] = {
        **options,
        "hosting": Hosting(options.get("listen"), options.get("advertise")),
    }
    players: dict[Slot, str | Player | None] = {"a": a, "b": b}
    drivers: dict[Slot, Driver] = {}
    for slot, player in players.items():
        if player is None or isinstance(player, str):
            fields[slot] = player
        else:
            fields[slot], drivers[slot] = describe_player(player), PythonDriver(player)
    try:
        match_options = MatchOptions.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise Refused(f"The option {first['loc'][0]} is wrong. {first['msg']}.") from None
    callbacks = _Callbacks(options)
    for warning in load_dotenv_file():
        callbacks.notice(warning)
    return run_match(match_options, callbacks, drivers=drivers, halt=halt)
