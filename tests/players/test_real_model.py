"""Replies that SmolLM2-135M-Instruct wrote behind llama.cpp in a lite game, with a limit of 200 tokens."""

import json
from pathlib import Path

import pytest

from decision_ra.errors import Suspended
from tests.players.table import Table
from tests.support.chat_server import completion, error

REPLIES = json.loads(Path(__file__).with_name("smollm2_replies.json").read_text())
LISTED = {"id": "smol.gguf", "owned_by": "llamacpp", "meta": {"n_ctx": 8192}}


def table_for(serve, name):
    server = serve(completion(**REPLIES[name], provider=None), models=[LISTED], cost=None)
    return Table(f"local:smol@{server.url}", max_tokens=200)


def test_under_the_schema_it_fills_every_field_and_runs_out_of_tokens(serve):
    table = table_for(serve, "schema")
    answer = table.play()
    assert [(command["type"], command["units"]) for command in answer.commands] == [("deploy", "mcv")]
    assert (answer.error, answer.notes) == (None, "your plan, shown back to you next turn")
    (call,) = table.ledger.calls
    assert (call.error, call.usage.cost_usd, call.usage.estimated_cost_usd) == ("truncated", None, 0)
    assert table.told("Did you mean smol.gguf")


def test_without_the_schema_it_writes_prose_and_then_copies_the_briefing(serve):
    server = serve(faults=[completion(**REPLIES[name]) for name in ("plain", "plain, corrected")])
    table = Table(f"local:smol@{server.url}")
    answer = table.play()
    assert (answer.error, answer.commands) == ("truncated", ())
    assert table.ledger.errors == ["unreadable", "truncated"]


def test_the_servers_words_for_a_full_context_are_understood(serve):
    overflow = "request (18030 tokens) exceeds the available context size (8192 tokens), try increasing it"
    server = serve(error(400, overflow))
    with pytest.raises(Suspended, match="must fit the model's context"):
        Table(f"local:smol@{server.url}", max_tokens=200).play()
    assert len(server.requests) == 1
