import pytest
from hypothesis import given
from hypothesis import strategies as st

from decision_ra.game.standing import Stats
from decision_ra.game.win_probability import win_probability

AMOUNT = st.integers(0, 10**7)
STATS = st.builds(
    lambda base, army, **rest: Stats(assets_value=base + army, army_value=army, **rest),
    AMOUNT,
    AMOUNT,
    value_destroyed=AMOUNT,
    harvesters=st.integers(0, 50),
)
TICK = st.integers(0, 30_000)


@given(STATS, STATS, TICK, st.integers(-95, 95))
def test_the_sides_chances_sum_to_one(own, other, tick, edge):
    chance = win_probability(own, other, tick, 30_000, edge)
    assert 0 < chance < 1 and chance + win_probability(other, own, tick, 30_000, -edge) == pytest.approx(1)


@given(STATS, STATS, TICK, st.sampled_from([(), ("army_value",)]))
def test_owning_more_never_lowers_the_chance(own, other, tick, also):
    richer = own.model_copy(update={name: getattr(own, name) + 500 for name in ("assets_value", *also)})
    assert win_probability(richer, other, tick, 30_000, 0) >= win_probability(own, other, tick, 30_000, 0)


def test_an_army_counts_while_there_is_time_and_the_score_at_the_end():
    builder, soldier = Stats(assets_value=30_000), Stats(assets_value=27_000, army_value=12_000)
    assert win_probability(soldier, builder, 12_000, 30_000, 0) > 0.55
    assert win_probability(soldier, builder, 29_999, 30_000, 0) < 0.05


def test_a_handicap_counts_against_a_side_that_owns_as_much():
    even = Stats(assets_value=30_000, army_value=10_000)
    assert win_probability(even, even, 12_000, 30_000, -20) < 0.4


def test_the_first_loss_of_one_aircraft_does_not_undo_a_clear_lead():
    leader, other = (
        Stats(assets_value=38_000, army_value=15_000),
        Stats(assets_value=33_000, army_value=11_000),
    )
    before = win_probability(leader, other, 12_000, 30_000, 0)
    leader, other = (
        Stats(assets_value=36_650, army_value=13_650),
        other.model_copy(update={"value_destroyed": 1350}),
    )
    assert 0.5 < before - 0.15 < win_probability(leader, other, 12_000, 30_000, 0)
