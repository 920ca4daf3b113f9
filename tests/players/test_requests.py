from pathlib import Path

import pytest

from decision_ra.commander.schema import RESPONSE_SCHEMA
from decision_ra.errors import Suspended
from decision_ra.records.log import Call, JournalEntry
from tests.players.table import BRIEFING, SYSTEM_PROMPT, Table
from tests.support.chat_server import OPENING, Raw, completion, error, model_entry


def formats(server):
    return [request.body.get("response_format", {}).get("type") for request in server.requests]


def test_the_default_request(serve):
    server = serve()
    Table().play(2)
    first, second = (request.body for request in server.requests)
    assert first == second
    assert set(first) == {"model", "messages", "max_tokens", "response_format", "session_id", "stream"}
    assert first["stream"] is False
    assert first["messages"] == [
        {"role": "system", "content": SYSTEM_PROMPT},
        {"role": "user", "content": BRIEFING},
    ]
    assert first["response_format"]["json_schema"] == {
        "name": "reply",
        "strict": True,
        "schema": RESPONSE_SCHEMA,
    }
    assert first["max_tokens"] == 16_384


def test_claudes_system_prompt_is_marked_for_caching(serve):
    server = serve()
    Table("sonnet5").play()
    assert server.requests[0].body["messages"][0]["content"] == [
        {"type": "text", "text": SYSTEM_PROMPT, "cache_control": {"type": "ephemeral"}}
    ]


def test_roster_settings_are_sent_in_each_servers_dialect(serve):
    server = serve()
    Table(reasoning_effort="low", max_tokens=900, provider="azure", extra_body={"top_p": 0.5}).play()
    Table(f"local:test/model@{server.url}", reasoning_effort="low").play()
    routed, local = (request.body for request in server.requests)
    assert (routed["reasoning"], routed["max_tokens"], routed["top_p"]) == ({"effort": "low"}, 900, 0.5)
    assert routed["provider"] == {"order": ["azure"], "allow_fallbacks": False}
    assert set(local) == {"model", "messages", "max_tokens", "response_format", "reasoning_effort", "stream"}


@pytest.mark.parametrize(
    ("supported", "expected"),
    [(["response_format"], "json_object"), (["max_tokens"], None), ([], "json_schema")],
)
def test_only_what_the_model_supports_is_sent(serve, supported, expected):
    server = serve(models=[model_entry("test/model", supported_parameters=supported)])
    table = Table(reasoning_effort="high")
    table.play()
    assert formats(server) == [expected]
    assert ("reasoning" in server.requests[0].body) == (not supported) == (not table.told("is not sent"))


@pytest.mark.parametrize(
    "fields", [{"context_length": 8192}, {"top_provider": {"max_completion_tokens": 4096}}]
)
def test_the_token_limit_fits_the_model(serve, fields):
    server = serve(models=[model_entry("test/model", **fields)])
    Table().play()
    assert server.requests[0].body["max_tokens"] == 4096


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "Provider returned error", raw="schema is too complex"),
        error(400, "response_format is not available", inside_200=True),
        error(404, "No endpoints found that can handle the requested parameters"),
        error(400, "The endpoint refused the schema"),
        error(500, "Failed to parse grammar"),
        error(500, "failed to load model vocabulary required for format"),
        error(400, "The model returned the following errors: output_config.format: Extra inputs"),
        error(400, "ValidationException: outputConfig.textFormat is not supported by this model"),
        Raw({"detail": [{"msg": "Input should be 'text' or 'json_object'"}]}, 422),
    ],
)
def test_a_refused_schema_steps_down_for_the_rest_of_the_game(serve, refusal):
    server, table = serve(faults=[refusal]), Table()
    assert table.play(2).error is None
    assert formats(server) == ["json_schema", "json_object", "json_object"]
    assert table.told("plain JSON")
    assert table.ledger.calls[0].format == "json"


def test_a_resumed_game_keeps_the_format_that_was_last_accepted(serve):
    server = serve()
    calls = [
        ("a", Call(format="json")),
        ("a", Call(format="text", error="provider")),
        ("b", Call(format="text")),
    ]
    rows = (JournalEntry(turn=1, slot=slot, call=call).model_dump_json() + "\n" for slot, call in calls)
    Path("journal.jsonl").write_text("".join(rows))
    Table().play()
    assert formats(server) == ["json_object"]


def test_only_what_the_server_named_is_dropped(serve):
    server = serve(faults=[error(400, "Unknown field: session_id")])
    Table().play()
    first, second = (request.body for request in server.requests)
    assert first == second | {"session_id": first["session_id"]} != second


def test_a_cut_off_reply_that_comes_as_an_error_keeps_the_limit_and_is_priced_at_it(serve):
    server = serve(faults=[error(400, "max_tokens was reached", error_type="max_tokens_exceeded")])
    table = Table()
    assert table.play().error is None
    assert [request.body["max_tokens"] for request in server.requests] == [16_384] * 2
    assert table.ledger.calls[0].usage.estimated_cost_usd > 16_384 * 2e-6


@pytest.mark.parametrize(
    "words",
    ["Developer instruction is not enabled for m", "Conversation roles must alternate user/assistant"],
)
def test_a_server_without_a_system_role_gets_the_prompt_in_the_users_message(serve, words):
    server = serve(faults=[error(400, words)])
    assert Table().play().error is None
    assert server.requests[1].body["messages"] == [
        {"role": "user", "content": f"{SYSTEM_PROMPT}\n\n{BRIEFING}"}
    ]
    assert formats(server) == ["json_schema"] * 2


