from collections import Counter

import pytest

from decision_ra import Game
from decision_ra.bench import suite
from decision_ra.bench.play import play_out, play_turns, prepare, script
from decision_ra.bench.references import make_reference
from decision_ra.game.base import opponent
from decision_ra.records.log import Answer
from decision_ra.system.text import digest

POSITIONS = suite.positions("lite")


def first_of(skill, engine="lite"):
    return next(each for each in suite.positions(engine) if each.skill == skill)


def test_the_suite_cannot_change_without_a_new_version():
    fixed = [suite.positions(engine) for engine in suite.MAPS], suite.TURNS, suite.SHARES
    assert (suite.SUITE_VERSION, digest(repr(fixed))) == (1, "482865381cfe71d9")


def test_the_default_takes_at_most_600_turns_and_plays_each_skill_everywhere():
    assert len(POSITIONS) * suite.TURNS <= 600
    for skill in suite.SHARES:
        own = [each for each in POSITIONS if each.skill == skill]
        assert {each.map for each in own} == set(suite.MAPS["lite"])
        assert min(Counter(each.slot for each in own)[slot] for slot in "ab") >= 2
    assert suite.positions("lite", 1) == POSITIONS[: len(suite.RECIPES)]


@pytest.mark.parametrize("skill", ["defence", "recovery"])
def test_the_first_briefing_shows_nothing_of_the_setup_or_the_cutoff(skill):
    position = first_of(skill)
    with Game(map=position.map, seed=position.seed) as game:
        prepare(game, position)
        view = game.turns[position.slot].view
    assert view.turn == position.turn and (view.notes, view.results) == ("", ())
    assert view.seconds_left == pytest.approx((30_000 - view.tick) / 25, abs=1)
    assert not view.building_counts.keys() & set(position.own.sells)


def test_a_players_notes_do_not_steer_the_script_that_takes_over():
    def hash_after(notes):
        position = first_of("expansion")
        with Game(map=position.map, seed=position.seed) as game:
            prepare(game, position)
            sides = {position.slot: lambda *_: Answer(notes=notes), opponent(position.slot): script("idle")}
            play_turns(game, sides, position.last_turn)
            play_out(game, position)
            return game.state_hash

    assert hash_after("attacking=1 searched=1") == hash_after("")


@pytest.mark.parametrize("engine", ["lite", pytest.param("openra", marks=pytest.mark.openra)])
def test_doing_nothing_loses_a_defence_that_macro_wins(engine):
    reference = make_reference(first_of("defence", engine), engine)
    assert reference.idle < 0.2 and reference.macro > 0.6
