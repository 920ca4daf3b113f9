"""Games against rungs and games between players, in one fit."""

import math
from pathlib import Path

import pytest

from decision_ra.errors import Refused
from decision_ra.ratings.rate import rate
from decision_ra.ratings.verdict import describe_best
from decision_ra.records.config import Limits
from tests.bench.helpers import GAMES, LADDER, rung_near, seated, write_bench, write_meeting
from tests.support import written

MACRO = rung_near(2000, "script:macro")
LOW, HIGH = rung_near(600, "script:rush"), rung_near(3000, "script:expert")


def rated(**options):
    ratings = rate([GAMES], Path("out"), **options)
    return ratings, {player.name: player for player in ratings.players}


def test_players_who_never_met_stand_on_one_scale_whichever_side_had_the_handicap():
    write_bench("Ann", HIGH, "wl")
    write_bench("Ann", HIGH, "lw", slot="b")
    write_bench("Bob", LOW, "wlwl")
    ratings, players = rated()
    assert HIGH.player_handicap and LOW.handicap and ratings.connected
    assert {name: each.rating for name, each in players.items()} == {"Ann": HIGH.rating, "Bob": LOW.rating}
    assert (players["Ann"].games, players["Ann"].handicap, players["Ann"].rank) == (4, 0, 1)
    assert [rung.name for rung in ratings.ladder.rungs.values()] == [HIGH.name, LOW.name]
    assert describe_best(ratings, 1).startswith("Ann is the best player here: the 8 rated games show")


def test_a_rating_does_not_move_when_others_meet_the_same_rungs():
    write_bench("Ann", MACRO, "wwl")
    write_bench("Ann", HIGH, "l")
    before = rated()[1]["Ann"]
    write_bench("Bob", MACRO, "llllw")
    write_bench("Cy", HIGH, "ww")
    after = rated()[1]["Ann"]
    assert (after.rating, after.low, after.high) == pytest.approx(
        (before.rating, before.low, before.high), abs=1
    )


def test_a_game_between_two_players_sharpens_both_and_brings_a_third_onto_the_scale():
    for name in ("Ann", "Bob"):
        write_bench(name, MACRO, "wlwl")
    before = rated()[1]
    for winner in "abab":
        write_meeting("Ann", "Bob", winner)
    after = rated()[1]
    assert all(after[name].high - after[name].low < before[name].high - before[name].low for name in before)
    for winner in "ab":
        write_meeting("Cy", "Bob", winner)
    assert rated()[1]["Cy"].rating == 2000


def test_the_calibrations_error_widens_a_rating_and_cancels_in_a_difference():
    for name, rung in (("Ann", HIGH), ("Bob", HIGH), ("Cy", MACRO), ("Di", MACRO)):
        write_bench(name, rung, "wl" * 5)
    ratings, players = rated()
    exact, wider = (players[name].high - players[name].rating for name in ("Cy", "Ann"))
    assert HIGH.deviation > 100 and wider == pytest.approx(math.hypot(exact, 1.96 * HIGH.deviation), abs=1)
    reach = {frozenset((pair.a, pair.b)): pair.high - pair.difference for pair in ratings.pairs}
    alike = reach[frozenset(("Cy", "Di"))]
    assert reach[frozenset(("Ann", "Bob"))] == pytest.approx(alike, abs=1)
    assert reach[frozenset(("Ann", "Cy"))] == pytest.approx(math.hypot(alike, 1.96 * HIGH.deviation), abs=1)


def test_a_player_beyond_either_end_is_told_so():
    write_bench("Ann", LADDER.rungs[-1], "www")
    write_bench("Bob", LADDER.rungs[0], "dd")
    write_bench("Cy", LOW, "ww")
    _, players = rated()
    assert [players[name].beyond_ladder for name in ("Ann", "Bob", "Cy")] == [1, -1, 0]
    assert "beyond the top" in players["Ann"].level and "no stronger than script:idle" in players["Bob"].level


def test_a_script_is_a_fixed_point_in_a_tournament_and_is_measured_when_it_is_benched():
    for winner in "aaab":
        write_meeting("Ann", seated("script:macro"), winner)
    ratings, players = rated()
    assert players["script:macro"].rating == 2000 < players["Ann"].rating
    assert ratings.ladder.players == ["script:macro"]
    write_bench(seated("script:macro"), MACRO, "wlll")
    ratings, players = rated()
    assert players["script:macro"].rating < 1900 and not (ratings.ladder.players or ratings.left_out)


@pytest.mark.parametrize(
    ("west", "settings"),
    [
        (seated("script:rush"), {}),
        ("Ann", {"limits": Limits(max_ticks=9000)}),
        ("Ann", {"interface_version": 2}),
    ],
)
def test_built_in_players_among_themselves_and_games_on_other_terms_keep_a_mean_of_1500(west, settings):
    for winner in "ab":
        write_meeting(west, seated("script:macro"), winner, **settings)
    ratings, players = rated()
    assert not ratings.ladder and [each.rating for each in players.values()] == [1500, 1500]


def test_a_pin_replaces_the_ladder_unless_there_are_games_of_a_bench():
    for winner in "ab":
        write_meeting("Ann", seated("script:macro"), winner)
    ratings, players = rated(pins=["Ann=1000"])
    assert not ratings.ladder and players["script:macro"].rating == 1000
    write_bench("Bob", LOW, "wl")
    _, players = rated(pins=["Ann=1000"])
    assert [players[name].rating for name in ("Ann", "Bob", "script:macro")] == [1000, LOW.rating, 2000]
    with pytest.raises(Refused, match="not among the rated players"):
        rated(pins=[f"{LOW.name}=0"])


def test_the_time_outs_of_a_suspended_game_count_for_the_player_without_its_handicap():
    write_bench("Ann", HIGH, "wl")
    write_bench("Ann", HIGH, "l", write=written.write_game, finished=False, turns=7)
    assert rated()[1]["Ann"].turns == 2 * written.TURNS + 7
