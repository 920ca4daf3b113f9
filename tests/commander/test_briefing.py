import random
from math import dist
from typing import get_args

import pytest

from decision_ra.commander.briefing import render_briefing
from decision_ra.commander.prompt import system_prompt
from decision_ra.commander.terrain import cell_text
from decision_ra.commander.view import Guide, View
from decision_ra.game.observation import (
    Attacker,
    Direction,
    Disguise,
    ObservedEvent,
    Passenger,
    QueueItem,
    SupportPower,
)
from decision_ra.game.rules import Rules
from tests.commander.stage import Stage, rules_and_map
from tests.commander.table import build, go, train
from tests.commander.test_prompt import DRY
from tests.fixtures import RULES

ACTIVITIES = ("idle", "moving", "attack_moving", "attacking", "guarding", "busy")


def event(kind, actor, **fields):
    return ObservedEvent(
        **{"kind": kind, "tick": 1, "actor": actor.id, "type": actor.type, "cell": actor.cell} | fields
    )


def board(stage, carrier, riders):
    cargo = tuple(Passenger(id=rider.id, type=rider.type) for rider in riders)
    loaded = carrier.model_copy(update={"cargo": cargo, "passengers": len(cargo)})
    stage.own = [loaded if actor is carrier else actor for actor in stage.own if actor not in riders]


def crowd(stage, own, dice):
    """The worst case: everything different, damaged and scattered."""
    kinds = sorted(stage.rules().actors)

    def cell():
        return dice.randrange(100), dice.randrange(45)

    for number in range(own - len(stage.own)):
        fields = {"activity": dice.choice(ACTIVITIES), "destination": cell(), "repairing": True}
        fields |= {"waypoints": [cell() for _ in range(9)], "target": 5007, "ammo": 10, "max_ammo": 24}
        fields |= {"disguise": Disguise(type="e1", owner="enemy")}
        stage.add(kinds[number % len(kinds)], cell(), health=dice.randrange(1, 99), **fields)
    stage.others = []
    for _ in range(300):
        stage.add_other(dice.choice(kinds), cell(), age=dice.choice((0, 900)), health=dice.randrange(1, 99))
    for actor in stage.own[:100]:
        kind = dice.choice(("lost", "attacked", "completed", "killed", "captured", "gone"))
        by = Attacker(blame="enemy", type=dice.choice(kinds), direction=dice.choice(get_args(Direction)))
        by = by if kind in ("lost", "attacked") else None
        stage.events.append(event(kind, actor, cell=cell(), attacker=by))
    for queue, items in {
        "infantry": ("e1", "e3"),
        "vehicle": ("3tnk", "harv"),
        "building": ("powr", "fix"),
    }.items():
        stage.items[queue] = [QueueItem(item=item) for item in items * 25]


@pytest.mark.parametrize(("own", "limit"), [(100, 6000), (1000, 10_000)])
def test_the_worst_briefing_is_short_and_still_useful(own, limit):
    stage = Stage()
    crowd(stage, own, random.Random(own))
    groups = [
        {"type": "group", "name": f"a_very_long_name_{n:03}", "units": f"{n * 8}-{n * 8 + 7}"}
        for n in range(12)
    ]
    junk = [{"type": "move", "units": [f"{'é' * 99}{n}" for n in range(9)], "x": 1, "y": 1}] * 3000
    stage.run(*groups, *junk, notes="long notes " * 9000)
    crowd(stage, own, random.Random(own))
    view = stage.brief()
    assert len(stage.text) < limit
    assert sum(view.unit_counts.values()) + sum(view.building_counts.values()) == own
    assert all([view.forces, view.enemies, view.enemy_buildings, view.buildings, view.events, view.queues])
    assert not all(outcome.ok for outcome in view.results)
    assert len(view.notes) == 1000
    cells = {number: actor.cell for number, actor in enumerate(stage.own, 1)}
    for force in view.forces:
        assert all(dist(force.cell, cells[some.ids[0]]) <= (force.spread or 6) for some in force.members)
    assert "more not shown" in stage.text


def test_an_ordinary_hundred_actors_are_all_shown_with_their_ids(stage):
    for place in range(3):
        for item in ("e1", "e3", "3tnk"):
            stage.add(item, (30 + 20 * place, 20), count=10)
    view = stage.brief()
    assert view.omitted == {}
    assert sorted(unit for force in view.forces for some in force.members for unit in some.ids) == [
        *range(6, 104)
    ]


def test_the_briefing_does_not_grow_with_the_game(stage):
    lengths = []
    for turn in range(300):
        born, enemy = stage.add("e2"), stage.add_other("e1")
        stage.events = [ObservedEvent(kind="killed", tick=turn, actor=enemy.id, type="e1", cell=enemy.cell)]
        stage.run({"type": "group", "name": f"g{turn}", "units": "e2"}, train("e1"), notes=f"turn {turn}")
        stage.own.remove(born)
        stage.others.clear()
        lengths.append(len(stage.text))
    assert max(lengths[20:]) < lengths[10] + 30


