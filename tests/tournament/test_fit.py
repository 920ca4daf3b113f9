"""scipy and choix take a second to import, so only the worker that runs their tests does that."""

import itertools
import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from decision_ra.ratings.fit import ELO_PER_LOGIT, Fit, Pair, fit
from decision_ra.ratings.simulate import Assumptions, expected_half_width, simulate


def estimate(players, pairs):
    return Fit(players, pairs).ratings()


def lead(won, split, lost, **options):
    """The difference between two players, from the numbers of their pairs."""
    pairs = [Pair(0, 1, 2, 0)] * won + [Pair(0, 1, 1, 1)] * split + [Pair(0, 1, 0, 2)] * lost
    return Fit(2, pairs, **options).differences([(0, 1)])[0]


def round_robin(players, rounds):
    return list(itertools.combinations(range(players), 2)) * rounds


def random_pairs(players, rounds, seed):
    draw = random.Random(seed)
    pairs = []
    for one, other in round_robin(players, rounds):
        points = sum(draw.random() < 1 / (1 + math.exp((other - one) / 3)) for _ in range(2))
        pairs.append(Pair(one, other, points, 2 - points))
    return pairs


def win_table(players, pairs):
    wins = np.zeros((players, players))
    for pair in pairs:
        wins[pair.first, pair.second] += pair.first_points
        wins[pair.second, pair.first] += pair.second_points
    return wins


@pytest.mark.parametrize("players", [2, 3, 8])
def test_the_fit_equals_that_of_choix(players):
    import choix

    wins = win_table(players, random_pairs(players, 10, seed=players))
    expected = choix.ilsr_pairwise_dense(wins, tol=1e-12)
    assert fit(wins, np.zeros(players)) == pytest.approx(expected - expected.mean(), abs=1e-8)


def test_ratings_are_those_of_choix_with_one_virtual_draw_a_player():
    import choix

    pairs = random_pairs(8, 4, seed=1)
    wins = win_table(8, pairs) + (1 - np.eye(8)) * 0.5 / 7
    expected = 1500 + ELO_PER_LOGIT * choix.ilsr_pairwise_dense(wins, tol=1e-12)
    assert [found.rating for found in estimate(8, pairs)] == pytest.approx(expected, abs=1e-4)


def test_ten_to_one_odds_are_400_points():
    first, second = estimate(2, [Pair(0, 1, 2, 0)] * 10_000 + [Pair(0, 1, 0, 2)] * 1000)
    assert first.rating - second.rating == pytest.approx(400, abs=0.1)


def test_a_clean_sweep_has_a_wide_interval_that_rises_with_the_evidence():
    winners = [estimate(2, [Pair(0, 1, 2, 0)] * pairs)[0] for pairs in (1, 10, 1000)]
    assert all(found.low + 100 < found.rating < found.high - 100 < 4000 for found in winners)
    assert winners[0].low < 1500 < winners[1].low < winners[2].low


def test_a_pair_counts_as_a_whole():
    """Forty wins in eighty games say less if they came two by two than if each pair was split."""
    split = estimate(2, [Pair(0, 1, 1, 1)] * 40)[0]
    swept = estimate(2, [Pair(0, 1, 2, 0), Pair(0, 1, 0, 2)] * 20)[0]
    assert 0 < 3 * (split.high - split.low) < swept.high - swept.low


def test_neither_the_numbering_nor_the_order_matters():
    pairs = random_pairs(5, 5, seed=3)
    numbers = [3, 0, 4, 1, 2]
    before = estimate(5, pairs)
    after = estimate(
        5, [Pair(numbers[one], numbers[other], *points) for one, other, *points in reversed(pairs)]
    )
    assert np.array([after[number] for number in numbers]) == pytest.approx(np.array(before), abs=1e-3)


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.sampled_from([0, 0.5, 1, 2]), st.sampled_from([1, 3, 300])), min_size=1, max_size=9)
)
def test_any_chain_of_results_gives_finite_ordered_figures(links):
    pairs = [Pair(n, n + 1, won, 2 - won) for n, (won, count) in enumerate(links) for _ in range(count)]
    found = estimate(len(links) + 1, pairs)
    assert all(-math.inf < each.low < each.rating < each.high < math.inf for each in found)
    for n, (won, count) in enumerate(links):
        assert np.sign(round(found[n].rating - found[n + 1].rating, 3)) == np.sign(won - 1), count


def test_intervals_hold_the_true_rating_about_95_times_in_100():
    assumed = Assumptions(spread=150, west_edge=50, repeat_chance=0.3)
    for trial in simulate(round_robin(6, 4), assumed, 300):
        assert 0.91 <= trial.coverage <= 0.985


def test_a_newcomers_intervals_hold_even_if_each_pair_is_one_game_played_twice():
    meetings = round_robin(4, 3) + [(veteran, 4) for veteran in range(3)]
    for trial in simulate(meetings, Assumptions(spread=150, repeat_chance=1), 200):
        assert trial.coverage >= 0.93


def test_three_split_pairs_are_no_surer_than_six_coin_tosses():
    from scipy import stats

    share = stats.binomtest(3, 6).proportion_ci(method="wilson").high
    assert 1 < lead(0, 3, 0).high / (ELO_PER_LOGIT * math.log(share / (1 - share))) < 1.25


def test_a_sweep_needs_more_pairs_if_results_decide_when_to_stop():
    assert lead(4, 0, 0).low < 0 < lead(5, 0, 0).low
    assert lead(6, 0, 0, is_sequential=True).low < 0 < lead(7, 0, 0, is_sequential=True).low


def test_both_ends_of_an_interval_are_equally_likely_when_the_other_players_are_fitted_again():
    from scipy import optimize, stats

    pairs = [Pair(0, 1, 2, 0)] * 10 + [Pair(1, 2, 1, 1), Pair(2, 3, 2, 0), Pair(1, 3, 1, 1)]
    wins = win_table(4, pairs)
    wins += (wins + wins.T > 0) * 0.5 / np.minimum.outer([1, 3, 2, 2], [1, 3, 2, 2])

    def misfit(free, gap):
        strengths = np.array([gap / ELO_PER_LOGIT, free[0], 0, free[1]])
        return (wins * np.logaddexp(0, strengths - strengths[:, None])).sum()

    (found,) = Fit(4, pairs).differences([(0, 2)])
    best, low, high = (optimize.minimize(misfit, [0, 0], args=(gap,)).fun for gap in found)
    assert low == pytest.approx(high, abs=1e-3)
    assert 2 * (low - best) > stats.chi2.ppf(0.95, 1)


def test_four_times_the_games_halve_the_expected_interval():
    few, many = (expected_half_width(round_robin(4, rounds)) for rounds in (10, 40))
    assert few / many == pytest.approx(2, abs=0.2)
    assert expected_half_width(round_robin(4, 10), is_sequential=True) > few
    assert expected_half_width([]) is expected_half_width([(0, 1), (2, 3)]) is None
