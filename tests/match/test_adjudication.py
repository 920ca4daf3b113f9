import json
import shutil
from pathlib import Path

import pytest

from decision_ra import Game, Refused
from decision_ra.game.adjudication import RULES, Adjudicator
from decision_ra.game.standing import Standing, Stats
from decision_ra.game.win_probability import WEIGHTS
from decision_ra.match.audit.game import audit_game
from decision_ra.players.agent.messages import GameFinished
from decision_ra.records.folder import GameFolder
from tests.support.games import play, read, resume, story

CAP = 6000
GAME = GameFolder(Path("game"))
LAX_RULE = RULES[-1].model_copy(update={"probability": 0.5, "turns": 1})


def play_to_adjudication(out="game"):
    return play("script:greedy", out=out, engine="lite", max_ticks=CAP, adjudicate=True)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    out = tmp_path_factory.mktemp("adjudication") / "game"
    play_to_adjudication(out)
    return out


@pytest.fixture
def result(played):
    shutil.copytree(played, "game")
    return GAME.read_result()


def edit_config(**fields):
    GAME.config.write_text(json.dumps(read("runtime_config.json") | fields))


def finish(game):
    while game.verdict is None:
        game.step()
    return game.verdict.end_reason, game.tick


def test_the_rule_for_new_games_was_tuned_for_the_weights_in_use():
    assert RULES[-1].weights == WEIGHTS, "Add a rule to RULES: python -m studies.tune_adjudication --tune"


@pytest.mark.parametrize(
    ("leaders", "winner"), [("aaa", "a"), ("aabbb", "b"), ("aa-aa", None), ("abab", None), ("---", None)]
)
def test_one_side_must_stay_far_ahead_for_three_turns_in_a_row(leaders, winner):
    adjudicator = Adjudicator(RULES[0], 30_000, 0)
    *earlier, last = [
        adjudicator.judge(Standing(tick=9000, stats=stats, state_hash=""))
        for leader in leaders
        for stats in [{slot: Stats(value_destroyed=50_000 * (slot == leader)) for slot in "ab"}]
    ]
    assert (any(earlier), last and last.winner_slot) == (False, winner)


def test_an_adjudicated_game_is_a_valid_win_that_says_how(result):
    assert (result.winner_slot, result.end_reason) == ("a", "adjudication") and result.end_tick < CAP
    assert read("validation_report.json")["passed"]
    assert all("wins by adjudication" in path.read_text() for path in (GAME.summary, GAME.report))


def test_an_agent_is_told_that_the_game_was_adjudicated(result):
    told = GameFinished.of(result, "b")
    assert (told.outcome, told.end_reason) == ("lost", "adjudication")


def test_a_later_release_with_another_rule_resumes_forks_and_verifies_it(result, monkeypatch):
    later = (*RULES, LAX_RULE.model_copy(update={"weights": (9,) * 6}))
    for module in ("match.plan", "match.audit.game"):
        monkeypatch.setattr(f"decision_ra.{module}.RULES", later)
    assert audit_game(GAME.path).outcome == "verified"
    with Game("script:greedy", "script:idle", fork_from="game", turn=result.players["a"].turns) as fork:
        assert finish(fork) == ("adjudication", result.end_tick)
    before = story()
    GAME.result.unlink()
    with pytest.raises(Refused, match="began with the option --adjudicate, not --no-adjudicate"):
        resume(adjudicate=False)
    resume()
    assert story() == before


def test_a_fork_plays_it_out_or_gives_a_replacement_its_three_turns(result):
    turn = result.players["a"].turns + 1
    with Game("script:greedy", "script:idle", fork_from="game", turn=turn, adjudicate=False) as fork:
        assert finish(fork) == ("score", CAP)
    with Game("script:greedy", "script:rush", fork_from="game", turn=turn) as fork:
        assert finish(fork) == ("adjudication", result.end_tick + 3 * 200)


def test_an_adjudication_without_a_rule_fails_the_audit(result):
    edit_config(adjudication=None)
    assert "when the game has not ended" in audit_game(GAME.path).differences[0]


def test_an_adjudication_by_a_rule_of_ones_own_is_never_verified(monkeypatch):
    monkeypatch.setattr("decision_ra.match.plan.RULES", (LAX_RULE,))
    assert play_to_adjudication().end_reason == "adjudication"
    (difference,) = audit_game(GAME.path).differences
    assert "not that of any release" in difference
    edit_config(version="99.0")
    assert audit_game(GAME.path).outcome == "unknown"
