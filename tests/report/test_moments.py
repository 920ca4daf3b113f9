"""Fights, swings and the win probability. No test here depends on the fitted coefficients."""

import json
import shutil
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from decision_ra.match.audit.findings import Audit
from decision_ra.match.audit.records import check_metrics
from decision_ra.records.config import Limits, SeatedPlayer
from decision_ra.records.folder import write_record
from decision_ra.results import history
from decision_ra.results.history import PublicGame, read_game
from decision_ra.results.metrics import build_metrics
from decision_ra.results.moments import (
    LONGEST_FIGHT_TURNS,
    find_deciding_swing,
    find_fights,
    find_swings,
    turns_until_decided,
)
from decision_ra.results.report import fork_command
from tests.report.made_up import game_with
from tests.support.games import ROOT
from tests.support.written import write_game


def spans(moments):
    return [(moment.first_turn, moment.last_turn) for moment in moments]


def test_a_fight_gives_both_sides_losses_and_who_came_off_better():
    game = game_with([(0, 100), (500, 1500), (0, 500), (0, 1000), (0, 0)], [0.5, 0.5, 0.6, 0.6, 0.75, 0.8])
    assert [fight.model_dump() for fight in find_fights(game)] == [
        {
            **{"first_turn": 2, "last_turn": 4, "start_tick": 201, "end_tick": 801, "winner_slot": "a"},
            "players": {
                "a": {
                    "value_lost": 500,
                    "units_lost": 5,
                    "buildings_lost": 0,
                    "win_probability_change": 0.25,
                },
                "b": {
                    "value_lost": 3000,
                    "units_lost": 30,
                    "buildings_lost": 1,
                    "win_probability_change": -0.25,
                },
            },
        }
    ]
    assert find_fights(game_with([(1000, 1100)]))[0].winner_slot is None


def test_a_skirmish_is_not_a_fight():
    assert find_fights(game_with([(300, 600)])) == find_fights(game_with([(1100, 0)], assets=40_000)) == []


def test_a_quiet_turn_separates_two_engagements():
    clash, quiet = [(900, 900)], [(0, 100)]
    fights = find_fights(game_with(clash * 3 + quiet + clash * 2 + quiet * 5 + clash * 2))
    assert spans(fights) == [(1, 3), (5, 6), (12, 13)]


def test_a_twelve_minute_siege_is_a_few_fights():
    fights = find_fights(game_with([(900, 600)] * 90))
    assert 6 <= len(fights) <= 9
    assert sum(fight.value_lost for fight in fights) == 90 * 1500


@given(st.lists(st.sampled_from([0, 0, 100, 900, 7000]), max_size=60))
def test_fights_never_overlap_and_count_what_was_lost(losses):
    fights = find_fights(game_with([(lost, 0) for lost in losses]))
    assert all(one.last_turn < other.first_turn for one, other in pairwise(fights))
    for fight in fights:
        assert 0 <= fight.last_turn - fight.first_turn < LONGEST_FIGHT_TURNS
        assert fight.value_lost == sum(losses[fight.first_turn - 1 : fight.last_turn])
    assert sum(losses[first - 1 : last].count(7000) for first, last in spans(fights)) == losses.count(7000)


def test_swings_leave_out_flat_turns_small_changes_and_the_verdict():
    chances = [0.5, 0.501, 0.6, 0.8, 0.801, 0.8, 0.35, 0.35, 0.4, 1]
    swings = find_swings(game_with(chances=chances, is_decided=True))
    assert spans(swings) == [(2, 3), (6, 6)]
    assert [(swing.slot, swing.after) for swing in swings] == [("a", 0.8), ("b", 0.65)]
    assert spans(find_swings(game_with(chances=chances, is_decided=True, first_turn=5))) == [(6, 6)]


def test_a_spike_is_not_a_swing():
    assert find_swings(game_with(chances=[0.5, 0.5, 0.5, 0.9, 0.9, 0.5, 0.5, 0.5])) == []


