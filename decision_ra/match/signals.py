"""A match as the whole job of a process, which Ctrl-C and SIGTERM suspend."""

import asyncio
import signal
from types import FrameType

from decision_ra.errors import Suspended
from decision_ra.match.halt import SIGNAL_GRACE_S, Halt
from decision_ra.match.observer import Observer
from decision_ra.match.options import MatchOptions
from decision_ra.match.run import run_match
from decision_ra.records.result import Result


def run_match_blocking(options: MatchOptions, observer: Observer | None = None) -> Result:
    halt = Halt()

    def suspend(number: int, _: FrameType | None) -> None:
        halt.ask(Suspended(f"Interrupted by {signal.Signals(number).name}.", "interrupted"), SIGNAL_GRACE_S)

    numbers = [signal.SIGINT, signal.SIGTERM]
    # Under nohup the hang-up is ignored, and must stay so.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    earlier = {number: signal.signal(number, suspend) for number in numbers}
    try:
        return asyncio.run(run_match(options, observer, halt=halt))
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
