"""Repeats, marching together and rally groups, each by its effect in a game."""

from math import dist

import pytest

from decision_ra.commander.marches import RETRIES
from decision_ra.game.base import TICKS_PER_SECOND, TICKS_PER_TURN
from decision_ra.game.observation import QueueItem
from tests.commander.table import DEPLOY, build, go, train

BASE = (DEPLOY, build("powr"), build("proc"), build("barr"), build("powr"))
ARRIVED = 5


def cancel(item, **fields):
    return {"type": "cancel", "item": item, **fields}


def cells(table, *items):
    return [actor.cell for actor in table.seats["a"]._state.own.values() if actor.type in items]


def all_near(table, goal, *items):
    return all(dist(cell, goal) <= ARRIVED for cell in cells(table, *items))


def route(table):
    return table.seats["a"].guide.map.route


def with_mixed_army(table, b=()):
    table.do(*BASE, build("weap"), train("e1", 6), train("e3", 2), train("apc", 2), b=b)
    table.until_owned("apc", 2)
    table.do(go("move", "army", route(table)[1]))
    table.until(lambda: all_near(table, route(table)[1], "e1", "e3", "apc"))
    return table


def march(table, goal, **fields):
    """The seconds from the order to the first and the last arrival, and the cells between them at first."""
    table.do(go("attack_move", "army", goal, **fields))
    gaps = []
    while not gaps or max(gaps[-1]) > ARRIVED:
        assert len(gaps) < 20, table.text
        gaps.append([dist(cell, goal) for cell in cells(table, "e1", "e3", "apc")])
        table.play()
    first = next(turn for turn, each in enumerate(gaps) if min(each) <= ARRIVED)
    seconds = TICKS_PER_TURN // TICKS_PER_SECOND
    return (first + 1) * seconds, len(gaps) * seconds, round(max(gaps[first]) - min(gaps[first]))


def test_repeats_share_a_queue_without_a_pause_until_they_are_cancelled(new_table, engine):
    table = new_table(engine)
    results = table.do(*BASE, train("e1", 3, repeat=True), train("e2", repeat=True))
    assert results[-1].message.startswith("train: the infantry queue repeats 3 e1, 1 e2 until you cancel.")
    assert "infantry: EMPTY; repeats 3 e1 (held for barr), 1 e2 (held for barr)" in table.text
    table.until_owned("e1")
    rules = table.engine.rules().actors

    def work_done():
        return sum(rules[item].build_ticks * len(cells(table, item)) for item in ("e1", "e2", "e6"))

    before, start = work_done(), table.turn
    table.do(train("e6"))
    table.until_owned("e6", turns=2)
    table.until(lambda: table.turn == start + 12)
    assert table.view.economy.credits > 0 and work_done() - before > 0.9 * 12 * TICKS_PER_TURN
    assert abs(len(cells(table, "e1")) - 3 * len(cells(table, "e2"))) <= 3

    table.do(cancel("e1", count=1))
    assert table.text.count("; repeats 1 e2\n") == 1
    table.do(cancel("e1") if dict(table.queued("infantry")).get("e1") else train("e2"), cancel("e2"))
    units = table.view.unit_counts
    table.play(), table.play()
    assert table.view.unit_counts == units and "infantry: EMPTY\n" in table.text


def test_a_count_of_0_ends_a_repeat_and_cancels_nothing(stage):
    stage.items = {"vehicle": [QueueItem(item="apc")]}
    stage.run(train("apc", repeat=True))
    results = stage.run(cancel("apc", count=0), cancel("apc", count=0))
    assert [result.code for result in results] == ["ok", "nothing_to_do"] and stage.orders == []
    assert results[0].message == "cancel: 0 apc; 1 left in the queue. It no longer repeats."


