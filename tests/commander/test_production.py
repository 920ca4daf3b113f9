"""Held items, and results that stay true among the other commands of a reply."""

import pytest

from decision_ra.commander.schema import BUILD_RULE
from decision_ra.commander.terrain import cell_text
from decision_ra.game.observation import QueueItem
from tests.commander.stage import Stage, rules_and_map
from tests.commander.table import DEPLOY, build, go, train


def cancel(item, count=None):
    return {"type": "cancel", "item": item, "count": count}


def held(view):
    return [
        (batch.item, batch.waits_for) for queue in view.queues for batch in queue.batches if batch.waits_for
    ]


def test_the_player_is_told_when_a_building_goes_elsewhere_than_asked(new_table, engine):
    table = new_table(engine)
    table.do(DEPLOY)
    (x, y), far = table.building("fact").cell, table.seats["a"].guide.map.route[4]
    [result] = table.do(build("powr", x=far[0], y=far[1]))
    table.until_owned("powr")
    site = cell_text(table.building("powr").cell)
    assert f"The nearest site now is {site}, " in result.message and BUILD_RULE in result.message
    assert f"Your powr went to {site}, " in table.text
    [result] = table.do(build("powr", x=x, y=y + 4))
    table.until_owned("powr", 2)
    assert result.message == "build: 1 powr queued." and "went to" not in table.text


def test_a_distant_site_is_no_surprise_while_an_mcv_may_deploy(stage):
    stage.sites = [(30, 10)]
    assert "MCV" not in stage.run(build("silo", x=30, y=25))[0].message
    stage.add("mcv")
    stage.brief()
    assert "If your MCV deploys nearer" in stage.run(build("silo", x=30, y=25))[0].message


@pytest.mark.parametrize(
    ("later", "placed", "told"),
    [
        ([(30, 10), (30, 39)], (30, 10), "no nearer site"),
        ([(30, 12), (30, 39)], (30, 12), "no nearer site"),
        ([(30, 39)], (30, 39), "not to the site at (30,10), since it was taken"),
        ([(30, 10), (30, 29)], (30, 29), "not to the site at (30,10), since a nearer one"),
    ],
)
def test_a_building_keeps_to_the_site_that_was_named_or_the_player_is_told_why(stage, later, placed, told):
    stage.sites = [(30, 10)]
    assert "nearest site now is (30,10)" in stage.run(build("silo", x=30, y=25))[0].message
    stage.sites, stage.items = later, {"defense": [QueueItem(item="silo", progress=100, ready=True)]}
    stage.run()
    assert [order.cell for order in stage.orders] == [placed]
    assert any(told in alert for alert in stage.brief().alerts)


def test_an_mcv_that_deploys_elsewhere_than_asked_says_why(stage):
    stage.add("mcv")
    ore = stage.seat.guide.map.ore_fields[1].cell
    results = stage.run(*(go("deploy", "mcv", cell) for cell in (ore, (16, 11), (0, 1), (20, 24))))
    assert [result.message.partition(" a fact would ")[2][:20] for result in results] == [
        "stand where ore lies",
        "overlap a building. ",
        "reach onto rough or ",
        "",
    ]


def test_one_reply_holds_a_whole_opening(new_table, engine):
    table = new_table(engine)
    results = table.do(DEPLOY, build("powr"), build("barr"), build("proc"), build("powr"), train("e1", 2))
    assert results[1].message == "build: 1 powr held, waiting for fact."
    assert ("e1", "barr") in held(table.view)
    assert "2 e1 (held for barr)" in table.text
    table.until_owned("powr", 2)
    assert [building.type for building in sorted(table.view.buildings, key=lambda b: b.id)] == [
        *("fact", "powr", "barr", "proc", "powr")
    ]
    assert len(table.ids("e1")) == 2
    work = sum(
        table.seats["a"].guide.products[item].build_seconds for item in ("powr", "barr", "proc", "powr")
    )
    assert table.view.tick / 25 < work + 16, "no queue waits for a turn"


def test_cancel_after_train_in_one_reply(new_table, engine):
    table = new_table(engine)
    table.do(DEPLOY, build("powr"), build("barr"))
    table.until_owned("barr")
    results = table.do(train("e3", 5), cancel("e3", 2), train("e1", 3), cancel("e1"))
    assert results[1].message == "cancel: 2 e3; 3 left in the queue."
    table.do(cancel("e3", 1), train("e1"))
    table.until(lambda: not table.queued("infantry"))
    table.play()
    assert table.view.unit_counts == {"e3": 2, "e1": 1}


def test_an_item_whose_prerequisite_is_not_coming_is_refused(stage):
    refused, _, accepted = stage.run(train("3tnk"), build("fix"), train("3tnk"))
    assert not refused.ok
    assert "needs fix" in refused.message
    assert accepted.message == "train: 1 3tnk held, waiting for fix."


