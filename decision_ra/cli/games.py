"""report and verify"""

from decision_ra.cli import options
from decision_ra.cli.terminal import say
from decision_ra.errors import ArenaError


def report(path: options.Folder) -> None:
    """Write a game's report.html again, and a finished game's summary and metrics."""
    from decision_ra.match.outputs import refresh_outputs
    from decision_ra.match.status import hold_folder, is_live
    from decision_ra.records.folder import GameFolder
    from decision_ra.results.report import write_report

    folder = GameFolder(path)
    folder.read_config()
    if folder.result.exists() and not is_live(path):
        with hold_folder(path):
            refresh_outputs(folder)
    else:
        write_report(folder)
    say(f"Report: {folder.report}")


def verify(path: options.Folder) -> None:
    """Play a game's replay without a window, and confirm its end tick, winner and state hash."""
    from decision_ra.match.verify import replay_differences
    from decision_ra.records.folder import GameFolder

    folder = GameFolder(path)
    if differences := replay_differences(folder):
        raise ArenaError(
            f"The replay does not confirm the result: {'; '.join(differences)}.",
            hint="Restore the folder from a copy, or do not trust this result.",
        )
    result = folder.require_result()
    say(f"Verified: {result.headline()} at tick {result.end_tick}, state hash {result.state_hash}.")
