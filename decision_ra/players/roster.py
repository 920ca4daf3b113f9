"""A roster: a TOML file that adds presets with settings of their own."""

import json
import os
import re
import tomllib
from pathlib import Path
from typing import Any

from decision_ra.errors import Refused
from decision_ra.players.presets import PRESETS, Roster
from decision_ra.players.specs import display_name, parse_spec
from decision_ra.records.config import ModelSettings, PlayerConfig
from decision_ra.system.decoding import read_edited_file
from decision_ra.system.environment import VARIABLE_NAME
from decision_ra.system.secrets import KEY_VARIABLE, keep_secret, redact
from decision_ra.system.text import nearest, one_line

__all__ = ["Roster", "load_roster"]

EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
MAX_TOKEN_LIMIT = 1_000_000
MAX_PROMPT_LENGTH = 100_000

_MODELS = ("openrouter", "local")
_SETTINGS_APPLY_TO = {
    "reasoning_effort": _MODELS,
    "max_tokens": _MODELS,
    "provider": ("openrouter",),
    "prompt_file": (*_MODELS, "agent", "python", "remote"),
    "key_variable": _MODELS,
    "extra_body": _MODELS,
}
_KEYS = ("spec", "model", "name", *_SETTINGS_APPLY_TO)
_SECTIONS = ("players", "presets")
_RESERVED_FIELDS = ("model", "messages", "stream", "n")
# What pasting from a web page or a chat leaves behind.
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_TYPOGRAPHY = str.maketrans("\u00a0\u201c\u201d", ' ""', "\u200b")
_PRESET_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,47}")


def load_roster(path: Path | None) -> Roster:
    """The four presets, and those of the file. An entry may build on any preset before it."""
    roster = dict(PRESETS)
    if path is None:
        return roster
    for preset, entry in _entries(path).items():
        try:
            roster[preset] = _player(preset, entry, roster, path.parent)
        except Refused as error:
            raise Refused(f"Roster {path}, [players.{one_line(preset, 48)}]: {error}") from None
    return roster


def _entries(path: Path) -> dict[str, dict[str, Any]]:
    try:
        document = _parse(read_edited_file(path, "the roster"))
    except (ValueError, RecursionError) as error:
        raise Refused(
            f"Roster {path} is not valid TOML: {one_line(str(error), 200)}. "
            'Write text in straight quotes, as in spec = "sonnet5".'
        ) from None
    entries: dict[str, dict[str, Any]] = {}
    for section, tables in document.items():
        if section not in _SECTIONS or not isinstance(tables, dict):
            raise Refused(
                f"Roster {path} has the unknown key '{one_line(section, 48)}'. "
                "Give each player a table of its own, as in [players.my-model]."
            )
        for preset, entry in tables.items():
            if not isinstance(entry, dict) and not isinstance(entry, str):
                raise Refused(f"Roster {path}: write '{one_line(preset, 48)}' as a table, [players.NAME].")
            if preset.lower() in entries:
                raise Refused(f"Roster {path} defines '{one_line(preset, 48)}' twice. Rename one.")
            entries[preset.lower()] = {"spec": entry} if isinstance(entry, str) else entry
    return entries


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return tomllib.loads(_FENCE.sub("", text).translate(_TYPOGRAPHY))


def _player(preset: str, entry: dict[str, Any], roster: Roster, folder: Path) -> PlayerConfig:
    if not _PRESET_NAME.fullmatch(preset) or preset == "remote":
        raise Refused("A preset's name is letters, digits, '.', '_' and '-', and not 'remote'. Rename it.")
    _check_keys(preset, entry)
    spec = _spec(preset, entry, roster)
    base = parse_spec(spec, roster)
    for key in entry:
        if base.kind not in _SETTINGS_APPLY_TO.get(key, (base.kind,)):
            raise Refused(f"{key} does not apply to {base.kind} players. Remove it.")
    settings = ModelSettings(**base.settings.model_dump() | _settings(entry, folder))
    if base.kind == "local" and settings.key_variable == KEY_VARIABLE:
        raise Refused(f"A local server never gets {KEY_VARIABLE}. Give it a key_variable of its own.")
    keeps_name = preset in roster and roster[preset].model == base.model
    keeps_name |= base.name != parse_spec(base.spec, roster).name
    name = display_name(_text(entry, "name")) if "name" in entry else base.name if keeps_name else preset
    return base.model_copy(update={"spec": preset, "name": name or preset, "settings": settings})


