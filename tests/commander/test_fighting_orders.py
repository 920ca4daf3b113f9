"""Routes, artillery, retreats, attacks on a type and reinforcements, each by its effect on both engines."""

from math import dist
from statistics import median

import pytest

from decision_ra.commander.terrain import middle
from decision_ra.game.base import turn_tick
from tests.commander.table import build, go, train

ARMY = ["3tnk", "v2rl", "e1", "e1"] * 5


def attack(units, target, **fields):
    return {"type": "attack", "units": units, "target": target, **fields}


def hold_fire(units="army"):
    return {"type": "stance", "units": units, "stance": "hold_fire"}


def parting_place(field, goal):
    """A cell from whose surroundings the shortest ways to the goal lead through different passes."""
    terrain = field.terrain
    to_goal = terrain.distances([goal])

    def halfway(cell):
        way = terrain.way(cell, goal, to_goal)
        return way[len(way) // 2]

    places = [
        (x, y)
        for x, y in sorted(terrain.ground)
        if x % 3 == 0 and 90 < to_goal[x, y] < 150
        if all((x + dx, y + dy) in terrain.ground for dx in (-2, 0, 2) for dy in (-2, 0, 2))
    ]
    return max(
        places, key=lambda cell: dist(halfway((cell[0], cell[1] - 2)), halfway((cell[0], cell[1] + 2)))
    )


def widest_gap(field, goal, **fields):
    """The furthest that any unit gets from the middle of the army, in cells."""
    field.put_around("a", ARMY, parting_place(field, goal))
    field.play()
    field.do(go("attack_move", "army", goal, **fields))
    gaps = []
    while any(force.activity != "idle" for force in field.view.forces):
        assert len(gaps) < 15, field.text
        cells = field.cells("3tnk", "v2rl", "e1")
        gaps.append(max(dist(cell, middle(cells)) for cell in cells))
        field.play()
    assert all(dist(cell, goal) <= 10 for cell in field.cells("3tnk", "v2rl", "e1")), field.text
    return max(gaps)


def test_together_keeps_one_route_where_the_ways_part(new_field, engine):
    options = {"map_name": "passes"} if engine == "lite" else {}
    field = new_field(**options)
    goal = field.way[-16]
    apart, together = widest_gap(field, goal), widest_gap(new_field(**options), goal, together=True)
    print(f"\n{engine}: {apart:.0f} cells apart, {together:.0f} together")
    assert together < 10 < apart


@pytest.mark.parametrize("kind", ["attack_move", "move"])
def test_artillery_that_starts_in_front_arrives_behind_its_escort(new_field, kind):
    field = new_field()
    goal = field.way[60]
    left = field.terrain.distances([goal])
    field.put_around("a", ["e1"] * 8, field.way[10]), field.put_around("a", ["v2rl"] * 3, field.way[15])
    field.play()
    field.do(go(kind, "army", goal, together=True))
    assert {(force.destination, force.waypoints) for force in field.view.forces} == {(goal, ()), (None, ())}
    for _ in range(6):
        field.play()
        escort = median(left[cell] for cell in field.cells("e1"))
        assert all(escort < left[cell] < escort + 24 for cell in field.cells("v2rl")), field.text
    assert {force.activity for force in field.view.forces} == {"idle"} and len(field.view.alerts) == 1


def test_artillery_is_not_kept_at_the_back_of_a_retreat(stage):
    stage.add("e2", (60, 24)), stage.add("v2rl", (58, 24))
    stage.run(go("move", ["e2", "v2rl"], (20, 24), together=True))
    assert "stop" not in [order.kind for order in stage.orders]


def test_the_player_is_told_of_units_that_take_their_own_way_or_fall_behind(stage):
    (
        stage.add("e2", (40, 24), count=3, activity="attack_moving"),
        stage.add("e4", (40, 4), activity="attack_moving"),
    )
    [result] = stage.run(go("attack_move", ["e2", "e4"], (90, 24), together=True))
    assert result.message.endswith("taking their own way: 1 e4 #17.")
    stage.own = [a.model_copy(update={"cell": (70, 24)}) if a.type == "e2" else a for a in stage.own]
    stage.run(), stage.run()
    assert (
        "Your 1 e4 #17 fell behind at (40,4), and the march to (90,24) no longer waits." in stage.view.alerts
    )


def losing_fight(field, **fields):
    """The tanks that are left of six, after they were sent against fourteen."""
    field.put("a", "weap", field.way[4])
    field.put_around("a", ["3tnk"] * 6, field.way[30]), field.put_around("b", ["3tnk"] * 14, field.way[46])
    field.play()
    field.do(go("attack_move", "army", field.way[46], **fields))
    texts = [field.text]
    for _ in range(6):
        field.play()
        texts.append(field.text)
    return field.cells("3tnk"), "".join(texts)


def test_a_force_retreats_by_itself_between_two_turns(new_field):
    stubborn, _ = losing_fight(new_field())
    field = new_field()
    survivors, told = losing_fight(field, retreat_below=80)
    assert len(survivors) >= len(stubborn) + 2 and all(dist(cell, field.way[4]) < 16 for cell in survivors)
    assert told.count("% of their value, your ") == 1


def test_a_retreat_counts_the_dead_and_the_wounded_but_not_those_called_away(stage):
    def wound(item, health):
        stage.own = [a.model_copy(update={"health": health}) if a.type == item else a for a in stage.own]

    [result] = stage.run(go("attack_move", ["3tnk", "apc"], (70, 24), retreat_below="50%"))
    assert result.message.endswith("They retreat below 50% of their value now.")
    stage.run(go("move", "apc", (5, 5)))
    assert "(retreats below 50%): 2 3tnk" in stage.text
    wound("apc", 1), wound("3tnk", 50)
    stage.run()
    assert stage.orders == []
    wound("3tnk", 49)
    stage.run()
    assert [(order.kind, stage.selected()) for order in stage.orders] == [("move", [10, 11])]
    stage.run()
    assert stage.orders == [] and "Down to 49% of their value, your 2 3tnk #10-11 retreat to (" in stage.text


@pytest.mark.parametrize(
    ("percent", "code"), [(101, "bad_field"), (0.5, "bad_field"), ("half", "bad_field"), (0, "ok")]
)
def test_retreat_below_is_a_whole_percentage_or_a_placeholder(stage, percent, code):
    [result] = stage.run(go("move", "3tnk", (70, 24), retreat_below=percent))
    assert result.code == code and "They retreat" not in result.message and len(stage.orders) == result.ok


def test_an_attack_on_a_type_kills_one_after_another_and_then_goes_on(new_field):
    field = new_field()
    field.put_around("a", ["3tnk"] * 6, field.way[24])
    field.put_around("b", ["3tnk", "v2rl", "v2rl", "v2rl", "apc"], field.way[37])
    field.put("a", "silo", field.way[60]), field.put("b", "v2rl", field.way[64])
    field.play()
    field.do(hold_fire(), go("move", "3tnk", field.way[33]), b=[hold_fire()])
    assert len(field.cells("v2rl", slot="b")) == 4
    [result, _] = field.do(attack("3tnk", "V2s"), go("move", "3tnk", field.way[20], queued=True))
    assert "on v2rl, nearest first" in result.message
    assert len(field.cells("v2rl", slot="b")) <= 2, field.text
    field.play(), field.play(), field.play()
    assert field.cells("v2rl", slot="b") == [field.way[64]]
    assert all(dist(cell, field.way[20]) < 5 for cell in field.cells("3tnk"))


def test_an_attack_on_a_type_knows_only_what_is_in_sight(stage):
    stage.add_other("v2rl", age=100), stage.add_other("powr", age=100)
    results = stage.run(*(attack("army", word) for word in ("v2rl", "4tnk", "v2rk", "powr")))
    assert [result.code for result in results] == ["no_such_target", "no_such_target", "bad_field", "ok"]
    assert results[0].message.replace("v2rl", "4tnk") == results[1].message
    assert "Nearest: v2rl" in results[2].message


@pytest.mark.parametrize(("turns_unseen", "resumes"), [(1, True), (2, False)])
def test_an_attack_on_a_type_outlasts_a_moment_without_a_target_in_sight(stage, turns_unseen, resumes):
    def sight(seen_tick):
        stage.others = [other.model_copy(update={"seen_tick": seen_tick}) for other in stage.others]

    first = stage.add_other("v2rl", cell=(28, 20))
    stage.run(attack("3tnk", "v2rl"))
    stage.others = []
    second = stage.add_other("v2rl", cell=(29, 20), age=50)
    for _ in range(turns_unseen):
        stage.run()
    sight(turn_tick(stage.turn + 1))
    stage.run()
    assert {order.target for order in stage.orders} == ({second.id} if resumes else set()) != {first.id}


def test_only_the_side_that_fired_is_told_that_its_own_splash_hurt_it(new_field):
    field = new_field()
    x, y = field.way[32]
    field.put("b", "fact", (x + 1, y - 1)), field.put("a", "ftrk", (x, y))
    field.put("a", "v2rl", field.way[24])
    field.play()
    field.do(attack("v2rl", "fact"))
    field.until(lambda: any("own shells or splash hurt 1 ftrk #" in each for each in field.view.alerts), 3)
    assert "came under fire: 1 fact" in field.texts["b"] and "Your own" not in field.texts["b"]


def test_reinforcements_for_a_distant_group_gather_and_arrive_together(new_field):
    field = new_field()
    field.put_around("a", ["3tnk"] * 2, field.way[60])
    field.do({"type": "deploy", "units": "mcv"}, build("powr"), build("barr"))
    field.until_owned("barr")
    rally = {"type": "rally", "name": "main"}
    field.do({"type": "group", "name": "main", "units": "3tnk"}, rally, train("e1", 7))
    field.until_owned("e1", 6)
    home = field.building("barr").cell
    assert all(dist(cell, home) < 8 for cell in field.cells("e1")) and field.view.groups == {"main": 2}
    assert "(gathering for group main)" in field.text
    field.do(go("attack_move", "main", field.way[56]), go("move", field.ids("e1")[0], field.way[6]))
    assert field.view.groups == {"main": 3}
    field.until(lambda: field.view.groups == {"main": 9}, turns=6)
    for _ in range(7):
        cells = sorted(field.cells("e1"), key=lambda cell: dist(cell, field.way[6]))[1:]
        assert max(dist(cell, middle(cells)) for cell in cells) < 8
        field.play()
    assert sum(dist(cell, field.way[56]) < 8 for cell in field.cells("e1")) == 6
