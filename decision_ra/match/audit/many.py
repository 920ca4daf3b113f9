"""Auditing many games, one on each core."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from pathlib import Path

from decision_ra.errors import Refused
from decision_ra.match.audit.findings import Audit
from decision_ra.match.audit.game import audit_game


def audit_games(paths: Sequence[Path]) -> Iterator[Audit]:
    """Each game's audit, in the order in which they end."""
    pool = ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn"), initializer=_end_with_parent)
    try:
        for audit in as_completed([pool.submit(audit_game, path) for path in paths]):
            yield audit.result()
    except BrokenExecutor:
        raise Refused(
            "A process that was checking a game died, perhaps for lack of memory.",
            hint="Run the command again, or give it one game at a time.",
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _end_with_parent() -> None:
    """A worker has nothing to save, so it ends at once on Ctrl-C or when the command is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()
