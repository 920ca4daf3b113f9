"""What follows the result: the replay check, the video, and the files derived from the log."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from decision_ra.engines.playback import Playback
from decision_ra.errors import ArenaError, Refused, Suspended
from decision_ra.events import Emit, Progress
from decision_ra.match.audit.findings import describe_differences
from decision_ra.match.audit.game import audit_game
from decision_ra.match.map_log import ensure_map
from decision_ra.match.status import Heartbeat
from decision_ra.match.verify import film_can_check, playback_differences, replay_differences
from decision_ra.records.folder import GameFolder, write_record
from decision_ra.records.privacy import public_reason
from decision_ra.records.validation import Evidence, Validation
from decision_ra.render import render_game, video_is_complete
from decision_ra.results.evidence import changed_files, earlier_evidence, file_hashes, identity_differences
from decision_ra.results.history import PublicGame, read_game
from decision_ra.results.metrics import build_metrics
from decision_ra.results.report import write_report
from decision_ra.results.summary import write_summary
from decision_ra.results.validation import validate_finished
from decision_ra.system.control import RunControl
from decision_ra.system.logs import logging_to
from decision_ra.system.text import shell_word


@dataclass(frozen=True)
class ReplayCheck:
    passed: bool
    error: ArenaError | None = None
    evidence: Evidence | None = None
    """None when this install could not play the replay."""


_UNCHECKED = ReplayCheck(
    passed=False,
    error=ArenaError(
        "The replay has not been checked yet, because that is done while the video is made.",
        hint="If the run has stopped, continue it with --resume.",
    ),
)


async def finish_outputs(folder: GameFolder, emit: Emit, control: RunControl, heartbeat: Heartbeat) -> None:
    """Check the replay, film and write the pages, where still needed. Raises unless all checks pass."""
    heartbeat.update(state="finishing")

    async def check_separately() -> ReplayCheck:
        with heartbeat.timing("verify"):
            return await asyncio.to_thread(check_replay, folder)

    has_video = folder.thumbnail.is_file() and await asyncio.to_thread(video_is_complete, folder)
    films = folder.read_config().video and not has_video
    hashes = await asyncio.to_thread(_hashes_for_film, folder) if films else None
    replay = _UNCHECKED if hashes else await check_separately()
    # Before the video too, so that dying in the long render costs nothing else.
    validation = await asyncio.to_thread(refresh_outputs, folder, replay)
    if isinstance(replay.error, Refused):
        raise replay.error
    if films:
        played: list[Playback] = []
        try:
            with heartbeat.timing("video"):
                await _film(folder, emit, control, played.append if hashes else None)
        except ArenaError as error:
            if hashes and not isinstance(error, Suspended):
                await asyncio.to_thread(refresh_outputs, folder, await check_separately())
            raise
        if hashes:
            # A film can only confirm a result. Any doubt is settled, and explained, by the usual check.
            replay = _confirmation(folder, played, hashes) or await check_separately()
        validation = await asyncio.to_thread(refresh_outputs, folder, replay)
    if not validation.passed:
        raise replay.error or ArenaError(validation.reason)


def _hashes_for_film(folder: GameFolder) -> dict[str, str] | None:
    """Of the files that the film will check. None where a film cannot stand in for `check_replay`."""
    config = folder.read_config()
    replay = folder.replay(config.engine.name)
    is_first_check = replay.is_file() and "replay_in_sync" not in earlier_evidence(folder)
    if (
        is_first_check
        and not any(identity_differences(config, folder.require_result()))
        and film_can_check(folder)
    ):
        return file_hashes(folder.result, replay)
    return None


def _confirmation(folder: GameFolder, played: list[Playback], hashes: dict[str, str]) -> ReplayCheck | None:
    if played and hashes == _hashes_for_film(folder) and not playback_differences(folder, played[0]):
        return ReplayCheck(passed=True, evidence=Evidence(passed=True, sha256=hashes))
    return None


async def _film(
    folder: GameFolder, emit: Emit, control: RunControl, on_playback: Callable[[Playback], None] | None
) -> None:
    cancelled = False

    def on_progress(done: int, total: int) -> None:
        control.check()
        if cancelled:
            raise Suspended("The match was cancelled.", "interrupted")
        emit(Progress("Filming", done, total))

    try:
        await asyncio.to_thread(render_game, folder, on_progress=on_progress, on_playback=on_playback)
    except Suspended:
        raise
    except ArenaError as error:
        failure = ArenaError(f"The result is safe, but the video failed. {error}")
        failure.how_to_resume = f"To retry: decision-ra render {shell_word(folder.path)}"
        raise failure from error
    finally:
        cancelled = True


def refresh_outputs(folder: GameFolder, replay: ReplayCheck | None = None) -> Validation:
    game = read_game(folder.path)
    game.require_result()
    replay = replay or check_replay(folder)
    write_record(folder.metrics, build_metrics(game))
    write_summary(PublicGame(folder.path))
    ensure_map(game)
    write_report(folder)
    validation = validate_finished(
        game,
        in_sync=replay.passed,
        video_complete=video_is_complete(folder),
        reason=public_reason(replay.error) if replay.error else None,
        played=replay.evidence,
    )
    write_record(folder.validation, validation)
    return validation


def check_replay(folder: GameFolder) -> ReplayCheck:
    """Play the replay, unless it has already confirmed this very result."""
    game = read_game(folder.path)
    replay = folder.replay(game.config.engine.name)
    if not replay.is_file():
        return ReplayCheck(passed=False)
    evidence, hashes = earlier_evidence(folder), file_hashes(folder.result, replay)
    earlier = evidence.get("replay_in_sync")
    changed = changed_files(evidence, hashes | file_hashes(folder.decisions, folder.journal))
    differences = list(identity_differences(game.config, game.require_result()))
    if earlier == Evidence(passed=True, sha256=hashes) and not (differences or changed):
        return ReplayCheck(passed=True, evidence=earlier)
    is_suspect = bool(changed or (earlier and not earlier.passed))
    try:
        with logging_to(folder.engine_log):
            # A replay knows nothing of scores or costs, so alone it would approve an edited result.
            differences = differences or (_audit(folder) if is_suspect else replay_differences(folder))
    except Refused as refusal:
        if earlier and not is_suspect:
            return ReplayCheck(passed=True)
        what = f"{' and '.join(changed)} changed after the last check, and the" if changed else "The"
        problem = f"{what} result cannot be checked here. {refusal.message}"
        return ReplayCheck(passed=False, error=Refused(problem, hint=refusal.hint))
    error = ArenaError(
        f"The replay and the records do not confirm the result: {describe_differences(differences)}.",
        hint="Restore the folder from a copy, or play the game again.",
    )
    passed = not differences
    return ReplayCheck(passed, None if passed else error, Evidence(passed=passed, sha256=hashes))


def _audit(folder: GameFolder) -> list[str]:
    audit = audit_game(folder.path, with_metrics=False)
    if audit.refusal and not audit.differences:
        raise audit.refusal
    return audit.differences
