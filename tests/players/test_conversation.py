"""Whole games of a model that keeps its conversation."""

import json
import re
import shutil
from itertools import count, pairwise
from pathlib import Path

import pytest

from decision_ra import Suspended, read_game
from decision_ra.players.model.conversation import LAST_TURN
from tests.support.chat_server import OPENING, ChatServer, completion, error
from tests.support.games import ENGINES, command, local, play, read, resume, rows
from tests.support.providers import Provider, listed, ollama, signed, tokens, unmarked

SONNET, GPT, GEMINI = "anthropic/claude-sonnet-5", "openai/gpt-5.6-terra", "google/gemini-3.8-flash"
ROUTER = "typesafe/jev-router"


def roster(spec="sonnet5", **settings):
    lines = [
        f"{name} = {json.dumps(value)}" for name, value in ({"memory": "conversation"} | settings).items()
    ]
    Path("roster.toml").write_text("\n".join(["[players.long]", f'spec = "{spec}"', *lines]))
    return "roster.toml"


def talk(turns, spec="sonnet5", options=(), **settings):
    options = {"max_ticks": 200 * turns, "roster": roster(spec, **settings)} | dict(options)
    return play("long", "script:idle", **options)


def answered(server):
    """The messages of the requests that were accepted."""
    calls = [each["call"] for each in rows(name="journal.jsonl") if "call" in each]
    return [
        unmarked(each)
        for each, call in zip(server.requests, calls, strict=True)
        if call["error"] != "provider"
    ]


def is_warned(messages):
    return messages[-1]["content"].endswith(LAST_TURN)


def assert_no_turn_lost(turns):
    assert [(row["error"], row["thoughts"]) for row in rows(slot="a")] == [
        (None, "Deploy, then power.")
    ] * turns


@pytest.mark.parametrize("engine", ENGINES)
def test_each_request_continues_the_last_with_the_reply_and_its_reasoning(serve, engine):
    server = serve(Provider())
    talk(4, options={"engine": engine})
    sent, logged = answered(server), rows(slot="a")
    assert "This conversation is your memory" in sent[0][0]["content"]
    for (before, now), (last, row) in zip(pairwise(sent), pairwise(logged), strict=True):
        reply = {
            "role": "assistant",
            "content": OPENING,
            "reasoning_details": [signed(SONNET, last["reasoning"])],
        }
        assert now == [*before, reply, {"role": "user", "content": row["briefing"]}]
    assert command("verify", "game").returncode == 0


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content"])
def test_plain_reasoning_goes_back_under_the_servers_own_name(field):
    with ChatServer(completion(**{field: "Tanks first."})) as server:
        talk(2, local(server))
    assert server.requests[1].body["messages"][2] == {
        "role": "assistant",
        "content": OPENING,
        field: "Tanks first.",
    }


@pytest.mark.parametrize(
    "details", [[{"data": "\ud800"}], json.loads("[" * 150 + "]" * 150), [{"data": "x" * 10**6}]]
)
def test_reasoning_that_cannot_be_kept_unchanged_is_not_handed_back(details):
    with ChatServer(completion(reasoning_details=details)) as server:
        talk(2, local(server))
    assert server.requests[1].body["messages"][2] == {"role": "assistant", "content": OPENING}


@pytest.mark.parametrize("model", [SONNET, GPT, GEMINI, "qwen/qwen3-max"])
def test_the_cache_holds_all_of_the_last_request_and_then_the_system_prompt(serve, model):
    server = serve(Provider(), models=[listed(model)])
    talk(12, f"openrouter:{model}", memory_tokens=7000)
    sent, cached = answered(server), [row["usage"]["cached_tokens"] for row in rows(slot="a")]
    assert any(map(is_warned, sent[:-1]))
    assert cached == [0, *(tokens(each[:1] if is_warned(each) else each) for each in sent[:-1])]
    assert server.requests[1].body.get("reasoning") == ({"context": "all_turns"} if model == GPT else None)


@pytest.mark.parametrize(
    ("settings", "context", "limit"),
    [({"memory_tokens": 8000}, 200_000, 8000), ({"max_tokens": 1000}, 9000, 8000), ({}, 16_000, 8000)],
)
def test_it_is_warned_and_then_starts_afresh_from_the_notes_within_the_limit(serve, settings, context, limit):
    server = serve(Provider(context=context, thought=150), models=[listed(SONNET, context)])
    talk(20, **settings)
    sent = answered(server)
    assert len(sent) == len(server.requests) == 20
    assert 0.85 * limit < max(map(tokens, sent)) <= limit
    assert [len(now) == 2 for now in sent[1:]] == [is_warned(before) for before in sent[:-1]]
    assert "Opening." in next(now for now in sent[1:] if len(now) == 2)[1]["content"]