def test_gpt_caches_only_the_system_prompt(serve):
    server = serve()
    Table("gpt56terra").play()
    body = server.requests[0].body
    assert body["prompt_cache_options"] == {"mode": "explicit"}
    assert [message["content"] for message in body["messages"]] == [
        [{"type": "text", "text": SYSTEM_PROMPT, "prompt_cache_breakpoint": {"mode": "explicit"}}],
        BRIEFING,
    ]


def test_a_router_is_free_to_change_its_model_and_provider(serve):
    server = serve(faults=[Raw(completion(provider=name).body | {"model": name}) for name in "AB"])
    table = Table("jev")
    table.play(2)
    assert "session_id" not in server.requests[0].body
    assert not any(notice.is_warning for notice in table.notices)


def test_another_model_is_told_once(serve):
    serve(Raw(completion().body | {"model": "small.gguf"}))
    table = Table()
    table.play(2)
    assert len(table.told("small.gguf answered instead of test/model")) == 1


@pytest.mark.parametrize(
    ("completed", "reasoned", "total", "output"),
    [
        (50, 800, 1850, 850),
        (50, 800, None, 850),
        (500, 300, 1800, 800),
        (850, 800, 1850, 850),
        (50, 0, 1850, 850),
    ],
)
def test_reasoning_is_priced_once_wherever_it_is_counted(serve, completed, reasoned, total, output):
    usage = {"prompt_tokens": 1000, "completion_tokens": completed, "total_tokens": total}
    serve(completion(usage=usage | {"completion_tokens_details": {"reasoning_tokens": reasoned}}))
    table = Table()
    table.play()
    assert table.ledger.calls[0].usage.estimated_cost_usd == pytest.approx(1000 * 1e-6 + output * 2e-6)


def test_a_request_that_is_never_accepted_suspends_with_the_users_settings_intact(serve):
    server = serve(error(400, "Bad request"))
    with pytest.raises(Suspended, match="Bad request") as suspension:
        Table(reasoning_effort="low").play()
    assert suspension.value.cause == "rejected"
    assert formats(server) == ["json_schema"] * 2
    assert all("reasoning" in request.body for request in server.requests)


def test_the_token_limit_is_renamed_when_the_server_asks(serve):
    server = serve(faults=[error(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")])
    Table(max_tokens=500).play()
    assert server.requests[1].body["max_completion_tokens"] == 500
    assert "max_tokens" not in server.requests[1].body


def test_a_small_context_loses_the_default_token_limit_but_keeps_the_schema(serve):
    overflow = error(400, "This model's maximum context length is 8192 tokens")
    server = serve(lambda request: overflow if "max_tokens" in request.body else OPENING)
    assert Table().play().error is None
    assert formats(server) == ["json_schema"] * 2
    with pytest.raises(Suspended, match="context"):
        Table(max_tokens=9000).play()


def test_a_corrective_request_that_overflows_the_context_leaves_the_reply_out(serve):
    server = serve(faults=["prose", error(400, "the request exceeds the available context size")])
    assert Table().play().error is None
    assert not server.requests[2].is_corrective
    assert "could not be read" in server.requests[2].briefing


def test_what_the_provider_reports_is_recorded(serve):
    usage = {
        "prompt_tokens": 900,
        "completion_tokens": 80,
        "cost": 0.01,
        "is_byok": True,
        "cost_details": {"upstream_inference_cost": 0.2},
        "prompt_tokens_details": {"cached_tokens": 700},
        "completion_tokens_details": {"reasoning_tokens": 30},
    }
    reply = completion(usage=usage, provider="Azure", reasoning_details=[{"summary": "Why"}, {"data": "x"}])
    serve(Raw(reply.body | {"model": "picked/model"}))
    table = Table("jev")
    answer = table.play()
    assert (answer.model, answer.provider, answer.reasoning) == ("picked/model", "Azure", "Why")
    assert list(table.ledger.calls[0].usage.model_dump().values()) == pytest.approx(
        [900, 80, 700, 30, 0.21, 0.21, False]
    )


@pytest.mark.parametrize(("models", "estimate"), [(["test/model"], 0.0012), ([], 0.0045)])
def test_an_unknown_cost_is_null_and_estimated(serve, models, estimate):
    serve(completion(usage={"prompt_tokens": 1000, "completion_tokens": 100}), models=models)
    table = Table()
    table.play()
    usage = table.ledger.calls[0].usage
    assert (usage.cost_usd, usage.estimated_cost_usd) == (None, pytest.approx(estimate))


def test_each_change_of_provider_is_told_once(serve):
    serve(faults=[completion(provider=name) for name in ("A", None, "A", "B", "A", "B")])
    table = Table()
    table.play(6)
    assert [len(table.told(words)) for words in ("changed", "from A to B", "from B to A")] == [2, 1, 1]


def test_a_change_of_provider_across_a_resume_is_told(serve):
    serve(completion(provider="B"))
    entry = JournalEntry(turn=1, slot="a", call=Call(provider="A"))
    Path("journal.jsonl").write_text(entry.model_dump_json() + "\n")
    table = Table()
    table.play()
    assert table.told("from A to B")
