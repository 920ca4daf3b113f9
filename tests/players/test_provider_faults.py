import gzip
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from decision_ra.errors import Suspended
from decision_ra.players.model.client import Backoff
from decision_ra.players.model.response import parse_retry_after
from decision_ra.system.logs import logging_to
from tests.players.table import Table
from tests.support.chat_server import COST, FAULTS, OPENING, Raw, completion, error

UNBILLED = [
    *(FAULTS[name] for name in ("408", "429", "500", "502", "503", "504", "529", "in_flight_budget")),
    *(FAULTS[name] for name in ("error_in_200", "html", "reset")),
    error(429, inside_200=True),
    Raw({"error": {"http_status": 404, "availability": {"retryable": True}}}, 404),
    Raw({"error": "model is loading"}, 503),
    Raw({"error": {"code": "server_error", "message": ["odd"]}}),
    Raw("<html>Checking your browser</html>", 403),
    Raw("x", 500, ending="flood"),
    Raw({"id": "no choices"}),
    error(429, "Rate limit exceeded: free-models-per-min."),
    error(503, "The moderation service took too long"),
    error(400, "Something odd"),
    error(502, "Provider returned error", raw="failed to load model"),
]
MAYBE_BILLED = [
    *(FAULTS[name] for name in ("error_in_choice", "whitespace", "cut_body", "cold_start")),
    Raw("[" * 100_000),
    Raw(b"\xff\xfe\x00"),
    Raw(b"not gzip", headers={"Content-Encoding": "gzip"}),
    Raw(gzip.compress(b"x" * 20_000_000, 1), headers={"Content-Encoding": "gzip"}),
    completion(None),
    *(
        completion(OPENING[:-9], finish_reason=reason)
        for reason in ("out_of_capacity", "content_filter", None)
    ),
    *(completion(finish_reason=reason) for reason in ("abort", "ERROR", "insufficient_system_resource")),
    Raw(
        {"choices": [{"finish_reason": "stop", "native_finish_reason": "abort", "message": {"content": "{"}}]}
    ),
]


@pytest.mark.parametrize(
    ("fault", "billed"), [(f, False) for f in UNBILLED] + [(f, True) for f in MAYBE_BILLED]
)
def test_a_providers_fault_is_retried_visibly_and_costs_no_turn(serve, fault, billed):
    server, table = serve(faults=[fault]), Table()
    answer = table.play()
    assert (answer.error, len(answer.commands)) == (None, 2)
    assert table.ledger.errors == ["provider", None]
    assert (table.ledger.calls[0].usage is not None) == billed
    assert table.ledger.calls[1].usage.cost_usd == COST
    assert server.requests[0].body == server.requests[1].body
    assert len(table.told("Retrying in")) == 1


def test_each_failed_call_is_logged(serve, tmp_path):
    serve(faults=[FAULTS["503"], FAULTS["429"]])
    with logging_to(tmp_path / "run.log"):
        Table().play()
    first, second = (tmp_path / "run.log").read_text().splitlines()
    assert "test/model: call failed (provider): HTTP 503" in first
    assert "HTTP 429" in second


@pytest.mark.parametrize(
    ("fault", "cause", "advice"),
    [
        ("401", "bad_key", "OPENROUTER_API_KEY"),
        (error(401, inside_200=True), "bad_key", "OPENROUTER_API_KEY"),
        (error(403, "Invalid API key"), "bad_key", "OPENROUTER_API_KEY"),
        ("402", "no_credit", "Add credit"),
        (error(403, "Key limit exceeded (total limit)"), "no_credit", "Add credit"),
        (error(403, "This model is not available in your region"), "rejected", "in your region"),
        (error(400, "test/model is not a valid model ID"), "rejected", "model id"),
        (Raw("", 307, {"Location": "/elsewhere"}), "rejected", "redirect"),
        ("moderated", "blocked", "guardrails"),
        (Raw({"error": "Blocked by a guardrail"}), "blocked", "guardrails"),
        (Raw({"error": "Unexpected endpoint or method."}), "wrong_url", "Check the path"),
        (Raw({"detail": "Not Found"}, 404), "wrong_url", "Check the path"),
        (Raw('data: {"choices": [{"delta": {}}]}\n\n'), "rejected", "Turn off streaming"),
        (error(400, "Your credit balance is too low"), "no_credit", "Add credit"),
        (Raw({"error": {"code": "insufficient_quota"}}), "no_credit", "Add credit"),
        (error(429, "Budget has been exceeded!"), "no_credit", "spending limit"),
        (
            error(403, limit_source="openrouter_guardrail_budget", resets_at="2030-01-02T03:00:00+01:00"),
            "no_credit",
            "resets at 2030-01-02 02:00:00 UTC",
        ),
        (
            error(
                429, "free-models-per-day", inside_200=True, headers={"X-RateLimit-Reset": "1893456000000"}
            ),
            "daily_cap",
            "resets at 2030-01-01 00:00:00 UTC",
        ),
        (
            Raw({"error": "Daily request limit reached"}, 429, {"X-RateLimit-Reset": "1893456060"}),
            "daily_cap",
            "resets at 2030-01-01 00:01:00 UTC",
        ),
        (
            Raw({"error": {"details": [{"quotaId": "RequestsPerDayPerModel"}]}}, 429),
            "daily_cap",
            "daily limit",
        ),
        (Raw({"error": {"availability": {"code": "model_deprecated"}}}, 503), "rejected", "retired"),
        (Raw({"error": {"availability": {"retryable": False}}}), "rejected", "privacy"),
    ],
)
def test_what_waiting_cannot_mend_suspends_at_once(serve, fault, cause, advice):
    server, table = serve(faults=[fault]), Table()
    with pytest.raises(Suspended, match=advice) as suspension:
        table.play()
    assert suspension.value.cause == cause
    assert (len(server.requests), table.ledger.errors) == (1, ["provider"])


