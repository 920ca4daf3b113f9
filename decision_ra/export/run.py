"""Writing the data set, one game at a time."""

import shutil
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import orjson

from decision_ra.catalogue.entry import Entry, FinishedEntry, Reason, Rejected, describe_left_out
from decision_ra.catalogue.find import find_games, require_sources
from decision_ra.catalogue.scan import scan
from decision_ra.errors import ArenaError, Refused, is_disk_full
from decision_ra.events import Emit, Notice, Progress, ignore
from decision_ra.export.chats import Row
from decision_ra.export.rows import GameRows
from decision_ra.export.tables import (
    CHAT_NAME,
    TABLES,
    datasets_configs,
    encode_header,
    encode_row,
    pandas_types,
)
from decision_ra.records.output import DATA_SET, hold_folder, require_free
from decision_ra.records.sources import LOG_FILES
from decision_ra.results.history import PublicGame
from decision_ra.system.files import replacing, write_atomically

TYPES_NAME = "dtypes.json"
CONFIGS_NAME = ".huggingface.yaml"
"""JSON is YAML too. A README.md could say the same, but that name is the user's."""


@dataclass
class ExportSummary:
    rows: Counter[str] = field(default_factory=Counter)
    """By file."""
    unfinished: int = 0
    """Among the exported games."""
    broken_chats: int = 0
    """Those that were left out because their replies were not read whole."""
    left_out: Counter[Reason] = field(default_factory=Counter)


def export(
    paths: Sequence[Path],
    out: Path,
    emit: Emit = ignore,
    *,
    keeps_chat: Callable[[Row], bool] = itemgetter("whole"),
) -> ExportSummary:
    """Write the games in and under `paths` to `out`. Its files are replaced only once all are complete."""
    require_sources(paths)
    require_free(out, DATA_SET)
    total = sum(1 for _ in find_games(paths))
    try:
        with ExitStack() as stack:
            # They have no names, so a kill leaves nothing. They lie on the disk that must hold the result.
            disk = next(each for each in (out, *out.absolute().parents) if each.exists())
            files = {name: stack.enter_context(TemporaryFile(dir=disk)) for name in (*TABLES, CHAT_NAME)}
            writer = _Writer(files, out, emit, keeps_chat)
            for done, entry in enumerate(scan(find_games(paths)), 1):
                writer.add(entry)
                emit(Progress("Exporting", done, max(done, total)))
            if not writer.summary.rows:
                found = describe_left_out(writer.summary.left_out) or "no game folder"
                raise Refused(
                    f"There is no game to export in {', '.join(map(str, paths))} (found {found}).",
                    hint="Give folders or zips that hold games, at any depth.",
                )
            _place(files, out)
    except OSError as error:
        raise ArenaError(
            f"The data set cannot be written to {out} ({error.strerror}).",
            hint="Free some space." if is_disk_full(error) else "Choose another --out.",
        ) from error
    return writer.summary


def _place(files: Mapping[str, IO[bytes]], out: Path) -> None:
    with hold_folder(out, DATA_SET), ExitStack() as stack:
        for name, draft in files.items():
            with draft, stack.enter_context(replacing(out / name)).open("wb") as file:
                draft.seek(0)
                shutil.copyfileobj(draft, file)
        # It marks the others as ours, so it is in place before them.
        write_atomically(out / TYPES_NAME, orjson.dumps(pandas_types(), option=orjson.OPT_INDENT_2) + b"\n")
        write_atomically(
            out / CONFIGS_NAME, orjson.dumps(datasets_configs(), option=orjson.OPT_INDENT_2) + b"\n"
        )


class _Writer:
    def __init__(
        self, files: Mapping[str, IO[bytes]], out: Path, emit: Emit, keeps_chat: Callable[[Row], bool]
    ) -> None:
        self.summary, self._keeps_chat = ExportSummary(), keeps_chat
        self._files, self._out, self._emit = files, out, emit
        for table in TABLES:
            files[table].write(encode_header(table))

    def add(self, entry: Entry | Rejected) -> None:
        """A game that turns out to be damaged leaves no row."""
        if isinstance(entry, Rejected):
            self._leave_out(entry.reason, entry.detail)
        elif entry.is_copy:
            self._leave_out("copy")
        else:
            sizes = {file: file.tell() for file in self._files.values()}
            try:
                self._add_game(entry)
            except Refused as error:
                for file, size in sizes.items():
                    file.truncate(file.seek(size))
                self._leave_out("damaged", str(error))

    def _add_game(self, entry: Entry) -> None:
        written = Counter[str]()
        with entry.source.open(LOG_FILES) as folder:
            for name, row in GameRows(PublicGame(folder), entry.key):
                if name != CHAT_NAME or self._keeps_chat(row):
                    self._write(name, encode_row(name, row))
                    written[name] += 1
                elif not row["whole"]:
                    self.summary.broken_chats += 1
        self.summary.rows += written
        self.summary.unfinished += not isinstance(entry, FinishedEntry)
        if isinstance(entry, FinishedEntry) and not written["turns.csv"]:
            self._emit(Notice(f"{entry.path} has no log, so none of its turns is exported.", is_warning=True))

    def _write(self, name: str, line: bytes) -> None:
        try:
            self._files[name].write(line)
        except OSError as error:  # With a name, it is not taken for damage to the game.
            raise OSError(error.errno, error.strerror, self._out.absolute() / name) from error

    def _leave_out(self, reason: Reason, detail: str = "") -> None:
        self.summary.left_out[reason] += 1
        if detail:
            self._emit(Notice(f"A game is left out. {detail}", is_warning=True))
