"""Rosters, prompt files and .env files are read as UTF-8 or marked UTF-16, and never by a guess."""

import codecs
import os
from pathlib import Path
from unittest import mock

import pytest

from decision_ra import play_match
from decision_ra.errors import Refused
from decision_ra.players.roster import load_roster
from decision_ra.system.environment import load_dotenv_file
from tests.players.table import KEY, Table

MARKS = [
    (b"", "utf-8"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
]
AMBIGUOUS = [
    ("Иван", "cp1251", 2),
    ("王伟", "gbk", 2),
    ("Łukasz", "cp1250", 2),
    ("Café", "cp1252", 2),
    ("太郎", "iso2022_jp", 2),
    *(("Ann", encoding, 1) for encoding in ("utf-16-le", "utf-16-be", "utf-32")),
]


def prompt_of(content):
    Path("prompt.md").write_bytes(content)
    Path("roster.toml").write_text('[players.jev]\nprompt_file = "prompt.md"')
    return load_roster(Path("roster.toml"))["jev"].settings.prompt


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("text", ["Иван", "王伟", "Łukasz Café 🚀"])
@pytest.mark.parametrize(("mark", "encoding"), MARKS)
def test_every_kind_of_file_is_read(text, mark, encoding, newline):
    def saved(lines):
        return mark + lines.replace("\n", newline).encode(encoding)

    Path("names.toml").write_bytes(saved(f'[players.jev]\nname = "{text}"\n'))
    assert load_roster(Path("names.toml"))["jev"].name == text
    assert prompt_of(saved(f"{text}\nAttack.\n")) == f"{text}\nAttack."
    Path(".env").write_bytes(saved(f"OPENROUTER_API_KEY={KEY}\nOTHER={text}\n"))
    with mock.patch.dict(os.environ):
        assert load_dotenv_file() == []
        assert (os.environ["OPENROUTER_API_KEY"], os.environ["OTHER"]) == (KEY, text)


@pytest.mark.parametrize(("text", "encoding", "line"), AMBIGUOUS)
def test_any_other_encoding_is_refused_with_the_file_the_line_and_the_fix(text, encoding, line):
    advice = f": line {line} is not plain UTF-8 text.* Save the file as UTF-8"
    Path("names.toml").write_text(f'[players.jev]\r\nname = "{text}"', encoding)
    with pytest.raises(Refused, match=f"names.toml{advice}"):
        load_roster(Path("names.toml"))
    with pytest.raises(Refused, match=f"prompt.md{advice}"):
        prompt_of(f"Attack.\r{text}".encode(encoding))
    Path(".env").write_text(f"# Mine\nOPENROUTER_API_KEY={KEY} # {text}", encoding)
    with pytest.raises(Refused, match=f".env{advice}") as refusal:
        play_match("sonnet5", "script:idle")
    assert KEY not in str(refusal.value) and refusal.value.__cause__ is None


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("Атакуй".encode("utf-16-le"), 1),
        (b"One\nTwo\n" + "Appended by PowerShell".encode("utf-16-le"), 3),
        ("One\n上\nCut".encode("utf-16")[:-1], 3),
        (b"\x89PNG\r\n\x1a\n", 1),
    ],
)
def test_a_mixed_or_damaged_file_is_refused_at_its_line(content, line):
    with pytest.raises(Refused, match=f"line {line} is not"):
        prompt_of(content)


def test_a_name_is_the_same_however_its_accents_were_typed():
    Path("names.toml").write_text('[players.jev]\nname = "Jose\u0301"', "utf-8")
    assert load_roster(Path("names.toml"))["jev"].name == "Jos\u00e9"


def test_a_missing_key_is_blamed_on_a_dotenv_that_could_not_be_read():
    Path(".env").write_text(f"OPENROUTER_API_KEY={KEY}" + "\n" * 1_000_000)
    assert len(load_dotenv_file()) == 1
    with pytest.raises(Refused, match=r"is not set\. Cannot read the file \.env"):
        Table().check()
