"""Rosters, prompt files and .env files are read however an editor saved them."""

import os
from pathlib import Path
from unittest import mock

import pytest

from decision_ra.errors import Refused
from decision_ra.players.roster import load_roster
from decision_ra.system.environment import load_dotenv_file
from tests.players.table import KEY

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
CASES = [
    *((text, encoding) for text in ("Café", "Go 🚀") for encoding in UNICODE),
    *((text, "cp1252") for text in ("Café", "Señor Müller", "Don\u2019t wait")),
]


def prompt_of(content):
    Path("prompt.md").write_bytes(content)
    Path("roster.toml").write_text('[players.jev]\nprompt_file = "prompt.md"')
    return load_roster(Path("roster.toml"))["jev"].settings.prompt


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("text", "encoding"), CASES)
def test_every_kind_of_file_is_read(text, encoding, newline):
    Path("names.toml").write_text(f'[players.jev]\nname = "{text}"\n', encoding, newline=newline)
    assert load_roster(Path("names.toml"))["jev"].name == text
    assert prompt_of(f"{text}{newline}Attack.{newline}".encode(encoding)) == f"{text}\nAttack."
    Path(".env").write_text(f"OPENROUTER_API_KEY={KEY}\nOTHER={text}\n", encoding, newline=newline)
    with mock.patch.dict(os.environ):
        assert load_dotenv_file() == []
        assert (os.environ["OPENROUTER_API_KEY"], os.environ["OTHER"]) == (KEY, text)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("é", "utf-8"),
        ("🚀", "utf-8"),
        ("BM means bad manners. Never surrender.", "utf-8"),
        ("Атакуй рано и защищай харвестеры.", "cp1251"),
        ("尽早进攻。保护好矿车。", "gbk"),
        ("Always attack. 先建造发电厂。", "gbk"),
    ],
)
def test_a_short_prompt_in_any_language_is_read(text, encoding):
    assert prompt_of(text.encode(encoding)) == text


def test_a_file_that_is_not_text_is_refused():
    with pytest.raises(Refused, match=r"prompt\.md: it does not look like text"):
        prompt_of(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
