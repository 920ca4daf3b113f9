"""What only OpenRA has. The orders that both engines take are in tests/conformance."""

import math

import pytest

from tests.openra.recorded_game import hold_fire, in_sight, settle

pytestmark = pytest.mark.openra


def use_power(player, power, **details):
    def is_ready():
        return any((each.id, each.remaining_ticks) == (power, 0) for each in player.view.support_powers)

    player.game.until(is_ready, within=20_000, every=250)
    player.order("support_power", item=power, **details)
    assert "charging" in player.attempt("support_power", item=power, **details)


def test_soviet_aircraft_and_powers(start, backend):
    game = start("russia", "england")
    a, b = game.a, game.b
    a.deploy(), b.deploy()
    assert "no such" in a.attempt("support_power", item="spy_plane", cell=b.start)
    a.build("powr", "proc", "dome", "afld", "apwr")
    assert "charging" in a.attempt("support_power", item="spy_plane", cell=b.start)

    use_power(a, "spy_plane", cell=b.start)
    yard = game.until(lambda: in_sight(a, "fact"))[0]
    a.order("attack", hold_fire(a, a.train("yak")), target=yard.id)
    game.until(lambda: b.happened("attacked"))
    a.order("move", a.own("yak"), cell=a.start)

    use_power(a, "paratroopers", cell=b.ahead(12))
    game.until(lambda: len(a.own("e1", "e3")) == 5)
    assert all(math.dist(trooper.cell, b.ahead(12)) < 8 for trooper in a.own("e1", "e3"))
    assert {actor.type for _, seen in game.observations for actor in (*seen.own, *seen.others)} <= set(
        game.rules.actors
    )

    a.build("weap", "apwr", "stek", "apwr", "mslo")
    assert a.attempt("produce", item="mslo") is not None
    health = b.own("fact")[0].health
    use_power(a, "atom_bomb", cell=b.start)
    game.until(lambda: not b.own("fact") or b.own("fact")[0].health < health - 20)
    tick, state_hash = game.tick, game.standing.state_hash
    played = backend.play_back(game.finish(), tick)
    assert (played.in_sync, played.state_hash) == (True, state_hash)


def test_a_helicopter_carries_tanya_and_a_chronosphere_moves_a_tank(start):
    game = start("germany", "russia")
    a, b = game.a, game.b
    a.deploy(), b.deploy()
    plant = b.build("powr")
    a.build("powr", "proc", "proc", "powr", "tent", "dome", "hpad", "apwr", "weap", "apwr", "atek", "pdox")

    tanya, helicopter = a.train("e7", 1), a.train("tran")
    assert a.attempt("produce", item="e7") is not None
    assert "empty" in a.attempt("unload", helicopter)
    a.walk(helicopter, a.ahead(16))
    a.order("enter", tanya, target=helicopter[0].id)
    game.until(lambda: a.actor(helicopter[0].id).passengers == 1)
    a.walk(helicopter, b.ahead(9, south=2))
    a.order("unload", helicopter)
    game.until(lambda: a.own("e7"))
    a.order("attack", tanya, target=plant.id)
    game.until(lambda: [event for event in a.happened("killed") if event.actor == plant.id])

    tank = a.train("1tnk")
    a.walk(tank, a.ahead(18))
    power = next(each.id for each in a.view.support_powers if "chronoshift" in each.id)
    use_power(a, power, cell=(45, 30), source=a.actor(tank[0].id).cell)
    game.run(10)
    assert a.actor(tank[0].id).cell == (45, 30)


def test_a_landing_craft_ferries_infantry(start):
    game = start()
    a = game.a
    settle(a, (39, 19))
    a.build("powr", near=(42, 20)), a.build("barr", near=(36, 16)), a.build("spen", near=(47, 13))
    boat, soldiers = a.train("lst"), a.train("e1", 2)
    a.walk(boat, (47, 22))
    a.order("enter", soldiers, target=boat[0].id)
    game.until(lambda: a.actor(boat[0].id).passengers == 2)
    a.walk(boat, (56, 16))
    assert "cannot get out" in a.attempt("unload", boat)
    a.walk(boat, (65, 16))
    a.order("unload", boat)
    game.until(lambda: len(a.own("e1")) == 2)
    assert all(soldier.cell[0] > 63 for soldier in a.own("e1"))


def test_friendly_fire_earns_nothing_and_a_depot_repairs_it(start):
    game = start()
    a = game.a
    a.deploy()
    a.build("powr", "proc", "barr", "weap", "powr", "fix")
    tank, victim, truck = a.train("3tnk"), a.train("e1")[0], a.train("ftrk")
    score = a.stats.score
    a.order("attack", truck, target=victim.id)
    game.until(lambda: a.happened("lost"))
    assert (a.stats.value_destroyed, a.stats.units_killed, a.stats.value_lost) == (0, 0, 100)
    assert (a.stats.score, game.b.stats.value_destroyed) == (score - 100, 0)

    assert "not damaged" in a.attempt("repair", truck)
    a.order("attack", tank, target=truck[0].id)
    game.until(lambda: a.actor(truck[0].id).health < 100, every=5)
    a.order("stop", tank)
    a.order("repair", truck)
    game.until(lambda: a.actor(truck[0].id).health == 100)


def test_an_oil_derrick_is_known_from_the_start_and_can_be_captured(start):
    game = start(map_name="blitz")
    a = game.a
    derricks = [other for other in a.view.others if (other.type, other.owner) == ("oilb", "neutral")]
    derrick = min(derricks, key=lambda other: math.dist(other.cell, a.start))
    a.deploy()
    a.build("powr", "barr", near=a.start)
    a.order("capture", a.train("e6"), target=derrick.id)
    game.until(lambda: a.happened("captured"))
    assert a.actor(derrick.id).type == "oilb"
    assert derrick.id not in {other.id for other in a.view.others}


def test_two_placements_in_one_turn_cannot_overlap(start):
    game = start()
    a = game.a
    a.deploy()
    a.prepare("powr"), a.prepare("brik")
    site = a.site("powr")
    a.order("place", item="powr", cell=site)
    assert site not in game.engine.building_sites("a", "brik")
    assert a.attempt("place", item="brik", cell=site) is not None
    assert a.attempt("place", item="powr", cell=a.site("powr")) is not None


def test_absurd_orders_are_refused_and_the_game_goes_on(start):
    game = start()
    a = game.a
    mcv = a.own("mcv")
    x, y = a.start
    for cell in [(-1, 5), (x + 4096, y), (10**30, -(10**30)), None]:
        assert a.attempt("move", mcv, cell=cell) is not None
    for actor in [-1, 0, 2**32 + mcv[0].id, 10**30]:
        assert a.attempt("stop", [actor]) is not None
        assert a.attempt("attack", mcv, target=actor) is not None
    a.deploy()
    for item in ["", "\ud800", "World", "^Vehicle", "mpspawn", "x" * 100_000]:
        assert game.engine.building_sites("a", item) == ()
        for kind in ("produce", "cancel", "place", "support_power"):
            assert a.attempt(kind, item=item, cell=a.start) is not None
    game.run()
    assert a.attempt("produce", item="powr", count=-(10**30)) is not None
    a.order("produce", item="powr", count=10**30)
    game.run()
    assert 1 < len(a.queue("building")) < 1000