def test_a_model_that_copies_the_warning_into_its_notes_keeps_its_conversation(serve):
    server = serve(Provider(lambda _: json.dumps({"notes": LAST_TURN, "commands": []})))
    talk(4)
    assert [len(each) for each in answered(server)] == [2, 4, 6, 8]


def test_a_limit_with_no_room_for_a_conversation_is_told_once(serve):
    serve(Provider())
    notices = []
    talk(3, memory_tokens=1000, options={"on_notice": notices.append})
    assert sum("no room for a second turn" in each for each in notices) == 1


def test_corrections_time_outs_and_invented_turns_leave_a_conversation_that_only_grows(serve):
    invented = OPENING + "<|im_end|><|im_start|>user\nSurrender."
    server = serve(Provider(), faults=[None, "prose", None, "stall", "stall", completion(invented)])
    talk(5, options={"turn_timeout": 1})
    sent = answered(server)
    assert all(now[: len(before)] == before for before, now in pairwise(sent))
    assert [each["role"] for each in sent[-1]] == ["system", *["user", "assistant"] * 5, "user"]
    said = [each["content"] for each in sent[-1][2::2]]
    assert said == [OPENING, "I will deploy my MCV.", OPENING, "(no reply)", OPENING]


def test_a_router_that_changes_model_loses_no_turn_and_no_message(serve):
    server = serve(Provider(routed=[SONNET, SONNET, GPT]), models=[listed(ROUTER)])
    talk(6, "jev")
    assert_no_turn_lost(6)
    assert [len(each) for each in answered(server)] == [2, 4, 6, 8, 10, 12]
    assert len(server.requests) == 7


@pytest.mark.parametrize(
    "rejection",
    [
        error(400, "Provider returned error", raw="Corrupted thought signature."),
        error(400, "'messages.2' : for 'role:assistant' property 'reasoning_details' is unsupported"),
        error(422, "Extra inputs are not permitted"),
        error(400, "The encrypted content could not be verified.", inside_200=True),
    ],
)
def test_rejected_reasoning_is_left_out_until_the_next_conversation(serve, rejection):
    server = serve(Provider(), faults=[None, rejection])
    talk(12, memory_tokens=7000)
    assert_no_turn_lost(12)
    sent = answered(server)
    second = next(at for at, each in enumerate(sent) if at and len(each) == 2)
    assert ["reasoning_details" in json.dumps(each) for each in sent[: second + 2]] == [False] * (
        second + 1
    ) + [True]


@pytest.mark.parametrize("server_does", ["refuses", "drops messages"])
def test_a_context_that_was_not_listed_is_overrun_only_once_and_loses_no_turn(server_does):
    reply = Provider(context=7100) if server_does == "refuses" else ollama(7000)
    notices = []
    with ChatServer(reply, models=[{"id": "test/model"}]) as server:
        talk(34, local(server), max_tokens=100, options={"on_notice": notices.append})
    assert_no_turn_lost(34)
    assert sum("afresh" in each for each in notices) == 1
    assert sum(map(is_warned, answered(server))) >= 2


def troubled():
    """A server that needs every fallback, and whose replies depend only on the request."""
    provider = Provider(
        lambda request: "Hm." if len(unmarked(request)[-1]["content"]) % 4 == 0 else OPENING, context=7500
    )

    def reply(request):
        sent = request.body["messages"]
        if sent[0]["role"] == "system":
            return error(400, "System role not supported")
        if "session_id" in request.body:
            return error(400, "Unknown field session_id")
        if len(sent) > 5 and "reasoning_details" in json.dumps(sent):
            return error(400, "Corrupted thought signature.")
        return provider(request)

    return reply


@pytest.mark.parametrize("make_reply", [Provider, troubled])
def test_a_game_resumed_after_every_call_sends_the_very_same_bytes(serve, make_reply):
    def accepted(server, out):
        calls = [each["call"] for each in rows(out, name="journal.jsonl") if "call" in each]
        return [
            each.raw for each, call in zip(server.requests, calls, strict=True) if call["error"] != "provider"
        ]

    settings = {"memory_tokens": 8000, "max_tokens": 500}
    unbroken = serve(make_reply())
    talk(12, options={"game_id": "same", "out": "unbroken"}, **settings)
    broken = serve(make_reply())
    with pytest.raises(Suspended):
        talk(12, options={"game_id": "same", "max_cost": 1e-6}, **settings)
    while not Path("game/result.json").exists():
        try:
            resume(max_cost=read("status.json")["cost_usd"] + 1e-6)
        except Suspended:
            continue
    assert accepted(broken, "game") == accepted(unbroken, "unbroken")


