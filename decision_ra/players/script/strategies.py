"""The greedy, rush and macro scripts, and the running of a base that the last two share."""

from math import dist

from decision_ra.commander.terrain import cell_text
from decision_ra.game.base import Cell
from decision_ra.players.script.army import Army
from decision_ra.players.script.turn import ScriptTurn

FIRST_WAVE = 1500
RUSH_QUEUE_SECONDS = 12
RIFLES_PER_ROCKET = 4

MACRO_QUEUE_SECONDS = 10
"""A little more than a turn, so that no queue is idle and none runs far ahead."""
RICH = 1500
FIRST_HARVESTERS = 5
HARVESTERS = 7
GUARD = 6
"""The riflemen that are kept while the economy grows."""
LITTLE_ORE = 70
OUTPOST_REACH = 16
ATTACK_STRENGTH = 14_000
MORE_AFTER_DEFEAT = 3000
OUTNUMBERED = 1.3

MIN_FIELD = 8
WORTH_A_REFINERY = 35
SHORT_DRIVE = 13
CONTESTED = 8
REPAIR_BELOW = 90


def greedy(turn: ScriptTurn) -> None:
    """A refinery adds more to the score than it costs, so this leads early without playing the game."""
    turn.think("I order refineries, power and idle infantry once, and then nothing more.")
    if turn.view.turn > 1:
        return
    turn.command("deploy", units="mcv")
    for item, count in (("powr", 1), ("proc", 2), (turn.ours("barr", "tent"), 1), ("powr", 1), ("proc", 4)):
        turn.order(item, count)
    for _ in range(10):
        turn.order("powr")
        turn.order("proc", 3)
    for item, count in (("e1", 10), ("e3", 20), ("e3", 20)):
        turn.order(item, count)


def rush(turn: ScriptTurn) -> None:
    """Spend everything on infantry, and attack before the enemy has tanks."""
    barracks = turn.ours("barr", "tent")
    deploy(turn)
    goals = [("powr", 1), (barracks, 1), ("proc", 1), (barracks, 2), ("proc", 2)]
    build_towards(turn, goals, RUSH_QUEUE_SECONDS)
    maintain(turn)
    if turn.can_order("e1") and turn.seconds_queued("infantry") < RUSH_QUEUE_SECONDS:
        turn.order("e1", RIFLES_PER_ROCKET)
        if turn.total("e1") > 2 * RIFLES_PER_ROCKET and turn.can_order("e3"):
            turn.order("e3")
    army = Army(turn)
    if army.gathered >= FIRST_WAVE:
        turn.memory["attacking"] = 1
    elif army.gathered < FIRST_WAVE // 3:
        turn.memory["attacking"] = 0
    if turn.memory.get("attacking"):
        army.attack()
    elif raiders := army.raiders():
        turn.think("Driving off the raiders.")
        army.send(raiders[0].cell)
    else:
        turn.think(f"Massing infantry: {army.gathered} of the {FIRST_WAVE} that a wave needs.")
        army.gather(turn.waypoint(2))


def macro(turn: ScriptTurn) -> None:
    """Build a strong economy first, then one army that grows until it can overrun the enemy."""
    army = Army(turn)
    deploy(turn)
    build(turn, MACRO_QUEUE_SECONDS)
    fortify(turn, army)
    maintain(turn)
    _train_vehicles(turn, army)
    _train_infantry(turn, army)
    fight(turn, army)


def build(turn: ScriptTurn, seconds: int) -> None:
    field = fresh_ore(turn)
    outposts = [building.cell for building in turn.view.buildings if building.type == "fact"][1:]
    by_outpost = field and any(dist(field, outpost) <= OUTPOST_REACH for outpost in outposts)
    if by_outpost and turn.total("proc") == turn.owned("proc") < HARVESTERS and turn.can_order("proc"):
        turn.think("The outpost gets a refinery.")
        turn.order("proc", near=field)
    barracks, tech = turn.ours("barr", "tent"), turn.ours("stek", "atek")
    goals = [("powr", 1), ("proc", 1), (barracks, 1), ("proc", 2), ("weap", 1), ("proc", 3)]
    if turn.owned("harv") >= FIRST_HARVESTERS:
        goals += [("fix", 1), (barracks, 2), ("dome", 1)]
    if turn.view.economy.credits > RICH and turn.owned("fix"):
        goals += [("weap", 2), ("proc", 4), (tech, 1), (barracks, 3), ("weap", 3)]
    build_towards(turn, goals, seconds)
    ensure_power(turn)


def fortify(turn: ScriptTurn, army: Army) -> None:
    """Only with money to spare, or when raiders outweigh the army."""
    tower = turn.ours("tsla", "gun") if turn.owned("dome") else turn.ours("ftur", "pbox")
    pressed = turn.strength(army.raiders()) > army.strength
    wanted = turn.view.economy.credits > 2 * RICH and turn.owned("weap")
    if (
        (pressed or wanted)
        and tower in turn.view.can_build
        and not turn.queue("defense")
        and turn.total(tower) < 2
    ):
        ensure_power(turn, -turn.guide.products[tower].power)
        turn.think(f"A {turn.name(tower)} will guard the approach.")
        turn.order(tower)


