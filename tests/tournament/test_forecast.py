import re

import pytest

from decision_ra.cli.forecast_display import show_forecast
from tests.support.chat_server import ChatServer
from tests.support.written import TURNS, write_result
from tests.tournament.helpers import OUT, options, saved

FREE = ["cpu:beginner", "cpu:easy", "cpu:medium", "cpu:normal", "script:idle", "script:rush", "script:macro"]
MODELS = ["openrouter:test/a|a", "openrouter:test/b|b"]


@pytest.fixture
def server(monkeypatch):
    with ChatServer(models=["test/a", "test/b", "test/c"]) as server:
        monkeypatch.setenv("OPENROUTER_BASE_URL", server.url)
        monkeypatch.setenv("OPENROUTER_API_KEY", "sk-or-test-key")
        yield server


@pytest.fixture
def dry_run(capsys):
    def printed(*players, **given):
        show_forecast(options(*players, **{"max_ticks": 30_000} | given))
        return capsys.readouterr().out

    return printed


def half_width(printed):
    return int(re.search(r"±(\d+) Elo", printed)[1])


def test_a_dry_run_leads_with_the_cost_and_the_interval(server, dry_run):
    printed = dry_run("openrouter:test/a", *FREE, rounds=4)
    outline, cost, interval, bench, *_ = printed.splitlines()
    assert outline.startswith("8 players, 4 rounds, 224 games")
    assert "Estimated cost: $84.00" in cost  # 56 games of 150 turns at $0.01.
    assert 75 <= half_width(interval) <= 105
    assert "would cost $9.00 for the same players, at 6 whole games each" in bench
    assert len(re.findall(r"^\[r0", printed, re.MULTILINE)) == 224
    assert (server.requests, OUT.exists()) == ([], False)


def test_the_interval_is_that_of_the_games_that_the_budget_buys(server, dry_run):
    printed = dry_run(*MODELS, rounds=24, max_cost=31)
    assert "enough for 10 of the 48 games" in printed and printed.count("(over the budget)") == 38
    assert half_width(printed) == half_width(dry_run(*MODELS, rounds=5))


def test_a_budget_that_leaves_a_player_out_promises_no_interval(server, dry_run):
    printed = dry_run(*MODELS, "openrouter:test/c", max_cost=7)
    assert "enough for 2 of the 6 games" in printed and "too few" in printed and "Elo" not in printed


def test_a_dry_run_needs_no_key(dry_run):
    printed = dry_run("sonnet5", "jev")
    assert "Estimated cost: $24.09" in printed
    assert (
        "$11.04 for 300 turns, at the preset's price, assuming 3,000 output tokens a turn at high" in printed
    )
    assert "No price is known for Jev Router" in printed
    assert "Add --engine lite" in printed


def test_games_in_the_folder_give_the_price_and_settle_the_engine(server, dry_run):
    saved(*MODELS, max_ticks=TURNS * 200, engine="lite")
    write_result(OUT / "games/r01_a_vs_b", "a", "b", costs=(2, 9))
    write_result(OUT / "games/r01_b_vs_a", "b", "a", costs=(9, 4))
    printed = dry_run("openrouter:test/c|c", anchor=MODELS[0], max_ticks=None)
    assert "a: $6.00 for 200 turns, measured in 2 finished games" in printed
    assert "c: $2.00 for 200 turns, at its listed price" in printed
    assert "--engine" not in printed
