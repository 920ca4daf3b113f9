"""Leaving the reason in the folder when a run ends badly."""

import asyncio
import shlex
import traceback
from contextlib import suppress
from pathlib import Path

from decision_ra.errors import ArenaError, EngineFailure, Suspended
from decision_ra.match.control import hold_folder
from decision_ra.match.log import is_disk_full
from decision_ra.match.options import refuse_placeholder
from decision_ra.match.play import disk_full
from decision_ra.records.folder import GameFolder, read_record, write_record
from decision_ra.records.validation import Validation
from decision_ra.results.report import write_report
from decision_ra.results.validation import failed_validation
from decision_ra.system.secrets import redact
from decision_ra.system.text import one_line, well_formed


def explain(error: BaseException, folder: GameFolder) -> ArenaError:
    """The error as the user should hear it, with the command that goes on."""
    resume = f"run-match --resume --out {shlex.quote(str(folder.path))}"
    if not folder.config.exists():
        resume = "run the same command again."
    if is_disk_full(error):
        error = disk_full(folder)
    elif isinstance(error, asyncio.CancelledError | KeyboardInterrupt):
        error = Suspended("The match was cancelled.", "interrupted")
    if isinstance(error, Suspended):
        more = " --max-cost USD" if error.cause == "max_cost" else ""
        return Suspended(f"{error} To resume: {resume}{more}", error.cause)
    if isinstance(error, EngineFailure):
        return EngineFailure(f"The engine failed twice: {error} No turn is lost. To try again: {resume}")
    if isinstance(error, ArenaError):
        return error
    with suppress(OSError), folder.engine_log.open("a", encoding="utf-8") as log:
        log.write(well_formed(redact("".join(traceback.format_exception(error)))))
    return ArenaError(
        f"Unexpected {type(error).__name__}: {one_line(redact(str(error)), 300)} (traceback in "
        f"{folder.engine_log}). No turn is lost. To try again: {resume}"
    )


def record_failure(folder: GameFolder, error: ArenaError) -> None:
    """Best effort: a second failure here must not hide the first."""
    reason = one_line(redact(str(error)))
    with suppress(OSError, ArenaError):
        if folder.result.exists() and folder.validation.exists():
            earlier = read_record(folder.validation, Validation)
            if not earlier.passed:
                write_record(folder.validation, earlier.model_copy(update={"reason": reason}))
        else:
            write_record(folder.validation, failed_validation(folder, reason))
    with suppress(OSError, ArenaError):
        if not folder.result.exists() and folder.config.exists():
            write_report(folder)


def record_refusal(out: Path, error: ArenaError) -> None:
    """For a command line that could not even be read."""
    with suppress(ArenaError):
        refuse_placeholder("out", out)
        with hold_folder(out):
            if not GameFolder(out).result.exists():
                record_failure(GameFolder(out), error)
