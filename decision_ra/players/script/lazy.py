"""`script:macro-lazy`: macro's strategy in orders that last, so that it can wait through most turns."""

from math import dist

from decision_ra.commander.schema import MAX_WAIT
from decision_ra.game.base import TICKS_PER_SECOND, TICKS_PER_TURN, Cell
from decision_ra.players.script import strategies as macro
from decision_ra.players.script.army import CONTACT, NEAR_GOAL, Army
from decision_ra.players.script.turn import ScriptTurn

GROUP = "main"
TURN_SECONDS = TICKS_PER_TURN // TICKS_PER_SECOND
QUIET_TURNS = 3
QUEUE_SECONDS = (QUIET_TURNS + 1) * TURN_SECONDS
SPARE_POWER = 40
BARRACKS = 3
MARCH_CELLS_PER_TURN = 10


def macro_lazy(turn: ScriptTurn) -> None:
    army = Army(turn)
    macro.deploy(turn)
    _build(turn)
    macro.maintain(turn)
    _train_vehicles(turn, army)
    _train_infantry(turn, army)
    if turns := _fight(turn, army):
        turn.think("The standing orders are enough for now.")
        turn.command("wait", count=min(turns, MAX_WAIT))


def _build(turn: ScriptTurn) -> None:
    """Credits pile up between its turns, so it adds barracks sooner than macro and keeps power in hand."""
    barracks = turn.ours("barr", "tent")
    if turn.owned("weap"):
        macro.ensure_power(turn, SPARE_POWER)
        if turn.view.economy.credits > macro.RICH:
            macro.build_towards(turn, [(barracks, BARRACKS)], TURN_SECONDS)
    macro.build(turn, QUEUE_SECONDS)


def _repeat(turn: ScriptTurn, queue: str, mix: dict[str, int]) -> None:
    """Change the queue's repeats to those of the mix whose prerequisites are built or ordered."""
    mix = {item: count for item, count in mix.items() if turn.can_order(item)}
    present = {each.item: each.count for q in turn.view.queues if q.name == queue for each in q.repeats}
    for item in present:
        if item not in mix:
            turn.command("cancel", item=item, count=1)
    for item, count in mix.items():
        if present.get(item) != count:
            turn.command("train", item=item, count=count, repeat=True)


def _train_vehicles(turn: ScriptTurn, army: Army) -> None:
    tank, artillery = turn.ours("3tnk", "2tnk"), turn.ours("v2rl", "arty")
    expanding = (
        macro.ore_in_reach(turn) < macro.LITTLE_ORE and macro.fresh_ore(turn) and turn.owned(tank) >= 2
    )
    if not turn.total("mcv") and turn.total("fact") < (2 if expanding else 1) and turn.can_order("mcv"):
        turn.order("mcv")
    harvesters = turn.total("harv") + turn.queue("building").count("proc")
    missing = (2 if army.raiders() else macro.HARVESTERS) - harvesters
    if missing > 0 and turn.can_order("harv") and turn.seconds_queued("vehicle") < QUEUE_SECONDS:
        turn.order("harv", min(missing, 2))
    _repeat(turn, "vehicle", {tank: 3, artillery: 2, "4tnk": 1})


def _train_infantry(turn: ScriptTurn, army: Army) -> None:
    is_poor = turn.owned("harv") < macro.FIRST_HARVESTERS and turn.view.economy.credits < macro.RICH
    saving = is_poor and not army.raiders()
    _repeat(turn, "infantry", {} if saving else {"e1": 2, "e3": 1})
    if saving and turn.can_order("e1") and turn.total("e1") < macro.GUARD:
        turn.order("e1", macro.GUARD - turn.total("e1"))


def _fight(turn: ScriptTurn, army: Army) -> int:
    """Returns how many turns the army can be left alone."""
    if not turn.view.rally_groups:
        turn.command("rally", turn.waypoint(2), name=GROUP)
    in_contact = any(dist(cluster.cell, army.cell) <= CONTACT for cluster in turn.view.enemies)
    goal = _goal(turn, army)
    way_left = dist(army.cell, goal) - NEAR_GOAL
    is_marching = turn.memory.get("attacking") and not turn.memory.get("seen_base") and not in_contact
    if is_marching and way_left > 0 and army.gathered >= macro.ATTACK_STRENGTH // 3:
        turn.think("The army marches on the enemy as one.")
        main_body = [force.label for force in army.forces if dist(force.cell, army.cell) <= CONTACT]
        turn.command("attack_move", goal, units="army")
        turn.command("attack_move", goal, units=main_body, together=True)
        return int(way_left // MARCH_CELLS_PER_TURN)
    macro.fight(turn, army)
    return 0 if turn.memory.get("attacking") or army.raiders() else QUIET_TURNS


def _goal(turn: ScriptTurn, army: Army) -> Cell:
    buildings = (building.cell for building in turn.view.enemy_buildings)
    return min(buildings, key=lambda cell: dist(cell, army.cell), default=turn.guide.map.enemy_start)