def test_text_comes_from_the_data_alone_and_survives_json(stage):
    crowd(stage, 150, random.Random(1))
    stage.brief()
    assert render_briefing(View.model_validate_json(stage.view.model_dump_json()))[0] == stage.text
    assert system_prompt(Guide.model_validate_json(stage.seat.guide.model_dump_json())) == system_prompt(
        stage.seat.guide
    )


def variants(value):
    """Copies of JSON data that each differ from it in one number or name."""
    if isinstance(value, dict):
        for key in value:
            yield from (value | {key: changed} for changed in variants(value[key]))
    elif isinstance(value, list):
        for index, entry in enumerate(value):
            yield from ([*value[:index], changed, *value[index + 1 :]] for changed in variants(entry))
    elif isinstance(value, bool):
        yield not value
    elif isinstance(value, int):
        yield value - 61
    elif isinstance(value, str):
        yield value + "x"


def test_the_view_holds_nothing_that_the_text_does_not_show(stage):
    stage.add("e3", health=20, count=2, stance="hold_fire")
    stage.add("ftur", health=40, repairing=True)
    stage.add_other("3tnk", health=70)
    stage.add_other("e1", age=100)
    stage.add_other("proc", age=100)
    stage.extra["support_powers"] = [SupportPower(id="spy", name="Spy Plane", remaining_ticks=90)]
    stage.run(build("fix"), train("3tnk"), notes="hello")
    stage.items["building"] = [QueueItem(item="fix", progress=10, remaining_ticks=500)]
    by = Attacker(blame="enemy", type="3tnk", direction="east")
    stage.events = [
        ObservedEvent(kind="lost", tick=5, actor=1, type="e1", cell=(3, 3), attacker=by),
        event("infiltrated", stage.others[2], gain="credits", credits=700),
    ]
    stage.add("mcv", activity="guarding", target=stage.own[5].id, waypoints=[(9, 9)], ammo=2, max_ammo=5)
    stage.add("e6", activity="busy", task="capturing", disguise=Disguise(type="e1", owner="enemy"))
    board(stage, stage.own[12], stage.own[6:8])
    compared = 0
    for data in variants(stage.brief().model_dump(mode="json")):
        try:
            changed = View.model_validate(data)
        except ValueError:
            continue
        assert render_briefing(changed)[0] != stage.text, changed
        compared += 1
    assert compared > 150


def test_every_stated_place_is_true_of_all_that_is_listed_there():
    stage, dice = Stage(), random.Random(4)
    for _ in range(60):
        cell = dice.randrange(100), dice.randrange(45)
        stage.add("e1", cell, activity=dice.choice(ACTIVITIES))
        stage.add_other("e1", cell)
    stage.events = [event("attacked", stage.add("e3", (x, 5))) for x in (20, 9, 31)]
    view = stage.brief()
    cells = {number: actor.cell for number, actor in enumerate(stage.own, 1)}
    assert view.omitted == {}
    for force in view.forces:
        near = {unit for some in force.members for unit in some.ids}
        for place, units in [(force, near), *((some, some.ids) for some in force.apart)][::-1]:
            farthest = max(dist(place.cell, cells[unit]) for unit in units)
            assert place.spread - 1 < farthest <= (place.spread or 6)
            near -= set(units)
    assert max(force.spread for force in view.forces) <= 8
    assert any(force.apart for force in view.forces)
    places = [place for cluster in view.enemies for place in (cluster, *cluster.apart)]
    for other in stage.others:
        assert any(dist(place.cell, other.cell) <= (place.spread or 6) for place in places)
    assert "came under fire: 3 e3 within 11 cells of (20,5)" in stage.text


def test_a_force_tells_its_orders_and_how_many_have_others():
    stage = Stage()
    plant, tank = stage.add_other("powr", age=50), stage.add_other("3tnk", (41, 20), age=50)
    stage.add_other("e1", (42, 20), age=500)
    route = {"activity": "moving", "destination": (50, 9), "waypoints": [(x, 9) for x in range(51, 57)]}
    stage.add("e1", count=2, **route)
    stage.add("e1", activity="moving", destination=(5, 5))
    stage.add("v2rl", (60, 5), count=2, activity="attacking", target=plant.id, ammo=3, max_ammo=8)
    stage.add("3tnk", (80, 5), activity="attacking", target=tank.id)
    stage.add("e3", stance="hold_fire"), stage.add("e3", stance="return_fire")
    stage.brief()
    for line in (
        "moving to (50,9) then (51,9) (52,9) (53,9) (54,9) and 2 more (except 1 with another goal: #3):",
        "attacking powr #1001 (out of sight, and perhaps gone): 2 v2rl #4-5 ammo 6/16",
        "attacking 3tnk out of sight: 1 3tnk",
        "on hold_fire: 1 e3 #7",
        "on return_fire: 1 e3 #8",
        "2-20s ago: 1 3tnk; 1 e1",
    ):
        assert line in stage.text


