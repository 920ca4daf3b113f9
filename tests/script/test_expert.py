"""Each of the expert's habits, shown by its effect in a staged game on lite."""

from collections import Counter

import pytest

from decision_ra.engines.lite.grid import index
from decision_ra.engines.lite.kinds import KINDS
from decision_ra.players.script.driver import answer
from decision_ra.records.log import Answer
from tests.commander.table import DEPLOY, go


@pytest.fixture
def table(new_table):
    """Three Fords, where a starts at (13,23) and b at (90,23), with both construction yards up."""
    table = new_table()
    table.do(DEPLOY, b=[DEPLOY])
    return table


def put(table, slot, cell, **counts):
    """The enemy's units hold their fire, so that only the expert starts a fight. Write `_3tnk` for `3tnk`."""
    world = table.engine.world
    side = world.sides[slot]
    for item, count in counts.items():
        kind = KINDS[item.removeprefix("_")]
        for _ in range(count):
            if kind.footprint:
                world.add_building(side, kind, index(cell))
            else:
                unit = world.add_unit(side, kind, world.room_near(kind, side, index(cell)))
                unit.stance = "hold_fire" if slot == "b" else unit.stance


def play(table, turns, until=lambda: False):
    """The expert plays a. Returns its thoughts."""
    thoughts = []
    while len(thoughts) < turns and not until():
        reply = answer("expert", table.seats["a"].guide, table.view)
        assert len(reply.notes) <= 1000
        results = table.answer({"a": reply})
        assert [result.message for result in results["a"] if not result.ok] == []
        thoughts.append(reply.thoughts)
    return " ".join(thoughts)


def test_one_scout_finds_the_enemy_while_the_rest_stay_at_home(table):
    put(table, "a", (20, 23), e1=5)
    table.do()
    thoughts = play(table, 14, until=lambda: table.view.enemy_buildings)
    assert [building.type for building in table.view.enemy_buildings] == ["fact"]
    away = [force for force in table.view.forces if force.cell[0] > 50]
    assert [some.count for force in away for some in force.members] == [1]
    assert "scout" in thoughts


def test_raiders_destroy_a_harvester_while_the_army_stays_at_home(table):
    put(table, "a", (28, 18), e3=4, _3tnk=4, e1=3)
    put(table, "b", (90, 29), proc=1)
    put(table, "b", (92, 38), harv=2)
    table.do()
    table.do(b=[go("harvest", "harv", (92, 38))])
    thoughts = play(table, 22, until=lambda: table.standing.stats["b"].units_lost)
    assert table.standing.stats["b"].harvesters == 1
    assert all(table.force(tank).cell[0] < 40 for tank in table.ids("3tnk"))
    assert "leave to raid the harvesters" in thoughts


def test_it_trains_rockets_against_tanks_and_rifles_against_soldiers(new_table):
    trained = {}
    for name, enemy in {"tanks": {"_3tnk": 8}, "soldiers": {"e1": 30, "e3": 10}}.items():
        table = new_table()
        table.do(DEPLOY, b=[DEPLOY])
        put(table, "a", (8, 20), powr=1)
        put(table, "a", (17, 26), barr=1)
        put(table, "a", (60, 20), dome=1)
        put(table, "a", (8, 28), e1=6)
        put(table, "b", (67, 20), **enemy)
        table.do()
        assert "to counter" in play(table, 3)
        trained[name] = Counter(table.view.unit_counts) - Counter(e1=6)
    assert trained["tanks"]["e3"] > trained["tanks"]["e1"]
    assert trained["soldiers"]["e1"] > 4 * trained["soldiers"]["e3"]


def meet_tanks(table, count):
    """Four attacking tanks have just met the enemy's. Returns the thoughts of the next three turns."""
    put(table, "a", (61, 20), _3tnk=4)
    put(table, "b", (66, 20), _3tnk=count)
    table.answer({"a": Answer(notes="attacking=1")})
    return play(table, 3)


def test_an_attack_retreats_from_a_fight_that_it_would_lose(table):
    assert "Retreating" in meet_tanks(table, 12)
    assert [table.force(tank).cell[0] < 45 for tank in table.ids("3tnk")] == [True] * 4


def test_an_attack_takes_a_fight_that_it_would_win(table):
    assert "Retreating" not in meet_tanks(table, 2)
    assert table.ids("3tnk", "b") == []
