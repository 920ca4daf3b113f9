"""What the expert builds and trains."""

from math import dist

from decision_ra.players.script import strategies
from decision_ra.players.script.expert.enemy import USUAL_ARMY, Enemy
from decision_ra.players.script.expert.missions import wants_raiders
from decision_ra.players.script.expert.odds import Troops, armed, best_counter, describe, odds, value
from decision_ra.players.script.turn import ScriptTurn

QUEUE_SECONDS = 10
"""A little more than a turn, so that no queue is idle and none runs far ahead."""
RICH = 1200
FIRST_REFINERIES = 3
FEWEST_HARVESTERS, MOST_HARVESTERS = 5, 8
ORE_PER_HARVESTER = 30
MOST_REFINERIES = 7
GUARD = 8
"""The riflemen that are kept while the economy grows."""
FIRST_SOLDIERS = 4500
INFANTRY_SHARE = 0.55
"""Of the army's value, once the soldiers are worth FIRST_SOLDIERS."""
SAFE_ODDS = 1.5
LITTLE_ORE = 90
OUTPOST_REACH = 16
MOST_TOWERS = 3
SOLDIERS = ("e1", "e3")
ESCORTS = ("ftrk", "jeep", "1tnk", "2tnk", "3tnk")
VEHICLES = (*ESCORTS, "v2rl", "arty")


def produce(turn: ScriptTurn, enemy: Enemy) -> None:
    ours = armed(turn, turn.view.forces)
    outgunned = odds(turn, ours, enemy.army) < 1
    threatened = odds(turn, ours, armed(turn, enemy.intruders())) < SAFE_ODDS
    strategies.deploy(turn)
    strategies.maintain(turn)
    if threatened:
        _fortify(turn, enemy)
    _build(turn, threatened)
    _train_vehicles(turn, enemy, threatened)
    if outgunned or _can_spare_for_infantry(turn):
        _train_infantry(turn, enemy)
    if turn.owned(turn.ours("barr", "tent")) and not turn.memory.get("rallied"):
        turn.memory["rallied"] = 1
        turn.command("rally", turn.waypoint(1))


def _can_spare_for_infantry(turn: ScriptTurn) -> bool:
    """All queues share the income, so soldiers would slow down the harvesters and tanks that matter more."""
    if turn.view.economy.credits > RICH or turn.total("e1") < GUARD or wants_raiders(turn):
        return True
    if not turn.owned("fix") and turn.owned("harv") < _harvesters_wanted(turn):
        return False
    soldiers = value(turn, Troops({item: turn.total(item) for item in SOLDIERS}))
    return soldiers < max(INFANTRY_SHARE * value(turn, _planned_army(turn)), FIRST_SOLDIERS)


