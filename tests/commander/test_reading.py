"""How leniently commands are read."""

import pytest

from decision_ra.commander import schema
from tests.commander.stage import Stage, rules_and_map
from tests.commander.table import build, go, train

PLACEHOLDERS = {"units": [], "item": "", "count": 0, "x": 0, "y": 0, "target": 0, "name": "", "stance": None}


def test_every_spelling_of_a_command_gives_the_same_order(stage):
    spellings = [
        {"type": "attack_move", "units": [7], "x": 30, "y": 20},
        {" Type ": " Attack Move ", "UNITS": "#7", "X": "30", "Y": 20.0},
        {"type": "attack-move", "unit": 7.0, "x": " 30 ", "y": "20.0", "target": None, "why": {"a": [1]}},
        PLACEHOLDERS | {"type": "attackMove", "units": ["7"], "x": 30.2, "y": 20, "queued": "false"},
    ]
    assert all(result.ok for result in stage.run(*spellings))
    assert stage.orders == [stage.orders[0]] * len(spellings)
    assert (stage.orders[0].cell, stage.selected()) == ((30, 20), [7])


@pytest.mark.parametrize(
    ("word", "item"),
    [
        ("WEAP", "weap"),
        ("War Factory", "weap"),
        ("war_factories", "weap"),
        ("barracks", "barr"),
        ("e1s", "e1"),
    ],
)
def test_items_go_by_id_or_name(stage, word, item):
    stage.run(PLACEHOLDERS | build(word, count=None))
    assert [(order.kind, order.item, order.count) for order in stage.orders] == [("produce", item, 1)]


@pytest.mark.parametrize(
    ("command", "told"),
    [
        (build("war factry"), "Nearest: weap (War Factory)"),
        (train("tank"), "3tnk (Heavy Tank)"),
        (train("mig"), "not available"),
        (build("fact"), "deploy it"),
        (build(["powr"]), "one name"),
        (train("e1", 0), "from 1 to 20"),
        (train("e1", -3), "from 1 to 20"),
        (train("e1", True), "whole number"),
        (train("e1", 2.5), "whole number"),
        (train("e1", float("nan")), "whole number"),
        (go("move", "army", (10**400, 5)), "`x` must be a number on the map"),
        (go("move", "army", (5, "Infinity")), "`y` must be a number on the map"),
        (go("move", "army", (False, 5)), "`x` must be a number"),
        ({"type": "move", "units": "army", "x": 5}, "Missing `x` or `y`"),
        ({"type": "move", "x": 5, "y": 5}, "Missing `units`"),
        (go("move", True, (5, 5)), "not true"),
        (go("move", "armi", (5, 5)), "Nearest: army"),
        (go("move", "4tnk", (5, 5)), "You have no 4tnk"),
        (go("move", 999, (5, 5)), "You have no #999"),
        (go("move", "powr", (5, 5)), "cannot move"),
        (go("move", [7] * 201, (5, 5)), "200 entries"),
        (go("move", 7, (5, 5), queued="perhaps"), "true or false"),
        ({"type": "attack", "units": "army", "target": 3}, "your own barr"),
        ({"type": "attack", "units": "army", "target": "their base"}, "one id"),
        (go("attack", "army", (5, 5)), "use attack_move"),
        ({"type": "deploy"}, "Missing `units`"),
        ({"type": "stance", "units": "army", "stance": "angry"}, "attack_anything"),
        ({"type": "stop", "units": 7, "Units": 8}, "twice"),
        ({"type": "atack"}, "Nearest: attack"),
        ({"type": "support_power", "item": "nuke", "x": 5, "y": 5}, "Not available"),
        ({"units": "army"}, "needs a `type`"),
        ("build powr", "must be a small object"),
    ],
)
def test_a_bad_command_is_refused_with_its_reason_and_voids_no_other(stage, command, told):
    bad, good = stage.run(command, train("e1"))
    assert not bad.ok
    assert told in bad.message
    assert good.ok
    assert [order.kind for order in stage.orders] == ["produce"]


def test_a_name_that_two_items_share_is_never_guessed():
    rules = rules_and_map()[0]
    twin = rules.actors["apwr"].model_copy(update={"name": "Power Plant"})
    stage = Stage(rules.model_copy(update={"actors": rules.actors | {"apwr": twin}}))
    stage.add("fact")
    (result,) = stage.run(build("power plant"))
    assert not result.ok
    assert "powr (Power Plant)" in result.message
    assert "apwr (Power Plant)" in result.message


