"""The roster's settings for the prompt, the sampling and the memory."""

from pathlib import Path

import pytest

from decision_ra import Game, Refused
from decision_ra.commander.prompt import PARTS
from decision_ra.players.roster import load_roster
from decision_ra.records.config import player_id
from decision_ra.records.privacy import public_player
from tests.guests.test_remote import host_arguments, hosting
from tests.players.table import Table
from tests.support.chat_server import ChatServer
from tests.support.games import command, local, play, read, rows


def entry(lines, spec="sonnet5", template="Win. {{rules}}"):
    Path("mine.txt").write_text(template)
    Path("roster.toml").write_text(f'[players.x]\nspec = "{spec}"\n{lines}')
    return load_roster(Path("roster.toml"))["x"]


def test_each_setting_makes_another_player_and_a_default_does_not():
    talk = 'memory = "conversation"\n'
    settings = ["", talk, talk + "memory_tokens = 9000", "temperature = 0", "temperature = 1", "replica = 2"]
    players = [entry(each) for each in settings]
    players += [entry('system_prompt_file = "mine.txt"', template=text) for text in "AB"]
    ids = [player_id(each) for each in players]
    assert len(set(ids)) == len(ids)
    assert [player_id(public_player(each)) for each in players] == ids
    same = ['memory = "Notes"\nreplica = 1', talk + "memory_tokens = 60_000", "temperature = 1.0"]
    assert [player_id(entry(each)) for each in same] == [ids[0], ids[1], ids[4]]


def test_a_preset_that_a_class_names_is_part_of_it():
    Path("bot.py").write_text("MODEL = 'Quick'")
    arms = [f'[players.quick]\nspec = "sonnet5"\n{each}' for each in ("", "temperature = 1", 'name = "Fast"')]
    plain, warm, renamed = (player_id(entry(each, "python:bot.py:Bot")) for each in arms)
    assert plain == renamed != warm


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ('memory = "chat"', '"notes" or "conversation"'),
        ("memory_tokens = 9000", 'Add memory = "conversation"'),
        ('memory = "conversation"\nmemory_tokens = "60k"', "whole number from 1000"),
        *((f"temperature = {each}", "number from 0 to 2") for each in ("true", "nan", "-1", '"0,7"')),
        ("temperature = 1\nextra_body = { temperature = 0 }", "set twice"),
        ("args = { depth = 2 }", "does not apply to openrouter"),
        ('system_prompt_file = "gone.txt"', "gone.txt"),
    ],
)
def test_a_bad_setting_is_refused_with_its_fix(lines, words):
    with pytest.raises(Refused, match=words):
        entry(lines)


@pytest.mark.parametrize(
    ("template", "words"), [("{{rule}}", "unknown placeholder"), ("{map}", "single braces")]
)
def test_a_placeholder_that_would_stay_unfilled_is_refused(template, words):
    with pytest.raises(Refused, match=rf"mine.txt .*{words}.*\{{\{{rules\}}\}}"):
        entry('system_prompt_file = "mine.txt"', template=template)


def test_a_template_places_our_parts_and_is_sent_recorded_and_exported(serve):
    server = serve()
    Path("more.txt").write_text("Be bold.")
    template = 'Say {"a": {"b": 1}}.\n{{ Map }}\n$1 \\1\n{{reply}}'
    entry('system_prompt_file = "mine.txt"\nprompt_file = "more.txt"\ntemperature = 0', "jev", template)
    play("x", roster="roster.toml")
    body = server.requests[0].body
    sent = body["messages"][0]["content"][0]["text"]
    assert sent.startswith('Say {"a": {"b": 1}}.\n# The map: ')
    assert ("\n$1 \\1\n# Commands\n" in sent, "# Rules" in sent, sent.endswith("\n\nBe bold.")) == (
        True,
        False,
        True,
    )
    assert (body["temperature"], read("runtime_config.json")["players"]["a"]["system_prompt"]) == (0, sent)
    assert command("verify", "game").returncode == command("export", "game", "--out", "data").returncode == 0
    assert rows("data", name="chat.jsonl")[0]["messages"][0]["content"] == sent


def test_all_the_placeholders_in_order_give_our_prompt(serve):
    server = serve()
    entry(
        'system_prompt_file = "mine.txt"', "openrouter:test/model", "\n\n".join(f"{{{{{p}}}}}" for p in PARTS)
    )
    play("x", "openrouter:test/a", roster="roster.toml", max_ticks=200)
    with Game(b="script:idle", engine="lite", seed=1, max_ticks=200) as game:
        ours = game.intros["a"].system_prompt.strip().split("\n\n")
    sent = next(each for each in server.requests if each.model == "test/model").body["messages"][0]["content"]
    assert [one for one, other in zip(sent.split("\n\n"), ours, strict=True) if one != other] == [
        "You remember nothing between turns except your `notes`, which each briefing shows."
    ]


def test_a_temperature_that_the_model_may_ignore_is_told(serve):
    serve()
    table = Table(temperature=0.5)
    table.check()
    assert table.told("may have no effect")[0].is_warning


def test_a_guest_keeps_its_own_prompt_and_conversation_also_when_it_joins_again():
    with ChatServer() as server, hosting(*host_arguments()) as host:
        entry('system_prompt_file = "mine.txt"\nmemory = "conversation"', local(server), "Secret. {{memory}}")
        join = (
            "join",
            host.address,
            "--code",
            host.code,
            "--as",
            "x",
            "--roster",
            "roster.toml",
            "--out",
            "guest",
        )
        assert [command(*join, "--max-cost", cap).returncode for cap in (0.002, 1)] == [3, 0]
        assert host.wait() == 0
    assert [len(each.body["messages"]) for each in server.requests] == [2, 4, 6, 8, 10]
    assert server.requests[0].body["messages"][0]["content"].startswith("Secret. This conversation is your")
    assert not any(b"Secret" in each.read_bytes() for each in Path("game").iterdir())