@pytest.mark.parametrize(
    ("chances", "expected"),
    [
        ([0.5, 0.45, 0.9, 0.45, 0.45, 0.6, 0.75, 0.76, 1], ("a", 5, 6)),  # The larger rise was given back.
        ([0.56, 0.81, 0.8, 0.3, 0.29, 0], ("b", 3, 3)),
        ([0.5, 0.6, 0.6, 0.6, 1], ("a", 1, 1)),
        ([0.5, 0.2, 0.2, 0.2, 1], ("a", 4, 4)),
        ([0.5, 0.9, 0.9, 0.5], None),
    ],
)
def test_the_deciding_swing_is_the_winners_rise_that_lasted(chances, expected):
    swing = find_deciding_swing(game_with(chances=chances, is_decided=True))
    assert (swing and (swing.slot, swing.first_turn, swing.last_turn)) == expected


def test_a_game_is_not_decided_by_a_lead_that_is_lost_again():
    assert turns_until_decided(game_with(chances=[0.5, 0.99, 0.7, 0.96, 0.93, 1], is_decided=True)) == 3


@pytest.mark.parametrize(("winner", "last"), [("a", [1, 0]), ("b", [0, 1]), (None, [0.5, 0.5])])
def test_win_probabilities_sum_to_one_and_end_on_the_verdict(tmp_path, winner, last):
    a, b = build_metrics(read_game(write_game(tmp_path, winner=winner).path)).players.values()
    sums = [
        one.win_probability + other.win_probability for one, other in zip(a.series, b.series, strict=True)
    ]
    assert sums == pytest.approx([1] * 30)
    assert a.series[-1].win_probability > 0.5
    assert [a.final_win_probability, b.final_win_probability] == last


def audited(path):
    audit = Audit(path)
    check_metrics(read_game(path), audit)
    return audit


def test_metrics_verify_after_a_refit_but_not_after_an_edit(tmp_path, monkeypatch):
    folder = write_game(tmp_path)
    write_record(folder.metrics, build_metrics(read_game(tmp_path)))
    assert audited(tmp_path).differences == audited(tmp_path).unchecked == []

    monkeypatch.setattr(history, "win_probability", lambda *_: 0.25)
    audit = audited(tmp_path)
    assert audit.differences == [] and "win probabilities" in audit.unchecked[0]

    written = folder.metrics.read_text()
    for field in ("win_probability", "income"):
        metrics = json.loads(written)
        metrics["players"]["a"]["series"][3][field] = 1
        folder.metrics.write_text(json.dumps(metrics))
        assert any(f"players.a.series.3.{field} is 1" in each for each in audited(tmp_path).differences)


def test_metrics_without_estimates_verify():
    audit = audited(Path(shutil.copytree(ROOT / "tests/fixtures/game-v1", "game")))
    assert (audit.differences, audit.unchecked, audit.checked) == ([], [], ["metrics.json"])


def test_a_fork_command_is_harmless_and_keeps_the_cost_cap(tmp_path):
    write_game(tmp_path, turns=1, game_id="/a b;$(c)\n'd", limits=Limits(max_cost=2.5))
    command = fork_command(PublicGame(tmp_path), 7)
    assert command == "run-match --from . --turn 7 --out ../-a-b-c-d-turn-7 --max-cost 2.5"


@pytest.mark.parametrize(
    ("player", "is_offered"),
    [
        ({"kind": "python", "command": ("bot.py", "Bot")}, True),
        ({"kind": "python"}, False),
        ({"kind": "remote"}, False),
        ({"kind": "cpu", "level": "easy"}, False),
    ],
)
def test_a_fork_command_is_offered_only_where_it_works(tmp_path, player, is_offered):
    write_game(tmp_path, SeatedPlayer(spec="", name="Ann", **player), turns=1, cpu="b")
    assert bool(fork_command(PublicGame(tmp_path), 1)) == is_offered
