"""Every command type, from a reply to its effect in the next briefings."""

from math import dist

import pytest

from tests.commander.table import DEPLOY, backend, build, go, train


def order(kind, units, **fields):
    return {"type": kind, "units": units, **fields}


def test_commands_for_the_base(new_table, engine):
    table = new_table(engine)
    rally = table.seats["a"].guide.map.route[1]
    table.do(DEPLOY, build("Power Plant"), build("barr"), build("proc"), build("dome"))
    table.do(go("rally", None, table.seats["a"].guide.map.route[0]))
    table.until_owned("barr")
    table.play()
    assert table.building("barr").rally == table.seats["a"].guide.map.route[0]
    table.do(go("rally", "barr", rally), train("e1"))
    assert table.building("barr").rally == rally
    table.until(lambda: table.ids("e1") and dist(table.force(*table.ids("e1")).cell, rally) < 3)

    table.until_owned("dome")
    drained = table.view.economy.power_drained
    for _ in range(2):
        table.do(order("power_down", "dome"))
        assert table.building("dome").powered_down
        assert table.view.economy.power_drained < drained
    table.do(order("power_down", "dome", on=False))
    assert table.view.economy.power_drained == drained

    (harvester,) = table.ids("harv")
    table.do(go("move", "harv", rally))
    table.until(lambda: table.force(harvester).activity == "idle")
    assert f"Idle harvesters: #{harvester}" in table.text
    table.do(go("harvest", "harv", table.view.ore[0].cell))
    assert table.force(harvester).activity == "harvesting"

    credits = table.view.economy.credits
    table.do(order("sell", "dome"))
    assert not table.ids("dome")
    assert table.view.economy.credits > credits


def test_commands_for_units(new_table, engine):
    table = new_table(engine)
    route = table.seats["a"].guide.map.route
    table.do(DEPLOY, *map(build, ("powr", "proc", "barr", "powr", "weap")), train("e1", 2), train("apc"))
    table.until_owned("apc", turns=80)
    (apc,), (first, second) = table.ids("apc"), table.ids("e1")

    table.do({"type": "group", "name": "pair", "units": "e1"}, go("move", "pair", route[6]))
    assert (table.force(first).group, table.force(first).activity) == ("pair", "moving")
    table.do(order("stop", "pair"), order("stance", second, stance="hold_fire"))
    assert (table.force(first).activity, table.force(second).stance) == ("idle", "hold_fire")

    table.do(order("guard", "apc", target=first))
    assert table.force(apc).activity == "guarding"
    table.until(lambda: dist(table.force(apc).cell, table.force(first).cell) < 5)
    table.do(order("stop", "apc"), order("enter", "pair", target=apc))
    table.until(lambda: table.force(apc).passengers == 2)
    table.do(go("move", "apc", route[3]), order("unload", "apc", queued=True))
    table.until(lambda: table.ids("e1") == [first, second])
    assert dist(table.force(first).cell, route[3]) < 4
    assert table.view.groups == {"pair": 2}


def test_commands_against_the_enemy(new_table, engine):
    table = new_table(engine)
    world = table.seats["a"].guide.map
    table.do(DEPLOY, build("powr"), build("barr"), train("e6"), train("e1", 3), b=(DEPLOY, build("powr")))
    table.until_owned("e1", 3)
    table.do(go("attack_move", "army", world.route[-1]), go("move", "e6", world.route[-1]))
    assert table.force(table.ids("e1")[0]).activity == "attack_moving"
    table.until(lambda: all(force.activity == "idle" for force in table.view.forces))
    table.do(go("move", "army", table.building("powr", "b").cell))
    table.until(lambda: len(table.view.enemy_buildings) == 2)
    targets = {building.type: building.id for building in table.view.enemy_buildings}

    table.do(order("attack", "army", target=targets["fact"]))
    table.until(lambda: table.building("fact", "b").health < 95)
    assert "came under fire: 1 fact" in table.texts["b"]
    table.do(order("stance", "army", stance="hold_fire"), go("move", "army", world.route[-2]))
    damaged = table.building("fact", "b").health
    table.do(b=({"type": "repair"},))
    assert table.building("fact", "b").health > damaged

    table.do(order("capture", "e6", target=targets["powr"]))
    table.until_owned("powr", 2)
    assert "you captured 1 powr" in table.text


def test_an_mcv_deploys_where_it_is_sent(new_table, engine):
    table = new_table(engine)
    x, y = table.seats["a"].guide.map.start
    table.do(go("deploy", "mcv", (x + 2, y + 1)), build("powr"))
    table.until_owned("powr")
    assert table.building("fact").cell == (x + 2, y + 1)


@pytest.mark.openra
def test_a_support_power_is_used_once_it_is_ready(new_table):
    table = new_table("openra")
    base = table.seats["a"].guide.map.enemy_start
    table.do(DEPLOY, *map(build, ("powr", "proc", "powr", "dome", "afld")), b=(DEPLOY,))
    table.until(lambda: table.view.support_powers)
    spy_plane = {"type": "support_power", "item": "Spy Plane", "x": base[0], "y": base[1]}
    assert "is ready in" in table.play(spy_plane)[0].message
    table.until(lambda: any(p.name == "Spy Plane" and not p.seconds_left for p in table.view.support_powers))
    assert [result.ok for result in table.play(spy_plane, spy_plane)] == [True, False]
    table.until(lambda: table.view.enemy_buildings)


@pytest.mark.openra
def test_every_faction_opens_with_the_same_words(new_table):
    factions = backend("openra").factions()
    for pair in zip(factions[::2], (*factions[1::2], factions[0]), strict=False):
        table = new_table("openra", factions=pair)
        opening = (
            DEPLOY,
            *map(build, ("Power Plant", "Barracks", "Refinery", "War Factory")),
            train("riflemen"),
        )
        table.do(*opening, b=opening)
        for slot in "ab":
            table.until_owned("weap", slot=slot)
            assert table.ids("e1", slot)
        table.engine.close()


@pytest.mark.openra
def test_a_dock_far_from_water_is_warned_of_and_can_be_cancelled(new_table):
    table = new_table("openra")
    table.do(DEPLOY, build("powr"))
    table.until_owned("powr")
    assert "needs water" in table.do(build("Sub Pen"), build("barr"))[0].message
    table.until(lambda: "spen is ready but there is no room" in table.text)
    table.do({"type": "cancel", "item": "spen"})
    table.until_owned("barr")
