"""Lite's table of figures against what the bridge reports from OpenRA."""

import pytest

from decision_ra.engines import load_backend
from decision_ra.engines.lite.kinds import KINDS
from decision_ra.engines.lite.rulebook import rules
from studies.staging import Game

pytestmark = pytest.mark.openra

FIGURES = {
    *("name", "category", "queue", "cost", "build_ticks", "health", "armor", "speed", "sight", "power"),
    *("storage", "cargo", "deploys_into", "comes_with"),
}


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    with Game(load_backend("openra"), tmp_path_factory.mktemp("openra")) as game:
        return game.rules


def ground_weapons(actor_type):
    return sorted(
        (
            *(
                weapon.damage,
                weapon.reload_ticks,
                weapon.range,
                weapon.min_range,
                weapon.spread,
                weapon.burst,
            ),
            weapon.burst_delay_ticks if weapon.burst > 1 else 0,
            [weapon.versus.get(armor, 100) for armor in ("none", "wood", "light", "heavy")],
        )
        for weapon in actor_type.weapons
        if "ground" in weapon.targets
    )


@pytest.mark.parametrize("item", KINDS)
def test_an_actor_has_the_real_figures(real, item):
    ours, theirs = rules().actors[item], real.actors[item]
    assert ours.model_dump(include=FIGURES) == theirs.model_dump(include=FIGURES)
    assert ground_weapons(ours) == ground_weapons(theirs)
    assert [row.replace("=", "x") for row in ours.footprint] == [
        row.replace("=", "x") for row in theirs.footprint
    ]


def test_the_tech_tree_is_the_real_one(real):
    for item, needs in rules().factions["russia"].tech.items():
        assert set(map(frozenset, needs)) == set(map(frozenset, real.factions["russia"].tech[item])), item


def test_all_else_that_can_be_built_is_named_as_absent(real):
    buildable = {item for faction in real.factions.values() for item in faction.tech}
    others = [real.actors[item] for item in buildable - set(KINDS) if not real.actors[item].decoy]
    assert {name for other in others for name in (other.id, other.name.lower())} <= set(rules().absent_items)
    assert not set(KINDS) & set(rules().absent_items)
