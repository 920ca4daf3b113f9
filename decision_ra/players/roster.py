"""A roster: a TOML file that adds presets with settings of their own."""

import json
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    field_validator,
)

from decision_ra.commander.prompt import check_template
from decision_ra.errors import Refused
from decision_ra.players.specs import PRESETS, Roster, parse_spec, with_presets
from decision_ra.records.config import ModelSettings, PlayerConfig, display_name
from decision_ra.system.environment import VARIABLE_NAME
from decision_ra.system.files import read_user_text
from decision_ra.system.secrets import KEY_VARIABLE, keep_variables_secret, redact
from decision_ra.system.text import nearest, one_line

MAX_TOKEN_LIMIT = 1_000_000
MAX_PROMPT_LENGTH = 100_000
DEFAULT_MEMORY_TOKENS, LEAST_MEMORY_TOKENS = 60_000, 1_000

OWN_FIELDS = {"model", "messages", "stream", "n"}
"""Those of a request that no user may set."""

_PRESET_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,47}")
_MODELS = ("openrouter", "local")
_PROMPTED = (*_MODELS, "agent", "python", "remote")
_SETTINGS_APPLY_TO = {
    "reasoning_effort": _MODELS,
    "max_tokens": _MODELS,
    "provider": ("openrouter",),
    "temperature": _MODELS,
    "memory": _MODELS,
    "memory_tokens": _MODELS,
    "prompt_file": _PROMPTED,
    "system_prompt_file": _PROMPTED,
    "key_variable": _MODELS,
    "extra_body": _MODELS,
    "args": ("python",),
    "turn_seconds": ("human",),
    "replica": (*_MODELS, "agent", "python"),
}
# What pasting from a web page or a chat leaves behind.
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_TYPOGRAPHY = str.maketrans("\u00a0\u201c\u201d", ' ""', "\u200b")

_Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
_Text = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00]+$")]
_LOWER_CASE = BeforeValidator(lambda text: str(text).strip().lower())
_AS_TEXT = BeforeValidator(str)
"""So that `true` does not count as 1."""
_DOCUMENT = TypeAdapter(dict[Literal["players", "presets"], dict[str, dict[str, Any] | str]])


class RosterEntry(BaseModel, extra="forbid"):
    """One [players.NAME] table. A description completes the error "FIELD must be ..."."""

    spec: _Text | None = None
    model: _Text | None = None
    name: _Text | None = None
    reasoning_effort: Annotated[_Effort, _LOWER_CASE] | None = Field(
        None, description=f"one of {', '.join(get_args(_Effort))}"
    )
    max_tokens: Annotated[int, Field(ge=1, le=MAX_TOKEN_LIMIT), _AS_TEXT] | None = Field(
        None, description=f"a whole number from 1 to {MAX_TOKEN_LIMIT}"
    )
    temperature: Annotated[float, Field(ge=0, le=2), _AS_TEXT] | None = Field(
        None, description="a number from 0 to 2, such as 0.7"
    )
    memory: Annotated[Literal["notes", "conversation"], _LOWER_CASE] | None = Field(
        None, description='"notes" or "conversation"'
    )
    memory_tokens: Annotated[int, Field(ge=LEAST_MEMORY_TOKENS, le=MAX_TOKEN_LIMIT), _AS_TEXT] | None = Field(
        None, description=f"a whole number from {LEAST_MEMORY_TOKENS} to {MAX_TOKEN_LIMIT}"
    )
    provider: _Text | None = None
    prompt_file: _Text | None = None
    system_prompt_file: _Text | None = None
    key_variable: Annotated[_Text, Field(pattern=rf"^\$?{VARIABLE_NAME.pattern}$")] | None = Field(
        None, description="the name of an environment variable, such as MY_KEY, and never the key"
    )
    extra_body: dict[str, Any] | None = Field(
        None, description="a table such as { top_p = 0.9 }, with no dates, inf or nan"
    )
    args: dict[str, Any] | None = Field(
        None, description='a table such as { model = "sonnet5" }, with no dates, inf or nan'
    )
    turn_seconds: Annotated[int, Field(ge=1, le=86_400), _AS_TEXT] | None = Field(
        None, description="a whole number from 1 to 86400"
    )
    replica: Annotated[int, Field(ge=1, le=1000), _AS_TEXT] | None = Field(
        None, description="a whole number from 1 to 1000"
    )

    @field_validator("extra_body")
    @classmethod
    def _check_extra_body(cls, body: dict[str, Any]) -> dict[str, Any]:
        for field in OWN_FIELDS & body.keys():
            raise Refused(f"extra_body cannot set '{field}'.", hint="Remove it.")
        return body

    @field_validator("extra_body", "args")
    @classmethod
    def _is_json(cls, table: dict[str, Any]) -> dict[str, Any]:
        try:
            json.dumps(table, allow_nan=False)
        except TypeError as error:
            raise ValueError from error
        return table


