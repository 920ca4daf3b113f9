import os
import subprocess
import sys
from pathlib import Path

import pytest

from decision_ra.errors import Refused
from decision_ra.system.environment import load_dotenv_file
from decision_ra.system.secrets import redact
from tests.players.table import KEY, Table


def load(text, encoding="utf-8", newline="\n"):
    Path(".env").write_text(text, encoding, newline=newline)
    return load_dotenv_file()


@pytest.mark.parametrize(
    "line",
    [
        "OPENROUTER_API_KEY=%s",
        "  export OPENROUTER_API_KEY = '%s'  ",
        'OPENROUTER_API_KEY="%s" # mine',
        "OPENROUTER_API_KEY=\u201c%s\u201d",
        "OPENROUTER_API_KEY=\u200b%s\u00a0",
        "set OPENROUTER_API_KEY=%s",
        '$env:OPENROUTER_API_KEY = "%s"',
        "# keys\n\nOPENROUTER_API_KEY=old\nOPENROUTER_API_KEY=%s",
    ],
)
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_it_reads_the_same_however_it_was_saved(line, encoding, newline):
    assert load(f"{line % KEY}\nOTHER=a$b${{c}}\n", encoding, newline) == []
    assert (os.environ["OPENROUTER_API_KEY"], os.environ["OTHER"]) == (KEY, "a$b${c}")


def test_real_variables_win_and_the_losing_key_is_still_a_secret():
    os.environ["OPENROUTER_API_KEY"] = "from-the-shell"
    load(f"OPENROUTER_API_KEY={KEY}")
    assert (os.environ["OPENROUTER_API_KEY"], redact(KEY)) == ("from-the-shell", "[key]")


@pytest.mark.parametrize(
    "name", ["OPENROUTER_KEY", "OPEN_ROUTER_API_KEY", "openrouter_api_key", "OPENROUTER_TOKEN"]
)
def test_a_near_miss_is_named(name):
    (warning,) = load(f"{name}={KEY}\nOPENAI_API_KEY=x\nDATABASE_URL=y")
    assert name in warning
    assert warning.endswith("Did you mean OPENROUTER_API_KEY?")


def test_a_bad_line_is_named_but_not_shown_and_the_rest_is_read():
    warnings = load(f"\n\n{KEY}\nOPENROUTER_API_KEY: {KEY}\nOTHER=1")
    assert [warning[:6] for warning in warnings] == ["Line 3", "Line 4"]
    assert KEY not in str(warnings)
    assert os.environ["OTHER"] == "1"


def test_an_ascii_locale_can_take_any_value():
    Path(".env").write_text("OTHER=café", "utf-8")
    code = (
        f"import os, {load_dotenv_file.__module__} as e; e.load_dotenv_file(); print(os.environb[b'OTHER'])"
    )
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | locale, text=True)
    assert printed.strip() == str("café".encode())


def test_no_file_or_a_virtualenv_of_that_name_is_no_problem():
    assert load_dotenv_file() == []
    Path(".env").mkdir()
    assert load_dotenv_file() == []


@pytest.mark.parametrize(
    ("in_shell", "lines", "advice"),
    [
        ("the-shells-key", [KEY], "The shell sets OPENROUTER_API_KEY, which hides"),
        ("", [KEY, ""], "is not set. A later, blank OPENROUTER_API_KEY= line"),
        ("", [KEY, "the-later-key"], "the last line hides"),
        ("the-same-key", ["the-same-key"], r"\)\. Put a valid key"),
    ],
)
def test_a_hidden_key_is_explained_but_not_shown(serve, in_shell, lines, advice):
    serve(key=KEY)
    os.environ["OPENROUTER_API_KEY"] = in_shell
    load("".join(f"OPENROUTER_API_KEY={value}\n" for value in lines))
    with pytest.raises(Refused, match=advice) as refusal:
        Table().check()
    assert not any(key in str(refusal.value) for key in (in_shell, *lines) if key)
