"""The prompt's damage against what the engines do. scripts/damage covers more weapons."""

import pytest

from decision_ra.engines import load_backend
from tests.conformance.shooting import FiringRange, stated
from tests.openra.recorded_game import RecordedGame


@pytest.mark.parametrize(
    ("engine", "faction", "shots"),
    [
        ("lite", "russia", {"e1": "infantry"}),
        pytest.param("openra", "england", {"pbox": "infantry", "mh60": "building"}, marks=pytest.mark.openra),
    ],
)
def test_weapons_do_the_stated_damage(engine, faction, shots, tmp_path):
    with RecordedGame(load_backend(engine), tmp_path, [faction]) as game:
        firing_range = FiringRange(game, faction, refineries=1)
        for item, target in shots.items():
            told = stated(game.rules.actors[item], target)
            assert firing_range.measure(item, target) == pytest.approx(told, rel=0.1), item
