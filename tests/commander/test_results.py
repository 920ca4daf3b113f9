"""A result's code, and that an accepted command has its effect."""

import math
from pathlib import Path
from typing import get_args

import pytest

from decision_ra.game.observation import SupportPower
from decision_ra.records.log import CommandResult, ResultCode
from tests.commander.stage import Stage, rules_and_map
from tests.commander.table import DEPLOY, build, go, train


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ({"type": "stop", "units": "e1"}, "ok"),
        ({"type": "stop", "units": ["e1", 99]}, "partial"),
        (go("move", ["e1", "powr"], (30, 20)), "partial"),
        (train("e1", 99), "partial"),
        ({"type": "dance"}, "unknown_command"),
        ({"type": "move", "units": "e1"}, "bad_field"),
        (build("castle"), "unknown_item"),
        ({"type": "support_power", "item": "nuke"}, "unavailable"),
        ({"type": "stop", "units": 99}, "no_such_units"),
        ({"type": "attack", "units": "e1", "target": 1001}, "no_such_target"),
        ({"type": "harvest", "units": "e1"}, "not_capable"),
        ({"type": "attack", "units": "e1", "target": 1}, "bad_target"),
        (train("4tnk"), "missing_prerequisite"),
        ({"type": "unload", "units": "apc"}, "nothing_to_do"),
        ({"type": "stop", "units": [7] * 300}, "limit"),
    ],
)
def test_a_result_has_a_code_which_the_next_view_repeats(stage, command, code):
    (result,) = stage.run(command)
    assert (result.code, result.ok) == (code, code in ("ok", "partial"))
    assert stage.brief().results[0].code == code


def test_every_code_is_documented_and_an_older_result_has_none():
    page = (Path(__file__).parents[2] / "docs/reference/commands.md").read_text()
    assert [code for code in get_args(ResultCode) if f"| `{code}` |" not in page] == []
    assert CommandResult.model_validate({"ok": False, "message": "No."}).code is None


@pytest.mark.parametrize(
    ("word", "power"),
    [
        ("Iron Curtain", "invulnerability"),
        ("iron", "invulnerability"),
        ("Chronoshift", "advanced_chronoshift"),
        ("Chronosphere", "advanced_chronoshift"),
        ("nukes", "atom_bomb"),
        ("A-bomb", "atom_bomb"),
        ("Missile Silo", "atom_bomb"),
        ("paradrop", "paratroopers"),
    ],
)
def test_a_support_power_goes_by_its_everyday_names(word, power):
    stage = Stage(rules_and_map()[0].model_copy(update={"absent_orders": {}}))
    stage.add("3tnk")
    ids = ("invulnerability", "advanced_chronoshift", "atom_bomb", "paratroopers")
    stage.extra["support_powers"] = [SupportPower(id=each, name=each, remaining_ticks=0) for each in ids]
    assert stage.run(go("support_power", "3tnk", (30, 20), item=word))[0].ok
    assert [order.item for order in stage.orders] == [power]


def test_a_transport_waits_for_those_who_can_board(new_table):
    table = new_table()
    table.do(DEPLOY, *map(build, ("powr", "barr", "proc", "weap")), train("e1", 2), train("apc"))
    table.until_owned("apc")
    (apc,), goal = table.ids("apc"), (44, 9)
    table.do(go("move", "e1", (30, 15)))
    table.play(), table.play()
    enter, *_ = table.do(
        {"type": "enter", "units": ["e1", "harv"], "target": apc},
        go("move", apc, goal, queued=True),
        {"type": "unload", "units": apc, "queued": True},
    )
    assert enter.code == "partial" and "Left out: 1 harv" in enter.message
    assert f"apc #{apc} waits for 2 e1" in table.text
    table.until(lambda: not table.ids("e1"), turns=5)
    table.until_owned("e1", 2, turns=5)
    assert math.dist(table.force(table.ids("e1")[0]).cell, goal) < 3


def test_an_order_cannot_be_queued_behind_boarding(stage):
    stage.add_other("oilb", owner="neutral")
    enter, capture = {"type": "enter", "units": "e6", "target": 13}, {"type": "capture", "units": "e6"}
    _, captured, moved, stopped = stage.run(
        enter,
        capture | {"target": 1001, "queued": True},
        go("move", ["e6", "e1"], (30, 20), queued=True),
        {"type": "stop", "units": "e6"},
    )
    assert captured.code == "not_ready" and "Give this one after the unloading." in captured.message
    assert moved.code == "partial" and "Left out: 1 e6 (is about to board" in moved.message
    assert stopped.message == "stop: 1 e6. Your 1 e6 will no longer board."
    assert [order.kind for order in stage.orders] == ["enter", "move", "stop"]
