"""Judging whether a folder holds a whole, true game."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS, turn_count
from decision_ra.records.folder import REPLAY_NAMES, GameFolder, read_record
from decision_ra.records.log import Decision
from decision_ra.records.result import Result
from decision_ra.records.validation import Stage, Validation

_MEANINGS = {
    "game_ended": "the game was played to its end",
    "has_winner": "the result names a winner",
    "log_complete": "decisions.jsonl has a row for each player in each turn",
    "replay_saved": "the replay is there",
    "replay_in_sync": "the replay reaches the same end tick, winner and state hash",
    "video_rendered": "match.mp4 and thumb.jpg are there",
    "video_complete": "match.mp4 is as long as the game",
}
_VIDEO_CHECKS = ("video_rendered", "video_complete")


def validate_finished(
    folder: GameFolder, rows: Sequence[Decision], *, in_sync: bool, video_complete: bool, reason: str | None
) -> Validation:
    config, result = folder.read_config(), folder.require_result()
    replay = folder.replay(result.engine)
    checks = {
        "game_ended": True,
        "has_winner": result.winner is not None,
        "log_complete": _log_is_complete(rows, result),
        "replay_saved": replay.is_file(),
        "replay_in_sync": in_sync and replay.is_file(),
        "video_rendered": folder.video.is_file() and folder.thumbnail.is_file(),
        "video_complete": video_complete,
    }
    skipped = ["has_winner"] if result.end_reason == "draw" else []
    if not config.video and not folder.video.exists():
        skipped += _VIDEO_CHECKS
    return _validation(folder, checks, skipped, reason)


def failed_validation(folder: GameFolder, reason: str) -> Validation:
    """For a run that ended before its game could be checked."""
    checks = dict.fromkeys(_MEANINGS, False)
    skipped: Sequence[str] = ()
    with suppress(Refused):
        skipped = () if folder.read_config().video else _VIDEO_CHECKS
        if result := folder.read_result():
            checks |= {"game_ended": True, "has_winner": result.winner is not None}
    return _validation(folder, checks, skipped, reason)


def earlier_check(folder: GameFolder, name: str) -> bool:
    """Whether the folder's report has this check as passed."""
    with suppress(OSError, Refused):
        return read_record(folder.validation, Validation).checks.get(name, False)
    return False


def _log_is_complete(rows: Sequence[Decision], result: Result) -> bool:
    logged = sorted((row.turn, row.slot) for row in rows)
    # A game that is given up ends at the tick of its last turn.
    possible = {turn_count(result.end_tick), turn_count(result.end_tick + 1)}
    return any(logged == [(turn + 1, slot) for turn in range(turns) for slot in SLOTS] for turns in possible)


def _validation(
    folder: GameFolder, all_checks: dict[str, bool], skipped: Sequence[str], reason: str | None
) -> Validation:
    checks = {name: passed for name, passed in all_checks.items() if name not in skipped}
    failed = [name for name, passed in checks.items() if not passed]
    if failed and reason is None:
        reason = "It is not so that " + ", nor that ".join(_MEANINGS[name] for name in failed) + "."
    outputs = [
        *(folder.video, folder.thumbnail, folder.report, folder.summary, folder.result, folder.metrics),
        *(folder.decisions, folder.journal, folder.config, folder.engine_log),
        *map(folder.replay, REPLAY_NAMES),
    ]
    return Validation(
        passed=not failed,
        reason=reason if failed else None,
        checks=checks,
        skipped=tuple(skipped),
        run_date=datetime.now(UTC).isoformat(timespec="seconds"),
        parameters=_parameters(folder),
        stages=tuple(
            Stage(name=name, passed=passed, message=f"{'Yes' if passed else 'No'}: {_MEANINGS[name]}")
            for name, passed in checks.items()
        ),
        results={"pass": len(checks) - len(failed), "partial": 0, "fail": len(failed)},
        overall_passed=not failed,
        output_files=(*(path.name for path in outputs if path.exists()), folder.validation.name),
    )


def _parameters(folder: GameFolder) -> dict[str, str | int]:
    try:
        config = folder.read_config()
    except Refused:
        return {}
    return {
        "game_id": config.game_id,
        "player_a": config.players["a"].spec,
        "player_b": config.players["b"].spec,
        "max_ticks": config.limits.max_ticks,
        "engine": config.engine.name,
    }
