"""The shipped ladders, the fit that made them, and the choice of rungs."""

from collections import Counter
from itertools import pairwise
from random import Random

import numpy as np
import pytest

from decision_ra.bench.calibration import make_ladder, table_of
from decision_ra.bench.choice import Played, choose_rungs, stage_of
from decision_ra.bench.curves import STYLES, fit_curves, terms
from decision_ra.bench.free_games import Contestant, read_games
from decision_ra.commander import INTERFACE_VERSION
from decision_ra.ratings.ladder import SHIPPED_FOLDER, describe_level, require_shipped
from decision_ra.records.folder import read_record
from decision_ra.records.ladder import MAPS, Ladder, Rung
from tests.bench.helpers import LADDER, rung_near


@pytest.fixture(params=MAPS)
def ladder(request):
    return read_record(SHIPPED_FOLDER / f"{request.param}-1.json", Ladder)


def test_it_reaches_from_idle_to_the_expert_from_40_percent_down_without_a_gap(ladder):
    assert (ladder.rungs[0].name, ladder.rungs[-1].name) == (
        "rung script:idle",
        "rung script:expert (player at 40% handicap)",
    )
    assert all(0 <= upper.rating - lower.rating <= 250 for lower, upper in pairwise(ladder.rungs))
    (anchor,) = (rung for rung in ladder.rungs if rung.id == Rung(opponent="script:macro").id)
    assert (anchor.rating, anchor.deviation) == (2000, 0)


def test_each_level_has_several_styles_and_only_the_lowest_have_a_cpu(ladder):
    lowest, highest = ladder.rungs[1].rating, ladder.rungs[-1].rating
    # On OpenRA no script is as weak as the lowest rungs.
    for rating in range(-450 if ladder.engine.name == "openra" else lowest + 250, highest, 50):
        assert len({rung.opponent for rung in ladder.rungs if abs(rung.rating - rating) <= 250}) >= 2, rating
    cpus = [rung.rating for rung in ladder.rungs if rung.opponent.startswith("cpu:")]
    assert max(cpus) < 1000


def test_more_handicap_on_the_opponent_is_easier_and_more_on_the_player_is_harder(ladder):
    for style in STYLES:
        edges = [rung.player_handicap - rung.handicap for rung in ladder.rungs if rung.opponent == style]
        assert edges == sorted(edges), style


def test_its_ratings_are_those_of_its_games(ladder):
    again = make_ladder(read_games(table_of(ladder.engine.name)), ladder.engine)
    assert again.games == ladder.games and [each.id for each in again.rungs] == [
        each.id for each in ladder.rungs
    ]
    for found, shipped in zip(again.rungs, ladder.rungs, strict=True):
        assert (found.rating, found.deviation) == pytest.approx((shipped.rating, shipped.deviation), abs=2)


def test_the_official_openra_with_real_art_gets_the_shipped_ladder():
    shipped = read_record(SHIPPED_FOLDER / "openra-1.json", Ladder)
    official = {"version": "release-20231010", "art": "real", "rules_hash": "other"}
    assert require_shipped(shipped.engine.model_copy(update=official), INTERFACE_VERSION) == shipped


def test_the_curves_recover_known_strengths_within_their_errors():
    def truth(side):
        own = {"script:macro": 2000, "script:expert": 2450, "script:rush": 1850, "cpu:beginner": 200}
        return own.get(side.spec, 1400) - 22 * side.handicap - 18 * side.passes

    random = Random(1)
    games = [
        game._replace(points=random.random() < 1 / (1 + 10 ** ((truth(game.b) - truth(game.a)) / 400)))
        for game in read_games(table_of("lite"))
    ]
    figures, covariance = fit_curves(games)
    for side in (Contestant(style, handicap) for style in STYLES for handicap in (5, 30, 60)):
        deviation = np.sqrt(terms(side) @ covariance @ terms(side))
        assert abs(terms(side) @ figures - truth(side)) < 3 * deviation
        assert deviation < 400 or side.spec == "cpu:beginner"


def climb(wins, games):
    played = []
    while len(played) < games:
        chosen = choose_rungs(LADDER, played, len(stage_of(len(played) + 1)))
        played += [Played(rung, wins(rung)) for rung in chosen]
    return [game.rung for game in played]


def test_six_games_reach_either_end():
    assert climb(lambda rung: True, 6)[-1] == LADDER.rungs[-1]
    assert LADDER.rungs[0] in climb(lambda rung: False, 6)


@pytest.mark.parametrize("strength", [300, 1200, 2000, 2700])
def test_the_rungs_close_in_on_a_player_and_take_the_styles_in_turn(strength):
    rungs = climb(lambda rung: rung.rating < strength, 17)
    assert all(abs(rung.rating - strength) < 400 for rung in rungs[5:])
    uses = Counter(rung.opponent for rung in rungs)
    assert len(uses) >= 3 and max(uses.values()) <= 7


def test_the_first_six_games_come_singly_and_later_ones_together():
    assert [len(stage_of(number)) for number in range(1, 9)] == [1] * 6 + [2, 2]
    assert all(stage_of(stage_of(number).stop).start == stage_of(number).stop for number in range(1, 200))


def test_a_rating_is_put_into_words():
    low = next(rung for rung in LADDER.rungs if (rung.opponent, rung.handicap) == ("script:macro", 15))
    assert describe_level(LADDER, low.rating, 0) == "about as strong as script:macro with a 15% handicap"
    assert describe_level(LADDER, 2000, 0) == "about as strong as script:macro"
    high = rung_near(LADDER.rungs[-1].rating - 300, "script:expert")
    assert describe_level(LADDER, high.rating, 0).endswith(f"script:expert from {high.player_handicap}% down")