def _check_keys(preset: str, entry: dict[str, Any]) -> None:
    for key, value in entry.items():
        if key in _KEYS:
            continue
        if "key" in key.lower():
            hint = " Did you mean key_variable, the name of the variable that holds the key?"
        elif near := nearest(key, _KEYS, 1):
            hint = f" Did you mean {near[0]}?"
        elif isinstance(value, dict):
            hint = f' A name with a dot needs quotes: [players."{preset}.{one_line(key, 48)}"].'
        else:
            hint = ""
        raise Refused(f"Unknown key '{one_line(key, 48)}'.{hint} The keys are {', '.join(_KEYS)}.")


def _spec(preset: str, entry: dict[str, Any], roster: Roster) -> str:
    if "spec" in entry and "model" in entry:
        raise Refused("Give spec or model, not both.")
    if "model" in entry:
        model = _text(entry, "model")
        return model if model.lower().startswith(("openrouter:", "local:")) else f"openrouter:{model}"
    if "spec" in entry:
        return _text(entry, "spec")
    if preset in roster:
        return preset
    raise Refused('Say who plays, as in spec = "sonnet5" or model = "anthropic/claude-sonnet-5".')


def _settings(entry: dict[str, Any], folder: Path) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    if "reasoning_effort" in entry:
        settings["reasoning_effort"] = _effort(_text(entry, "reasoning_effort").lower())
    if "max_tokens" in entry:
        settings["max_tokens"] = _token_limit(entry["max_tokens"])
    if "provider" in entry:
        settings["provider"] = _text(entry, "provider")
    if "prompt_file" in entry:
        settings["prompt"] = _prompt(folder / _text(entry, "prompt_file"))
    if "key_variable" in entry:
        settings["key_variable"] = _key_variable(_text(entry, "key_variable"))
    if "extra_body" in entry:
        settings["extra_body"] = _extra_body(entry["extra_body"])
    if redact(repr(settings)) != repr(settings):
        raise Refused("A setting holds an API key, and settings are recorded. Keep keys in the environment.")
    return settings


def _text(entry: dict[str, Any], key: str) -> str:
    value = entry[key]
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise Refused(f'{key} must be text in quotes, as in {key} = "...".')
    return value.strip()


def _effort(effort: str) -> str:
    if effort not in EFFORTS:
        raise Refused(f"reasoning_effort '{one_line(effort, 20)}' is not one of {', '.join(EFFORTS)}.")
    return effort


def _token_limit(value: object) -> int:
    if not re.fullmatch("[0-9]{1,7}", str(value)) or not 1 <= int(str(value)) <= MAX_TOKEN_LIMIT:
        raise Refused(f"max_tokens must be a whole number from 1 to {MAX_TOKEN_LIMIT}.")
    return int(str(value))


def _prompt(path: Path) -> str:
    prompt = read_edited_file(path, "the prompt file").strip()
    if not 0 < len(prompt) <= MAX_PROMPT_LENGTH:
        raise Refused(f"The prompt file {path} must hold 1 to {MAX_PROMPT_LENGTH:,} characters.")
    return prompt


def _key_variable(text: str) -> str:
    name = text.removeprefix("$")
    if not VARIABLE_NAME.fullmatch(name):
        raise Refused("key_variable is the name of an environment variable, such as MY_KEY, never the key.")
    # Also when this entry does not play: its key must not reach an agent that does.
    keep_secret(os.environ.get(name, "").strip())
    return name


def _extra_body(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Refused("extra_body must be a table, as in extra_body = { top_p = 0.9 }.")
    for field in _RESERVED_FIELDS:
        if field in value:
            raise Refused(f"extra_body cannot set '{field}'. Remove it.")
    try:
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError):
        raise Refused("extra_body may hold only what JSON can: no dates, inf or nan.") from None
    return value
