from collections import Counter

import pytest

from decision_ra.engines.openra.engine import OpenRaEngine
from decision_ra.game.observation import Attacker, Disguise, Ledger, Passenger, SupportPower
from tests.commander.table import DEPLOY, Table, build, go, train
from tests.openra.fog_audit import audit, faults, watch
from tests.openra.recorded_game import RecordedGame, hold_fire, in_sight, settle
from tests.support.games import play

pytestmark = pytest.mark.openra


@pytest.fixture
def observations(monkeypatch):
    """All that any game's engine tells either side."""
    told = []
    observe = OpenRaEngine.observe

    def observe_and_record(engine, slot):
        told.append((slot, observe(engine, slot)))
        return told[-1][1]

    monkeypatch.setattr(OpenRaEngine, "observe", observe_and_record)
    return told


@pytest.fixture
def table():
    table = Table("openra", factions=("england", "russia"))
    yield table
    table.engine.close()


def faults_in(game, witness):
    return audit(witness, game.finish(), game.rules, game.observations)


def test_all_that_both_sides_were_told_in_a_whole_game_was_on_their_screens(
    witness, observations, start, tmp_path
):
    with start() as game:
        rules = game.rules
    result = play("script:rush", "script:macro", engine="openra", seed=1, max_ticks=30_000)

    events = Counter(event.kind for _, seen in observations for event in seen.events)
    assert result.end_reason == "elimination"
    assert min(events[kind] for kind in ("killed", "lost", "attacked", "completed")) > 20
    attackers = [event.attacker for _, seen in observations for event in seen.events if event.attacker]
    kinds = {(attacker.blame, bool(attacker.direction)) for attacker in attackers}
    assert kinds >= {("enemy", True), ("unseen", True), ("unseen", False)}
    assert any(other.seen_tick < seen.tick for _, seen in observations for other in seen.others)
    screens = watch(witness, tmp_path / "game" / "replay.orarep", observations)
    found = faults(screens, rules, observations)
    assert not found, "\n".join(found)

    # The audit notices if an enemy that exists, but is not drawn, is named as an attacker.
    slot, seen, event = next(
        (slot, seen, e) for slot, seen in observations for e in seen.events if e.attacker
    )
    shown = screens[slot][event.tick].actors.values()
    hidden = next(
        a for a in shown if a["label"] == rules.actors["harv"].name and not (a["own"] or a["drawn"])
    )
    lie = event.model_copy(update={"attacker": Attacker(blame="enemy", id=hidden["id"], type="harv")})
    (fault,) = faults(screens, rules, [(slot, seen.model_copy(update={"events": (lie,)}))])
    assert "is named" in fault


def test_the_audit_catches_a_bridge_that_sees_through_fog(witness, altered_backend, tmp_path):
    def lift_fog(sources):
        file = sources / "Sight" / "Appearance.cs"
        file.write_text(file.read_text().replace("actor.CanBeViewedByPlayer(viewer)", "viewer != null"))

    with RecordedGame(altered_backend(lift_fog), tmp_path) as game:
        game.b.deploy()
        game.b.build("powr", "barr")
        shooter, victim = game.b.train("e1", 2)
        game.b.order("attack", [shooter], target=victim.id)
        game.until(lambda: game.a.happened("killed"))
        found = "\n".join(faults_in(game, witness))
    assert "unseen id=" in found
    assert "unseen kind='killed'" in found


