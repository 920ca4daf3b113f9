"""Leaving the reason in the folder when a run ends badly."""

import asyncio
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from decision_ra.errors import ArenaError, EngineFailure, Refused, Suspended, disk_full, is_disk_full
from decision_ra.match.fork import require_outside
from decision_ra.match.options import refuse_placeholder
from decision_ra.records.folder import GameFolder, read_record, write_record
from decision_ra.records.output import hold_folder, is_blank
from decision_ra.records.privacy import public_reason
from decision_ra.records.validation import Validation
from decision_ra.results.report import write_report
from decision_ra.results.unfinished import continue_game
from decision_ra.results.validation import failed_validation
from decision_ra.system.files import write_atomically
from decision_ra.system.secrets import redact
from decision_ra.system.text import one_line, shell_word

logger = logging.getLogger(__name__)


def explain(error: BaseException, folder: GameFolder, *, has_begun: bool) -> ArenaError:
    """The error as the user should hear it, with the command that continues the game."""
    if is_disk_full(error):
        error = disk_full(folder.path)
    elif isinstance(error, asyncio.CancelledError | KeyboardInterrupt):
        error = Suspended("The match was cancelled.", "interrupted")
    elif isinstance(error, EngineFailure):
        error = EngineFailure(f"The engine failed twice. {error.message}", hint=error.hint)
    elif isinstance(error, ArenaError) and not isinstance(error, Suspended):
        return error
    if not isinstance(error, ArenaError):
        logger.error("Unexpected error", exc_info=error)
        error = ArenaError(
            f"Unexpected {type(error).__name__}: {one_line(redact(str(error)), 300).rstrip('.')}.",
            hint=f"The traceback is in the game's {folder.engine_log.name}.",
        )
    cause = error.cause if isinstance(error, Suspended) else None
    lead = "To resume" if cause else "No turn is lost. To try again"
    error.how_to_resume = f"{lead}: run the same command again."
    with suppress(Refused, OSError):
        if has_begun and folder.result.exists():
            error.how_to_resume = f"{lead}: run-match --resume --out {shell_word(folder.path)}"
        elif has_begun:
            error.how_to_resume = continue_game(folder.path, cause).after(lead)
    return error


def record_failure(folder: GameFolder, error: ArenaError) -> None:
    """Best effort: a second failure here must not hide the first."""
    with suppress(OSError, ArenaError):
        reason = public_reason(error, folder.read_config().players.values() if folder.config.exists() else ())
        if folder.result.exists() and folder.validation.exists():
            earlier = read_record(folder.validation, Validation)
            if not earlier.passed:
                write_record(folder.validation, earlier.model_copy(update={"reason": reason}))
        else:
            write_record(folder.validation, failed_validation(folder, reason))
    with suppress(OSError, ArenaError):
        if not folder.result.exists() and folder.config.exists():
            write_report(folder)


@contextmanager
def recording_refusal(out: object, fork_from: object) -> Iterator[None]:
    """For a run that ends before its game has begun. A runbook looks for the reason in its results folder.

    Any folder that holds more than logs stays as it is.
    """
    try:
        yield
    except ArenaError as error:
        if isinstance(out, str | os.PathLike):
            with suppress(ArenaError, OSError, ValueError):
                refuse_placeholder("out", path := Path(out))
                require_outside(fork_from, path)
                if is_blank(path):
                    with hold_folder(path):
                        record_failure(GameFolder(path), error)
        raise


class Rollback:
    """Some refusals come only once a run has begun to write, such as that of a log that does not replay."""

    def __init__(self, folder: GameFolder) -> None:
        self._folder = folder
        files = (folder.config, folder.status, folder.validation, folder.map)
        self._contents = {path: path.read_bytes() if path.is_file() else None for path in files}
        self._sizes = {path: _size(path) for path in (folder.decisions, folder.journal, folder.engine_log)}

    def is_possible(self) -> bool:
        """Not once a player has been asked."""
        journal = self._folder.journal
        return (_size(journal) or 0) <= (self._sizes[journal] or 0) and not self._folder.result.exists()

    def restore(self) -> None:
        with suppress(OSError):
            for path, content in self._contents.items():
                if content is None:
                    path.unlink(missing_ok=True)
                else:
                    write_atomically(path, content)
            for path, size in self._sizes.items():
                if size is None:
                    path.unlink(missing_ok=True)
                elif path == self._folder.engine_log:
                    os.truncate(path, size)


def _size(path: Path) -> int | None:
    return path.stat().st_size if path.is_file() else None
