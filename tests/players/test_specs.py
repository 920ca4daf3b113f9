import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from decision_ra.errors import Refused
from decision_ra.players.roster import load_roster
from decision_ra.players.specs import parse_spec
from decision_ra.records.config import MAX_NAME_LENGTH
from tests.players.table import KEY, round_tripped


def parse(text):
    return parse_spec(text, load_roster(None))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("jev", {"kind": "openrouter", "model": "typesafe/jev-router", "name": "Jev Router"}),
        (" Sonnet5 ", {"spec": "sonnet5", "model": "anthropic/claude-sonnet-5"}),
        ("gpt56terra|", {"model": "openai/gpt-5.6-terra", "name": "GPT-5.6 Terra"}),
        ("gemini38f | Gem | ini", {"model": "google/gemini-3.8-flash", "name": "Gem | ini"}),
        ("OpenRouter : a/B:free | Ann", {"spec": "openrouter:a/B:free", "model": "a/B:free", "name": "Ann"}),
        (
            "local:qwen3:8b@http://localhost:11434/v1/",
            {"model": "qwen3:8b", "base_url": "http://localhost:11434/v1"},
        ),
        ("LOCAL: m@q4 @ HTTP://[::1]:80/v1/chat/completions", {"spec": "local:m@q4@http://[::1]:80/v1"}),
        ("local:/models/small.gguf@http://localhost/v1", {"name": "small.gguf"}),
        ("CPU: Normal", {"kind": "cpu", "spec": "cpu:normal", "level": "normal"}),
        ("Script:Rush|[red]<b>R's", {"kind": "script", "script": "rush", "name": "[red]<b>R's"}),
        (
            "python: C:/my.py : Bot",
            {"kind": "python", "command": ("C:/my.py", "Bot"), "name": "Bot"},
        ),
        ("Remote|Guest", {"kind": "remote", "name": "Guest"}),
        (
            "agent:python3 -u bots/Bot.py $HOME",
            {"command": ("python3", "-u", "bots/Bot.py", "$HOME"), "name": "Bot"},
        ),
        ("agent:sh -c 'a | b'|Bob's", {"command": ("sh", "-c", "a | b"), "name": "Bob's"}),
        ('agent:x "a\\"|b" c\\|d', {"command": ("x", 'a"|b', "c|d"), "name": "x"}),
    ],
)
def test_specs(text, expected):
    player = parse(text)
    assert player.model_dump(include=set(expected)) == expected
    assert parse(f"{player.spec}|{player.name}") == player


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "empty"),
        ("|Ann", "empty"),
        ("sonet5", "Did you mean 'sonnet5'"),
        ("Claude Sonnet", "Did you mean 'sonnet5'"),
        ("gemini", "Did you mean 'gemini38f'"),
        ("normal", "Did you mean 'cpu:normal'"),
        ("a/b:free", "Did you mean 'openrouter:a/b:free'"),
        ("openruter:a/b", "Did you mean 'openrouter:a/b'"),
        ("m@http://localhost/v1", "Did you mean 'local:m@http://localhost/v1'"),
        ("cpu:hard", "beginner, easy, medium, normal"),
        ("script:rsh", "Did you mean script:rush"),
        ("openrouter:", "names no model"),
        ("openrouter:a/b Ann", "display name"),
        ("local:m", "server's URL"),
        ("local:m@localhost:8000", "http://"),
        ("local:m@http://localhost:port", "not a web address"),
        ("python:my.py", "a class"),
        ("agent: |Ann", "needs a command"),
        ("agent:python 'bot.py|Ann", "No closing quotation"),
        ("{{player_a}}", "{{player_a}} was never filled in"),
        ("sonnet5|{{ name }}", "never filled in"),
        ("x" * 100_000, "at most"),
    ],
)
def test_a_bad_spec_is_refused_with_the_mend(text, words):
    with pytest.raises(Refused, match=re.escape(words)):
        parse(text)


@pytest.mark.parametrize(
    "text",
    [
        "local:m@http://user:SECRET@localhost/v1",
        "local:m@http://user:SECRET/x@localhost/v1",
        "local:m@http://user:12/SECRET@localhost/v1",
        "local:m@http://localhost/v1?key=SECRET",
        "local:m@user:SECRET@localhost",
        "lokal:m@http://user:SECRET@localhost/v1",
        f"agent:bot --key {KEY}",
        KEY,
        "agent:env KEY=sk-or-v1-SECRET bot",
    ],
)
def test_credentials_are_refused_without_being_repeated(monkeypatch, text):
    monkeypatch.setenv("OPENROUTER_API_KEY", KEY)
    with pytest.raises(Refused) as refusal:
        parse(text)
    assert "SECRET" not in str(refusal.value)
    assert KEY not in str(refusal.value)


def test_a_display_name_is_one_bounded_line():
    name = parse("jev|A\x1b[2J\nB\u202e" + "c" * 500).name
    assert name.startswith("A [2J B c")
    assert len(name) == MAX_NAME_LENGTH


@given(
    st.sampled_from(["", "jev|", "agent:", "local:", "local:m@http://", "openrouter:", "cpu:"]),
    st.text("a/:@|'\"\\ \n\0[]{}.\udc80é", max_size=12),
)
def test_any_text_is_a_player_or_one_line_of_refusal(prefix, rest):
    try:
        assert round_tripped(parse(prefix + rest)).name.isprintable()
    except Refused as refusal:
        assert str(refusal).isprintable()