def test_what_a_briefing_adds_is_true_and_the_audit_catches_each_lie(observations, table, witness, tmp_path):
    def until_told(text, slot="a"):
        table.until(lambda: text in table.texts[slot])

    def enter(unit, target):
        return {"type": "enter", "units": unit, "target": target}

    def enemy(item):
        return next(building for building in table.view.enemy_buildings if building.type == item)

    base = map(build, ("powr", "proc", "tent", "weap", "powr", "dome", "fix"))
    table.do(
        *(DEPLOY, *base, train("e1", 2), train("spy", 2), train("jeep"), train("mnly")),
        b=(DEPLOY, *map(build, ("powr", "proc", "barr", "silo")), train("e3")),
    )
    table.until_owned("mnly", turns=90)
    table.until_owned("spy.england", 2)
    (rider, walker), (thief, saboteur) = table.ids("e1"), table.ids("spy.england")
    plant, refinery, silo = (table.building(item, "b").cell for item in ("powr", "proc", "silo"))
    hold = {"type": "stance", "units": "army", "stance": "hold_fire"}
    table.do(enter(rider, table.ids("jeep")[0]), {"type": "deploy", "units": "mnly"}, hold, b=(hold,))
    until_told(f"carrying 1 (1 e1 #{rider})")
    assert table.view.unit_counts["e1"] == 2
    assert "ammo 4/5" in table.text
    assert "is inside jeep" in table.play({"type": "stop", "units": rider})[0].message

    table.do(go("move", "spy", (50, 30)), *(go("move", "spy", cell, queued=True) for cell in (silo, plant)))
    assert (table.force(thief).destination, table.force(thief).waypoints) == ((50, 30), (silo, plant))
    table.until(lambda: table.force(thief).activity == "idle")
    table.do(go("move", thief, refinery), go("move", saboteur, table.seats["a"].guide.map.route[-4]))
    table.until(lambda: table.force(thief).activity == table.force(saboteur).activity == "idle")
    table.do(enter(thief, enemy("proc").id))
    until_told("you infiltrated the enemy's proc")
    assert table.view.discoveries[0].credits >= 500
    assert "the enemy stole credits from your proc" in table.texts["b"]

    table.do(b=({"type": "sell", "units": "silo"},))
    sold = enemy("silo").id
    assert enemy("silo").age
    table.do(go("move", saboteur, silo), enter(saboteur, enemy("powr").id) | {"queued": True})
    until_told(f"the enemy's silo #{sold} at ({silo[0]},{silo[1]}) is gone")
    until_told("the enemy has no power for 20s")
    assert "POWER OUTAGE" in table.texts["b"]

    table.do({"type": "attack", "units": walker, "target": enemy("proc").id})
    assert f"attacking proc #{enemy('proc').id}" in table.text
    until_told("hit by", "b")
    table.do(b=(hold | {"stance": "attack_anything"}, go("attack_move", "e3", table.force(walker).cell)))
    until_told("enemy e1 from the", "b")

    rules, replay = table.engine.rules(), tmp_path / "replay.orarep"
    table.engine.finish("a", replay)
    screens = watch(witness, replay, observations)
    assert faults(screens, rules, observations) == []

    def caught(part, applies, **lie):
        """The faults that are found when the first entry to which the lie applies is changed."""
        for slot, seen in observations:
            for entry in filter(applies, getattr(seen, part)):
                changed = seen.model_copy(update={part: (entry.model_copy(update=lie),)})
                return "\n".join(faults(screens, rules, [(slot, changed)]))
        raise AssertionError(f"The game has nothing to change with {lie}.")

    def hit(event):
        return event.attacker and event.attacker.blame == "enemy"

    true = next(event.attacker for _, seen in observations for event in seen.events if hit(event))
    backwards = "east" if "west" in true.direction else "west"
    assert "is named" in caught("events", hit, attacker=true.model_copy(update={"type": "3tnk"}))
    assert "direction of" in caught("events", hit, attacker=true.model_copy(update={"direction": backwards}))
    assert "direction of" in caught(
        "events", hit, attacker=Attacker(blame="unseen", direction=true.direction)
    )
    assert "unseen kind='infiltrated'" in caught("events", lambda event: event.credits, credits=99_999)
    assert "unseen kind='robbed'" in caught("events", hit, kind="robbed")
    assert "the target of" in caught("own", lambda actor: actor.target, target=1)
    assert "a waypoint of" in caught("own", lambda actor: actor.waypoints, waypoints=((5, 50),))
    assert "the cargo of" in caught("own", lambda actor: actor.cargo, cargo=(Passenger(id=1, type="e1"),))
    assert "the ammunition of" in caught("own", lambda actor: actor.ammo, ammo=99)
    assert "is named" in caught("events", hit, attacker=Attacker(blame="own", type="3tnk"))
    assert "the task of" in caught("own", lambda actor: actor.activity == "idle", task="boarding")
    for item, fault in (("e1", " is {"), ("spy.england", "another colour")):
        disguise = Disguise(type=item, owner="enemy")
        assert fault in caught("own", lambda actor: "spy" in actor.type, disguise=disguise)
    paused = SupportPower(id="p", name="P", remaining_ticks=1, paused=True)
    slot, last = next(pair for pair in reversed(observations) if pair[0] == "a")
    for lie, fault in (
        ({"ledger": Ledger(score=last.ledger.score + 100)}, "the ledger"),
        ({"ledger": Ledger(value_destroyed=last.ledger.value_destroyed + 9000)}, "was not seen"),
        ({"power_outage": True}, "power outage"),
        ({"earned": 10**6}, "more is earned"),
        ({"support_powers": (paused,)}, "pause is wrong"),
        ({"others": ()}, "still drawn under the fog"),
    ):
        assert fault in "\n".join(faults(screens, rules, [(slot, last), (slot, last.model_copy(update=lie))]))