def _harvesters_wanted(turn: ScriptTurn) -> int:
    """More on a map with more ore on the expert's half."""
    ore = sum(
        field.size
        for field in turn.guide.map.ore_fields
        if field.from_you and field.from_you <= (field.from_enemy or field.from_you)
    )
    return min(max(ore // ORE_PER_HARVESTER, FEWEST_HARVESTERS), MOST_HARVESTERS)


def _build(turn: ScriptTurn, threatened: bool) -> None:
    field = strategies.fresh_ore(turn)
    outposts = [building.cell for building in turn.view.buildings if building.type == "fact"][1:]
    by_outpost = field and any(dist(field, outpost) <= OUTPOST_REACH for outpost in outposts)
    if by_outpost and turn.total("proc") == turn.owned("proc") < MOST_REFINERIES and turn.can_order("proc"):
        turn.think("The outpost gets a refinery.")
        turn.order("proc", near=field)
    barracks = turn.ours("barr", "tent")
    rich = turn.view.economy.credits > RICH
    goals = [("powr", 1), ("proc", 1), (barracks, 1)]
    if rich or not threatened:
        goals += [("proc", FIRST_REFINERIES), ("weap", 1)]
    if turn.owned("harv") >= FEWEST_HARVESTERS and not threatened:
        goals += [("fix", 1), ("dome", 1)]
    if turn.owned("weap") and rich:
        goals += [(barracks, 2), ("weap", 2), (barracks, 3), ("proc", 4), ("weap", 3), (barracks, 5)]
    strategies.build_towards(turn, goals, QUEUE_SECONDS)
    strategies.ensure_power(turn)


def _fortify(turn: ScriptTurn, enemy: Enemy) -> None:
    towers = [item for item in ("ftur", "tsla", "pbox", "gun") if item in turn.view.can_build]
    if turn.queue("defense") or sum(map(turn.total, towers)) >= MOST_TOWERS:
        return
    if tower := best_counter(turn, towers, _planned_army(turn), armed(turn, enemy.intruders())):
        strategies.ensure_power(turn, -turn.guide.products[tower].power)
        turn.think(f"A {turn.name(tower)} will help to hold the base.")
        turn.order(tower)


def _train_vehicles(turn: ScriptTurn, enemy: Enemy, threatened: bool) -> None:
    if turn.seconds_queued("vehicle") >= QUEUE_SECONDS:
        return
    offered, artillery = turn.view.can_train, turn.ours("v2rl", "arty")
    harvesters = turn.total("harv") + turn.queue("building").count("proc")
    expanding = not threatened and strategies.ore_in_reach(turn) < LITTLE_ORE and strategies.fresh_ore(turn)
    if "mcv" in offered and not turn.total("mcv") and turn.total("fact") < (2 if expanding else 1):
        turn.think("An MCV will start a new base.")
        turn.order("mcv")
    elif "harv" in offered and harvesters < (2 if threatened else _harvesters_wanted(turn)):
        turn.think("Another harvester will raise the income.")
        turn.order("harv")
    elif artillery in offered and turn.total(artillery) * 2 < sum(map(turn.total, ESCORTS)):
        turn.think(f"Training {turn.name(artillery)}, to outrange defences and massed soldiers.")
        turn.order(artillery)
    elif vehicle := _counter(turn, enemy, VEHICLES, Troops()):
        _explain(turn, enemy, vehicle)
        turn.order(vehicle)


def _train_infantry(turn: ScriptTurn, enemy: Enemy) -> None:
    """Chosen one at a time, since each choice changes what the army lacks most."""
    seconds = QUEUE_SECONDS + 3 * turn.owned(turn.ours("barr", "tent")) - turn.seconds_queued("infantry")
    chosen = Troops()
    if seconds > 0 and "e3" in turn.view.can_train and wants_raiders(turn):
        turn.think("Training a rocket soldier for a raid.")
        turn.order("e3")
        seconds -= turn.guide.products["e3"].build_seconds
    while seconds > 0 and (soldier := _counter(turn, enemy, SOLDIERS, chosen)):
        chosen[soldier] += 1
        seconds -= turn.guide.products[soldier].build_seconds
    for soldier, count in chosen.items():
        turn.order(soldier, count)
    if chosen:
        _explain(turn, enemy, chosen.most_common(1)[0][0])


def _counter(turn: ScriptTurn, enemy: Enemy, choices: tuple[str, ...], chosen: Troops) -> str | None:
    offered = [item for item in choices if item in turn.view.can_train]
    return best_counter(turn, offered, _planned_army(turn) + chosen, enemy.army + USUAL_ARMY)


def _planned_army(turn: ScriptTurn) -> Troops:
    """The army once its queues are done. One more rifleman keeps it from being empty."""
    return Troops({item: turn.total(item) for item in (*SOLDIERS, *VEHICLES)}) + Troops(["e1"])


def _explain(turn: ScriptTurn, enemy: Enemy, item: str) -> None:
    against = f", to counter the enemy's {describe(turn, enemy.army)}" if enemy.army else ""
    turn.think(f"Training {turn.name(item)}{against}.")
