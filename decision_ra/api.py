"""Playing a match from Python. It installs no signal handlers, and prints only what Ctrl-C waits for."""

import asyncio
import contextvars
import signal
import sys
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from typing import Any

from decision_ra.errors import ArenaError, Suspended
from decision_ra.events import Event, Notice, Paused, TurnReport
from decision_ra.game.base import SLOTS, Slot
from decision_ra.match.failure import recording_refusal
from decision_ra.match.options import MatchOptions
from decision_ra.match.plan import with_roster
from decision_ra.match.run import run_match
from decision_ra.players.python import Player, PythonDriver, describe_player
from decision_ra.players.python_calls import PlayerLoop
from decision_ra.players.roster import load_roster
from decision_ra.records.result import Result
from decision_ra.system.control import SIGNAL_GRACE_S, RunControl
from decision_ra.system.environment import load_dotenv_file
from decision_ra.system.threads import in_daemon_thread


def play_match(a: str | Player | None = None, b: str | Player | None = None, **options: Any) -> Result:
    """Play one game between two specs or Player objects. Raises Refused, Suspended or ArenaError.

    The options are run-match's flags with underscores, with `fork_from` for --from, and the callbacks
    `on_turn` and `on_notice`.
    The game runs in a thread of its own, so this also works where an event loop is running, as in a notebook.
    """
    control, reason = RunControl(), Suspended("Interrupted.", "interrupted")
    if options.get("on_notice") is None:
        options["on_notice"] = lambda text: control.caught and print(text, file=sys.stderr)
    with ThreadPoolExecutor(1) as thread:
        game = thread.submit(asyncio.run, _match(a, b, control, PlayerLoop(), **options))
        try:
            _wait_for(game)
        except KeyboardInterrupt:
            try:
                control.caught = signal.SIGINT
                control.stop_after_calls(reason, SIGNAL_GRACE_S)
                _wait_for(game)
            finally:  # The game has stopped, or this is a second Ctrl-C.
                control.hurry(reason, 0)
            raise
        except BaseException:
            control.hurry(reason, SIGNAL_GRACE_S)
            raise
    return game.result()


def _wait_for(game: Future[Result]) -> None:
    while not wait([game], timeout=0.2).done:
        pass


async def play_match_async(
    a: str | Player | None = None, b: str | Player | None = None, **options: Any
) -> Result:
    """As play_match, in the running event loop. Cancelling it suspends the game."""
    control, loop = RunControl(), asyncio.get_running_loop()
    if all(player is None or isinstance(player, str) for player in (a, b)):
        return await _match(a, b, control, PlayerLoop(), **options)
    # The objects may be bound to this loop and may block it, so it is the match that moves to a thread.
    if on_turn := options.get("on_turn"):
        options["on_turn"] = lambda report: _call_in(loop, on_turn, report).result()
    if on_notice := options.get("on_notice"):
        # It is not waited for, because a paid call may be in flight.
        options["on_notice"] = lambda text: loop.call_soon_threadsafe(on_notice, text)
    match = _match(a, b, control, PlayerLoop(loop), **options)
    game = in_daemon_thread(partial(contextvars.copy_context().run, asyncio.run, match))
    try:
        return await asyncio.shield(game)
    except asyncio.CancelledError:
        control.hurry(Suspended("The match was cancelled.", "interrupted"), 0)
        with suppress(ArenaError):
            await game
        raise


def _call_in(
    loop: asyncio.AbstractEventLoop, on_turn: Callable[[TurnReport], object], report: TurnReport
) -> Future[object]:
    async def call() -> object:
        return on_turn(report)

    return asyncio.run_coroutine_threadsafe(call(), loop)


def _match(
    a: str | Player | None,
    b: str | Player | None,
    control: RunControl,
    player_loop: PlayerLoop,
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

    objects: dict[Slot, Player] = {}
    for slot, player in zip(SLOTS, (a, b), strict=True):
        if player is None or isinstance(player, str):
            options[slot] = player
        else:
            options[slot], objects[slot] = describe_player(player), player
    with recording_refusal(options.get("out"), options.get("fork_from")):
        match_options = MatchOptions(**options)
        warnings = load_dotenv_file()
        roster = load_roster(match_options.roster)
        match_options = with_roster(match_options, roster)
    for warning in warnings:
        emit(Notice(warning, is_warning=True))
    # Two objects share a loop, because they may share a client or a queue.
    drivers = {
        s: partial(PythonDriver, player=each, loop=player_loop, roster=roster) for s, each in objects.items()
    }
    return run_match(match_options, emit, drivers=drivers, control=control)
