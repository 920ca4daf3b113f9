"""Playing a match from Python. It prints nothing and installs no signal handlers."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from decision_ra.errors import Suspended
from decision_ra.events import Event, Notice, Paused, TurnReport
from decision_ra.game.base import SLOTS, Slot
from decision_ra.match.failure import recording_refusal
from decision_ra.match.options import MatchOptions
from decision_ra.match.run import run_match
from decision_ra.players.protocol import Driver
from decision_ra.players.python import Player, PythonDriver, describe_player
from decision_ra.records.result import Result
from decision_ra.system.control import SIGNAL_GRACE_S, RunControl
from decision_ra.system.environment import load_dotenv_file


def play_match(a: str | Player | None = None, b: str | Player | None = None, **options: Any) -> Result:
    """Play one game between two specs or Player objects. Raises Refused, Suspended or ArenaError.

    The options are run-match's flags with underscores, and the callbacks `on_turn` and `on_notice`.
    The game runs in a thread of its own, so this also works where an event loop is running, as in a notebook.
    """
    control = RunControl()
    with ThreadPoolExecutor(1) as thread:
        game = thread.submit(asyncio.run, _match(a, b, control, **options))
        try:
            while not wait([game], timeout=0.2).done:
                pass
        except BaseException:
            control.stop(Suspended("Interrupted.", "interrupted"), SIGNAL_GRACE_S)
            raise
    return game.result()


async def play_match_async(
    a: str | Player | None = None, b: str | Player | None = None, **options: Any
) -> Result:
    """As play_match, in the running event loop. Cancelling it suspends the game."""
    return await _match(a, b, RunControl(), **options)


def _match(
    a: str | Player | None,
    b: str | Player | None,
    control: RunControl,
    /,
    on_turn: Callable[[TurnReport], object] | None = None,
    on_notice: Callable[[str], object] | None = None,
    **options: Any,
) -> Coroutine[object, object, Result]:
    def emit(event: Event) -> None:
        match event:
            case TurnReport() if on_turn:
                on_turn(event)
            case Notice() | Paused() if on_notice:
                on_notice(str(event))

    drivers: dict[Slot, Driver] = {}
    for slot, player in zip(SLOTS, (a, b), strict=True):
        if player is None or isinstance(player, str):
            options[slot] = player
        else:
            options[slot], drivers[slot] = describe_player(player), PythonDriver(player)
    with recording_refusal(options.get("out")):
        match_options = MatchOptions(**options)
    for warning in load_dotenv_file():
        emit(Notice(warning, is_warning=True))
    return run_match(match_options, emit, drivers=drivers, control=control)