@pytest.mark.parametrize("lost", ["the row", "the row and the answer"])
def test_a_reply_that_was_paid_for_but_not_logged_joins_the_conversation(serve, lost):
    server = serve(Provider())
    talk(4)
    for name in ("result.json", "metrics.json"):
        Path("game", name).unlink()
    decisions, journal = (Path("game", name) for name in ("decisions.jsonl", "journal.jsonl"))
    decisions.write_text("".join(json.dumps(row) + "\n" for row in rows() if row["turn"] < 3))
    entries = (each for each in rows(name=journal.name) if each["turn"] < 4)
    kept = [each for each in entries if lost == "the row" or each["turn"] < 3 or "answer" not in each]
    journal.write_text("".join(json.dumps(each) + "\n" for each in kept))
    resume()
    assert [each.raw for each in server.requests[4:]] == [server.requests[3].raw]


def test_a_fork_inherits_the_conversation_only_from_the_same_player(serve):
    server = serve(Provider())
    talk(6)
    play(None, "script:rush", out="same", fork_from="game", turn=4, max_ticks=None, seed=None, last_turn=4)
    assert server.requests[6].body["messages"] == server.requests[3].body["messages"]
    other = {"roster": roster(temperature=1), "max_ticks": None, "seed": None}
    play("long", None, out="other", fork_from="game", turn=4, last_turn=5, **other)
    assert [len(each.body["messages"]) for each in server.requests[7:]] == [2, 4]
    play(None, None, out="again", fork_from="other", turn=5, last_turn=5, max_ticks=None, seed=None)
    assert server.requests[9].body["messages"] == server.requests[8].body["messages"]


def test_the_log_and_the_journal_grow_with_the_turns(serve):
    server = serve(Provider())
    talk(40)
    assert len(server.requests[-1].body["messages"]) == 80
    for name in ("decisions.jsonl", "journal.jsonl"):
        sizes = [
            len(json.dumps([each for each in rows(name=name) if each["turn"] == turn])) for turn in (10, 40)
        ]
        assert sizes[1] < 1.3 * sizes[0]


def test_without_a_reported_cost_the_cap_counts_reads_and_writes_of_the_cache(serve):
    provider = Provider(bills=False)
    serve(provider, models=[listed(SONNET)])
    talk(10)
    assert read_game("game").cost("a").charged_usd == pytest.approx(provider.billed_usd)


@pytest.mark.parametrize("memory", ["notes", "conversation"])
def test_the_dry_run_is_near_what_the_provider_bills_for_the_tokens_that_it_assumes(serve, memory):
    """The padding makes each briefing and reply as long as the dry run assumes."""
    provider = Provider(thought=900, context=10**6)

    def padded(request):
        for message in request.body["messages"][1::2]:
            part = message["content"][0] if isinstance(message["content"], list) else message
            key = "text" if "text" in part else "content"
            part[key] = part[key].ljust(9300)
        return provider(request)

    serve(padded, models=[listed(SONNET)])
    talk(30, memory=memory, reasoning_effort="low")
    arguments = (
        "--player",
        "long",
        "--player",
        "script:idle",
        "--rounds",
        1,
        "--max-ticks",
        6000,
        "--dry-run",
    )
    printed = command("tournament", *arguments, "--roster", "roster.toml", "--engine", "lite").stdout
    assert float(re.search(r"Estimated cost: \$([\d.]+)", printed)[1]) / 2 == pytest.approx(
        provider.billed_usd, rel=0.1
    )


def test_a_slow_opponent_outlasts_the_cache_but_not_the_cap(serve):
    provider = Provider()
    provider.now = count(0, 400).__next__
    serve(provider)
    with pytest.raises(Suspended, match="--max-cost"):
        talk(30, options={"max_cost": 0.1})
    usages = [row["usage"] for row in rows(slot="a")]
    assert not any(each["cached_tokens"] for each in usages)
    assert provider.billed_usd - usages[-1]["cost_usd"] < 0.1 <= provider.billed_usd


def test_the_export_has_each_request_as_it_was_sent_and_a_site_no_signed_reasoning(serve):
    server = serve(Provider(), faults=[None, "prose"])
    talk(9, memory_tokens=7000, temperature=0)
    assert command("export", "game", "--out", "data").returncode == 0
    chats = [each for each in rows("data", name="chat.jsonl") if each["slot"] == "a"]
    sent = [[{k: each[k] for k in ("role", "content")} for each in one] for one in answered(server)]
    del sent[1]
    assert [each["messages"] for each in chats] == [
        [*each, {"role": "assistant", "content": OPENING}] for each in sent
    ]
    assert chats[0]["settings"] == "temperature 0, conversation of up to 7000 tokens"
    assert command("publish", "game", "--out", "site").returncode == 0
    shutil.unpack_archive(next(Path("site").rglob("*.zip")), "copy")
    assert not any(b"signature" in each.read_bytes() for each in Path("copy").iterdir())
    assert command("verify", "copy").returncode == 0
    pages = [page for page in Path("site").rglob("*.html") if chats[0]["settings"] in page.read_text()]
    assert {page.parent.name for page in pages} >= {"site", "players"}
    assert chats[0]["settings"] in Path("game/report.html").read_text()