def load_roster(path: Path | None) -> Roster:
    """The built-in presets, and those of the file. An entry may build on any preset before it."""
    roster = dict(PRESETS)
    if path is None:
        return roster
    for preset, table in _read_tables(path).items():
        try:
            roster[preset] = _player(preset, _validate(preset, table), roster, path.parent)
        except Refused as error:
            where = f"Roster {path}, [players.{one_line(preset, 48)}]"
            raise Refused(f"{where}: {error.message}", hint=error.hint) from None
    return {name: with_presets(player, roster) for name, player in roster.items()}


def _read_tables(path: Path) -> dict[str, dict[str, Any]]:
    try:
        document = _DOCUMENT.validate_python(_parse_toml(read_user_text(path, "the roster")))
    except ValidationError as error:
        place = [one_line(str(key), 48) for key in error.errors()[0]["loc"] if key != "[key]"]
        problem = f"the unknown key '{place[0]}'" if len(place) == 1 else f"no table for '{place[1]}'"
        hint = "Give each player a table of its own, as in [players.my-model]."
        raise Refused(f"Roster {path} has {problem}.", hint=hint) from None
    except (ValueError, RecursionError) as error:
        raise Refused(
            f"Roster {path} is not valid TOML: {one_line(str(error), 200)}.",
            hint='Write text in straight quotes, as in spec = "sonnet5".',
        ) from None
    tables: dict[str, dict[str, Any]] = {}
    for section in document.values():
        for preset, table in section.items():
            if preset.lower() in tables:
                raise Refused(f"Roster {path} defines '{one_line(preset, 48)}' twice.", hint="Rename one.")
            tables[preset.lower()] = {"spec": table} if isinstance(table, str) else table
    return tables


def _parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return tomllib.loads(_FENCE.sub("", text).translate(_TYPOGRAPHY))


def _validate(preset: str, table: dict[str, Any]) -> RosterEntry:
    """Pydantic's own messages are not used, because they repeat the value, which may be an API key."""
    if not _PRESET_NAME.fullmatch(preset) or preset == "remote":
        problem = "A preset's name may hold only letters, digits, '.', '_' and '-', and cannot be 'remote'."
        raise Refused(problem, hint="Rename it.")
    try:
        return RosterEntry.model_validate(table)
    except ValidationError as error:
        key = str(error.errors()[-1]["loc"][0])  # Unknown keys come last, and explain the most.
    fields = RosterEntry.model_fields
    if key in fields:
        expected = fields[key].description or f'text in quotes, as in {key} = "..."'
        raise Refused(f"{key} must be {expected}.")
    shown, suggestion = one_line(redact(key), 48), ""
    if "key" in key.lower():
        suggestion = "Did you mean key_variable, the name of the variable that holds the key? "
    elif near := nearest(key, fields, 1):
        suggestion = f"Did you mean {near[0]}? "
    elif isinstance(table[key], dict):
        suggestion = f'A name with a dot needs quotes: [players."{preset}.{shown}"]. '
    raise Refused(f"Unknown key '{shown}'.", hint=f"{suggestion}The keys are {', '.join(fields)}.")