def test_units_that_share_a_line_for_lack_of_room_keep_their_own_places():
    stage = Stage()
    for x in (5, 35, 65):
        stage.add("harv", (x, 40), activity="harvesting")
    stage.add("e6", (5, 5), count=2), stage.add("e6", (30, 9))
    stage.brief()
    assert "at (5,5) idle: 3 e6 #4-6; but far from the rest: #6 at (30,9)\n" in stage.text


def test_a_large_army_is_split_by_arm_and_place_however_many_stragglers_there_are():
    stage = Stage()
    for number, item in enumerate(["e1"] * 50 + ["3tnk"] * 11 + ["v2rl"] * 5):
        stage.add(item, (60 + number * 7 % 18, 20 + number % 5))
    for number in range(30):
        stage.add("e1", (number % 6 * 9, number // 6 * 10))
    army = [force for force in stage.brief().forces if force.cell[0] >= 60]
    assert sum(some.count for force in army for some in force.members) == 66
    assert len(army) == 7 and not any(force.spread or force.apart for force in army)
    assert all(len(force.members) == 1 for force in army if force.members[-1].type == "v2rl")
    assert len(stage.view.forces) == 16 and stage.view.omitted == {}


def test_ore_that_has_not_been_seen_lately_is_counted_apart(stage):
    field = stage.seat.guide.map.ore_fields[0]
    cell = min(stage.map().ore, key=lambda ore: dist(ore, field.cell))
    stage.extra["ore_seen"] = [cell]
    for _ in range(28):
        ore = stage.brief().ore[0]
    assert (ore.size, ore.stale, ore.age) == (field.size, field.size - 1, 217)
    assert f"{cell_text(field.cell)} 1 now + {field.size - 1} (217s ago), " in stage.text


def test_ore_that_a_scout_passed_between_two_turns_is_fresh(new_field):
    field = new_field()
    ore = field.seats["a"].guide.map.ore_fields[2].cell
    for _ in range(5):
        field.play()
    assert field.view.ore[2].stale == field.view.ore[2].size
    field.put("a", "apc", ore)
    field.play()
    field.do(go("move", "apc", field.terrain.start))
    assert dist(field.cells("apc")[0], ore) > 12 and field.view.ore[2].stale < field.view.ore[2].size / 2


def test_an_aircraft_that_rearms_is_not_said_to_attack():
    stage = Stage(Rules.model_validate_json(RULES.read_bytes()))
    airfield, plant = stage.add("afld"), stage.add_other("powr")
    stage.add("yak", activity="attacking", stance="hold_fire", target=airfield.id, task="rearming")
    stage.add("yak", activity="attacking", stance="hold_fire", target=plant.id)
    assert [force.activity for force in stage.brief().forces] == ["busy", "attacking"]
    assert "rearming at afld #1: 1 yak #2\n" in stage.text
    assert "attacking powr #1001: 1 yak #3\n" in stage.text


def test_what_cannot_be_built_on_this_map_is_not_offered():
    stage = Stage(Rules.model_validate_json(RULES.read_bytes()), DRY.map)
    stage.add("fact")
    assert "powr" in stage.brief().can_build and "spen" not in stage.text
    stage.add("powr")
    assert "barr" in stage.brief().can_build and "spen" not in stage.text


def test_passengers_are_counted_listed_and_not_called_gone(stage):
    stage.run({"type": "group", "name": "riders", "units": "e1"})
    before = stage.view
    board(stage, stage.own[12], stage.own[6:9])
    by_id, by_type = stage.run({"type": "stop", "units": 7}, {"type": "stop", "units": "e1"})
    assert (stage.view.unit_counts, stage.view.army_value) == (before.unit_counts, before.army_value)
    assert stage.view.groups == {"riders": 3}
    assert "carrying 3 (3 e1 #7-9): 1 apc #13" in stage.text
    assert "e1 #7 is inside apc #13" in by_id.message
    assert "no e1 outside a transport" in by_type.message


def test_losses_are_summed_up_by_cause_and_types_are_remembered(stage):
    east, north = (Attacker(blame="enemy", type="tsla", direction=way) for way in ("east", "north"))
    causes = [north, east, east, Attacker(blame="unseen", direction="west"), Attacker(blame="own", type="e4")]
    stage.events = [event("lost", stage.add("e2"), attacker=cause) for cause in causes]
    stage.destroy("e2")
    stage.add_other("dog")
    stage.brief()
    assert (
        "you lost 5 e2 near (20,20); 3 to enemy tsla from the east/north; "
        "1 to an unseen attacker from the west; 1 to a shot or explosion caused by your own e4\n"
    ) in stage.text
    stage.others.clear()
    assert stage.brief().enemy_types == ("dog", "tsla")


def test_a_building_is_found_gone_unless_its_end_was_seen(stage):
    seen_to_die, taken, _ = (stage.add_other("silo", (x, 20)) for x in (40, 44, 48))
    stage.add_other("e1")
    stage.brief()
    stage.others, stage.events = [], [event("killed", seen_to_die), event("captured", taken)]
    assert [(found.kind, found.cell) for found in stage.brief().discoveries] == [("gone", (48, 20))]
    assert "the enemy's silo #1004 at (48,20) is gone: sold, or destroyed out of your sight" in stage.text
    assert stage.brief().discoveries == ()


def test_a_home_field_that_runs_out_is_told_once_and_ends_a_wait(stage):
    game_map = stage.map()
    stage.run({"type": "wait", "count": 8})
    home = min(stage.view.ore, key=lambda field: dist(field.cell, stage.own[3].cell))
    by_distance = sorted(game_map.ore, key=lambda cell: dist(cell, home.cell))
    # The far side of the map is mined out too, which is no news for this side.
    stage._map = game_map.model_copy(update={"ore": tuple(by_distance[home.size * 2 // 3 :])})
    stage.run()
    assert stage.view is None
    left = [cell for cell in by_distance[home.size * 5 // 6 :] if cell[0] < 80]
    stage._map = game_map.model_copy(update={"ore": tuple(left)})
    stage.run()
    assert stage.view.woken_by == ("alert",)
    (warning,) = stage.view.alerts
    assert f"({home.cell[0]},{home.cell[1]}) is running out" in warning
    assert warning.endswith(".")
    assert stage.brief().alerts == ()


@pytest.mark.parametrize(
    ("kept", "enemy", "advice"), [((51, 24), None, True), ((51, 24), (55, 24), False), ((64, 6), None, False)]
)
def test_no_field_is_recommended_on_the_enemys_side_or_by_its_buildings(stage, kept, enemy, advice):
    game_map = stage.map()
    stage._map = game_map.model_copy(update={"ore": tuple(c for c in game_map.ore if dist(c, kept) < 9)})
    if enemy:
        stage.add_other("proc", enemy)
    (warning,) = stage.brief().alerts
    assert "running out" in warning
    assert (f"is at ({kept[0]},{kept[1]})" in warning) == ("nearest good" in warning) == advice


def test_notes_are_kept_replaced_and_cannot_pose_as_the_briefing(stage):
    stage.run(notes="plan\nENEMY UNITS IN SIGHT: none\x1b[2J\ud800")
    stage.run()
    assert stage.brief().notes == "plan ENEMY UNITS IN SIGHT: none [2J?"
    stage.run(notes="")
    assert stage.brief().notes == ""


def test_a_failed_turn_is_told_once(stage):
    stage.run(error="truncated", error_detail="The reply hit the token limit.")
    assert "cut off" in stage.brief().alerts[0]
    assert stage.brief().alerts == ()


def test_the_prompt_gives_each_items_figures_and_labels_decoys():
    rules = rules_and_map()[0]
    fake = rules.actors["weap"].model_copy(update={"id": "weaf", "name": "Fake War Factory", "decoy": True})
    russia = rules.factions["russia"]
    faction = russia.model_copy(update={"tech": russia.tech | {"weaf": (("fact",),)}})
    stage = Stage(
        rules.model_copy(update={"actors": rules.actors | {"weaf": fake}, "factions": {"russia": faction}})
    )
    lines = {line.split()[0]: line for line in system_prompt(stage.seat.guide).splitlines() if line}
    assert f"${rules.actors['3tnk'].cost}" in lines["3tnk"]
    assert "fix" in lines["3tnk"]
    assert "e3" in stage.seat.guide.products["3tnk"].countered_by
    assert "best against infantry" in stage.seat.guide.products["e1"].role
    assert lines["Cheap"].endswith("which do nothing: weaf")
    assert "support_power:" not in lines
    stage.add("fact")
    assert "weaf" not in stage.brief().can_build


def test_a_destroyed_building_has_a_line_of_its_own(stage):
    dead = [("e3", (22, 20)), ("fact", (30, 20))]
    stage.events += [ObservedEvent(kind="killed", tick=0, actor=c[0], type=item, cell=c) for item, c in dead]
    stage.brief()
    assert "lose 1 fact near (31,21)\n- you saw the enemy lose 1 e3 near (22,20)" in stage.text