def test_absurd_amounts_are_clamped_and_the_player_is_told(stage):
    right = stage.seat.guide.map.bottom_right[0]
    many, off_map = stage.run(train("e1", 10**30), go("move", 7, (right + 3, 20)))
    assert "cut to the limit of 20" in many.message
    assert f"became {right}" in off_map.message
    assert (stage.orders[0].cell, stage.orders[1].count) == ((right, 20), schema.MAX_TRAIN_COUNT)


def test_thousands_of_commands_get_one_result_each(stage):
    results = stage.run(*[{"type": "stop", "units": 7}] * 5000)
    assert [result.ok for result in results] == [True] * 40 + [False] * 4960
    assert len(stage.orders) == schema.MAX_COMMANDS
    stage.brief()
    assert len(stage.view.results) + stage.view.omitted["results"] == 5000
    assert "Only your first 40 commands" in stage.text


@pytest.mark.parametrize(
    ("units", "ids"),
    [
        ("army", [7, 8, 9, 10, 11, 13]),
        (" IDLE ", [7, 8, 9, 13]),
        ("infantry", [7, 8, 9]),
        ("Vehicles", [10, 11, 13]),
        ("Heavy Tanks", [10, 11]),
        ("harvesters", [6]),
        ("#7-8,12", [7, 8, 12]),
        ("1-999999", [6, 7, 8, 9, 10, 11, 12, 13]),
        ("f1", [10, 11]),
        (["e6", 7, "7", None, 999], [7, 12]),
    ],
)
def test_selectors(stage, units, ids):
    assert stage.run(go("move", units, (30, 20)))[0].ok
    assert stage.selected() == ids


def test_units_ordered_earlier_in_the_reply_are_no_longer_idle(stage):
    *_, last = stage.run(go("move", 7, (30, 20)), go("move", "idle", (9, 9)), go("move", "e1", (9, 9)))
    assert stage.selected(1) == [8, 9, 13]
    assert "replaces command 1, 2" in last.message


def test_groups_last_until_they_are_disbanded_or_dead(stage):
    stage.run(
        {"type": "group", "name": "Left Wing", "units": ["e1", 10]}, {"type": "stop", "units": "left wing"}
    )
    assert stage.selected() == [7, 8, 9, 10]
    (moved,) = stage.run({"type": "group", "name": "steel", "units": "3tnk"})
    assert "They leave left_wing" in moved.message
    assert stage.brief().groups == {"left_wing": 3, "steel": 2}
    stage.run({"type": "group", "name": "steel"})
    stage.destroy("e1")
    assert stage.brief().groups == {}
    assert "Group left_wing has no units left." in stage.text


@pytest.mark.parametrize("name", ["army", "e1", "Heavy Tank", "F3", "12", "x" * 21, "a\nb: c", 5])
def test_a_group_cannot_take_a_confusing_name(stage, name):
    assert not stage.run({"type": "group", "name": name, "units": "army"})[0].ok


def test_the_number_of_groups_is_limited(stage):
    stage.add("e1", count=20)
    results = stage.run(*({"type": "group", "name": f"g{n}", "units": 14 + n} for n in range(14)))
    assert [result.ok for result in results] == [True] * schema.MAX_GROUPS + [False] * 2


def test_nothing_follows_a_surrender(stage):
    assert [result.ok for result in stage.run({"type": "surrender"}, train("e1"))] == [True, False]
    assert stage.seat.surrendered


@pytest.mark.parametrize(
    ("command", "ok", "remark"),
    [
        (
            {"type": "deploy", "unit_ids": ["mcv"], "target_x": 25, "targetY": 15},
            True,
            'Ignored: "target_x" (nearest field: x), "targetY" (nearest field: y).',
        ),
        (
            {"type": "move", "units": "mcv", "dest_x": 9, "y": 9},
            False,
            'Ignored: "dest_x" (nearest field: x).',
        ),
        (
            {"type": "move", "units": "mcv", "x": 9, "y": 9, "qued": True},
            True,
            '"qued" (nearest field: queued)',
        ),
        ({"type": "stop", "units": "mcv", "count": 3}, True, "Ignored: `count` (not used here)."),
        ({"type": "stop", "units": "mcv", "count": 0, "x": -1, "on": False, "item": ""}, True, None),
    ],
)
def test_a_field_that_is_ignored_is_named(stage, command, ok, remark):
    stage.add("mcv")
    (result,) = stage.run(command)
    assert result.ok == ok and (remark in result.message if remark else "Ignored" not in result.message)
