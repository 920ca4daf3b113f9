"""Writing to the terminal. Text from users and models cannot steer it, and a closed one stops nothing."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, TextIO, cast

from decision_ra.system.secrets import redact
from decision_ra.system.text import printable

if TYPE_CHECKING:
    from rich.console import Console

    from decision_ra.events import Emit

_PLAIN_PROGRESS_STEPS = 10


def say(text: str) -> None:
    _write(sys.stdout, text)


def warn(text: str) -> None:
    _write(sys.stderr, text)


def is_terminal() -> bool:
    return sys.stdout is not None and sys.stdout.isatty() and os.getenv("TERM") != "dumb"


def console() -> "Console":
    """For everything that rich draws. Its own console raises once the terminal is closed."""
    from rich.console import Console

    return Console(file=sys.stdout and cast(TextIO, _ClosableStream(sys.stdout)))


@contextmanager
def printing() -> Iterator["Emit"]:
    """Yields a listener that shows notices and progress."""
    from decision_ra.events import Event, Notice, Paused, Progress

    bars: dict[str, Callable[[int, int], None]] = {}

    def show(event: Event) -> None:
        match event:
            case Notice() | Paused():
                say(str(event))
            case Progress(label, done, total):
                if label not in bars:
                    stack.close()
                    bars.clear()
                    bars[label] = stack.enter_context(progress(label))
                bars[label](done, total)
                if done == total > 0:  # Other lines may follow.
                    stack.close()

    with ExitStack() as stack:
        yield show


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields `update(done, total)`: a bar on a terminal, and elsewhere a line at every tenth."""
    if not is_terminal():
        yield _plain_progress(label)
        return
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=console(), transient=True) as bar:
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


def _write(stream: TextIO | None, text: str) -> None:
    if stream is not None:  # It is None if the command was started with it closed.
        lines = "".join(printable(line) + "\n" for line in redact(text).split("\n"))
        _ClosableStream(stream).write(lines)


class _ClosableStream:
    """Discards its text after a write fails, as with a closed terminal, `| head` or a log on a full disk.

    The game matters more than its commentary.
    """

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> None:
        encoding = self._stream.encoding or "utf-8"
        try:
            self._stream.write(text.encode(encoding, "replace").decode(encoding))
            self._stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
