import re

import pytest

from decision_ra.commander.prompt import system_prompt
from decision_ra.engines.lite.grid import coordinates, index
from decision_ra.engines.lite.kinds import KINDS
from decision_ra.game.base import turn_tick
from decision_ra.players.script.driver import answer
from decision_ra.records.log import Answer
from tests.commander.stage import Stage
from tests.commander.table import DEPLOY, build, go, train

OPENING = (DEPLOY, build("powr"), build("barr"), build("proc"), train("e1", 3), build("weap"), train("harv"))


def attack(target):
    return {"type": "attack", "units": "army", "target": target}


def test_briefings_are_the_same_bytes_whatever_the_unseen_enemy_does(new_table):
    def briefings(play_b):
        table = new_table()
        seen = [system_prompt(table.seats["a"].guide)]
        for turn in range(25):
            commands = OPENING if turn == 0 else (attack(1001), train("e1"), attack(turn + 10))
            table.answer({"a": Answer(commands=commands), "b": play_b(table)})
            seen += [table.text, table.view.model_dump_json()]
        return seen, table.standing.stats["b"].assets_value

    quiet, little = briefings(lambda table: Answer())
    busy, much = briefings(lambda table: answer("macro", table.seats["b"].guide, table.views["b"]))
    assert much > little + 5000
    assert quiet == busy
    assert "Player-B" not in "".join(quiet[1:])
    assert re.search("Your score [1-9]", quiet[-2])


def put(table, slot, item, cell):
    world = table.engine.world
    add = world.add_building if KINDS[item].footprint else world.add_unit
    return add(world.sides[slot], KINDS[item], index(cell))


@pytest.mark.parametrize(
    ("attacker", "line"),
    [
        ("v2rl", "you lost 1 e6 near (30,24), to an unseen attacker from the east\n"),
        ("e1", "1 e6 near (30,24), to an unseen attacker\n"),
    ],
)
def test_an_unseen_attacker_gives_away_no_more_than_the_direction_of_a_visible_shot(
    new_table, attacker, line
):
    def briefings(*, row, escort):
        table = new_table()
        victim = put(table, "a", "e6", (30, 24))
        table.engine.world.sides["b"].building_sight = victim.mask
        put(table, "b", attacker, (38, row) if attacker == "v2rl" else (34, 2 * row - 24))
        put(table, "b", escort, (60, 24))
        table.play()
        return table.text, table.view.model_dump_json()

    first, second = briefings(row=23, escort="harv"), briefings(row=25, escort="4tnk")
    assert first == second
    assert line in first[0]


def test_orders_causes_and_discoveries_are_the_same_bytes_whatever_is_out_of_sight(new_table):
    def briefings(hidden):
        table = new_table()
        world = table.engine.world
        for place, item in enumerate(hidden):
            put(table, "b", item, (70 + 4 * place, 24))
        own = {
            "proc": (14, 14),
            "apc": (20, 22),
            "e1": (21, 22),
            "3tnk": (24, 26),
            "e6": (30, 24),
            "e2": (24, 32),
        }
        *_, scout = (put(table, "a", item, cell) for item, cell in own.items())
        for cell in ((10, 9), (13, 11), (9, 13)):
            put(table, "a", "dog", cell)
        sold = put(table, "b", "silo", (24, 34))
        put(table, "b", "stek", (26, 28))
        put(table, "b", "ttnk", (32, 22))
        table.play()
        seen = [table.text, table.view.model_dump_json()]
        world.remove(scout, "")
        stek = next(building.id for building in table.view.enemy_buildings if building.type == "stek")
        route = [go("move", "mcv", (x, 40), queued=True) for x in (5, 30, 5)]
        board = {"type": "enter", "units": "e1", "target": table.ids("apc")[0]}
        for commands in ((board, attack(stek) | {"units": "3tnk"}, *route), (go("move", "apc", (24, 32)),)):
            table.do(*commands, b=(go("move", "harv", (90, 5)),) if hidden else ())
            seen += [table.text, table.view.model_dump_json()]
            if sold.alive:
                world.remove(sold, "sold")
                for cell in [cell for cell in world.ore.bales if hidden or coordinates(cell)[0] < 30]:
                    while world.ore.bales[cell]:
                        world.ore.take(cell)
        return seen

    quiet = briefings(())
    assert quiet == briefings(("weap", "tsla", "harv", "dome"))
    for shown in (
        "to enemy ttnk",
        "attacking stek #",
        " then (",
        "carrying 1 (1 e1",
        "is gone",
        "SO FAR",
        "running out",
    ):
        assert shown in "".join(quiet)