def test_a_repeat_pauses_without_its_producer_and_a_building_does_not_repeat(stage):
    results = stage.run(train("e1", repeat=True), build("powr", repeat=True))
    assert [result.code for result in results] == ["ok", "partial"]
    assert [order.item for order in stage.orders] == ["powr", *["e1"] * 4]
    stage.destroy("barr")
    stage.run()
    assert stage.orders == [] and "repeats 1 e1 (held for barr)" in stage.text
    stage.add("barr")
    stage.run()
    assert {order.item for order in stage.orders} == {"e1"}


def test_a_mixed_army_arrives_as_one(new_table, engine):
    """With `-s` it prints the figures in docs/methods/measurements.md."""
    table = with_mixed_army(new_table(engine))
    home, away = route(table)[1], route(table)[7]
    apart = march(table, away)
    march(table, home)
    together = march(table, away, together=True)
    print(f"\n{engine}: first arrival, last arrival, spread in cells: {apart} apart, {together} together")
    assert apart[2] > 20 and together[2] <= 6
    assert together[1] - together[0] <= 8 and together[1] <= apart[1] + 8


def test_a_march_follows_a_route_survives_changes_and_fights(new_table, engine):
    table = with_mixed_army(new_table(engine), b=(DEPLOY, build("powr"), build("barr"), train("e1")))
    way = route(table)
    table.do(b=[go("move", "e1", way[4])])
    table.do(
        go("attack_move", "army", way[2], together=True),
        go("attack_move", "army", way[6], together=True, queued=True),
    )
    assert {force.activity for force in table.view.forces} == {"attack_moving", "harvesting"}
    table.do(go("move", "e3", way[0]))
    while not all_near(table, way[6], "e1", "apc"):
        assert table.turn < 60, table.text
        assert max(dist(a, b) for a in cells(table, "apc") for b in cells(table, "e1")) < 14
        table.play()
    assert all_near(table, way[0], "e3") and table.standing.stats["a"].units_killed == 1


@pytest.mark.parametrize("trouble", ["stuck", "dead", "called away"])
def test_nobody_waits_for_a_unit_that_is_not_coming(stage, trouble):
    straggler = stage.add("e2", (31, 24), activity="attack_moving")
    stage.run(go("attack_move", ["3tnk", "e2"], (70, 24), together=True))
    assert [order.kind for order in stage.orders].count("stop") == 2
    stage.own = [a.model_copy(update={"activity": "idle"}) if a.type == "3tnk" else a for a in stage.own]
    assert stage.run({"type": "stop", "units": "idle"})[0].message == "stop: 3 e1, 1 apc."
    assert len(stage.orders) == 1
    assert "attack_moving to (70,24) (2 waiting for e2 #14): 2 3tnk" in stage.text
    if trouble == "dead":
        stage.own.remove(straggler)
    stage.run(*([go("move", "e2", (5, 5))] if trouble == "called away" else []))
    assert [(order.kind, order.cell) for order in stage.orders[-2:]] == [
        ("attack_move", (48, 23)),
        ("attack_move", (70, 24)),
    ]


def test_nobody_waits_for_a_distant_unit_or_for_a_recruit_when_the_march_gets_a_new_goal(stage):
    stage.add("3tnk", (40, 24), activity="attack_moving")
    stage.add("e2", (14, 24), activity="attack_moving")
    [result] = stage.run(go("attack_move", ["3tnk", "e2"], (70, 24), together=True))
    assert result.message.endswith("Too far behind to be waited for, and following: 1 e2 #15.")
    assert {order.kind for order in stage.orders} == {"attack_move"}
    stage.add("e2", (31, 24))
    [result] = stage.run(go("attack_move", ["3tnk", "e2"], (70, 30), together=True))
    assert result.message.endswith("following: 2 e2 #15-16.")
    assert {order.kind for order in stage.orders} == {"attack_move"}


