"""Training units and moving them."""

import math

import pytest


@pytest.fixture
def a(game):
    game.a.deploy()
    game.a.build("powr", "barr")
    return game.a


def test_trained_units_are_announced_counted_and_go_to_the_rally_point(game, a):
    rally = a.ahead(8)
    a.order("rally", a.own("barr"), cell=rally)
    soldiers = a.train("e1", 3)
    game.run(400)
    assert a.own("barr")[0].destination == rally
    assert all(math.dist(a.actor(soldier.id).cell, rally) <= 3 for soldier in soldiers)
    assert [event.actor for event in a.happened("completed") if event.type == "e1"] == [
        s.id for s in soldiers
    ]
    assert (a.stats.units, a.stats.army_value, a.stats.assets_value) == (3, 300, 3100)


def test_a_unit_reports_where_it_is_going_and_can_be_stopped(game, a):
    (soldier,) = a.train("e1")
    goal = game.b.ahead(8)
    a.order("move", [soldier], cell=goal)
    game.run(150)
    assert (a.actor(soldier.id).activity, a.actor(soldier.id).destination) == ("moving", goal)
    a.order("stop", [soldier])
    game.run(60)
    halted = a.actor(soldier.id)
    game.run(100)
    assert a.actor(soldier.id) == halted
    assert halted.activity == "idle"


def test_queued_orders_are_carried_out_in_turn(game, a):
    (soldier,) = a.train("e1")
    first, second = a.ahead(9), a.ahead(-4)
    a.order("move", [soldier], cell=first)
    a.order("move", [soldier], cell=second, queued=True)
    game.until(lambda: math.dist(a.actor(soldier.id).cell, first) <= 1.5, within=600, every=10)
    game.until(lambda: math.dist(a.actor(soldier.id).cell, second) <= 1.5, within=600, every=10)


def test_an_mcv_deploys_where_it_was_first_sent(game):
    mcv, goal = game.a.own("mcv"), game.a.ahead(3)
    game.a.order("move", mcv, cell=goal)
    game.a.order("deploy", mcv, queued=True)
    (yard,) = game.until(lambda: game.a.own("fact"), within=400)
    assert yard.cell == (goal[0] - 1, goal[1] - 1)


def test_a_guard_follows_its_ward(game, a):
    ward, guard = a.train("e1", 2)
    a.order("guard", [guard], target=ward.id)
    a.walk([ward], a.ahead(14))
    game.run(100)
    assert a.actor(guard.id).activity == "guarding"
    assert math.dist(a.actor(guard.id).cell, a.actor(ward.id).cell) <= 4


def test_a_stance_is_kept(game, a):
    soldiers = a.train("e1")
    assert soldiers[0].stance == "defend"
    a.order("stance", soldiers, stance="hold_fire")
    game.run()
    assert a.own("e1")[0].stance == "hold_fire"


def test_an_apc_carries_infantry(game, a):
    a.build("proc", "weap")
    (apc,) = a.train("apc")
    soldiers = a.train("e1", 2)
    a.order("enter", soldiers, target=apc.id)
    game.until(lambda: a.actor(apc.id).passengers == 2, within=1000)
    assert a.own("e1") == []
    a.walk([apc], a.ahead(14))
    a.order("unload", [apc])
    game.until(lambda: len(a.own("e1")) == 2, within=300)
    assert all(math.dist(soldier.cell, a.actor(apc.id).cell) <= 3 for soldier in a.own("e1"))


def test_orders_that_no_actor_can_follow_are_refused(game, a):
    soldiers, yard, enemy = a.train("e1"), a.own("fact"), game.b.own("mcv")
    assert a.attempt("deploy", soldiers)
    assert a.attempt("harvest", soldiers)
    assert a.attempt("sell", soldiers)
    assert a.attempt("move", a.own("powr"), cell=a.ahead(5))
    assert (
        a.attempt("move", enemy, cell=a.ahead(5)) == a.attempt("move", [987_654], cell=a.ahead(5)) is not None
    )
    assert a.attempt("move", a.own("powr") + soldiers, cell=a.ahead(5)) is None
    game.run(100)
    assert game.b.own("mcv") == enemy
    assert a.own("fact") == yard
