"""What earlier interface versions made of a command. tests/match/test_old_folders.py replays whole games."""

import pytest

from decision_ra.commander.older import OlderSeat
from decision_ra.game.observation import QueueItem
from tests.commander.table import go, train


def play_as(stage, *versions):
    """One version for each turn. The last stays."""
    stage.seat = OlderSeat(stage, "a", "russia", 30_000, version_at=lambda turn: versions[:turn][-1])


def test_version_1_has_no_lasting_orders(stage):
    play_as(stage, 1)
    results = stage.run(
        {"type": "wait", "count": 2},
        {"type": "rally", "name": "alpha"},
        train("e1", repeat=True),
        go("move", "army", (70, 24), together=True),
    )
    assert [result.ok for result in results] == [False, False, True, True]
    assert [order.kind for order in stage.orders] == ["move", "produce"] and stage.seat.next_check is None


def test_version_1_sends_a_transport_off_at_once(stage):
    play_as(stage, 1)
    stage.run({"type": "enter", "units": "e1", "target": 13}, go("move", "apc", (30, 20), queued=True))
    assert [(order.kind, order.strict) for order in stage.orders] == [("enter", False), ("move", False)]


def test_a_game_of_version_2_continues_with_todays_orders(stage):
    play_as(stage, 2, 3)
    stage.items = {"vehicle": [QueueItem(item="apc")]}
    stage.add_other("powr")
    commands = (
        {"type": "attack", "units": "e1", "target": "powr"},
        {"type": "cancel", "item": "apc", "count": 0},
        go("move", "3tnk", (70, 24), retreat_below=500),
    )
    assert [result.ok for result in stage.run(*commands)] == [False, True, True]
    assert [result.ok for result in stage.run(*commands)] == [True, False, False]


@pytest.mark.parametrize(("commands", "may_skip"), [([{"type": "wait", "count": 1}], True), ([], False)])
def test_the_log_of_version_2_can_skip_only_turns_that_a_wait_covers(stage, commands, may_skip):
    play_as(stage, 2)
    stage.run(*commands)
    assert stage.brief() is not None and stage.seat.skip_turn() == may_skip
    assert not stage.seat.skip_turn()
