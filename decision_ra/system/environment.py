"""The .env file in the working folder."""

import difflib
import io
import os
import re
from collections.abc import Iterator
from pathlib import Path

from decision_ra.errors import Refused
from decision_ra.system.files import read_user_text
from decision_ra.system.secrets import KEY_VARIABLE, keep_secret

VARIABLES = (KEY_VARIABLE, "OPENROUTER_BASE_URL", "DECISION_RA_ENGINE", "DECISION_RA_HOME")
VARIABLE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,63}")

# The start of a line that was copied from cmd or PowerShell.
_SHELL_PREFIX = re.compile(r"^[ \t]*(?:set[ \t]+|\$env:)(?=\w+[ \t]*=)", re.IGNORECASE | re.MULTILINE)
_INVISIBLE = re.compile("[\u200b-\u200d\u2060]")
_CURLY_QUOTES = "\u2018\u2019\u201c\u201d"


def load_dotenv_file() -> list[str]:
    """Read ./.env into the environment, where variables that are already set win. Returns warnings."""
    path = Path(".env")
    try:
        # A folder of this name is usually a virtualenv.
        text = read_user_text(path, "the file") if path.exists() and not path.is_dir() else ""
    except Refused as error:
        return [str(error)]
    if not text:
        return []
    values, warnings = _parse(text)
    for name, value in values.items():
        if name == KEY_VARIABLE or value.startswith("sk-or-"):
            keep_secret(value)
        if value and not os.environ.get(name):
            # The value goes through bytes, because an ASCII locale could not encode it.
            os.environ[name] = os.fsdecode(value.encode())
    return [*warnings, *_misspelt(values)]


def _parse(text: str) -> tuple[dict[str, str], list[str]]:
    from dotenv.parser import parse_stream

    values, warnings = {}, []
    for entry in parse_stream(io.StringIO(_SHELL_PREFIX.sub("", _INVISIBLE.sub("", text)))):
        if entry.key and entry.value is not None and VARIABLE_NAME.fullmatch(entry.key):
            values[entry.key] = entry.value.strip().strip(_CURLY_QUOTES)
        elif entry.error or entry.key:
            # The line is not shown, since it may hold a key.
            source = entry.original.string
            line = entry.original.line + source[: len(source) - len(source.lstrip())].count("\n")
            warnings.append(f"Line {line} of .env is ignored: write it as NAME=value.")
    return values, warnings


def _misspelt(values: dict[str, str]) -> Iterator[str]:
    for name in values:
        if name in VARIABLES:
            continue
        near = difflib.get_close_matches(name.upper(), VARIABLES, 1, cutoff=0.8)
        if not near and name.upper().startswith(("OPENROUTER", "DECISION_RA")):
            near = difflib.get_close_matches(name.upper(), VARIABLES, 1, cutoff=0)
        # When the real variable is set, a similar name is a second key or another program's setting.
        if near and not os.environ.get(near[0]):
            yield f".env sets {name}, which is not a setting of decision-ra. Did you mean {near[0]}?"
