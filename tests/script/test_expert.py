"""Each of the expert's habits, shown by its effect in a staged game on lite."""

from collections import Counter
from math import dist

import pytest

from decision_ra.commander.terrain import middle
from decision_ra.engines.lite.grid import coordinates, index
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


def put(table, slot, cell, *, fires=False, **counts):
    """Unless it `fires`, the enemy leaves it to the expert to start a fight. Write `_3tnk` for `3tnk`."""
    world = table.engine.world
    side = world.sides[slot]
    for item, count in counts.items():
        kind = KINDS[item.removeprefix("_")]
        for _ in range(count):
            if kind.footprint:
                world.add_building(side, kind, index(cell))
            else:
                unit = world.add_unit(side, kind, world.room_near(kind, side, index(cell)))
                unit.stance = "hold_fire" if slot == "b" and not fires else unit.stance


def play(table, turns, until=lambda: False, b=()):
    """The expert plays a, and b repeats its commands. Returns the expert's thoughts."""
    thoughts = []
    while len(thoughts) < turns and not until():
        reply = answer("expert", table.seats["a"].guide, table.view)
        assert len(reply.notes) <= 1000
        results = table.answer({"a": reply, "b": Answer(commands=b)})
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


def cells(table, item):
    world = table.engine.world
    return [coordinates(unit.cell) for unit in world.sides["a"].units.values() if unit.kind is KINDS[item]]


@pytest.mark.parametrize(("scout", "foes"), [((60, 20), (63, 20)), ((60, 20), (57, 20))])
def test_a_scout_backs_away_from_the_enemy_even_if_that_is_not_homewards(table, scout, foes):
    put(table, "a", scout, e1=1)
    put(table, "b", foes, _3tnk=2)
    table.do()
    table.do({"type": "group", "units": "e1", "name": "scout"})
    play(table, 1)
    (cell,) = cells(table, "e1")
    assert dist(cell, foes) > 8
    assert (cell[0] < foes[0]) == (scout[0] < foes[0])


def test_escorted_raiders_destroy_a_harvester_while_the_army_stays_at_home(table):
    put(table, "a", (28, 18), e3=4, _3tnk=8, e1=8)
    put(table, "b", (90, 29), proc=1)
    put(table, "b", (92, 38), harv=2)
    table.do()
    table.do(b=[go("harvest", "harv", (92, 38))])
    table.answer({"a": Answer(notes="their_worth=10000 rested=99")})
    play(table, 1)
    party = [force for force in table.view.forces if force.group == "raiders"]
    assert {some.type for force in party for some in force.members} == {"e1", "e3", "3tnk"}
    play(table, 30, until=lambda: table.standing.stats["b"].units_lost)
    assert table.standing.stats["b"].harvesters == 1
    assert sum(x < 40 for x, _ in cells(table, "3tnk")) == 7


def test_rocket_soldiers_do_not_raid_without_an_escort(table):
    put(table, "a", (28, 18), e3=40)
    table.do()
    play(table, 2)
    assert "raiders" not in table.view.groups


def test_one_rifleman_does_not_pull_the_army_through_a_choke(table):
    """The army waits west of the pass at (31,17), and the enemy's east of it."""
    put(table, "a", (26, 18), e1=56, e3=4, _3tnk=4)
    put(table, "b", (46, 20), fires=True, e1=60, _3tnk=5, v2rl=3)
    put(table, "b", (38, 18), e2=1)
    table.answer({"a": Answer(notes="their_worth=14000 next_scout=99")})
    for cell in [(33, 17), (40, 19)] * 4:
        play(table, 1, b=[go("move", "e2", cell)])
        assert sum(x > 36 for item in ("e1", "e3", "3tnk") for x, _ in cells(table, item)) <= 3
    assert table.view.ledger.value_lost <= 500


def test_the_army_does_not_stand_still_while_a_few_guns_shell_it(table):
    """The dome lets the gun see further than the soldiers do."""
    put(table, "a", (26, 18), e1=110)
    table.answer({"a": Answer(notes="their_worth=12000 next_scout=99")})
    play(table, 3)
    x, y = middle(cells(table, "e1"))
    put(table, "b", (x + 9, y), fires=True, v2rl=1)
    put(table, "b", (x + 7, y - 1), dome=1)
    put(table, "b", (90, 29), powr=1)
    play(table, 8)
    assert table.view.ledger.value_lost <= 2500


def test_a_second_mcv_keeps_away_from_where_the_first_was_lost(table):
    put(table, "a", (11, 17), proc=1)
    put(table, "a", (20, 23), mcv=1)
    table.do()
    play(table, 1)
    site = table.force(table.ids("mcv")[0]).destination
    play(table, 10, until=lambda: dist(cells(table, "mcv")[0], site) < 12)
    put(table, "b", cells(table, "mcv")[0], fires=True, _3tnk=12)
    play(table, 10, until=lambda: not table.ids("mcv"))
    assert table.view.ledger.value_lost == KINDS["mcv"].cost
    play(table, 12)  # By then the tanks are no longer remembered.
    put(table, "a", (20, 23), mcv=1)
    play(table, 14, until=lambda: len(table.ids("fact")) == 2)
    assert (table.view.ledger.value_lost, len(table.ids("fact"))) == (KINDS["mcv"].cost, 2)


def test_untouched_ore_at_home_gets_a_refinery(table):
    put(table, "a", (8, 22), powr=1)
    put(table, "a", (17, 26), weap=1)
    put(table, "a", (11, 17), proc=1)
    table.do()
    play(table, 8, until=lambda: len(table.ids("proc")) == 2)
    assert any(b.type == "proc" and dist(b.cell, (11, 38)) < 10 for b in table.view.buildings)


def test_it_attacks_an_enemy_that_only_waits(table):
    put(table, "a", (28, 18), e1=30, _3tnk=5, v2rl=4)
    put(table, "b", (82, 22), fires=True, e1=15, _3tnk=1)
    table.do()
    thoughts = play(table, 30, until=lambda: table.standing.eliminated)
    assert "The army attacks" in thoughts
    assert table.standing.eliminated == ("b",)


def test_seeds_give_different_openings(new_table):
    openings = set()
    for seed in (1, 2, 3):
        table, commands = new_table(), []
        for _ in range(17):
            reply = answer("expert", table.seats["a"].guide, table.view, seed)
            commands += reply.commands
            table.answer({"a": reply})
        openings.add(tuple(command["item"] for command in commands if command["type"] == "build"))
    assert len(openings) == 3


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
