"""The prompt's damage against what the engines do, for everything that can be made and does damage."""

import pytest

from decision_ra.engines import load_backend
from decision_ra.engines.lite.rulebook import rules as lite_rules
from decision_ra.game.rules import Rules
from studies.damage import TOLERANCE, compare, shooters
from tests.fixtures import RULES

RULEBOOKS = {"lite": lite_rules(), "openra": Rules.model_validate_json(RULES.read_bytes())}
QUICK = ("dog", "ftur", "v2rl")
LOOSE = {("ca", "infantry"): 0.25, ("ctnk", "infantry"): 0.25}
"""A cruiser kills by luck, and a Chrono Tank's second missile lands wide of some soldiers."""
CASES = [
    *(
        pytest.param("lite", item, marks=() if item in QUICK else pytest.mark.slow)
        for item in shooters(RULEBOOKS["lite"])
    ),
    *(pytest.param("openra", item, marks=pytest.mark.openra) for item in shooters(RULEBOOKS["openra"])),
]


@pytest.mark.parametrize(("engine", "item"), CASES)
def test_a_weapon_does_the_stated_damage(engine, item, tmp_path):
    rows = list(compare(load_backend(engine), RULEBOOKS[engine], item, tmp_path, seed=1))
    assert rows
    for target, told, measured in rows:
        assert measured == pytest.approx(told, rel=LOOSE.get((item, target), TOLERANCE)), target
