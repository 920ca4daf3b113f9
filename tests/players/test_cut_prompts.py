"""A prompt that the server cuts suspends the game, and an odd count of tokens does not."""

from itertools import count

import pytest

from decision_ra.errors import Suspended
from tests.players import table as seat
from tests.players.table import Table
from tests.support.chat_server import OPENING, ChatServer, completion
from tests.support.games import local, play, read, resume, rows
from tests.support.providers import ollama, tokens


@pytest.fixture(autouse=True)
def long_prompt(monkeypatch):
    """4,132 tokens."""
    monkeypatch.setattr(seat, "SYSTEM_PROMPT", "You command an army. Answer in JSON. " * 330)
    monkeypatch.setattr(seat, "BRIEFING", "Tank 12 is at 40,51. " * 27)


@pytest.mark.parametrize(("context", "halves"), [(4096, False), (4096, True), (2047, False), (3000, True)])
def test_a_cut_prompt_suspends_and_names_the_fix(serve, context, halves):
    serve(ollama(context, halves=halves))
    table = Table()
    with pytest.raises(Suspended, match="OLLAMA_CONTEXT_LENGTH") as suspension:
        table.play()
    assert (suspension.value.cause, set(table.ledger.errors)) == ("prompt_cut", {"provider"})


def test_a_correction_that_loses_the_briefing_suspends_also_after_a_resume(serve):
    serve(ollama(4160, reply=lambda request: "I will deploy. " * 10))
    table = Table()
    for _ in range(2):
        with pytest.raises(Suspended, match="cuts the prompt"):
            table.play(calls=table.ledger.calls)


def test_an_outage_during_the_check_does_not_clear_the_prompt(serve):
    serve(ollama(4096), faults=[None, "503", "reset"])
    with pytest.raises(Suspended, match="cuts the prompt"):
        Table().play()


def without_the_cached_tokens(request):
    messages = request.body["messages"]
    return {"prompt_tokens": 600 if len(messages) > 1 else tokens(messages)}


@pytest.mark.parametrize(
    ("usage", "extra_calls"),
    [
        (lambda _: {}, 0),
        (lambda _: {"prompt_tokens": 1}, 0),
        (lambda request: {"prompt_tokens": len(str(request.body["messages"])) // 5}, 0),
        (lambda _: {"prompt_tokens": 600, "prompt_tokens_details": {"cached_tokens": 3530}}, 0),
        (without_the_cached_tokens, 3),
        (lambda request: {"prompt_tokens": len(str(request.body["messages"])) // 8}, 3),
        (lambda request: {"prompt_tokens": tokens(request.body["messages"]) - 36}, 3),
        (lambda _: {"prompt_tokens": 1000}, 4),
    ],
    ids=["none", "token", "thrifty", "cached", "silent cache", "estimate", "4096 by chance", "made up"],
)
def test_a_low_count_alone_is_no_cut(serve, usage, extra_calls):
    server = serve(lambda request: completion(usage=usage(request)))
    assert Table().play(3).error is None
    assert len(server.requests) == 3 + extra_calls


def test_a_router_that_changes_its_tokenizer_is_no_cut(serve):
    numbers = count()

    def reply(_):
        number = next(numbers)
        return completion(usage={"prompt_tokens": 4096 - 300 * number}, provider=str(number))

    serve(reply)
    assert Table("jev").play().error is None


def test_a_round_count_that_fits_the_turn_before_a_resume_is_not_checked():
    counts = [completion(usage={"prompt_tokens": number, "cost": 1}) for number in (3500, 4096)]
    with ChatServer(faults=counts) as server:
        with pytest.raises(Suspended):
            play(local(server), max_ticks=202, max_cost=1)
        resume(max_cost=5)
    assert len(server.requests) == 2


def test_the_reply_to_a_cut_prompt_is_not_played_even_after_a_resume():
    with ChatServer(ollama(2048)) as server:
        with pytest.raises(Suspended):
            play(local(server), max_ticks=202)
        assert (rows(), read("status.json")["cause"]) == ([], "prompt_cut")
        server.reply = ollama(16384)
        resume()
    assert [row["reply"] for row in rows(slot="a")] == [OPENING] * 2