def test_a_held_unit_does_not_block_its_queue(stage):
    stage.run(build("fix"), train("3tnk"), train("harv"))
    assert [order.item for order in stage.orders] == ["fix", "harv"]


def test_cancelling_a_prerequisite_drops_what_waits_for_it(stage):
    stage.items["building"] = [QueueItem(item="dome", progress=50)]
    *_, cancelled, again = stage.run(build("stek"), train("v2rl", 2), cancel("dome"), cancel("dome"))
    assert "Dropped, as a prerequisite is no longer coming: 1 stek, 2 v2rl." in cancelled.message
    assert not again.ok
    assert [(order.kind, order.item) for order in stage.orders] == [("cancel", "dome")]


def test_losing_a_prerequisite_drops_what_waits_for_it_and_says_so(stage):
    stage.run(build("fix"), train("3tnk"))
    stage.destroy("weap")
    assert held(stage.brief()) == []
    assert "Without weap, any queued fix was cancelled." in stage.text
    assert "no longer coming: 1 3tnk" in stage.text


def test_a_building_sold_earlier_in_the_reply_unlocks_nothing(stage):
    sale = {"type": "sell", "units": "barr"}
    before, sold, after, twice = stage.run(train("e1"), sale, train("e1"), sale)
    assert (before.ok, sold.ok, after.ok, twice.ok) == (True, True, False, False)
    assert "1 e1" in sold.message
    assert [order.kind for order in stage.orders] == ["sell"]


def test_selling_the_last_building_is_called_what_it_is(stage):
    assert "loses the game" in stage.run({"type": "sell", "units": "buildings"})[0].message


def test_moving_the_mcv_calls_off_its_deployment():
    stage = Stage()
    stage.add("mcv")
    *_, moved, late = stage.run(DEPLOY, build("powr"), go("move", "mcv", (30, 20)), build("powr"))
    assert "1 powr" in moved.message
    assert "Deploy an MCV first" in late.message


def test_a_deployment_that_fails_is_reported():
    stage = Stage()
    stage.add("mcv")
    assert stage.run({"type": "deploy"}, build("powr"))[0].ok
    assert held(stage.brief()) == []
    assert "could not deploy" in stage.text


def test_build_limits_count_what_is_ordered():
    rules = rules_and_map()[0]
    limited = rules.actors["e1"].model_copy(update={"build_limit": 3})
    stage = Stage(rules.model_copy(update={"actors": rules.actors | {"e1": limited}}))
    stage.add("barr")
    stage.add("e1")
    some, none = stage.run(train("e1", 5), train("e1"))
    assert "2 e1 queued" in some.message
    assert not none.ok
    assert "you may have 3 e1" in none.message


def test_a_queue_has_a_limit(stage):
    assert [result.ok for result in stage.run(*[train("e1", 20)] * 4)] == [True, True, True, False]
    assert sum(order.count for order in stage.orders) == 50


def test_a_ready_building_with_no_room_is_reported_and_placed_once_there_is(stage):
    stage.items["building"] = [QueueItem(item="powr", progress=100, ready=True)]
    stage.sites = ()
    stage.run()
    assert "powr is ready but there is no room" in stage.text
    assert stage.orders == []
    stage.sites = None
    stage.run()
    assert "no room" not in stage.text
    assert [order.kind for order in stage.orders] == ["place"]
    stage.run(cancel("powr"))
    assert [order.kind for order in stage.orders] == ["cancel"]


def test_a_transport_takes_no_more_than_it_holds(stage):
    stage.add("e1", count=4)
    enter = {"type": "enter", "units": "e1", "target": 13}
    first, second = stage.run(enter, enter | {"units": "e6"})
    assert len(stage.selected()) == 5
    assert "Left out: 2 e1" in first.message
    assert not second.ok


def test_a_shortage_of_power_is_foreseen(stage):
    early, _, late = stage.run(build("dome"), build("powr"), build("barr"))
    assert "Power will be -40 when all ordered so far is built." in early.message
    assert "Power" not in late.message
    stage.items["building"] = [QueueItem(item="dome"), QueueItem(item="powr")]
    assert "Power will be +60 when all ordered so far is built, and may be -40" in stage.brief().alerts[0]
    stage.items["building"].reverse()
    assert stage.brief().alerts == ()


def test_a_new_harvester_does_not_follow_the_army(new_table, engine):
    table = new_table(engine)
    far = table.seats["a"].guide.map.route[6]
    table.do(DEPLOY, build("powr"), build("proc"), build("weap"), train("harv"), go("rally", None, far))
    table.until_owned("harv", 2)
    table.play()
    table.play()
    assert table.building("weap").rally == far
    assert [force.activity for force in table.view.forces] in (["harvesting"], ["harvesting"] * 2)
