"""Reading and writing a game's folder."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import orjson
from pydantic import ValidationError

from decision_ra.errors import Refused
from decision_ra.records import SCHEMA_VERSION, Record
from decision_ra.records.config import RuntimeConfig
from decision_ra.records.cost import Cost
from decision_ra.records.log import Decision, JournalEntry
from decision_ra.records.result import Result
from decision_ra.records.scenes import Board, Frame
from decision_ra.records.status import Status
from decision_ra.system.files import whole_lines, write_atomically
from decision_ra.system.text import one_line, shell_word

R = TypeVar("R", bound=Record)

REPLAY_NAMES = {"openra": "replay.orarep", "lite": "replay.json.gz"}
HIGHLIGHTS_NAMES = {
    (shape, view): f"highlights{'' if shape == 'wide' else f'-{shape}'}{f'-{view}' if view else ''}.mp4"
    for view in (None, "a", "b")
    for shape in ("wide", "upright", "square")
}


def _file(name: str) -> "cached_property[Path]":
    """Joined on first use, since a run over thousands of games needs few of each one's files."""
    return cached_property(lambda folder: folder.path / name)


class GameFolder:
    config = _file("runtime_config.json")
    decisions = _file("decisions.jsonl")
    journal = _file("journal.jsonl")
    map = _file("map.jsonl")
    result = _file("result.json")
    metrics = _file("metrics.json")
    video = _file("match.mp4")
    thumbnail = _file("thumb.jpg")
    tracking = _file("replay.tracking.gz")
    summary = _file("summary.md")
    report = _file("report.html")
    validation = _file("validation_report.json")
    engine_log = _file("engine.log")
    status = _file("status.json")

    def __init__(self, path: Path) -> None:
        self.path = path

    def replay(self, engine: str) -> Path:
        return self.path / REPLAY_NAMES[engine]

    def read_config(self) -> RuntimeConfig:
        if not self.config.is_file():
            raise Refused(
                f"{self.path} holds no game ({self.config.name} is missing).",
                hint="Give the folder that was a match's --out.",
            )
        return read_record(self.config, RuntimeConfig)

    def read_result(self) -> Result | None:
        if not self.result.is_file():
            return None
        result = read_record(self.result, Result)
        return result if result.players["a"].play else _upgraded(result, self.read_config())

    def require_result(self) -> Result:
        result = self.read_result()
        if result is None:
            self.read_config()
            raise Refused(
                f"The game in {self.path} is unfinished.",
                hint=f"It needs a --resume. To see how: decision-ra status {shell_word(self.path)}",
            )
        return result

    def read_status(self) -> Status | None:
        """Of a game or a batch. None if there is none."""
        if not self.status.is_file():
            return None
        status = read_record(self.status, Status)
        if "has_unknown_cost" not in status.model_fields_set and self.config.is_file():
            return status.with_unknown_costs(self.read_config())
        return status

    def read_decisions(self, skip: int = 0) -> Iterator[Decision]:
        return _read_rows(self.decisions, Decision, skip)

    def read_board(self) -> Board | None:
        return next(_read_rows(self.map, Board), None)

    def read_frames(self, skip: int = 0) -> Iterator[Frame]:
        return _read_rows(self.map, Frame, 1 + skip)

    def read_journal(self) -> Iterator[JournalEntry]:
        return _read_rows(self.journal, JournalEntry)


def _upgraded(result: Result, config: RuntimeConfig) -> Result:
    """A result without `play` has 0 where a cost is unknown."""
    players = {}
    for slot, side in result.players.items():
        use = side.llm.model_copy(update={"cost_usd": Cost.of(side.llm, config.players[slot]).reported_usd})
        players[slot] = side.model_copy(update={"llm": use})
    return result.model_copy(update={"players": players})


def write_record(path: Path, record: Record, *, durable: bool = True) -> None:
    write_atomically(path, record.model_dump_json(indent=2) + "\n", durable=durable)


def read_record(path: Path, model: type[R], upgrade: Callable[[Any], Any] | None = None) -> R:
    if path.stat().st_size > model.MAX_BYTES or not path.is_file():
        raise _damaged(str(path), f"it is not a file of at most {model.MAX_BYTES // 10**6} MB")
    return _parse(path.read_bytes(), model, str(path), upgrade)


def _read_rows(path: Path, model: type[R], skip: int = 0) -> Iterator[R]:
    for number, line in islice(enumerate(whole_lines(path), 1), skip, None):
        if line.strip():
            yield _parse(line, model, f"Line {number} of {path}")


def _parse(content: bytes, model: type[R], where: str, upgrade: Callable[[Any], Any] | None = None) -> R:
    try:
        fields = orjson.loads(content.removeprefix(b"\xef\xbb\xbf"))
        version = fields.get("schema_version") if isinstance(fields, dict) else None
        if isinstance(version, int) and version > SCHEMA_VERSION:
            raise Refused(
                f"{where} has schema_version {version}, but this release reads only up to {SCHEMA_VERSION}.",
                hint="Upgrade decision-ra.",
            )
        return model.model_validate(upgrade(fields) if upgrade else fields)
    except orjson.JSONDecodeError as error:
        problem = f"it is not JSON at line {error.lineno}" if error.lineno > 1 else "it is not JSON"
    except ValidationError as error:
        first = error.errors()[0]
        field, cause = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
        problem = one_line(f"{field}: {cause}" if field else cause, 300)
    except (LookupError, TypeError, ValueError, AttributeError) as error:  # From `upgrade`.
        problem = one_line(f"{error} is missing" if isinstance(error, KeyError) else str(error), 300)
    raise _damaged(where, problem)


def _damaged(where: str, problem: str) -> Refused:
    return Refused(f"{where} is damaged ({problem}).", hint="Restore it from a copy of the folder.")
