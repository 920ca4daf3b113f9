"""Fighting, fog and the end of a game."""

import pytest

from decision_ra.game.observation import UNIT_MEMORY_TICKS


@pytest.fixture
def sides(game):
    for player in (game.a, game.b):
        player.deploy()
    game.a.build("powr", "barr")
    game.b.build("powr")
    return game.a, game.b


def visit(game, units, kind="powr"):
    """Walk up to one of b's buildings without firing, and return it as a sees it."""
    game.a.attempt("stance", units, stance="hold_fire")
    x, y = game.b.own(kind)[0].cell
    game.a.walk(units, (x - 1, y))
    game.run(20)
    return game.a.enemies(kind)[0]


def test_an_unseen_enemy_is_refused_like_one_that_never_was(game, sides):
    a, b = sides
    soldiers = a.train("e1")
    assert a.enemies() == []
    unseen = a.attempt("attack", soldiers, target=b.own("fact")[0].id)
    assert unseen == a.attempt("attack", soldiers, target=987_654) is not None


def test_a_building_is_remembered_until_its_place_is_seen_without_it(game, sides):
    a, b = sides
    scout = a.train("e1")
    plant = visit(game, scout)
    assert (plant.cell, plant.seen_tick) == (b.own("powr")[0].cell, game.tick)
    a.walk(scout, b.ahead(22))
    b.order("sell", b.own("powr"))
    game.run(100)
    b.attempt("stance", b.own("e1"), stance="hold_fire")
    game.run(UNIT_MEMORY_TICKS)
    assert not b.own("powr")
    assert a.enemies("powr")[0].seen_tick < game.tick - UNIT_MEMORY_TICKS
    assert a.attempt("attack", scout, target=plant.id) is None
    a.walk(scout, plant.cell)
    game.run(20)
    assert a.enemies("powr") == []
    assert a.happened("killed") == []


def test_a_unit_is_remembered_for_a_while(game, sides):
    a, b = sides
    scout = a.train("e1")
    visit(game, scout)
    assert b.enemies("e1")[0].seen_tick == game.tick
    a.order("move", scout, cell=a.start)
    game.run(600)
    assert b.enemies("e1")[0].seen_tick < game.tick
    game.run(UNIT_MEMORY_TICKS)
    assert b.enemies("e1") == []


def test_a_kill_is_told_to_both_sides_and_scored(game, sides):
    a, b = sides
    rockets = a.train("e3", 3)
    plant = visit(game, rockets)
    assert plant.health == 100
    a.order("attack", rockets, target=plant.id)
    game.until(lambda: not b.own("powr"), within=1000, every=100)
    game.run(20)
    assert [event.actor for event in a.happened("killed") if event.type == "powr"] == [plant.id]
    assert [event.type for event in b.happened("lost")] == ["powr"]
    assert "powr" in [event.type for event in b.happened("attacked")]
    assert (a.stats.value_destroyed, b.stats.value_lost) == (300, 300)
    assert (a.stats.buildings_killed, b.stats.buildings_lost) == (1, 1)


def test_a_damaged_plant_gives_less_power_until_it_is_repaired(game, sides):
    a, b = sides
    rockets = a.train("e3")
    a.order("attack", rockets, target=visit(game, rockets).id)
    game.until(lambda: b.own("powr")[0].health < 70, within=1000)
    a.order("stop", rockets)
    game.run(100)
    assert b.view.power_provided == pytest.approx(b.own("powr")[0].health, abs=1)
    credits = b.view.credits
    b.order("repair", b.own("powr"))
    game.run()
    b.attempt("repair", b.own("powr"))
    game.run()
    assert b.own("powr")[0].repairing
    game.until(lambda: b.view.power_provided == 100, within=1500)
    assert 10 < credits - b.view.credits < 60


def test_an_engineer_captures_a_building(game, sides):
    a, b = sides
    engineer = a.train("e6")
    plant = visit(game, engineer)
    a.order("capture", engineer, target=plant.id)
    game.until(lambda: a.actor(plant.id), within=600)
    game.run(20)
    assert (a.own("e6"), b.own("powr"), a.enemies("powr")) == ([], [], [])
    assert [event.actor for event in a.happened("captured")] == [plant.id]
    assert a.view.power_provided == 200


def test_a_flame_tower_burns_infantry_unasked(game, sides):
    a, b = sides
    b.build("barr")
    tower = b.build("ftur", near=b.ahead(12))
    a.order("move", a.train("e1", 2), cell=tower.cell)
    game.until(lambda: not a.own("e1"), within=3000)
    assert b.stats.value_destroyed == 200


def test_attack_move_razes_a_base_and_the_game_stops_there(game):
    game.b.deploy()
    game.a.deploy()
    game.a.build("powr", "barr")
    game.a.order("attack_move", game.a.train("e3", 6), cell=game.b.start)
    game.run(4000)
    assert game.standing.eliminated == ("b",)
    assert (game.a.stats.value_destroyed, game.b.stats.assets_value) == (2000, 0)
    assert game.engine.advance(game.tick + 100).tick == game.tick


def test_units_and_defences_do_not_keep_a_side_alive(game, sides):
    a, _ = sides
    a.build("ftur")
    a.train("e1")
    game.run(60)
    a.order("sell", a.own("fact", "powr", "barr"))
    game.run(300)
    assert game.standing.eliminated == ("a",)
    assert a.stats.assets_value >= 700
