"""What follows the result: the replay check, the video, and the files derived from the log."""

import asyncio

from decision_ra.errors import ArenaError, Refused, Suspended
from decision_ra.events import Emit, Progress
from decision_ra.match.status import Heartbeat
from decision_ra.match.verify import replay_differences
from decision_ra.records.folder import GameFolder, write_record
from decision_ra.records.validation import Validation
from decision_ra.render import render_game, video_is_complete
from decision_ra.results.history import read_game
from decision_ra.results.metrics import build_metrics
from decision_ra.results.report import write_report
from decision_ra.results.summary import write_summary
from decision_ra.results.validation import earlier_check, validate_finished
from decision_ra.system.control import RunControl


async def finish_outputs(folder: GameFolder, emit: Emit, control: RunControl, heartbeat: Heartbeat) -> None:
    """Check the replay, film and write the pages, where still needed. Raises unless all checks pass."""
    heartbeat.update(state="finishing")
    with heartbeat.timing("verify"):
        confirmed = earlier_check(folder, "replay_in_sync")
        differences = [] if confirmed else await asyncio.to_thread(replay_differences, folder)
    reason = f"The replay does not confirm the result: {'; '.join(differences)}." if differences else None
    # Before the video too, so that dying in the long render costs nothing else.
    validation = await asyncio.to_thread(refresh_outputs, folder, in_sync=not differences, reason=reason)
    has_video = validation.checks.get("video_rendered") and validation.checks.get("video_complete")
    if folder.read_config().video and not has_video:
        with heartbeat.timing("video"):
            await _film(folder, emit, control)
        validation = await asyncio.to_thread(refresh_outputs, folder, in_sync=not differences, reason=reason)
    if not validation.passed:
        raise ArenaError(validation.reason)


async def _film(folder: GameFolder, emit: Emit, control: RunControl) -> None:
    cancelled = False

    def on_progress(done: int, total: int) -> None:
        control.check()
        if cancelled:
            raise Suspended("The match was cancelled.", "interrupted")
        emit(Progress("Filming", done, total))

    try:
        await asyncio.to_thread(render_game, folder, on_progress=on_progress)
    except Suspended:
        raise
    except ArenaError as error:
        raise ArenaError(
            f"The result is safe, but the video failed. {error}",
            hint=f"To retry: decision-ra render {folder.path}",
        ) from error
    finally:
        cancelled = True


def refresh_outputs(
    folder: GameFolder, *, in_sync: bool | None = None, reason: str | None = None
) -> Validation:
    """Unless `in_sync` is given, the replay is played only if that was not done before."""
    game = read_game(folder.path)
    game.require_result()
    if in_sync is None:
        in_sync = earlier_check(folder, "replay_in_sync") or _replay_is_in_sync(folder)
    write_record(folder.metrics, build_metrics(game))
    write_summary(game)
    write_report(folder)
    complete = video_is_complete(folder)
    validation = validate_finished(game, in_sync=in_sync, video_complete=complete, reason=reason)
    write_record(folder.validation, validation)
    return validation


def _replay_is_in_sync(folder: GameFolder) -> bool:
    try:
        return not replay_differences(folder)
    except Refused:
        return False
