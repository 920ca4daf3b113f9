import re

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
        seen = [table.seats["a"].system_prompt]
        for turn in range(25):
            commands = OPENING if turn == 0 else (attack(1001), train("e1"), attack(turn + 10))
            table.answer({"a": Answer(commands=commands), "b": play_b(table)})
            seen += [table.text, table.view.model_dump_json()]
        return seen, table.standing.stats["b"].assets_value

    quiet, little = briefings(lambda table: Answer())
    busy, much = briefings(lambda table: answer("macro", table.seats["b"].guide, table.views["b"]))
    assert much > little + 5000
    assert quiet == busy
    assert not re.search("Player-B|score", "".join(quiet[1:]))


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
    table.until(lambda: not known())
