from pathlib import Path

import pytest

from decision_ra import play_match
from decision_ra.game.standing import Standing, Stats, by_losses, by_score
from tests.support.chat_server import ChatServer
from tests.support.games import ENGINES, local, play, read, rows


class Says:
    def __init__(self, by_turn):
        self.by_turn = by_turn

    def decide(self, turn):
        return {"commands": self.by_turn.get(turn.turn, [])}


SURRENDER = [{"type": "surrender"}]
OPENING = [{"type": "deploy", "units": "mcv"}, {"type": "build", "item": "powr"}]


def assert_explained(reason):
    for name in ("report.html", "summary.md"):
        assert reason in Path("game", name).read_text(encoding="utf-8")


@pytest.mark.parametrize("engine", ENGINES)
def test_idle_players_draw_and_that_is_valid(engine):
    result = play(engine=engine)
    assert (result.winner, result.winner_slot, result.end_reason) == (None, None, "draw")
    validation = read("validation_report.json")
    assert validation["passed"] and "has_winner" not in validation["checks"]
    assert validation["skipped"] == ["has_winner", "video_rendered", "video_complete"]


@pytest.mark.parametrize("engine", ENGINES)
def test_the_cap_goes_to_the_higher_score_and_the_loser_keeps_its_stats(engine):
    result = play("script:idle", Says({1: OPENING}), engine=engine, max_ticks=700)
    assert (result.winner_slot, result.end_reason, result.end_tick) == ("b", "score", 700)
    assert 0 < result.players["a"].assets_value < result.players["b"].assets_value


@pytest.mark.parametrize("engine", ENGINES)
def test_a_surrender_loses_even_when_ahead(engine):
    result = play(Says({1: OPENING, 4: SURRENDER}), engine=engine, max_ticks=3000)
    assert (result.winner_slot, result.end_reason, result.end_tick) == ("b", "surrender", 601)
    assert result.players["a"].score > result.players["b"].score


@pytest.mark.parametrize("engine", ENGINES)
def test_two_surrenders_at_once_go_to_the_score(engine):
    result = play(Says({4: SURRENDER}), Says({1: OPENING, 4: SURRENDER}), engine=engine, max_ticks=3000)
    assert (result.winner_slot, result.end_reason) == ("b", "score")


@pytest.mark.parametrize("engine", ENGINES)
def test_a_side_without_buildings_is_eliminated(engine):
    seller = Says({1: OPENING[:1], 2: [{"type": "sell", "units": "fact"}]})
    result = play(seller, engine=engine, max_ticks=3000)
    assert (result.winner_slot, result.end_reason) == ("b", "elimination")
    assert 201 < result.end_tick < 401


def test_a_win_with_equal_scores_is_called_a_tie_break():
    result = play(Says({1: OPENING}), max_ticks=100)
    assert result.players["a"].score == result.players["b"].score
    assert (result.end_reason, result.headline()) == ("score", "script:idle wins on a tie-break")
    assert_explained("The scores were equal, and script:idle had more credits: 5,000 against ")


def test_ten_unreadable_turns_in_a_row_forfeit():
    with ChatServer("I pass.") as server:
        result = play(local(server), max_ticks=5000)
    assert (result.winner_slot, result.end_reason, result.end_tick) == ("b", "forfeit", 1801)
    assert len(server.requests) == 20
    assert [row["error"] for row in rows(slot="a")] == ["unreadable"] * 10
    assert_explained("test/model failed 10 turns in a row. The reply could not be read")


def test_a_forks_new_player_answers_only_for_its_own_failed_turns():
    with ChatServer("I pass.") as server:
        play(local(server), out="source", max_ticks=2601)
        play_match(local(server, "test/other"), fork_from="source", turn=3, out="game", video=False)
    assert_explained("test/other failed 10 turns in a row.")


def test_a_good_turn_starts_the_count_again():
    with ChatServer(faults=["prose"] * 18 + [None] + ["prose"] * 4) as server:
        result = play(local(server), max_ticks=2500)
    assert (result.end_tick, result.players["a"].failed_turns) == (2500, 11)


def standing(a, b):
    return Standing(tick=1, stats={"a": Stats(**a), "b": Stats(**b)}, state_hash="")


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ({"assets_value": 11}, {"value_destroyed": 10, "credits": 99}),
        ({"value_destroyed": 10}, {"assets_value": 10, "credits": 99}),
        ({"credits": 1}, {}),
    ],
)
def test_ties_go_to_value_destroyed_then_credits_and_never_to_a_slot(better, worse):
    assert by_score(standing(better, worse)).winner_slot == "a"
    assert by_score(standing(worse, better)).winner_slot == "b"
    assert by_losses(standing(better, better), {"a": "elimination", "b": "elimination"}).end_reason == "draw"
