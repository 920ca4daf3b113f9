"""The data set's tables, and how their values are written. scripts/write_docs documents the columns."""

import csv
import io
import re
from collections.abc import Mapping
from typing import NamedTuple

import orjson

from decision_ra.export.chats import FIELDS as CHAT_FIELDS
from decision_ra.game.base import SLOTS
from decision_ra.system.text import printable, without_formulas

CHAT_NAME = "chat.jsonl"
MAX_CELL_LENGTH = 16_000  # Excel's limit is 32,767, and an emoji counts twice.


class Column(NamedTuple):
    name: str
    type: type
    """Only text and floats may be missing. A gap would make pandas read the other two as something else."""
    meaning: str


def _of(kind: type, names: str, meaning: str) -> list[Column]:
    return [Column(name, kind, meaning) for name in names.split()]


_GAME_NAMES = [
    Column("game_key", str, "Unique to the game, and the same in every export. It changes when it finishes"),
    Column("game_id", str, "The id that the game was given"),
]
_PLACE = [
    *_GAME_NAMES,
    Column("turn", int, "Counted from 1"),
    *_of(str, "slot player", "The side, `a` or `b`, and who played it in this turn"),
    Column("inherited", bool, "A fork took this turn from its source"),
]
STATS = [
    Column("score", int, "`assets_value` plus `value_destroyed`"),
    *_of(int, "credits earned", "Its money, and all that it has harvested"),
    *_of(int, "assets_value army_value", "What its units and buildings cost, and what its army cost"),
    *_of(int, "value_destroyed value_lost", "Of the enemy's, and of its own"),
    *_of(int, "units buildings harvesters", "How many it has"),
    *_of(int, "units_killed units_lost buildings_killed buildings_lost", "So far"),
    *_of(int, "power_provided power_drained", "The supply and the demand of its buildings"),
]
MODEL_USE = [
    Column("calls", int, "Requests to a model, including retries"),
    *_of(int, "prompt_tokens completion_tokens cached_tokens reasoning_tokens", "Over those calls"),
    Column("latency_s", float, "The seconds that the player took"),
    Column("cost_usd", float, "As reported, plus estimates for calls without a price. Empty if unknown"),
    Column("cost_is_estimate", bool, "The cost includes an estimate"),
    Column("cost_is_self_reported", bool, "A program reported some of this itself"),
]
SIDE = [
    Column("player", str, "Its name in this game"),
    Column("player_id", str, "Equal for the same model or program with the same settings and handicap"),
    Column(
        "kind", str, "`openrouter`, `local`, `cpu`, `script`, `agent`, `python`, `mcp`, `remote` or `human`"
    ),
    *_of(str, "spec model settings", "What plays, the model that was asked for, and its settings in words"),
    Column("faction", str, "The country that it plays"),
    Column("handicap", int, "In percent, and 0 for none"),
    Column("outcome", str, "`win`, `loss`, `draw`, `undecided` after a cutoff, or `unfinished`"),
    *_of(int, "asked_turns waited_turns", "The turns that it was asked to play, and those that it skipped"),
    *_of(int, "failed_turns idle_turns", "Asked turns with no usable reply, and with no accepted command"),
    *MODEL_USE,
    *STATS,
]
GAME = [
    *_GAME_NAMES,
    *_of(str, "started_at finished_at", "In ISO 8601"),
    Column("version", str, "Of the decision-ra that began the game"),
    *_of(str, "engine rules_hash map", "As in `runtime_config.json`"),
    *_of(int, "seed max_ticks interface_version", "As in `runtime_config.json`"),
    Column("mixed", bool, "Its first turns were played with an older interface version"),
    Column("changed_program", bool, "A second version of a player's program continued it"),
    Column("finished", bool, "It has a result"),
    *_of(str, "winner winner_slot end_reason", "As in `result.json`"),
    Column("end_tick", int, "The last tick, or in an unfinished game that of its last logged turn"),
    Column("state_hash", str, "As in `result.json`"),
    Column("turns", int, "The logged turns, including inherited ones"),
    Column("forked_from", str, "The game id of a fork's source"),
    Column("inherited_turns", int, "How many turns it took from there"),
]
TURN = [
    *_PLACE,
    *_of(int, "tick interface_version", "Of this turn"),
    Column("asked", bool, "The player got a briefing, which `cpu:*` never does"),
    Column("waited", bool, "It skipped this turn with `wait`"),
    Column("failed", bool, "It gave no usable reply"),
    Column("corrected", bool, "Its first reply was unusable, so it was asked again. False if inherited"),
    *_of(int, "commands refused_commands", "How many it sent, and how many of those were refused"),
    *MODEL_USE,
    Column("win_probability", float, "The side's estimated chance before this turn"),
    *STATS,
    Column("state_hash", str, "Of the game before this turn"),
    *_of(str, "answered_as provider", "The model and provider that the server named"),
    *_of(str, "error error_detail thoughts notes", "As in `decisions.jsonl`"),
]
COMMAND = [
    *_PLACE,
    Column("number", int, "Its place in the reply, from 1"),
    Column("type", str, "The command in its standard spelling, or `unknown`"),
    Column("item", str, "As the player wrote it"),
    Column("ok", bool, "It was accepted"),
    *_of(str, "code message", "Of its result"),
    Column("command", str, "The whole command as JSON"),
]
TABLES: dict[str, dict[str, type]] = {
    "games.csv": {column.name: column.type for column in GAME}
    | {f"{slot}_{column.name}": column.type for slot in SLOTS for column in SIDE},
    "turns.csv": {column.name: column.type for column in TURN},
    "commands.csv": {column.name: column.type for column in COMMAND},
}

