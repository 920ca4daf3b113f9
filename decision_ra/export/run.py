"""Writing the data set, one game at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

import orjson

from decision_ra.errors import ArenaError, Refused, is_disk_full
from decision_ra.events import Emit, Notice, Progress
from decision_ra.export.rows import GameRows
from decision_ra.export.tables import CHAT_NAME, TABLES, encode_header, encode_row, pandas_types
from decision_ra.game.base import turn_count
from decision_ra.ratings.collect import Reason, describe_left_out
from decision_ra.records.sources import LOG_FILES, GameSource, find_games, require_sources
from decision_ra.results.evidence import contradiction
from decision_ra.results.history import GameHistory, read_game, read_progress
from decision_ra.system.files import replacing

TYPES_NAME = "dtypes.json"


@dataclass
class ExportSummary:
    rows: Counter[str] = field(default_factory=Counter)
    """By file."""
    unfinished: int = 0
    """Among the exported games."""
    left_out: Counter[Reason] = field(default_factory=Counter)


def export(paths: Sequence[Path], out: Path, emit: Emit = lambda event: None) -> ExportSummary:
    """Write the games in and under `paths` to `out`. Its files are replaced only once all are complete."""
    require_sources(paths)
    total = sum(1 for _ in find_games(paths))
    try:
        with _new_files(out) as files:
            writer = _Writer(files, emit)
            for done, source in enumerate(_furthest_first(paths), 1):
                writer.add(source)
                emit(Progress("Exporting", done, max(done, total)))
            if not writer.summary.rows:
                found = describe_left_out(writer.summary.left_out) or "no game folder"
                raise Refused(
                    f"There is no game to export in {', '.join(map(str, paths))} (found {found}).",
                    hint="Give folders or zips that hold games, at any depth.",
                )
    except OSError as error:
        raise _cannot_write(out, error) from error
    return writer.summary


def _cannot_write(out: Path, error: OSError) -> ArenaError:
    return ArenaError(
        f"The data set cannot be written to {out} ({error.strerror}).",
        hint="Free some space." if is_disk_full(error) else "Choose another --out.",
    )


@contextmanager
def _new_files(out: Path) -> Iterator[dict[str, BinaryIO]]:
    is_new = not out.exists()
    out.mkdir(parents=True, exist_ok=True)
    try:
        with ExitStack() as stack:
            # Every file is closed, which can fail, before the first one takes its place.
            paths = {n: stack.enter_context(replacing(out / n)) for n in (*TABLES, CHAT_NAME, TYPES_NAME)}
            files: dict[str, BinaryIO] = {n: stack.enter_context(p.open("wb")) for n, p in paths.items()}
            files.pop(TYPES_NAME).write(orjson.dumps(pandas_types(), option=orjson.OPT_INDENT_2) + b"\n")
            for table in TABLES:
                files[table].write(encode_header(table))
            yield files
    finally:
        if is_new and not any(out.iterdir()):
            out.rmdir()


def _furthest_first(paths: Sequence[Path]) -> Iterator[GameSource]:
    """Of several copies of a game, the first is kept. That must be the one that has come furthest."""
    unfinished = []
    for source in find_games(paths):
        if source.is_unfinished:
            unfinished.append(source)
        else:
            yield source
    yield from sorted(unfinished, key=_logged_turns, reverse=True)


def _logged_turns(source: GameSource) -> int:
    with suppress(Refused, OSError), source.open(LOG_FILES) as folder:
        return read_progress(folder).turns
    return 0


class _Writer:
    def __init__(self, files: dict[str, BinaryIO], emit: Emit) -> None:
        self.summary = ExportSummary()
        self._files, self._emit = files, emit
        self._seen: set[str] = set()
        """The keys and the starts of the games that are written."""

    def add(self, source: GameSource) -> None:
        """A game that turns out to be damaged leaves no row."""
        if source.is_attempt:
            self.summary.left_out["attempt"] += 1
            return
        sizes = {file: file.tell() for file in self._files.values()}
        try:
            with source.open(LOG_FILES) as folder:
                self._add_game(source, read_game(folder))
        except (Refused, OSError) as error:
            if is_disk_full(error):
                raise
            for file, size in sizes.items():
                file.truncate(file.seek(size))
            self._leave_out("damaged", f"A game is left out. {error}")

    def _add_game(self, source: GameSource, game: GameHistory) -> None:
        result = game.result
        if result and (doubt := contradiction(game.folder, game.config, result)):
            self._leave_out("contradicted", f"A game is left out. In {source.path}, {doubt}.")
            return
        rows = GameRows(game)
        if (rows.key if result else rows.start) in self._seen:
            self.summary.left_out["copy"] += 1
            return
        written = Counter[str]()
        for name, row in rows:
            self._write(name, encode_row(name, row))
            written[name] += 1
        self.summary.rows += written
        self._seen |= {rows.key, rows.start}
        self.summary.unfinished += result is None
        if result and (logged := len(game.series["a"])) < (played := turn_count(result.end_tick)):
            problem = f"The log in {source.path} holds only {logged} of the game's {played} turns."
            self._emit(Notice(problem, is_warning=True))

    def _write(self, name: str, line: bytes) -> None:
        try:
            self._files[name].write(line)
        except OSError as error:  # It must not be taken for damage to the game.
            raise _cannot_write(Path(self._files[name].name).parent, error) from error

    def _leave_out(self, reason: Reason, message: str) -> None:
        self.summary.left_out[reason] += 1
        self._emit(Notice(message, is_warning=True))
