import random

import pytest

from decision_ra.commander.briefing import render_briefing
from decision_ra.commander.prompt import system_prompt
from decision_ra.commander.view import Guide, View
from decision_ra.game.observation import ObservedEvent, QueueItem, SupportPower
from tests.commander.stage import Stage, rules_and_map
from tests.commander.table import build, train

ACTIVITIES = ("idle", "moving", "attack_moving", "attacking", "guarding", "busy")


def crowd(stage, own, dice):
    """The worst case: everything different, damaged and scattered."""
    kinds = sorted(stage.rules().actors)

    def cell():
        return dice.randrange(100), dice.randrange(45)

    for number in range(own - len(stage.own)):
        fields = {"activity": dice.choice(ACTIVITIES), "destination": cell(), "repairing": True}
        stage.add(kinds[number % len(kinds)], cell(), health=dice.randrange(1, 99), **fields)
    stage.others = []
    for _ in range(300):
        stage.add_other(dice.choice(kinds), cell(), age=dice.choice((0, 900)), health=dice.randrange(1, 99))
    for actor in stage.own[:100]:
        kind = dice.choice(("lost", "attacked", "completed", "killed", "captured"))
        stage.events.append(ObservedEvent(kind=kind, tick=1, actor=actor.id, type=actor.type, cell=cell()))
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
    assert (
        system_prompt(Guide.model_validate_json(stage.seat.guide.model_dump_json()))
        == stage.seat.system_prompt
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
    stage.events = [ObservedEvent(kind="lost", tick=5, actor=1, type="e1", cell=(3, 3))]
    compared = 0
    for data in variants(stage.brief().model_dump(mode="json")):
        try:
            changed = View.model_validate(data)
        except ValueError:
            continue
        assert render_briefing(changed)[0] != stage.text, changed
        compared += 1
    assert compared > 150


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
    lines = {line.split()[1]: line for line in stage.seat.system_prompt.splitlines() if line.startswith("- ")}
    assert f"${rules.actors['3tnk'].cost}" in lines["3tnk"]
    assert "fix" in lines["3tnk"]
    assert "e3" in stage.seat.guide.products["3tnk"].countered_by
    assert "best against infantry" in lines["e1"]
    assert "DECOY" in lines["weaf"]
    assert "support_power:" not in lines
    stage.add("fact")
    assert "weaf" not in stage.brief().can_build
