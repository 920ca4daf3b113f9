from math import dist

import pytest

from decision_ra.commander.terrain import footprint
from decision_ra.game.map import GameMap
from decision_ra.game.observation import ObservedEvent, QueueItem
from tests.commander.stage import Stage, rules_and_map, walk
from tests.commander.table import backend, build

WIDTH, HEIGHT = 60, 31
BASE = ("powr", "proc", "barr", "weap", "ftur", "powr", "proc", "tsla", "dome", "apwr")


def valley():
    """Mirrored, with a wall down the middle that has a gap four cells wide."""
    rows = [["."] * WIDTH for _ in range(HEIGHT)]
    for y in set(range(HEIGHT)) - {13, 14, 15, 16}:
        rows[y][29] = rows[y][30] = "#"
    ore = [(x, y) for x in range(3, 9) for y in range(23, 28)]
    return GameMap(
        name="valley",
        terrain=["".join(row) for row in rows],
        bounds=(0, 0, WIDTH, HEIGHT),
        starts={"a": (10, 12), "b": (WIDTH - 11, 12)},
        ore=ore + [(WIDTH - 1 - x, y) for x, y in ore],
    )


def founded(game_map, slot="a"):
    stage = Stage(game_map=game_map, slot=slot)
    x, y = game_map.starts[slot]
    stage.add("fact", (x - 1, y - 1))
    return stage


def put_up(stage, item):
    queue = stage.rules().actors[item].queue
    stage.items = {queue: [QueueItem(item=item, progress=100, ready=True)]}
    stage.run()
    stage.items = {}
    if not stage.orders:
        return None
    actor = stage.add(item, stage.orders[0].cell)
    stage.events.append(ObservedEvent(kind="completed", tick=1, actor=actor.id, type=item, cell=actor.cell))
    return actor.cell


def test_refineries_go_by_the_ore_and_defences_towards_the_enemy():
    stage = founded(valley())
    sites = {item: put_up(stage, item) for item in BASE[:5]}
    to_ore = {item: min(dist(site, ore) for ore in stage.map().ore) for item, site in sites.items()}
    assert min(to_ore, key=to_ore.get) == "proc"
    assert min(sites, key=lambda item: dist(sites[item], (29, 15))) == "ftur"


def test_buildings_go_where_they_were_asked_for_in_order():
    stage = founded(valley())
    stage.run(build("powr", x=10, y=7), build("powr", x=15, y=12), build("powr", x=1, y=1))
    for left, asked in ((3, (10, 7)), (2, (15, 12))):
        stage.items = {
            "building": [QueueItem(item="powr", ready=True), *[QueueItem(item="powr")] * (left - 1)]
        }
        stage.run()
        assert dist(stage.orders[0].cell, asked) < 2.5
        stage.events.append(
            ObservedEvent(kind="completed", tick=1, actor=1, type="powr", cell=stage.orders[0].cell)
        )


def test_two_buildings_ready_at_once_get_different_ground():
    stage = founded(valley())
    stage.sites = ((14, 12), (14, 13), (14, 17))
    stage.items = {
        "building": [QueueItem(item="powr", ready=True)],
        "defense": [QueueItem(item="ftur", ready=True)],
    }
    stage.run()
    plant, tower = (set(footprint(stage.rules().actors[order.item], order.cell)) for order in stage.orders)
    assert not plant & tower


def test_a_passage_is_never_shut():
    stage = founded(valley())
    stage.add("powr", (29, 15))
    stage.sites = ((29, 13),)
    assert put_up(stage, "powr") is None


def test_both_sides_of_a_mirrored_map_build_mirrored_bases():
    """Of buildings whose own shape is symmetric."""
    west, east = founded(valley(), "a"), founded(valley(), "b")
    for item in ("powr", "ftur", "apwr", "powr", "tsla", "dome", "ftur", "silo"):
        width = len(west.rules().actors[item].footprint[0])
        x, y = put_up(west, item)
        assert put_up(east, item) == (WIDTH - x - width, y)


@pytest.mark.parametrize("slot", ["a", "b"])
def test_no_exit_is_blocked_in_a_big_base(slot):
    stage = founded(rules_and_map()[1], slot)
    assert all(put_up(stage, item) for item in BASE * 2)
    kinds = stage.rules().actors
    ground = {(x, y) for y, row in enumerate(stage.map().terrain) for x in range(len(row))}
    ground = set(filter(stage.map().is_passable, ground))
    ground -= {cell for actor in stage.own for cell in footprint(kinds[actor.type], actor.cell, "x")}
    reached = walk([stage.seat.guide.map.enemy_start], ground)
    exits = [(a.cell[0] + x, a.cell[1] + y) for a in stage.own for x, y in kinds[a.type].exits]
    assert len(exits) >= 8
    assert all(cell in reached for cell in exits)


def test_the_overview_finds_the_gap_and_the_ore():
    world = Stage(game_map=valley()).seat.guide.map
    assert [(choke.cell[0] in (29, 30), choke.width) for choke in world.chokepoints] == [(True, 4)]
    assert [field.size for field in world.ore_fields] == [30, 30]
    assert world.ore_fields[0].from_you == world.ore_fields[1].from_enemy


def test_both_sides_get_the_same_overview_of_every_embedded_map():
    for info in backend("lite").maps():
        west, east = (Stage(game_map=rules_and_map(info.name)[1], slot=slot).seat.guide.map for slot in "ab")
        for field in ("size", "from_you", "from_enemy"):
            assert [getattr(f, field) for f in west.ore_fields] == [
                getattr(f, field) for f in east.ore_fields
            ]
        assert (
            [choke.width for choke in west.chokepoints] == [choke.width for choke in east.chokepoints] != []
        )
        assert [dist(c, west.start) for c in west.route] == [dist(c, east.start) for c in east.route]