@pytest.mark.parametrize(("enemy", "stops"), [("e1", 0), ("harv", 2)])
def test_nobody_is_held_while_a_part_of_the_army_is_near_an_armed_enemy(stage, enemy, stops):
    stage.add("e2", (31, 24))
    stage.add_other(enemy, (28, 24))
    stage.run(go("attack_move", ["3tnk", "e2"], (70, 24), together=True))
    assert [order.kind for order in stage.orders].count("stop") == stops


def test_a_unit_that_stops_short_is_sent_again_and_then_reported(stage):
    stage.run(go("attack_move", "apc", (30, 24), together=True))
    for _ in range(RETRIES):
        stage.run()
        assert [(order.kind, order.cell) for order in stage.orders] == [("attack_move", (30, 24))]
    stage.run()
    assert stage.orders == []
    assert "The way to (30,24) is blocked, so 1 apc #13 stopped short." in stage.view.alerts


def test_new_units_join_their_group_and_follow_its_order(new_table, engine):
    table = new_table(engine)
    way = route(table)
    table.do(*BASE, train("e1", 2), train("e6"), {"type": "rally", "name": "Alpha"})
    table.until_owned("e6")
    assert table.view.groups == {"alpha": 2} and "NEW UNITS JOIN: alpha (from #" in table.text
    table.do(go("attack_move", "alpha", way[4]), train("e1"))
    assert table.view.groups == {"alpha": 3} and table.force(table.ids("e1")[-1]).destination == way[4]
    table.until(lambda: all(force.activity != "attack_moving" for force in table.view.forces))
    table.do(train("e2"))
    table.until(lambda: len(cells(table, "e2")) == 1 and all_near(table, way[4], "e1", "e2"))
    assert not all_near(table, way[4], "e6")
    table.do({"type": "rally", "x": way[1][0], "y": way[1][1]}, train("e3"))
    table.until(lambda: cells(table, "e3") and all_near(table, way[1], "e3"))
    assert table.view.groups == {"alpha": 4} and not table.view.rally_groups


def test_every_unit_of_a_new_barracks_finds_the_rally_point_and_no_harvester_does(new_table, engine):
    table = new_table(engine)
    point = route(table)[4]
    rally = {"type": "rally", "x": point[0], "y": point[1]}
    table.do(rally, *BASE, build("barr", count=2), train("e1", 14), build("weap"), train("harv"))
    for _ in range(45):
        table.play()
        harvesters = [force for force in table.view.forces if force.members[0].type == "harv"]
        assert all(force.destination != point for force in harvesters), table.text
    assert len(cells(table, "harv")) == 2 and {force.activity for force in harvesters} == {"harvesting"}
    assert len(cells(table, "e1")) == 14 and all_near(table, point, "e1")


def test_a_new_mcv_stays_at_home_and_a_rally_group_replaces_the_rally_point(new_table, engine):
    table = new_table(engine)
    point = route(table)[3]
    table.do(go("rally", None, point), *BASE, build("weap"), build("fix"), train("mcv"))
    table.until_owned("fix")
    table.until_owned("mcv")
    table.do({"type": "rally", "name": "alpha"}, train("e6"), train("e1"))
    table.until(lambda: table.view.groups)
    table.play()
    assert all_near(table, table.building("weap").cell, "mcv")
    assert all_near(table, table.building("barr").cell, "e6", "e1")
    assert {building.rally for building in table.view.buildings} == {None}


def test_a_rally_group_needs_a_usable_name_and_can_be_for_one_building(stage):
    rally = {"type": "rally", "units": "weap"}
    results = stage.run(rally | {"name": "army"}, rally, rally | {"name": "steel", "x": 0, "y": 0})
    assert [result.code for result in results] == ["bad_field", "bad_field", "ok"]
    assert stage.orders == [] and stage.brief().rally_groups == {"steel": (5,)}


def test_a_unit_that_is_listed_twice_is_named_once(stage):
    tank = next(actor.id for actor in stage.own if actor.type == "3tnk")
    stage.run()
    assert stage.seat.state.name([tank, tank]) == stage.seat.state.name([tank]) != ""
