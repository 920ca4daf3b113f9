"""When a seat lets its player wait, and what wakes it."""

import pytest

from decision_ra.game.observation import Attacker, ObservedEvent, QueueItem, SupportPower
from tests.commander.table import DEPLOY, build, go, train


def wait(count=8):
    return {"type": "wait", "count": count}


def spy_plane(ticks):
    return SupportPower(id="spy_plane", name="Spy Plane", remaining_ticks=ticks)


def happen(stage, kind):
    stage.events.append(ObservedEvent(kind=kind, tick=0, actor=stage.own[6].id, type="e1", cell=(20, 20)))


def turns_skipped(stage):
    skipped = 0
    while stage.brief() is None:
        assert stage.seat.execute(None) == []
        skipped += 1
    return skipped


@pytest.mark.parametrize(("count", "turns", "code"), [(None, 1, "ok"), (3, 3, "ok"), (9, 8, "partial")])
def test_a_wait_skips_its_turns_and_keeps_the_results_and_notes(stage, count, turns, code):
    [result] = stage.run(wait(count), notes="Later.")
    assert result.code == code and turns_skipped(stage) == turns
    assert (stage.view.waited, stage.view.woken_by, stage.view.notes) == (turns, (), "Later.")
    assert stage.view.results[0].message == result.message and "Nothing woke you." in stage.text


@pytest.mark.parametrize("count", [0, -1, 1.5, "long"])
def test_a_refused_wait_skips_nothing(stage, count):
    assert stage.run(wait(count))[0].code == "bad_field"
    assert turns_skipped(stage) == 0 and "WAITED" not in stage.text


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda stage: stage.add_other("e1"), "contact"),
        (lambda stage: stage.add_other("harv"), "contact"),
        (lambda stage: stage.add_other("powr"), "contact"),
        (lambda stage: happen(stage, "attacked"), "contact"),
        (lambda stage: happen(stage, "lost"), "loss"),
        (lambda stage: stage.extra.update(support_powers=[spy_plane(0)]), "power_ready"),
        (lambda stage: stage.extra.update(power_drained=10), "alert"),
    ],
)
def test_news_wakes_the_player_at_the_next_turn(stage, change, reason):
    stage.extra = {"support_powers": [spy_plane(300)]}
    stage.run(wait())
    assert stage.run() == [] and stage.view is None
    change(stage)
    view = stage.brief()
    assert (view.waited, view.woken_by) == (1, (reason,)) and "YOU WAITED 1 turn. Woken by" in stage.text


def test_what_the_player_already_knew_does_not_wake_it(stage):
    stage.items = {"vehicle": [QueueItem(item="apc")], "building": [QueueItem(item="dome")]}
    stage.add("harv")
    enemy = stage.add_other("harv")
    stage.extra = {"credits": 0, "power_provided": 20}
    stage.run(wait())
    assert len(stage.view.alerts) == 3
    for turn in range(8):
        stage.others = [enemy.model_copy(update={"seen_tick": enemy.seen_tick + 200 * (turn + 1)})]
        stage.add_other("oilb", owner="neutral")
        stage.add("harv")
        stage.extra = {"credits": 500 * (turn % 2), "power_provided": 21 + turn}
        happen(stage, "completed")
        stage.run()
        assert stage.view is None
    assert stage.brief().waited == 8


def test_a_fight_that_is_over_and_the_rest_of_a_known_base_do_not_wake_the_player(stage):
    stage.add_other("fact")
    harvester = stage.add_other("harv", age=100)
    stage.run(wait())
    stage.others[-1] = harvester.model_copy(update={"seen_tick": harvester.seen_tick + 300})
    stage.add_other("powr")
    stage.add_other("e1", age=150)
    hit = {"kind": "attacked", "tick": 50, "actor": stage.own[6].id, "type": "e1", "cell": (20, 20)}
    stage.events += [
        ObservedEvent(**hit, attacker=Attacker(blame="own")),
        ObservedEvent(**hit, attacker=Attacker(blame="enemy", id=9, type="e1")),
        ObservedEvent(kind="killed", tick=90, actor=9, type="e1", cell=(22, 20)),
    ]
    stage.run()
    assert stage.view is None
    stage.add_other("tsla")
    assert stage.brief().woken_by == ("contact",) and "you saw the enemy lose 1 e1" in stage.text


def test_what_only_follows_from_the_players_orders_does_not_wake_it(stage):
    stage.extra = {"power_provided": 10}
    stage.run(build("dome"), wait(), notes="n" * 1001)
    stage.items, stage.extra = {"building": [QueueItem(item="dome")]}, {"power_provided": 10, "credits": 0}
    assert turns_skipped(stage) == 8 and len(stage.view.alerts) == 3


@pytest.mark.parametrize(("credits", "turns", "woken_by"), [(999, 8, ()), (1000, 1, ("empty_queue",))])
def test_a_queue_that_ends_wakes_the_player_only_once_credits_lie_unspent(stage, credits, turns, woken_by):
    stage.items, stage.extra = {"vehicle": [QueueItem(item="apc")]}, {"credits": credits}
    stage.run(wait())
    stage.items = {}
    assert turns_skipped(stage) == turns and stage.view.woken_by == woken_by


def test_an_army_with_nothing_left_to_do_wakes_the_player_unless_it_is_at_home(new_field):
    field = new_field()
    field.put("a", "weap", field.way[4]), field.put("b", "silo", field.way[34])
    field.put_around("a", ["3tnk"] * 4, field.way[28])
    field.play(), field.play()
    field.do(go("attack_move", "army", field.way[28 + 3]))
    field.do(go("attack_move", "army", field.way[50]), wait())
    field.until(lambda: field.view)
    assert field.view.woken_by == ("idle_army",) and 0 < field.view.waited < 4
    field.do(go("move", "army", field.way[9]), wait())
    field.until(lambda: field.view)
    assert field.view.waited == 8


@pytest.mark.parametrize(("item", "others_at"), [("e1", 5), ("3tnk", 36)], ids=["scout", "reinforcement"])
def test_a_small_part_of_the_army_that_arrives_does_not_wake_the_player(new_field, item, others_at):
    field = new_field()
    field.put("a", "weap", field.way[2])
    field.put_around("a", ["ftrk"] * 4, field.way[others_at]), field.put("a", item, field.way[26])
    field.play(), field.play()
    field.do(go("move", item, field.way[32]), wait())
    field.until(lambda: field.view)
    assert field.view.waited == 8


def test_events_and_income_add_up_until_a_queue_runs_dry_and_the_enemy_wakes_a_sleeper(new_table, engine):
    table = new_table(engine)
    table.do(DEPLOY, build("powr"), build("proc"), build("barr"), b=[DEPLOY, build("powr"), build("barr")])
    table.until_owned("barr")
    table.do(build("silo", count=2), b=[train("e1")])
    table.until_owned("silo", 2)
    table.do(b=[go("move", "e1", table.seats["a"].guide.map.route[4])])
    table.do(train("e1", 12), wait())
    table.until(lambda: table.view)
    assert table.view.waited >= 2 and table.view.woken_by == ("empty_queue",)
    assert [event.types for event in table.view.events] == [{"e1": 12}]
    assert "12 e1 queued" in table.text

    table.do(wait())
    table.until(lambda: table.view)
    assert table.view.waited == 8 and table.view.economy.income > 0
    hold_fire = {"type": "stance", "units": "e1", "stance": "hold_fire"}
    table.do(hold_fire, wait(), b=[go("attack_move", "e1", table.seats["a"].guide.map.start)])
    table.until(lambda: table.view)
    assert "contact" in table.view.woken_by and table.view.waited < 8
