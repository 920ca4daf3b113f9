"""Building, paying, power and ore."""

import pytest

from studies.staging import plot


def test_deploying_makes_a_yard_and_wakes_only_its_owner(game):
    game.a.order("deploy", game.a.own("mcv"))
    game.standing = game.engine.advance(200)
    assert game.tick < 100
    assert game.standing.woken == ("a",)
    assert [actor.type for actor in game.a.view.own] == ["fact"]
    assert game.a.own("fact")[0].cell == (game.a.start[0] - 1, game.a.start[1] - 1)
    assert "powr" in game.a.buildable()
    assert "proc" not in game.a.buildable()
    assert [event.type for event in game.a.happened("completed")] == ["fact"]


def test_a_building_is_paid_for_as_it_builds_and_wakes_its_owner_when_ready(game):
    game.a.deploy()
    game.run(50)
    began = game.tick
    game.a.order("produce", item="powr")
    game.run(90)
    assert 5000 - game.a.view.credits == pytest.approx(150, abs=15)
    assert game.a.queue("building")[0].progress == pytest.approx(50, abs=5)
    game.standing = game.engine.advance(began + 1000)
    assert game.standing.woken == ("a",)
    assert game.tick - began == pytest.approx(game.rules.actors["powr"].build_ticks, abs=8)
    assert game.a.queue("building")[0].ready
    assert game.a.view.credits == 4700


def test_cancelling_refunds_what_was_paid(game):
    game.a.deploy()
    game.a.order("produce", item="powr")
    game.run(100)
    assert game.a.view.credits < 5000
    game.a.order("cancel", item="powr")
    game.run()
    assert (game.a.view.credits, game.a.queue("building")) == (5000, ())


def test_what_cannot_be_made_or_placed_is_refused(game):
    yard = game.a.deploy()
    assert game.a.attempt("produce", item="weap")
    assert game.a.attempt("produce", item="no-such-item")
    assert game.a.attempt("place", item="powr", cell=game.a.ahead(3))
    game.a.prepare("powr")
    assert game.a.attempt("place", item="powr", cell=yard.cell)
    assert game.a.attempt("place", item="powr", cell=game.a.ahead(25))
    assert game.a.place("powr").type == "powr"


def test_sites_are_clear_ground_near_the_base(game):
    yard = game.a.deploy()
    taken = plot(game.rules.actors["fact"], yard.cell)
    sites = game.engine.building_sites("a", "powr")
    assert len(sites) > 20
    for site in sites:
        cells = plot(game.rules.actors["powr"], site)
        assert not cells & (taken | set(game.map.ore))
        assert all(game.map.terrain[y][x] == "." for x, y in cells)
        assert min(max(abs(x - u), abs(y - v)) for x, y in cells for u, v in taken) <= 2


def test_low_power_makes_production_three_times_slower(game):
    game.a.deploy()
    plant = game.a.build("powr")
    game.a.build("barr")
    assert (game.a.view.power_provided, game.a.view.power_drained) == (100, 20)
    game.a.order("sell", [plant])
    game.until(lambda: not game.a.own("powr"))
    began = game.tick
    game.a.prepare("powr")
    assert game.tick - began == pytest.approx(3 * 180, abs=15)


def test_a_refinery_brings_a_truck_that_earns_credits(game):
    game.a.deploy()
    game.a.build("powr", "proc")
    game.until(lambda: game.a.own("harv"), within=100)
    assert game.a.view.storage == 2000
    game.until(lambda: game.a.view.earned >= 500, within=1500)
    assert game.a.view.credits == 5000 - 300 - 1400 + game.a.view.earned
    assert game.a.view.stored == game.a.view.earned == game.a.stats.earned
    assert game.a.own("harv")[0].activity == "harvesting"
    assert game.a.stats.harvesters == 1


def test_harvesting_stops_when_storage_is_full_until_a_silo_is_built(game):
    game.a.deploy()
    game.a.build("powr", "proc")
    game.until(lambda: game.a.view.stored > 1950, every=200)
    game.run(1200)
    assert game.a.view.earned <= 2000
    game.a.build("silo")
    assert game.a.view.storage == 5000
    game.until(lambda: game.a.view.stored > 2200, within=3000, every=200)


def test_selling_refunds_half(game):
    game.a.deploy()
    game.a.build("powr")
    barracks = game.a.build("barr")
    game.run(60)
    game.a.order("sell", [barracks])
    game.until(lambda: not game.a.own("barr"), within=200)
    game.run()
    assert game.a.view.credits == 5000 - 300 - 500 + 250
    assert "e1" not in game.a.buildable()
    assert game.a.stats.value_lost == 0


def test_a_second_barracks_speeds_up_training(game):
    game.a.deploy()
    game.a.build("powr", "barr", "barr")
    game.run(60)
    game.a.order("produce", item="e3")
    game.run()
    assert game.a.queue("infantry")[0].remaining_ticks == pytest.approx(180 * 0.86 - 6, abs=6)


def test_a_dome_can_be_powered_down_and_the_order_repeated(game):
    game.a.deploy()
    dome = game.a.build("powr", "proc", "dome")
    game.run(60)
    for on, drained in ((True, 30), (True, 30), (False, 70)):
        game.a.attempt("power_down", [dome], on=on)
        game.run()
        assert (game.a.actor(dome.id).powered_down, game.a.view.power_drained) == (on, drained)