def _player(preset: str, entry: RosterEntry, roster: Roster, folder: Path) -> PlayerConfig:
    base = parse_spec(_spec(preset, entry, roster), roster)
    for key, kinds in _SETTINGS_APPLY_TO.items():
        if key in entry.model_fields_set and base.kind not in kinds:
            raise Refused(f"{key} does not apply to {base.kind} players.", hint="Remove it.")
    settings = _combined(base.settings, _settings(entry, folder))
    if base.kind == "local" and settings.key_variable == KEY_VARIABLE:
        raise Refused(f"A local server never gets {KEY_VARIABLE}.", hint="Give it a key_variable of its own.")
    keeps_name = preset in roster and roster[preset].model == base.model
    keeps_name |= base.name != parse_spec(base.spec, roster).name
    name = (
        display_name(unicodedata.normalize("NFC", entry.name))
        if entry.name
        else base.name
        if keeps_name
        else preset
    )
    return base.model_copy(update={"spec": preset, "name": name or preset, "settings": settings})


def _spec(preset: str, entry: RosterEntry, roster: Roster) -> str:
    if entry.spec and entry.model:
        raise Refused("An entry may have spec or model, not both.", hint="Remove one.")
    if model := entry.model:
        return model if model.lower().startswith(("openrouter:", "local:")) else f"openrouter:{model}"
    if entry.spec or preset in roster:
        return entry.spec or preset
    hint = 'Say who plays, as in spec = "sonnet5" or model = "anthropic/claude-sonnet-5".'
    raise Refused("The entry has no spec or model.", hint=hint)


def _settings(entry: RosterEntry, folder: Path) -> dict[str, Any]:
    settings = entry.model_dump(include=set(ModelSettings.model_fields), exclude_unset=True)
    if entry.prompt_file:
        settings["prompt"] = _read_prompt(folder / entry.prompt_file)
    if entry.system_prompt_file:
        settings["system_prompt"] = _read_prompt(folder / entry.system_prompt_file)
        check_template(settings["system_prompt"], str(folder / entry.system_prompt_file))
    if entry.key_variable:
        settings["key_variable"] = entry.key_variable.removeprefix("$")
        # Even if this entry does not play, its key must not reach an agent that does.
        keep_variables_secret([settings["key_variable"]])
    if redact(repr(settings)) != repr(settings):
        problem = "A setting holds an API key, and settings are recorded."
        raise Refused(problem, hint="Keep keys in the environment.")
    return settings


def _read_prompt(path: Path) -> str:
    text = read_user_text(path, "the prompt file").strip()
    if not 0 < len(text) <= MAX_PROMPT_LENGTH:
        raise Refused(f"The prompt file {path} must hold 1 to {MAX_PROMPT_LENGTH:,} characters.")
    return text


def _combined(inherited: ModelSettings, own: dict[str, Any]) -> ModelSettings:
    """A default that is written out makes no other player."""
    settings = inherited.model_dump() | own | {"args": inherited.args | own.get("args", {})}
    if settings["memory"] == "conversation":
        settings["memory_tokens"] = settings["memory_tokens"] or DEFAULT_MEMORY_TOKENS
    elif "memory_tokens" in own:
        raise Refused("memory_tokens applies only to a conversation.", hint='Add memory = "conversation".')
    else:
        settings["memory_tokens"] = None
    if settings["temperature"] is not None and "temperature" in settings["extra_body"]:
        raise Refused("The temperature is set twice.", hint="Remove it from extra_body.")
    return ModelSettings(**settings | {"replica": None if settings["replica"] == 1 else settings["replica"]})
