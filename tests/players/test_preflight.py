import asyncio

import pytest

from decision_ra.batch.preflight import price_turns
from decision_ra.errors import Refused
from decision_ra.events import Notice
from decision_ra.players.model import preflight
from decision_ra.records.config import ModelSettings
from tests.players.table import Table
from tests.support.chat_server import FAULTS, Raw, model_entry


def test_the_cost_of_a_game_is_estimated_and_nothing_is_paid(serve):
    server, table = serve(), Table()
    table.check()
    assert table.notices == [Notice("test/model: estimated cost $1.50 for a full game of 150 turns.")]
    assert not server.requests


def prices_of(*players):
    notices = []
    return list(asyncio.run(price_turns(dict(enumerate(players)), 150, notices.append)).values()), notices


def test_a_high_price_is_assumed_when_none_is_listed(serve):
    server = serve(models=["test/model", model_entry("typesafe/jev-router", pricing={"prompt": "-1"})])
    specs = ("openrouter:test/model", "jev", f"local:mine@{server.url}", "cpu:easy", "agent:bot")
    prices, notices = prices_of(*(Table(spec).config for spec in specs))
    assert [each.expected_usd for each in prices] == pytest.approx([0.01, 0.0435, 0, 0, 0])
    assert [each.reserved_usd for each in prices] == pytest.approx([0.01, 0.0435, None, 0, None])
    assert notices == [Notice("No price is known for Jev Router, so a high one is assumed.")]


@pytest.mark.parametrize(
    ("settings", "expected", "reserved"),
    [
        ({}, 0.0064, 0.01),
        ({"reasoning_effort": "low"}, 0.0052, 0.01),
        ({"reasoning_effort": "max"}, 0.0194, 0.023),
        ({"reasoning_effort": "max", "max_tokens": 2000}, 0.0074, 0.011),
        ({"prompt": "x" * 3000}, 0.0065, 0.011),
    ],
)
def test_effort_and_caching_change_the_price_but_never_lower_the_reserve(serve, settings, expected, reserved):
    pricing = {"prompt": "0.000001", "completion": "0.000002", "input_cache_read": "0.0000001"}
    serve(models=[model_entry("test/model", pricing=pricing)])
    (price,), _ = prices_of(Table().config.model_copy(update={"settings": ModelSettings(**settings)}))
    assert (price.expected_usd, price.reserved_usd) == pytest.approx((expected, reserved))


def test_a_rejected_key_is_refused(serve):
    serve(key="another")
    with pytest.raises(Refused, match=r"rejected the key.*OPENROUTER_API_KEY"):
        Table().check()


def test_a_spent_key_is_refused_unless_the_model_is_free(serve):
    free = model_entry("test/model:free", pricing={"prompt": "0", "completion": "0"})
    serve(models=["test/model", free], gets={"/key": Raw({"data": {"limit_remaining": 0}})})
    Table("openrouter:test/model:free").check()
    with pytest.raises(Refused, match="no credit"):
        Table().check()


def test_a_key_that_may_run_out_is_told(serve):
    serve(gets={"/key": Raw({"data": {"limit_remaining": 0.5}})})
    table = Table()
    table.check()
    assert table.told("only $0.50 left")


@pytest.mark.parametrize(
    "model", ["anthropic/claude-sonet-5", "claude-sonnet-5", "anthropic/claude-sonnet-5:free"]
)
def test_an_unknown_model_is_refused_with_near_ones(serve, model):
    serve()
    with pytest.raises(Refused, match="Did you mean anthropic/claude-sonnet-5"):
        Table(f"openrouter:{model}").check()


@pytest.mark.parametrize("model", ["test/model:nitro", "test/model-2026", "~test/latest"])
def test_other_names_of_a_model_are_known(serve, model):
    entry = model_entry("test/model", canonical_slug="test/model-2026")
    serve(models=[entry], gets={"/model/~test/latest": Raw({"data": entry})})
    table = Table(f"openrouter:{model}")
    table.check()
    assert table.told("$1.50")


@pytest.mark.parametrize(
    "answer", [*(FAULTS[name] for name in ("404", "503", "html", "reset", "stall")), Raw([1])]
)
def test_a_check_that_cannot_be_made_warns_and_the_game_goes_on(serve, monkeypatch, answer):
    monkeypatch.setattr(preflight, "CHECK_TIMEOUT_S", 0.2)
    serve(gets={"/key": answer, "/models": answer})
    table = Table()
    assert table.play().error is None
    assert len(table.told("could not check")) == 2
    assert table.told("assumed prices")


def test_a_local_server_may_answer_to_a_name_that_it_does_not_list(serve):
    server = serve(models=["llama3.2:latest"])
    listed, unlisted = (Table(f"local:{model}@{server.url}") for model in ("llama3.2", "lama3"))
    listed.check()
    assert not any(notice.is_warning for notice in listed.notices)
    assert unlisted.play().error is None
    assert unlisted.told("Did you mean llama3.2:latest")[0].is_warning


@pytest.mark.parametrize("effort", ["max", "none"])
def test_an_effort_that_the_model_lacks_is_refused(serve, effort):
    serve(
        models=[
            model_entry("test/model", reasoning={"supported_efforts": ["low", "high"], "mandatory": True})
        ]
    )
    with pytest.raises(Refused, match="low, high"):
        Table(reasoning_effort=effort).check()


def test_a_local_server_that_will_not_list_its_models_for_the_key_still_plays(serve):
    server = serve(gets={"/models": FAULTS["401"]})
    table = Table(f"local:test/model@{server.url}")
    assert table.play().error is None
    assert table.told("HTTP 401")[0].is_warning
