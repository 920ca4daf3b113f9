"""What an engine says of itself, and how a game begins."""

import pytest

from decision_ra.errors import ArenaError
from decision_ra.game.base import SLOTS
from decision_ra.game.standing import by_score
from studies.staging import setup_for


def test_the_backend_lists_its_default_map_and_russia(backend):
    assert backend.default_map in [info.name for info in backend.maps()]
    assert "russia" in backend.factions()
    assert backend.info().rules_hash


def test_an_unknown_map_is_an_error_that_names_it(backend, tmp_path):
    with pytest.raises(ArenaError, match="atlantis"):
        backend.start(setup_for(backend, map_name="atlantis"))


def test_each_side_starts_with_an_mcv_and_the_usual_cash(game):
    assert game.map.starts["a"] < game.map.starts["b"]
    for player in (game.a, game.b):
        assert [(actor.type, actor.cell, actor.health) for actor in player.view.own] == [
            ("mcv", player.start, 100)
        ]
        assert player.view.credits == game.rules.starting_credits == 5000
        assert player.view.queues == ()
        assert player.enemies() == []
        assert set(player.view.ore) == set(game.map.ore)
        assert player.stats.assets_value == 2000


def test_the_map_has_passable_starts_and_ore(game):
    assert len(game.map.ore) > 100
    assert all(map(game.map.is_passable, [*game.map.starts.values(), *game.map.ore]))
    assert set("".join(game.map.terrain)) <= set(".,#~")


def test_the_tech_tree_names_real_buildings(game):
    tech = game.rules.factions["russia"].tech
    assert {frozenset(need) for need in tech["4tnk"]} == {
        frozenset([item]) for item in ("weap", "fix", "stek")
    }
    for needs in tech.values():
        assert all(game.rules.actors[option].is_structure for need in needs for option in need)
    assert game.rules.actors["mcv"].deploys_into == "fact"
    assert game.rules.actors["proc"].comes_with == "harv"


def test_advance_stops_at_the_tick_asked_for(game):
    for tick in (2, 3, 201, 202):
        assert game.engine.advance(tick).tick == tick
        assert [game.engine.observe(slot).tick for slot in SLOTS] == [tick, tick]


def test_two_idle_players_draw(game):
    game.run(2000)
    assert game.standing.eliminated == ()
    assert by_score(game.standing).end_reason == "draw"


def test_closing_twice_is_safe_and_a_closed_game_fails_clearly(game):
    game.engine.close()
    game.engine.close()
    with pytest.raises(ArenaError):
        game.engine.advance(100)