@pytest.mark.parametrize("kind", ["move", "attack_move"])
def test_a_destination_does_not_give_way_to_an_unseen_building(start, kind):
    game = start()
    game.b.deploy()
    game.a.order(kind, game.a.own("mcv"), cell=game.b.start)
    game.run(50)
    assert game.a.own("mcv")[0].destination == game.b.start


def test_ore_that_the_enemy_mines_unseen_stays_on_ones_map(start):
    game = start()
    game.b.deploy()
    game.b.build("powr", "proc")
    game.until(lambda: set(game.map.ore) - set(game.b.view.ore), every=200)
    assert set(game.map.ore) <= set(game.a.view.ore)
    assert all(x < 30 for x, _ in set(game.a.view.ore) - set(game.map.ore))


def test_decoys_spies_and_mines_deceive_as_they_do_a_human(start, witness):
    game = start("france", "russia")
    a, b = game.a, game.b
    a.deploy(), b.deploy()
    b.build("powr", "barr")
    scout = hold_fire(b, b.train("e1"))
    a.build("powr", "proc", "tent", "dome", "powr")
    decoy = a.build("weaf")
    b.walk(scout, (decoy.cell[0] + 3, decoy.cell[1] + 3))
    assert [(seen.id, seen.type) for seen in b.enemies("weap", "weaf")] == [(decoy.id, "weap")]

    spy, rifleman = (hold_fire(a, a.train(item))[0] for item in ("spy", "e1"))
    meeting = a.ahead(14)
    b.walk(scout, meeting)
    a.walk([spy, rifleman], a.ahead(12))
    assert [seen.id for seen in in_sight(b, "spy")] == [spy.id]
    a.order("enter", [spy], target=rifleman.id)
    game.run()
    assert {seen.id for seen in in_sight(b, "e1")} == {spy.id, rifleman.id}
    a.order("enter", [spy], target=scout[0].id)
    game.run()
    assert spy.id not in {seen.id for seen in b.enemies()}
    assert b.attempt("attack", scout, target=spy.id) == b.attempt("attack", scout, target=987_654) is not None

    a.walk([spy], b.ahead(8))
    a.walk([spy], b.own("powr")[0].cell)
    a.order("enter", [spy], target=a.enemies("powr")[0].id)
    game.until(lambda: b.view.power_provided == 0)

    a.build("weap", "fix")
    layer = a.train("mnly")
    a.walk(layer, a.ahead(14, south=2))
    a.order("deploy", layer)
    game.until(lambda: a.own("minv"))
    game.run(50)
    assert in_sight(b, "mnly")
    assert not in_sight(b, "minv")
    assert faults_in(game, witness) == []


def test_a_submarine_shows_only_to_a_detector_or_when_it_fires(start, witness):
    game = start("england", "russia")
    a, b = game.a, game.b
    settle(a, (39, 19)), settle(b, (71, 14))
    a.build("powr", near=(42, 20)), b.build("powr", near=(68, 14))
    a.build("syrd", near=(46, 16)), b.build("spen", near=(64, 10))
    boat, submarine = a.train("lst"), hold_fire(b, b.train("ss"))
    a.walk(boat, (58, 21)), b.walk(submarine, (59, 19))
    game.run(100)
    assert in_sight(b, "lst")
    assert not in_sight(a, "ss")

    b.order("attack", submarine, target=boat[0].id)
    game.until(lambda: in_sight(a, "ss"), every=5)
    b.order("move", submarine, cell=(59, 18))
    game.until(lambda: a.happened("attacked"))
    game.until(lambda: not in_sight(a, "ss"))
    a.order("repair", boat)
    game.until(lambda: a.actor(boat[0].id).health == 100)

    gunboat = hold_fire(a, a.train("pt"))
    a.walk(gunboat, (57, 19))
    a.order("attack", gunboat, target=in_sight(a, "ss")[0].id)
    game.until(lambda: a.happened("killed"))
    assert faults_in(game, witness) == []
