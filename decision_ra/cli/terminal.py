"""Writing to the terminal. Text from users and models cannot steer it, and a closed one stops nothing."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

from decision_ra.system.secrets import redact
from decision_ra.system.text import printable

_PLAIN_PROGRESS_STEPS = 10


def say(text: str) -> None:
    _write(sys.stdout, text)


def warn(text: str) -> None:
    _write(sys.stderr, text)


def is_terminal() -> bool:
    return sys.stdout.isatty() and os.getenv("TERM") != "dumb"


@contextmanager
def sigterm_as_ctrl_c() -> Iterator[None]:
    """So that being terminated cleans up as Ctrl-C does."""
    earlier_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier_handler)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields `update(done, total)`: a bar on a terminal, and elsewhere a line at every tenth."""
    if not is_terminal():
        yield _plain_progress(label)
        return
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(transient=True) as bar:
        task = bar.add_task(escape(printable(label)), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)


def _plain_progress(label: str) -> Callable[[int, int], None]:
    shown = 0

    def update(done: int, total: int) -> None:
        nonlocal shown
        if total and (step := done * _PLAIN_PROGRESS_STEPS // total) > shown:
            shown = step
            say(f"{label} {100 * step // _PLAIN_PROGRESS_STEPS}%")

    return update


def _write(stream: TextIO, text: str) -> None:
    lines = "".join(printable(line) + "\n" for line in redact(text).split("\n"))
    encoding = stream.encoding or "utf-8"
    try:
        stream.write(lines.encode(encoding, "replace").decode(encoding))
        stream.flush()
    except OSError:
        # As with `| head`, or a log on a full disk. The game matters more than its commentary.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
