"""The Python side on what OpenRA really sends, with no OpenRA at hand."""

import pytest

from decision_ra.commander.prompt import system_prompt
from decision_ra.commander.seat import Seat
from decision_ra.engines.openra.engine import OpenRaEngine
from decision_ra.game.map import CLEAR, WATER, GameMap
from decision_ra.game.observation import Observation
from decision_ra.game.rules import Rules
from decision_ra.game.setup import GameSetup, Side
from tests.fixtures import OBSERVATIONS, RULES, figures_of

PLAIN = GameMap(
    name="plain",
    terrain=(CLEAR * 120,) * 56 + (WATER * 120,) * 4,
    bounds=(0, 0, 120, 60),
    starts={"a": (12, 16), "b": (95, 11)},
    ore=((20, 5), (21, 5), (85, 5), (86, 5)),
)


class RecordedBridge:
    def __init__(self):
        self.observations = OBSERVATIONS.read_bytes().splitlines()

    def ask(self, request):
        if request.get("op") == "observe":
            return self.observations.pop(0)
        replies = {
            "rules": RULES.read_bytes(),
            "map": PLAIN.model_dump_json(),
            "building_sites": b"[[12, 21]]",
        }
        return replies.get(request.get("op"))


@pytest.fixture
def engine():
    setup = GameSetup(map="plain", seed=1, sides={"a": Side(name="A"), "b": Side(name="B")})
    return OpenRaEngine(RecordedBridge(), setup)


def test_the_rules_hang_together(engine):
    rules = engine.rules()
    for faction in rules.factions.values():
        for item, needs in faction.tech.items():
            buildings = [rules.actors[building] for need in needs for building in need]
            assert all(building.id in {*faction.tech, "fact"} for building in buildings)
            assert any(rules.actors[item].queue in building.produces for building in buildings), item
    assert {key for key in rules.factions["france"].tech if rules.actors[key].decoy} >= {"weaf", "tenf"}
    assert not any(rules.actors[key].decoy for key in rules.factions["england"].tech)
    coil, rocket = (rules.actors[key].weapons[0] for key in ("tsla", "v2rl"))
    assert (coil.burst, coil.reload_ticks, rocket.damage) == (3, 120, 45_000)


@pytest.mark.parametrize("faction", ["england", "france", "germany", "russia", "ukraine"])
def test_each_faction_gets_a_prompt_with_all_that_it_can_build(engine, faction):
    rules, prompt = engine.rules(), system_prompt(Seat(engine, "a", faction, 30_000).guide)
    real = [item for item in rules.factions[faction].tech if not rules.actors[item].decoy]
    assert [item for item in real if item not in prompt] == []


def test_each_recorded_observation_is_briefed(engine):
    seat = Seat(engine, "a", "russia", 30_000)
    recorded = [Observation.model_validate_json(line) for line in OBSERVATIONS.read_bytes().splitlines()]
    assert any(observation.others for observation in recorded)
    for turn, observation in enumerate(recorded, 1):
        briefing, _ = seat.brief(turn)
        assert len(briefing) < 6000
        assert all(actor.type in briefing for actor in (*observation.own, *observation.others))


@pytest.mark.openra
def test_the_recorded_rules_are_the_engines(start):
    assert figures_of(start().rules) == Rules.model_validate_json(RULES.read_bytes())
