"""Diagnostics go through `logging`, and a run keeps its own in a file."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from decision_ra.system.secrets import redact

log_file: ContextVar[Path | None] = ContextVar("log_file", default=None)
"""A context variable, so that two matches in one process keep their logs apart."""


class _LogFileHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if path := log_file.get():
            # A full disk is reported when the game's record cannot be written.
            with suppress(OSError), path.open("a", encoding="utf-8", errors="replace") as file:
                file.write(redact(self.format(record)) + "\n")


_logger = logging.getLogger("decision_ra")
_logger.addHandler(_LogFileHandler())
_logger.setLevel(logging.INFO)


@contextmanager
def logging_to(path: Path) -> Iterator[None]:
    """Append the block's diagnostics to `path`. A thread that it starts needs a copy of the context."""
    token = log_file.set(path)
    try:
        yield
    finally:
        log_file.reset(token)