@pytest.mark.parametrize(
    ("reply", "calls", "cause", "advice"),
    [
        (completion(""), 3, "rejected", "chat template"),
        (completion(None, reasoning=f"I could play {OPENING}"), 3, "rejected", "reasoning parser"),
        (completion(OPENING, finish_reason="content_filter"), 2, "blocked", "filter"),
        (error(500, "Context size has been exceeded."), 2, "rejected", "context length"),
        (completion("{", finish_reason="model_length"), 2, "rejected", "context length"),
        (
            completion("", finish_reason="length", usage={"prompt_tokens": 900}),
            2,
            "rejected",
            "context length",
        ),
    ],
)
def test_a_servers_fault_that_repeats_suspends_and_is_never_the_models(serve, reply, calls, cause, advice):
    serve(reply)
    table = Table()
    with pytest.raises(Suspended, match=advice) as suspension:
        table.play()
    assert (suspension.value.cause, table.ledger.errors) == (cause, ["provider"] * calls)


@pytest.mark.parametrize(
    ("status", "words"),
    [
        (500, "model requires more system memory (12.4 GiB) than is available (7.2 GiB)"),
        (500, "llama runner process has terminated: exit status 2"),
        (500, "unable to load model: /models/blobs/sha256-7d"),
        (500, "model name=qwen failed to load"),
        (400, "Model loading was stopped due to insufficient system resources. Adjust the guardrails."),
    ],
)
def test_a_model_that_cannot_be_loaded_is_no_outage(serve, status, words):
    server = serve(error(status, words))
    with pytest.raises(Suspended, match="cannot load the model") as suspension:
        Table(f"local:test/model@{server.url}").play()
    assert (suspension.value.cause, len(server.requests)) == ("cannot_load", 3)


def test_a_server_that_is_still_loading_its_model_is_waited_for(serve):
    server = serve(faults=[error(503, "Loading model")] * 4)
    assert Table(f"local:test/model@{server.url}").play().error is None


def test_a_url_without_v1_is_corrected(serve):
    server = serve(Raw({"error": "Unexpected endpoint or method."}))
    with pytest.raises(Suspended, match="Add /v1"):
        Table(f"local:test/model@{server.url.removesuffix('/api/v1')}").play()


def test_a_long_outage_suspends_and_a_resume_plays_the_turn(serve):
    server, table = serve(FAULTS["503"]), Table(outage_limit=0.2)
    with pytest.raises(Suspended, match="--outage-limit") as suspension:
        table.play()
    assert suspension.value.cause == "outage"
    server.reply = completion()
    assert table.play(calls=table.ledger.calls).error is None


def test_a_server_that_is_down_is_an_outage_and_no_time_out(serve):
    table = Table("local:m@http://127.0.0.1:1/v1", outage_limit=0.05)
    with pytest.raises(Suspended, match="no connection"):
        table.play()
    assert set(table.ledger.errors) == {"provider"}


def test_retry_after_is_waited_for(serve):
    serve(faults=[error(429, retry_after="0.2")])
    table = Table()
    table.play()
    assert table.told("Retrying in 0.2 s")


def test_a_wait_past_the_limit_is_not_begun(serve):
    serve(error(429, retry_after="86400"))
    with pytest.raises(Suspended, match="86400 s"):
        Table().play()


def test_the_back_off_grows_to_a_cap_and_fills_the_limit():
    backoff = Backoff(600)
    waits = list(iter(lambda: backoff.next_wait(0, None), None))
    assert waits[:6] == sorted(waits[:6])
    assert waits[0] <= 0.5
    assert 20 < max(waits) <= 30
    assert sum(waits) == pytest.approx(600)


def test_retry_after_may_be_a_date_or_nonsense():
    assert (
        3000 < parse_retry_after(format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)) <= 3600
    )
    assert [parse_retry_after(text) for text in ("7", "soon", "-1", "nan", "", None)] == [7, *[None] * 5]
