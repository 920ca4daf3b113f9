"""A match as the whole job of a process, which Ctrl-C and SIGTERM suspend."""

import asyncio
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from decision_ra.errors import Suspended
from decision_ra.match.halt import SIGNAL_GRACE_S, Halt
from decision_ra.match.observer import Observer
from decision_ra.match.options import MatchOptions
from decision_ra.match.run import run_match
from decision_ra.records.result import Result


@contextmanager
def on_stop_signals(handler: Callable[[str], None]) -> Iterator[None]:
    """The handler gets the signal's name."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    # Under nohup the hang-up is ignored, and must stay so.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    earlier = {
        number: signal.signal(number, lambda caught, _: handler(signal.Signals(caught).name))
        for number in numbers
    }
    try:
        yield
    finally:
        for number, restored in earlier.items():
            signal.signal(number, restored)


def run_match_blocking(options: MatchOptions, observer: Observer | None = None) -> Result:
    halt = Halt()

    def suspend(name: str) -> None:
        halt.ask(Suspended(f"Interrupted by {name}.", "interrupted"), SIGNAL_GRACE_S)

    with on_stop_signals(suspend):
        return asyncio.run(run_match(options, observer, halt=halt))
