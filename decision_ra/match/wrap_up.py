"""What follows the result: the replay check, the video and the files for people."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

from decision_ra.errors import ArenaError, Suspended
from decision_ra.match.control import Heartbeat
from decision_ra.match.halt import Halt
from decision_ra.match.observer import Observer
from decision_ra.match.outputs import refresh_outputs
from decision_ra.match.verify import replay_differences
from decision_ra.records.folder import GameFolder
from decision_ra.render import render_game
from decision_ra.results.validation import earlier_check


@contextmanager
def timed(heartbeat: Heartbeat, stage: str) -> Iterator[None]:
    began = time.monotonic()
    yield
    heartbeat.update(timings=heartbeat.status.timings | {stage: round(time.monotonic() - began, 3)})


async def wrap_up(folder: GameFolder, observer: Observer, halt: Halt, heartbeat: Heartbeat) -> None:
    """Does only what is missing, and raises unless the folder ends up valid."""
    heartbeat.update(state="finishing")
    with timed(heartbeat, "verify"):
        confirmed = earlier_check(folder, "replay_in_sync")
        differences = [] if confirmed else await asyncio.to_thread(replay_differences, folder)
    reason = f"The replay does not confirm the result: {'; '.join(differences)}." if differences else None
    # Before the video too, so that dying in the long render costs nothing else.
    validation = await asyncio.to_thread(refresh_outputs, folder, in_sync=not differences, reason=reason)
    has_video = validation.checks.get("video_rendered") and validation.checks.get("video_complete")
    if folder.read_config().video and not has_video:
        with timed(heartbeat, "video"):
            await _film(folder, observer, halt)
        validation = await asyncio.to_thread(refresh_outputs, folder, in_sync=not differences, reason=reason)
    if not validation.passed:
        raise ArenaError(validation.reason)


async def _film(folder: GameFolder, observer: Observer, halt: Halt) -> None:
    cancelled = False

    def on_progress(done: int, total: int) -> None:
        halt.check()
        if cancelled:
            raise Suspended("The match was cancelled.", "interrupted")
        observer.filming(done, total)

    try:
        await asyncio.to_thread(render_game, folder, on_progress=on_progress)
    except Suspended:
        raise
    except ArenaError as error:
        raise ArenaError(
            f"The result is safe, but the video failed: {error} To retry: decision-ra render {folder.path}"
        ) from error
    finally:
        cancelled = True
