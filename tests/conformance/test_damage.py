"""The prompt's damage against what the engines do. studies.damage covers more weapons."""

import pytest

from decision_ra.engines import load_backend
from studies.firing_range import FiringRange, stated
from studies.staging import Game


@pytest.mark.parametrize(
    ("engine", "faction", "shots"),
    [
        ("lite", "russia", {"e1": "infantry"}),
        pytest.param("openra", "england", {"pbox": "infantry", "mh60": "building"}, marks=pytest.mark.openra),
    ],
)
def test_weapons_do_the_stated_damage(engine, faction, shots, tmp_path):
    with Game(load_backend(engine), tmp_path, factions=[faction]) as game:
        firing_range = FiringRange(game, refineries=1)
        for item, target in shots.items():
            told = stated(game.rules.actors[item], target)
            assert firing_range.measure(item, target) == pytest.approx(told, rel=0.1), item
