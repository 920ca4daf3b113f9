"""Auditing many games, in folders or zips, one on each core."""

import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from pathlib import Path

from decision_ra.errors import Refused
from decision_ra.match.audit.findings import Audit, field_differences
from decision_ra.match.audit.game import audit_game
from decision_ra.records.site import ENTRY_NAME, site_entry_of
from decision_ra.records.sources import GameSource

_OUTCOME = {"winner", "winner_slot", "end_reason", "end_tick"}


def audit_source(source: GameSource, scratch: Path | None = None) -> Audit:
    try:
        if source.container and source.is_unfinished:
            raise Refused(
                f"The game in {source.path} is unfinished.", hint="Its validation_report.json says why."
            )
        with source.open(scratch=scratch) as folder:
            audit = audit_game(folder)
    except Refused as error:
        return Audit(source.path, refusal=Refused(error.message, hint=error.hint))
    except OSError as error:
        problem = f"{source.path} cannot be unpacked ({error.strerror})."
        return Audit(source.path, refusal=Refused(problem, hint="Fix that, and run the command again."))
    audit.path = source.path
    audit.differences += _entry_differences(source, audit)
    audit.differences = [source.named(each, folder) for each in audit.differences]
    if refusal := audit.refusal:
        audit.refusal = Refused(
            source.named(refusal.message, folder), hint=source.named(refusal.hint, folder)
        )
    return audit


def _entry_differences(source: GameSource, audit: Audit) -> Iterator[str]:
    """A site whose entry.json holds a result made its pages from that."""
    if audit.result and (claimed := site_entry_of(source).result):
        expected = audit.result.model_dump(mode="json", include=_OUTCOME)
        yield from field_differences(
            ENTRY_NAME, {name: claimed.get(name) for name in _OUTCOME}, "the game", expected
        )


def audit_games(sources: Sequence[GameSource]) -> Iterator[Audit]:
    """Each game's audit, in the order in which they end."""
    # Workers end at once on Ctrl-C, so they unpack into a folder that this process removes.
    scratch = Path(tempfile.mkdtemp(prefix="decision-ra-"))
    pool = ProcessPoolExecutor(
        mp_context=multiprocessing.get_context("spawn"), initializer=_end_with_parent, initargs=(scratch,)
    )
    try:
        for audit in as_completed([pool.submit(audit_source, source, scratch) for source in sources]):
            yield audit.result()
    except BrokenExecutor:
        raise Refused(
            "A process that was checking a game died, perhaps for lack of memory.",
            hint="Run the command again, or give it one game at a time.",
        ) from None
    finally:
        try:
            pool.shutdown(cancel_futures=True)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _end_with_parent(scratch: Path) -> None:
    """A worker has nothing to save, so it ends at once on Ctrl-C or when the command is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            shutil.rmtree(scratch, ignore_errors=True)
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()