_PANDAS_TYPES: dict[type, str] = {str: "string", int: "int64", float: "float64", bool: "bool"}
_APOSTROPHE = re.compile("(^|;)(?=')")
# Quotes do not keep pandas or a spreadsheet from reading these as a number, a truth value or a gap.
_NOT_READ_AS_TEXT = re.compile(
    r"\s*(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|inf|infinity|true|false"
    r"|nan|na|n/a|null|none|<na>|#na|#n/a|#n/a n/a|1\.#ind|1\.#qnan)\s*",
    re.IGNORECASE,
)


def pandas_types() -> dict[str, str]:
    """A column has the same type in every table."""
    return {name: _PANDAS_TYPES[kind] for columns in TABLES.values() for name, kind in columns.items()}


def datasets_configs() -> dict[str, object]:
    """For `datasets.load_dataset`, which would otherwise mix the files and guess their types."""
    messages = {
        "name": "messages",
        "list": [{"name": name, "dtype": "string"} for name in ("role", "content")],
    }
    configs = []
    for file, columns in ({CHAT_NAME: CHAT_FIELDS} | TABLES).items():
        name, is_chat = file.partition(".")[0], file == CHAT_NAME
        features = [{"name": column, "dtype": _PANDAS_TYPES[kind]} for column, kind in columns.items()]
        config = {"config_name": name, "data_files": file, "default": is_chat}
        configs.append(config | {"features": [*[messages] * is_chat, *features]})
    return {"configs": configs}


def encode_header(table: str) -> bytes:
    """Excel needs a byte-order mark for UTF-8."""
    return (",".join(TABLES[table]) + "\r\n").encode("utf-8-sig")


def encode_row(file: str, row: Mapping[str, object]) -> bytes:
    if file == CHAT_NAME:
        line = orjson.dumps(row)
        for character in "\x85\u2028\u2029":  # Some readers end a line at these too.
            line = line.replace(character.encode(), b"\\u%04x" % ord(character))
        return line + b"\n"
    text = io.StringIO()
    csv.writer(text).writerow(_cell(row[name], kind) for name, kind in TABLES[file].items())
    return text.getvalue().encode()


def _cell(value: object, kind: type) -> object:
    if value is None:
        return ""
    return _text_cell(str(value)) if kind is str else kind(value)


def _text_cell(text: str) -> str:
    """Removing one apostrophe at the start and after each semicolon undoes the escaping."""
    text = printable(text)
    if len(text) > MAX_CELL_LENGTH:
        text = text[: MAX_CELL_LENGTH - 1] + "…"
    if _NOT_READ_AS_TEXT.fullmatch(text):
        return f"'{text}"
    return without_formulas(_APOSTROPHE.sub(r"\1'", text))
