"""report and verify"""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from decision_ra.cli import options
from decision_ra.cli.terminal import say, warn
from decision_ra.errors import ArenaError, Refused

if TYPE_CHECKING:
    from decision_ra.match.audit.findings import Audit, AuditOutcome
    from decision_ra.records.sources import GameSource
    from decision_ra.records.validation import Validation

Folders = Annotated[
    list[Path],
    Argument(metavar="DIR...", help="Folders or zips that hold games, at any depth."),
]

_LIMIT = "No audit can prove which model wrote a reply, or what its provider charged."
_DISTRUST = "Restore the folder from a copy, or do not trust this result."
_OUTCOMES: "dict[AuditOutcome, str]" = {
    "verified": "verified",
    "differs": "failed",
    "unknown": "could not be checked",
}


def report(path: options.Folder) -> None:
    """Write a game's report.html again, and a finished game's summary and metrics."""
    from decision_ra.match.map_log import ensure_map
    from decision_ra.match.outputs import refresh_outputs
    from decision_ra.records.hidden import locate
    from decision_ra.records.output import hold_folder, is_live
    from decision_ra.results.history import read_game
    from decision_ra.results.report import write_report

    folder = locate(path)
    folder.read_config()
    if folder.result.exists() and not is_live(path):
        with hold_folder(path):
            warn_if_unconfirmed(refresh_outputs(folder))
    elif is_live(path):
        write_report(folder, is_running=True)
    else:
        ensure_map(read_game(folder.path))
        write_report(folder)
    say(f"Report: {folder.report}")


def warn_if_unconfirmed(validation: "Validation") -> None:
    from decision_ra.records.validation import RESULT_CHECKS

    if not all(validation.checks[name] for name in RESULT_CHECKS):
        warn(f"Warning: {validation.reason}")


def verify(paths: Folders) -> None:
    """Audit games: play each log and replay again, and compare every turn, the result and the costs.

    It exits with 1 if anything differs, and otherwise with 2 if a game cannot be checked. It writes nothing.
    """
    from decision_ra.catalogue.find import find_games, require_sources, without_packed_twins
    from decision_ra.match.audit.many import audit_source
    from decision_ra.records.folder import GameFolder

    given = {path.resolve(): path for path in paths}
    for path in paths:
        if path.is_file():
            require_sources([path])
            if not any(find_games([path])):
                raise Refused(f"{path} holds no game.", hint="Give a zip that holds a game's files.")
        elif not any(find_games([path])):
            GameFolder(path).read_config()
    found = without_packed_twins(
        [
            replace(game, path=given.get(game.path, game.path))
            for game in find_games(paths)
            if game.path in given or not game.is_attempt
        ]
    )
    if len(found) == 1 and found[0].path in paths:
        _show_one(audit_source(found[0]))
        return
    # A game that was asked for by name must have a result.
    unfinished = [game for game in found if game.path not in paths and game.is_unfinished]
    finished = sorted(set(found) - set(unfinished), key=lambda game: game.path)
    _verify_many(finished, [game.path for game in unfinished])


def _show_one(audit: "Audit") -> None:
    from decision_ra.match.audit.findings import describe_differences

    if audit.differences:
        raise ArenaError(
            f"The audit does not confirm the result: {describe_differences(audit.differences)}.",
            hint=_DISTRUST,
        )
    if audit.refusal:
        raise audit.refusal
    say(f"Verified: {_describe(audit)}")
    say(f"Checked: {'; '.join(audit.checked)}.")
    if audit.unchecked:
        say(f"Not checked: {'; '.join(audit.unchecked)}.")
    say(_LIMIT)


def _verify_many(games: "list[GameSource]", unfinished: list[Path]) -> None:
    from decision_ra.match.audit.many import audit_games

    for path in unfinished:
        say(f"{_shown(path)}: unfinished.")
    outcomes: Counter[AuditOutcome] = Counter()
    unchecked: Counter[str] = Counter()
    for done, audit in enumerate(audit_games(games), 1):
        outcomes[audit.outcome] += 1
        unchecked.update(audit.unchecked if audit.outcome == "verified" else ())
        say(f"[{done}/{len(games)}] {_shown(audit.path)}: {_OUTCOMES[audit.outcome]}. {_describe(audit)}")
    counts = {label: outcomes[name] for name, label in _OUTCOMES.items()} | {"unfinished": len(unfinished)}
    say(f"Games: {', '.join(f'{count} {label}' for label, count in counts.items())}.")
    if outcomes["verified"]:
        say("A verified game's log and replay were played again, and agree with its result and costs.")
        for what, count in unchecked.items():
            say(f"Not checked in {count} of them: {what}.")
        say(_LIMIT)
    if outcomes["differs"]:
        raise ArenaError(
            f"The audit does not confirm {outcomes['differs']} of {len(games)} results.",
            hint="Restore their folders from a copy, or do not trust them.",
        )
    if outcomes["unknown"]:
        raise Refused(
            f"{outcomes['unknown']} of {len(games)} games could not be checked.", hint="See above why."
        )
    if not games:
        raise Refused("No game is finished, so there is nothing to verify.", hint="Resume the games first.")


def _describe(audit: "Audit") -> str:
    from decision_ra.match.audit.findings import describe_differences

    if audit.differences:
        return f"The differences: {describe_differences(audit.differences)}."
    if audit.refusal or (result := audit.result) is None:
        return str(audit.refusal)
    return f"{result.headline()} at tick {result.end_tick}, state hash {result.state_hash}."


def _shown(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