def _train_vehicles(turn: ScriptTurn, army: Army) -> None:
    if turn.seconds_queued("vehicle") >= MACRO_QUEUE_SECONDS:
        return
    tank, artillery = turn.ours("3tnk", "2tnk"), turn.ours("v2rl", "arty")
    harvesters = turn.total("harv") + turn.queue("building").count("proc")
    expanding = ore_in_reach(turn) < LITTLE_ORE and fresh_ore(turn) and turn.owned(tank) >= 2
    wanted = [
        ("mcv", not turn.total("mcv") and turn.total("fact") < (2 if expanding else 1)),
        ("harv", harvesters < (2 if army.raiders() else HARVESTERS)),
        (artillery, turn.total(artillery) * 3 < turn.total(tank) * 2),
        ("4tnk", turn.total("4tnk") * 2 < turn.total(tank)),
        (tank, True),
    ]
    for item, is_wanted in wanted:
        if is_wanted and item in turn.view.can_train:
            turn.think(f"The factory starts on: {turn.name(item)}.")
            turn.order(item)
            return


def _train_infantry(turn: ScriptTurn, army: Army) -> None:
    if "e1" not in turn.view.can_train or turn.seconds_queued("infantry") >= MACRO_QUEUE_SECONDS * 2:
        return
    saving = turn.owned("harv") < FIRST_HARVESTERS and turn.view.economy.credits < RICH
    if saving and turn.total("e1") >= GUARD and not army.raiders():
        return
    turn.order("e1", 6 if turn.view.economy.credits > 2 * RICH else 3)
    if turn.total("e3") * 2 < turn.total("e1") - GUARD and "e3" in turn.view.can_train:
        turn.order("e3", 2)


def fight(turn: ScriptTurn, army: Army) -> None:
    memory = turn.memory
    needed = ATTACK_STRENGTH + MORE_AFTER_DEFEAT * min(memory.get("defeats", 0), 3)
    camp = turn.waypoint(4 if turn.owned("fact") + turn.owned("mcv") > 1 else 2)
    raiders = army.raiders()
    beaten = army.gathered < ATTACK_STRENGTH // 3 or army.opposition() > OUTNUMBERED * army.gathered
    if memory.get("attacking") and beaten and not memory.get("searched"):
        turn.think("The attack has run out of strength: falling back.")
        memory |= {"attacking": 0, "defeats": memory.get("defeats", 0) + 1}
        army.send(camp, "move")
    elif memory.get("attacking") or (army.gathered >= needed and not raiders):
        memory["attacking"] = 1
        army.attack()
    elif raiders:
        turn.think(f"Defending against the enemy at {cell_text(raiders[0].cell)}.")
        army.send(raiders[0].cell)
    else:
        if army.forces:
            turn.think(f"Gathering: the army is worth {army.gathered} of the {needed} that an attack needs.")
        else:
            turn.think("The economy comes first.")
        army.gather(camp)


def deploy(turn: ScriptTurn) -> None:
    """The first MCV deploys at the start, and a later one by fresh ore."""
    for mcv in turn.idle("mcv")[:1]:
        if turn.owned("fact"):
            field = fresh_ore(turn)
            turn.think("The MCV founds an outpost.")
            turn.command("deploy", field or turn.waypoint(3), units=mcv)
        else:
            turn.think("Deploying the MCV.")
            # After a failure, some other spot is tried each time.
            spot = turn.guide.map.start if turn.view.turn % 2 == 0 else turn.waypoint(1)
            turn.command("deploy", spot if turn.view.turn > 1 else None, units=mcv)
            turn.expect("fact")


def ore_in_reach(turn: ScriptTurn) -> int:
    return sum(ore.size for ore in turn.view.ore if _is_served(turn, ore.cell))


def fresh_ore(turn: ScriptTurn) -> Cell | None:
    """The best field without a refinery that is not on the enemy's side."""
    drives = {
        field.cell: field.from_you
        for field in turn.guide.map.ore_fields
        if field.from_you and field.from_you <= (field.from_enemy or field.from_you) + CONTESTED
    }
    fields = [
        ore
        for ore in turn.view.ore
        if ore.cell in drives and ore.size >= WORTH_A_REFINERY and not _is_served(turn, ore.cell)
    ]
    return max(fields, key=lambda ore: ore.size / drives[ore.cell]).cell if fields else None


def _is_served(turn: ScriptTurn, field: Cell) -> bool:
    return any(b.type == "proc" and dist(b.cell, field) <= SHORT_DRIVE for b in turn.view.buildings)


def build_towards(turn: ScriptTurn, goals: list[tuple[str, int]], seconds: int) -> None:
    """Keep the building queue busy for that long with the first goals not yet met, adding power as needed."""
    for item, count in goals:
        if turn.seconds_queued("building") >= seconds:
            return
        if turn.total(item) >= count or not turn.can_order(item):
            continue
        ensure_power(turn, -turn.guide.products[item].power)
        turn.think(f"Next building: {turn.name(item)}.")
        turn.order(item)


def ensure_power(turn: ScriptTurn, wanted: int = 0) -> None:
    plant = "apwr" if turn.owned("dome") and turn.can_order("apwr") else "powr"
    if turn.spare_power() < wanted and turn.can_order(plant):
        turn.think("Power would run short, so a plant comes first.")
        turn.order(plant)


def repair(turn: ScriptTurn) -> bool:
    """Returns whether any building needed it."""
    damaged = [b.id for b in turn.view.buildings if b.health < REPAIR_BELOW and not b.repairing]
    if damaged:
        turn.command("repair", units=damaged)
    return bool(damaged)


def maintain(turn: ScriptTurn) -> None:
    view = turn.view
    if repair(turn):
        turn.think("Repairing the damage.")
    idle = turn.idle("harv")
    fields = [ore.cell for ore in view.ore if ore.size >= MIN_FIELD]
    if idle and fields and turn.owned("proc"):
        turn.think("Idle harvesters go to the nearest field that still has ore.")
        turn.command("harvest", min(fields, key=lambda cell: dist(cell, turn.guide.map.start)), units=idle)
