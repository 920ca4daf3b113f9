import math

import pytest

from decision_ra.engines.lite.grid import bearing, coordinates, disc, index, mask_of, middle


def gap(unit, cell):
    return math.dist(coordinates(unit.cell), cell)


def settle(stage, units, within):
    stage.run()
    stage.until(lambda: not any(unit.tasks for unit in units), within)


@pytest.mark.parametrize("item", ["e1", "3tnk", "apc"])
def test_a_unit_moves_at_its_speed(stage, item):
    unit = stage.put("a", item, (18, 17))
    stage.a.order("move", [unit], cell=(38, 17))
    stage.until(lambda: gap(unit, (38, 17)) == 0, every=1)
    assert unit.arrives == pytest.approx(20 * 1024 / unit.kind.speed + 256 / unit.kind.turn, abs=4)


def test_an_army_crosses_the_map_and_gathers_round_its_goal(stage):
    army = [stage.put("a", item, (20, 24), "hold_fire") for item in ["3tnk"] * 40 + ["e1"] * 60]
    stage.a.order("move", army, cell=(82, 24))
    settle(stage, army, within=2600)
    assert max(gap(unit, (82, 24)) for unit in army) <= 7


def test_two_columns_pass_each_other_in_a_gap_one_cell_wide(stage):
    for y in range(1, 47):
        if y != 24 and stage.map.is_passable((22, y)):
            stage.put("a", "silo", (22, y))
    stage.run()
    eastward = [stage.put("a", item, (18, 24)) for item in ["3tnk", "e1"] * 5]
    westward = [stage.put("a", item, (26, 24)) for item in ["3tnk", "e1"] * 5]
    stage.a.order("move", eastward, cell=(38, 24))
    stage.a.order("move", westward, cell=(6, 24))
    settle(stage, eastward + westward, within=2500)
    assert all(gap(unit, (38, 24)) < 4 for unit in eastward)
    assert all(gap(unit, (6, 24)) < 4 for unit in westward)


def test_a_unit_gets_out_of_a_crowd_of_idle_friends(stage):
    trapped = stage.put("a", "3tnk", (22, 24))
    for _ in range(48):
        stage.put("a", "3tnk", (22, 24))
    stage.a.order("move", [trapped], cell=(38, 24))
    settle(stage, [trapped], within=900)
    assert gap(trapped, (38, 24)) == 0


@pytest.mark.parametrize("goal", [(30, 24), (51, 15), (0, 0), (103, 47)])
def test_a_goal_that_cannot_be_reached_gives_way_to_ground_near_it(stage, goal):
    unit = stage.put("a", "apc", (20, 24), "hold_fire")
    stage.a.order("move", [unit], cell=goal)
    settle(stage, [unit], within=1500)
    assert 0 < gap(unit, goal) < 9


def test_units_step_aside_for_a_new_building(stage):
    stage.a.deploy()
    stage.a.prepare("powr")
    soldier = stage.put("a", "e1", (16, 22))
    stage.a.order("place", item="powr", cell=(16, 22))
    stage.run()
    assert stage.a.own("powr")
    assert 0 < gap(soldier, (16, 22)) < 2


def test_bearings_are_within_a_degree_and_mirror_exactly():
    for dx in range(-40, 41, 3):
        for dy in range(-40, 41, 7):
            error = (bearing(dx, dy) * 360 / 1024 - math.degrees(math.atan2(dx, -dy)) + 180) % 360 - 180
            assert abs(error) < 1
            assert bearing(-dx, dy) == -bearing(dx, dy) % 1024


@pytest.mark.parametrize("cell", [(1, 1), (50, 20), (102, 46)])
def test_a_disc_holds_just_the_cells_within_its_radius(cell):
    inside = (index((x, y)) for x in range(104) for y in range(48) if math.dist((x, y), cell) <= 5)
    assert disc(*middle(index(cell)), 5 * 1024) == mask_of(inside)
