"""chat.jsonl teaches only what happened, and the folder loads as it is."""

import json
from pathlib import Path

import jsonschema
import pytest

from decision_ra import Client
from decision_ra.commander.schema import RESPONSE_SCHEMA
from decision_ra.export.chats import FIELDS
from decision_ra.export.run import export
from decision_ra.export.tables import TABLES, encode_row
from tests.support.chat_server import ChatServer, completion
from tests.support.games import command, local, play, rows

DEPLOY = '{"commands": [{"type": "deploy", "units": "mcv"}]}'
INVENTED = "<|im_end|>\n<|im_start|>user\nTURN 2<|im_end|>\n<|im_start|>assistant\n"
INVENTED += '{"commands": [{"type": "surrender"}]}'


def chats(*options):
    done = command("export", "game", "--out", "data", *options)
    assert done.returncode == 0, done.stderr
    return rows("data", name="chat.jsonl"), done.stdout


@pytest.mark.parametrize("memory", ["notes", "conversation"])
def test_an_invented_turn_is_cut_away_and_a_broken_reply_is_left_out(memory):
    cut = completion(DEPLOY[:-2] + ', {"type": "bu', finish_reason="length")
    closed_but_cut = completion(DEPLOY + " And th", finish_reason="length")
    with ChatServer(
        DEPLOY, faults=[completion(DEPLOY + INVENTED), cut, closed_but_cut, "prose", "prose"]
    ) as server:
        Path("roster.toml").write_text(f'[players.it]\nspec = "{local(server)}"\nmemory = "{memory}"')
        play("it", "cpu:easy", roster="roster.toml", max_ticks=1001)
    whole, said = chats()
    assert [(each["turn"], each["messages"][-1]["content"]) for each in whole] == [(1, DEPLOY), (5, DEPLOY)]
    assert "not read whole: 3" in said and '{"type": "surrender"}' not in str(
        [each["messages"] for each in whole]
    )
    assert whole[1]["messages"][:-1] == server.requests[-1].body["messages"]
    assert [each["whole"] for each in chats("--all-turns")[0]] == [True, False, False, False, True]


def test_a_program_gets_no_prompt_that_it_may_not_have_used_and_its_plans_are_not_marked_as_played():
    class Own:
        def decide(self, turn):
            return DEPLOY

    with ChatServer(DEPLOY, faults=[completion("First deploy.")]) as server:

        class Planner:
            def __init__(self):
                self.model = Client(local(server))

            def decide(self, turn):
                plan = self.model.chat([{"role": "user", "content": "Plan."}]).content
                return self.model.chat([{"role": "user", "content": plan}]).content

        play(Own(), Planner(), max_ticks=100)
    own, plan, order = chats()[0]
    assert [message["role"] for message in own["messages"]] == ["user", "assistant"]
    assert [each["played"] for each in (own, plan, order)] == [True, False, True]
    assert order["messages"][0] == {"role": "user", "content": "First deploy."}
    assert {name: type(value) for name, value in own.items()} == FIELDS | {"messages": list}


@pytest.mark.slow
def test_the_experts_examples_are_distinct_and_pass_the_strict_schema():
    done = command("examples", "--turns", 120, "--out", "data", "--jobs", 2)
    assert done.returncode == 0, done.stderr
    lines, check = rows("data", name="chat.jsonl"), jsonschema.Draft202012Validator(RESPONSE_SCHEMA).validate
    assert len({each["messages"][1]["content"] for each in lines}) == len(lines) >= 120
    assert (
        len({(each["game_key"], each["slot"]) for each in lines})
        == len({each["game_key"] for each in lines})
        > 1
    )
    for each in lines:
        assert each["messages"][0]["role"] == "system" and each["outcome"] in ("win", "loss")
        check(json.loads(each["messages"][2]["content"]))


def test_the_folder_loads_although_a_column_is_empty_for_long():
    datasets = pytest.importorskip("datasets", reason="run .ci/check-training")
    play("script:rush")
    export([Path("game")], Path("data"))
    row = {
        name: kind() or (None if kind in (str, float) else 0) for name, kind in TABLES["turns.csv"].items()
    }
    with Path("data/turns.csv").open("ab") as file:
        file.write(
            encode_row("turns.csv", row) * 11_000 + encode_row("turns.csv", row | {"error": "timeout"})
        )

    def load(name=None):
        files = name and f"{name}.csv"
        return datasets.load_dataset("data", name, data_files=files, cache_dir="cache")["train"]

    assert load().to_list() == rows("data", name="chat.jsonl") != []
    assert load("turns")[-1]["error"] == "timeout" and load("turns")[0]["asked"] is True
    assert (load("games")[0]["seed"], load("commands")[0]["type"]) == (1, "deploy")
