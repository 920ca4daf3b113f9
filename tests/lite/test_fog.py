"""Nothing that a side is told depends on what it cannot see."""

from decision_ra.engines.lite.grid import index
from tests.lite.stage import Stage


def all_that_a_is_told(folder, cpu):
    """A builds, harvests, scouts its own half and makes shots scatter, while B is out of sight."""
    told = []
    with Stage(folder, 3, b=cpu) as stage:
        a = stage.a
        a.deploy()
        a.build("powr", "barr", "proc")
        target = stage.put("b", "stek", (22, 30))
        for soldier, cell in zip(a.train("e2", 4), ((40, 8), (40, 40), (44, 24), (21, 31)), strict=True):
            a.order("attack_move", [soldier], cell=cell)
        a.order("produce", item="weap")
        while stage.tick < 5500:
            stage.standing = stage.engine.advance(stage.tick + 97)
            # Ids are numbered anew for players, so the one enemy's may differ.
            view = a.view.model_dump(
                exclude={"others": {"__all__": {"id"}}, "events": {"__all__": {"actor"}}}
            )
            told.append((view, stage.standing.woken, stage.engine.building_sites("a", "powr")))
        assert target.percent < 90
        return told, stage.b.stats


def test_a_is_told_the_same_whatever_the_unseen_b_does(tmp_path):
    (quiet, idle_b), (busy, busy_b) = all_that_a_is_told(tmp_path, None), all_that_a_is_told(tmp_path, "easy")
    assert busy_b.earned > 2000 > idle_b.earned
    assert quiet == busy


def path_of_a_tank(folder, wall):
    with Stage(folder) as stage:
        for y in wall:
            stage.put("b", "silo", (40, y))
        tank = stage.put("a", "3tnk", (20, 17))
        stage.a.order("move", [tank], cell=(44, 24))
        cells = []
        while tank.tasks or not cells:
            stage.run(10)
            cells.append((stage.a.actor(tank.id).cell, bool(stage.a.enemies())))
        return cells


def test_a_path_goes_round_a_building_only_once_it_has_been_seen(tmp_path):
    free, walled = path_of_a_tank(tmp_path, ()), path_of_a_tank(tmp_path, range(17, 29))
    before_sight = [step for step in walled if not step[1]]
    assert len(before_sight) > 15
    assert free[: len(before_sight)] == before_sight
    assert len(walled) > len(free)
    assert walled[-1][0] == (44, 24)


def test_ore_mined_out_of_sight_is_missed_only_when_its_place_is_seen(stage):
    cell = (35, 7)
    while stage.world.ore.bales[index(cell)]:
        stage.world.ore.take(index(cell))
    stage.run(20)
    assert cell in stage.a.view.ore
    stage.put("a", "e1", (34, 7))
    stage.run(20)
    assert cell not in stage.a.view.ore
    assert cell in stage.b.view.ore


def test_enemies_are_listed_by_where_they_were_found_and_not_by_age(tmp_path):
    listings = []
    for rows in ((22, 24), (24, 22)):
        with Stage(tmp_path) as stage:
            for y in rows:
                stage.put("b", "e6", (15, y))
            stage.run(10)
            listings.append([enemy.cell for enemy in stage.a.enemies()])
    assert listings[0] == listings[1] == [(15, 22), (15, 24)]


def test_a_kill_out_of_sight_is_not_told(stage):
    launcher, scout = stage.put("a", "v2rl", (20, 18)), stage.put("a", "e6", (23, 28))
    silo = stage.put("b", "silo", (23, 26))
    stage.run(10)
    stage.world.remove(scout, "")
    stage.run(10)
    stage.a.order("attack", [launcher], target=silo.id)
    stage.until(lambda: not silo.alive, within=600)
    stage.run(100)
    assert stage.a.happened("killed") == []
    assert [enemy.health for enemy in stage.a.enemies("silo")] == [100]
    assert stage.a.actor(launcher.id).activity == "attacking"
