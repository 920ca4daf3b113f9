"""Checking that a folder holds a complete game, and that its replay confirms the result."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS, turn_count
from decision_ra.records.folder import REPLAY_NAMES, GameFolder
from decision_ra.records.public import PublicFolder
from decision_ra.records.validation import CheckReport, Evidence, Validation
from decision_ra.results.evidence import earlier_evidence, file_hashes
from decision_ra.results.history import GameHistory, read_game
from decision_ra.system.files import whole_lines
from decision_ra.system.text import well_formed

_MEANINGS = {
    "game_ended": "the game was played to its end",
    "has_winner": "the result names a winner",
    "log_complete": "decisions.jsonl has a row for each player in each turn",
    "replay_saved": "the replay file exists",
    "replay_in_sync": "the replay reaches the same end tick, winner and state hash",
    "video_rendered": "match.mp4 and thumb.jpg exist",
    "video_complete": "match.mp4 is as long as the game",
}
_RESTORE = "Restore the folder from a copy, or play the game again."
_RENDER = "In the game's folder, make the video again: decision-ra render ."
_PROBLEMS = {
    "has_winner": ("result.json names no winner, although the game was not a draw.", _RESTORE),
    "log_complete": ("decisions.jsonl does not have exactly one row for each player in each turn.", _RESTORE),
    "replay_saved": ("The replay file is missing.", _RESTORE),
    "replay_in_sync": ("The replay does not confirm the result.", _RESTORE),
    "video_rendered": ("match.mp4 or thumb.jpg is missing.", _RENDER),
    "video_complete": ("match.mp4 is damaged, or is not as long as the game.", _RENDER),
}
_IMPLIED_BY = {"replay_in_sync": "replay_saved", "video_complete": "video_rendered"}
_VIDEO_CHECKS = ("video_rendered", "video_complete")


def validate_finished(
    game: GameHistory,
    *,
    in_sync: bool,
    video_complete: bool,
    reason: str | None,
    played: Evidence | None = None,
) -> Validation:
    """`played` is what playing the replay showed, if it could be played."""
    folder, result = game.folder, game.require_result()
    replay = folder.replay(result.engine)
    checks = {
        "game_ended": True,
        "has_winner": result.winner is not None,
        "log_complete": _log_is_complete(game, result.end_tick),
        "replay_saved": replay.is_file(),
        "replay_in_sync": in_sync and replay.is_file(),
        "video_rendered": folder.video.is_file() and folder.thumbnail.is_file(),
        "video_complete": video_complete,
    }
    skipped = ["has_winner"] if result.end_reason in ("draw", "cutoff") else []
    if not game.config.video and not folder.video.exists():
        skipped += _VIDEO_CHECKS
    evidence = earlier_evidence(folder) | ({"replay_in_sync": played} if played else {})
    read = {"log_complete": (folder.decisions, folder.journal), "video_complete": (folder.video,)}
    for name, paths in read.items():
        if paths[0].is_file():
            evidence[name] = Evidence(passed=checks[name], sha256=file_hashes(*paths))
    return _validation(folder, checks, skipped, reason, evidence)


def failed_validation(folder: GameFolder, reason: str) -> Validation:
    """For a run that ended before its game could be checked."""
    checks = dict.fromkeys(_MEANINGS, False)
    skipped: Sequence[str] = ()
    with suppress(Refused):
        game = read_game(folder.path)
        skipped = () if game.config.video else _VIDEO_CHECKS
        if result := game.result:
            checks |= {"game_ended": True, "has_winner": result.winner is not None}
    return _validation(folder, checks, skipped, reason, {})


def _log_is_complete(game: GameHistory, end_tick: int) -> bool:
    turns = [turn.turn for turn in game.series["a"]]
    # The history leaves out half turns and repeated rows, so the lines are counted too.
    rows = sum(1 for line in whole_lines(game.folder.decisions) if line.strip())
    # A game that is given up ends at the tick of its last turn.
    possible = {turn_count(end_tick), turn_count(end_tick + 1)}
    return rows == len(SLOTS) * len(turns) and any(turns == list(range(1, n + 1)) for n in possible)


def _explain(failed: list[str]) -> str:
    """Each problem, and then each fix once. A file that is missing is not also called wrong."""
    problems = [_PROBLEMS[name] for name in failed if _IMPLIED_BY.get(name) not in failed]
    fixes = dict.fromkeys(fix for _, fix in problems)
    return " ".join([*(problem for problem, _ in problems), *fixes])


def _validation(
    folder: GameFolder,
    all_checks: dict[str, bool],
    skipped: Sequence[str],
    reason: str | None,
    evidence: dict[str, Evidence],
) -> Validation:
    checks = {name: passed for name, passed in all_checks.items() if name not in skipped}
    failed = [name for name, passed in checks.items() if not passed]
    outputs = [
        *(folder.video, folder.thumbnail, folder.report, folder.summary, folder.result, folder.metrics),
        *(folder.decisions, folder.journal, folder.config, folder.engine_log),
        *map(folder.replay, REPLAY_NAMES),
    ]
    return Validation(
        passed=not failed,
        reason=well_formed(reason or _explain(failed)) if failed else None,
        checks=checks,
        skipped=tuple(skipped),
        evidence=evidence,
        run_date=datetime.now(UTC).isoformat(timespec="seconds"),
        parameters=game_parameters(folder),
        stages=tuple(
            CheckReport(name=name, passed=passed, message=f"{'Yes' if passed else 'No'}: {_MEANINGS[name]}")
            for name, passed in checks.items()
        ),
        results={"pass": len(checks) - len(failed), "partial": 0, "fail": len(failed)},
        overall_passed=not failed,
        output_files=(*(path.name for path in outputs if path.exists()), folder.validation.name),
    )


def game_parameters(folder: GameFolder) -> dict[str, str | int]:
    try:
        config = PublicFolder(folder.path).read_config()
    except Refused:
        return {}
    return {
        "game_id": config.game_id,
        "player_a": config.players["a"].spec,
        "player_b": config.players["b"].spec,
        "max_ticks": config.limits.max_ticks,
        "engine": config.engine.name,
    }