def test_an_attacker_in_sight_is_named_with_its_direction(new_table):
    table = new_table()
    put(table, "a", "e6", (30, 24))
    put(table, "b", "ttnk", (32, 22))
    table.play()
    assert "you lost 1 e6 near (30,24), to enemy ttnk from the north-east\n" in table.text
    stats = table.standing.stats
    assert table.view.ledger.value_lost == table.views["b"].ledger.value_destroyed == KINDS["e6"].cost
    assert [table.views[slot].ledger.score for slot in "ab"] == [stats["a"].score, stats["b"].score]


def test_a_kill_out_of_sight_changes_no_byte_of_the_briefing(new_table):
    def briefings(health):
        table = new_table()
        put(table, "a", "v2rl", (20, 18))
        scout, silo = put(table, "a", "e6", (23, 28)), put(table, "b", "silo", (23, 26))
        table.play()
        table.engine.world.remove(scout, "")
        table.play()
        silo.health = health
        table.do(attack(1001))
        return table.text, table.view, table.standing.stats["a"].value_destroyed

    (*killed, destroyed), (*spared, nothing) = briefings(1), briefings(10**9)
    assert (destroyed, nothing) == (KINDS["silo"].cost, 0) and killed == spared


def test_no_sum_counts_an_unseen_kill_or_the_passengers_of_a_seen_one(new_field):
    field = new_field()
    way = field.way
    field.put("b", "silo", way[40]), field.put("b", "apc", way[14]), field.put("b", "e6", way[15])
    field.put("a", "v2rl", way[32]), field.put("a", "apc", way[37])
    field.play()
    board = {"type": "enter", "units": "e6", "target": field.ids("apc", "b")[0]}
    field.do(
        {"type": "stance", "units": "army", "stance": "hold_fire"}, go("move", "apc", way[24]), b=[board]
    )
    field.put_around("a", ["3tnk"] * 6, way[11])
    field.do(attack("silo") | {"units": "v2rl"})
    field.until(lambda: field.standing.stats["a"].value_destroyed == 150 + 850 + 400, turns=4)
    ledger, stats = field.view.ledger, field.standing.stats["a"]
    assert (ledger.value_destroyed, ledger.score) == (850, stats.assets_value + 850)
    assert [building.type for building in field.view.enemy_buildings] == ["silo"]


def test_ids_are_the_players_own_and_hide_the_order_of_the_engines():
    def text(cells):
        stage = Stage()
        stage.add("e1", count=3)
        for item, cell in cells:
            stage.add_other(item, cell)
        stage.brief()
        return stage.text

    enemies = [("e1", (40, 20)), ("3tnk", (41, 20)), ("powr", (50, 20))]
    assert text(enemies) == text(enemies[::-1])
    assert "3 e1 #1-3" in text(enemies)
    assert "1 3tnk #1002; 1 e1 #1001" in text(enemies)


def test_own_and_enemy_ids_never_meet():
    stage = Stage()
    stage.add("e1", count=1001)
    stage.add_other("e1")
    assert stage.run(attack(1001))[0].ok
    assert len(stage.orders[0].actors) == 1001


def test_an_unseen_enemy_and_one_that_never_existed_get_the_same_answer(stage):
    stage.add_other("3tnk")
    stage.add_other("e1", (41, 20))
    assert stage.run(attack(1001))[0].ok
    stage.others.pop()
    engine_id = stage.others[0].id
    for kind in ("attack", "capture", "enter"):
        results = stage.run(*(attack(target) | {"type": kind} for target in (1001, 1002, 1999, engine_id)))
        assert len(set(results)) == 1
        assert not results[0].ok
    assert stage.view.remembered[0].age == (turn_tick(stage.turn) - 1) // 25


def test_a_building_destroyed_out_of_sight_is_remembered_until_its_place_is_seen(new_table, engine):
    table = new_table(engine)
    world = table.seats["a"].guide.map
    table.do(DEPLOY, build("powr"), build("barr"), train("e1"), b=(DEPLOY, build("powr")))
    table.until_owned("e1")
    plant = table.building("powr", "b").cell
    table.do({"type": "stance", "units": "e1", "stance": "hold_fire"}, go("move", "e1", plant))

    def known():
        return next((b for b in table.view.enemy_buildings if b.type == "powr"), None)

    table.until(known)
    table.do(go("move", "e1", world.route[6]))
    table.until(lambda: known().age > 8)
    remembered = known()
    probe = (attack(remembered.id), {"type": "stop", "units": "e1"})
    before = table.play(*probe, b=({"type": "sell", "units": "powr"},))
    table.until(lambda: not table.ids("powr", "b"))
    assert table.play(*probe) == before
    assert known().cell == remembered.cell
    table.do(go("move", "e1", plant))
    assert table.view.discoveries == ()
    table.until(lambda: not known())
    assert [(found.kind, found.cell) for found in table.view.discoveries] == [("gone", remembered.cell)]
