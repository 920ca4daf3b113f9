"""Rewriting everything that is derived from a game's log, replay and video."""

from decision_ra.errors import Refused
from decision_ra.match.verify import replay_differences
from decision_ra.records.folder import GameFolder, write_record
from decision_ra.records.validation import Validation
from decision_ra.render import video_is_complete
from decision_ra.results.history import read_game
from decision_ra.results.metrics import build_metrics
from decision_ra.results.report import write_report
from decision_ra.results.summary import write_summary
from decision_ra.results.validation import earlier_check, validate_finished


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
