"""The one rule for a folder that a command writes to.

A command replaces only files that decision-ra wrote, one run at a time, and a refusal leaves nothing behind.
"""

import os
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from decision_ra.errors import Refused
from decision_ra.records.config import BatchKind
from decision_ra.records.folder import REPLAY_NAMES, GameFolder
from decision_ra.system.control import send
from decision_ra.system.files import remove_scratch_files
from decision_ra.system.text import shell_word

SITE_NAME = "decision-ra-site.json"
_LOCK = ".lock"
SILENT_S = 10
"""A run whose status is older than this has died."""
_RECORD = '"schema_version"'


@dataclass(frozen=True, eq=False)
class Output:
    what: str
    marks: Mapping[str, str]
    """Any of these files shows that a folder holds this output, if the pattern is found near its start."""
    files: tuple[str, ...]
    """Those that it replaces."""
    is_run: bool = True
    """A folder holds at most one such output, since they would share its status and games."""
    harmless: Mapping[str, str] = field(default_factory=dict)
    """Files that may be there before it begins, if the pattern is found in them."""

    def is_in(self, folder: Path) -> bool:
        return any(_has(path, text) for name, text in self.marks.items() for path in folder.glob(name))


_LOG_AND_RESULT = ("decisions.jsonl", "result.json", *REPLAY_NAMES.values())
GAME = Output(
    "a single game",
    {"runtime_config.json": "", "decisions.jsonl": _RECORD, "journal.jsonl": _RECORD},
    (
        *_LOG_AND_RESULT,
        *("journal.jsonl", "metrics.json", "status.json", "validation_report.json", "replay.tracking.gz"),
        *("map.jsonl", "report.html", "summary.md", "match.mp4", "thumb.jpg"),
    ),
    # What a runbook's results folder holds after a refusal. Its notes are kept.
    harmless={"validation_report.json": '"overall_passed"', "summary.md": r"\A\s*#+ *Notes\b"},
)
GUEST = Output("a guest's game", {"journal-????????.jsonl": _RECORD}, _LOG_AND_RESULT, is_run=False)
RATINGS = Output(
    "ratings",
    {"ratings.json": _RECORD + r'[\s\S]*"conditions"'},
    ("ratings.json", "ratings.csv", "leaderboard.html"),
    is_run=False,
)
DATA_SET = Output(
    "a data set",
    {"dtypes.json": '"game_key"'},
    ("dtypes.json", ".huggingface.yaml", "games.csv", "turns.csv", "commands.csv", "chat.jsonl"),
    is_run=False,
)
SITE = Output("a site", {SITE_NAME: ""}, ("index.html", "games.html", "method.html", *RATINGS.files))


def _batch(kind: BatchKind, what: str, earlier_name: str, *files: str) -> Output:
    marks = {"batch.json": rf'"kind":\s*"{kind}"', earlier_name: ""}
    return Output(what, marks, ("batch.json", "status.json", *files))


BATCHES: dict[BatchKind, Output] = {
    "tournament": _batch("tournament", "a tournament", "tournament.json", *RATINGS.files),
    "bench": _batch("bench", "a bench", "bench_config.json", "bench.json", "bench.html", "bench.md"),
    "forks": _batch("forks", "repeated forks", "forks.json"),
}
_OUTPUTS = (GAME, GUEST, DATA_SET, SITE, *BATCHES.values(), RATINGS)


def require_free(folder: Path, output: Output) -> None:
    """Refuse a folder in which `output` would mix with another, or replace a file of the user's."""
    if not os.path.isdir(folder):  # noqa: PTH112  # Path.is_dir raises for a name that is too long.
        return
    present = [each for each in _OUTPUTS if each.is_in(folder)]
    if SITE in present and RATINGS in present:  # They are the site's own.
        present.remove(RATINGS)
    for other in present:
        if other is not output and ((other.is_run and output.is_run) or {other, output} == {SITE, RATINGS}):
            raise Refused(f"{folder} holds {other.what}.", hint="Give --out a folder of its own.")
    ours = {name for each in present for name in each.files}
    ours.update(name for name, text in output.harmless.items() if _has(folder / name, text))
    require_absent(folder / name for name in output.files if name not in ours)


def require_absent(paths: Iterable[Path]) -> None:
    for path in paths:
        if os.path.lexists(path) and not (path.is_file() and not path.stat().st_size):
            raise Refused(
                f"{path} was not written by this command, and would be replaced.",
                hint="Move it away, or give --out another folder.",
            )


def is_blank(folder: Path) -> bool:
    """True for a new folder, and for a runbook's results folder before a game has begun in it."""
    return all(
        path.name == _LOCK or path.suffix == ".log" or _has(path, GAME.harmless.get(path.name, "(?!)"))
        for path in folder.glob("*")
    )


def _has(path: Path, pattern: str) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open(encoding="utf-8", errors="replace") as file:
                return re.search(pattern, file.read(100_000)) is not None
    return False


@contextmanager
def hold_folder(path: Path, output: Output | None = None) -> Iterator[None]:
    """Create the folder if needed, and keep other runs out. The system frees the lock however we die."""
    folder = path.absolute()  # A Python player may call os.chdir.
    created = [each for each in (folder, *folder.parents) if not os.path.lexists(each)]
    keeps_lock_file = os.path.lexists(folder / _LOCK)
    if output:
        require_free(path, output)
    lock = _lock(path)
    try:
        if output:  # Another run may have ended since.
            require_free(path, output)
        send(path, "run")
        remove_scratch_files(path)
        yield
        keeps_lock_file = False
    finally:
        with suppress(OSError):
            send(folder, "run")
            if not keeps_lock_file:
                (folder / _LOCK).unlink()
        lock.release()
        with suppress(OSError):
            for each in created:
                each.rmdir()


def _lock(path: Path) -> FileLock:
    lock = FileLock(path.absolute() / _LOCK, thread_local=False)
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=1)  # `is_live` takes the lock for an instant.
    except Timeout:
        stop = f" To end it: decision-ra stop {shell_word(path)}" if GameFolder(path).status.exists() else ""
        raise Refused(
            f"{path} is in use by another run.", hint=f"Wait for it, or choose another folder.{stop}"
        ) from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise Refused(
            f"Cannot write to {path} ({reason}).", hint="Choose a folder that you can write to."
        ) from None
    return lock


def is_live(path: Path) -> bool:
    # Another caller may hold the lock for an instant. To wait for it would make its file again after a run.
    for _ in range(3):
        if not (path / _LOCK).exists():
            return False
        try:
            with FileLock(path / _LOCK, blocking=False):
                return False
        except Timeout:
            time.sleep(0.03)
        except OSError:  # Someone else's folder: only the heartbeat can tell.
            status = GameFolder(path).status
            return status.exists() and time.time() - status.stat().st_mtime < SILENT_S
    return True
