"""The .env file in the working folder."""

import difflib
import io
import os
import re
from collections.abc import Iterator
from pathlib import Path

from decision_ra.errors import Refused
from decision_ra.system.files import NotText, read_user_text
from decision_ra.system.secrets import KEY_VARIABLE, keep_secret

VARIABLES = (KEY_VARIABLE, "OPENROUTER_BASE_URL", "DECISION_RA_ENGINE", "DECISION_RA_HOME")
VARIABLE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,63}")

# The start of a line that was copied from cmd or PowerShell.
_SHELL_PREFIX = re.compile(r"^[ \t]*(?:set[ \t]+|\$env:)(?=\w+[ \t]*=)", re.IGNORECASE | re.MULTILINE)
_INVISIBLE = re.compile("[\u200b-\u200d\u2060]")
_CURLY_QUOTES = "\u2018\u2019\u201c\u201d"


def load_dotenv_file() -> list[str]:
    """Read ./.env into the environment, where variables that are already set win. Returns warnings."""
    try:
        entries, warnings = _read()
    except NotText:
        raise
    except Refused as error:  # One that cannot be opened may be another user's.
        return [str(error)]
    for name, value in entries:
        if name == KEY_VARIABLE or value.startswith("sk-or-"):
            keep_secret(value)
    values = dict(entries)
    for name, value in values.items():
        if value and not os.environ.get(name):
            # The value goes through bytes, because an ASCII locale could not encode it.
            os.environ[name] = os.fsdecode(value.encode())
    return [*warnings, *_misspelt(values)]


def hidden_value_note(variable: str) -> str | None:
    """Says, without showing it, why a value that .env gives the variable is not the one in use."""
    in_use = os.environ.get(variable, "")
    try:
        values = [value for name, value in _read()[0] if name == variable]
    except Refused as error:
        return None if in_use else str(error)
    if all(value in ("", in_use.strip()) for value in values):
        return None
    if in_use and in_use.strip() != values[-1]:
        return (
            f"The shell sets {variable}, which hides the different value in .env. "
            "To use that one, unset the variable in the shell."
        )
    if not values[-1]:
        return f"A later, blank {variable}= line in .env hides the earlier value. Delete the blank line."
    return f".env sets {variable} more than once, and the last line hides the others." if in_use else None


def _read() -> tuple[list[tuple[str, str]], list[str]]:
    """The names and values in order, and warnings."""
    path = Path(".env")
    # A folder of this name is usually a virtualenv.
    text = read_user_text(path, "the file") if path.exists() and not path.is_dir() else ""
    return _parse(text) if text else ([], [])


def _parse(text: str) -> tuple[list[tuple[str, str]], list[str]]:
    from dotenv.parser import parse_stream

    entries, warnings = [], []
    for entry in parse_stream(io.StringIO(_SHELL_PREFIX.sub("", _INVISIBLE.sub("", text)))):
        if entry.key and entry.value is not None and VARIABLE_NAME.fullmatch(entry.key):
            entries.append((entry.key, entry.value.strip().strip(_CURLY_QUOTES)))
        elif entry.error or entry.key:
            # The line is not shown, since it may hold a key.
            source = entry.original.string
            line = entry.original.line + source[: len(source) - len(source.lstrip())].count("\n")
            warnings.append(f"Line {line} of .env is ignored: write it as NAME=value.")
    return entries, warnings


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
