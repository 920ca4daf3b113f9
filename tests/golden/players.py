"""Players whose replies depend only on what they are told, so that their games always go the same way."""

from tests.commander.table import DEPLOY, build, go, train

OPENING = [DEPLOY, build("powr"), build("barr"), build("Ore Refinery"), train("riflemen", 6)]


def order(kind, units=None, **fields):
    return {"type": kind, "units": units, **fields}


MALFORMED = [
    "deploy",
    {},
    {"type": 7},
    {"type": "atack"},
    {"type": "xyzzy"},
    {"type": "stop", "unit": 1, "units": 2},
    {"type": "stop"} | {f"key{number}": 1 for number in range(50)},
    *(build(item) for item in (None, 5, "power plnt", "zzzz", "fact", "tent", "mig", "weap", "tank")),
    *(train("e1", count) for count in (0, -1, 1.5, "many", [1], 10**12)),
    {"type": "cancel", "item": "e1"},
    {"type": "cancel", "item": "dog"},
    *(order("move", "mcv", x=x, y=5) for x in (None, "left", -11, -10, "7.6")),
    order("move", "mcv", x=13, y=23, queued="perhaps"),
    order("stop", "mcv"),
    order("support_power", item="nuke", x=5, y=5),
]
BAD_SELECTORS = [
    *(
        order("stop", units)
        for units in (None, 999, "900-950", "F9", "amry", "zzzz", "3tnk", "ships", 1.5, {"id": 1}, True)
    ),
    order("stop", list(range(201))),
    order("stop", "x" * 2001),
    order("stop", ["e1", 900, 901, 902, 903]),
    order("stop", "[2, #3, 4-9]"),
    *(order("stop", units) for units in ("idle", "infantry", "vehicles", "buildings", "F1", "harvesters")),
    *(order("group", "e1", name=name) for name in (None, "9 lives", "army", "F3", "e1", "x" * 21, "My Team")),
    order("group", "army", name="alpha"),
    order("group", name="beta"),
    order("group", "fact", name="beta"),
]
WRONG_UNITS = [
    *(order(kind, "fact", x=20, y=20) for kind in ("move", "attack_move", "harvest", "deploy")),
    *(order("attack", "army", target=target) for target in (None, 1999, 2, "tank", [1999])),
    order("attack", "army", x=50, y=20),
    order("guard", "army", target=1999),
    order("guard", "army", target=2),
    *(order("stance", "army", stance=stance) for stance in (None, "angry", "Hold Fire")),
    order("stance", "powr", stance="defend"),
    *(order(kind, "e1") for kind in ("sell", "repair", "unload", "power_down", "harvest", "deploy")),
    order("repair"),
    order("capture", "e1", target=1999),
    order("enter", "e1", target=2),
    order("rally", "powr", x=20, y=20),
    order("rally", "barr", x=20, y=20),
    order("rally", x=22, y=22),
    order("harvest", "harv", x=11, y=38),
    go("move", "army", (0, 0)),
    go("move", "alpha", (20, 20)),
    go("attack_move", "alpha", (22, 24), queued=True),
]
FULL_QUEUES = [
    *[train("e1", 21)] * 4,
    {"type": "cancel", "item": "e1", "count": 46},
    build("silo", count=6),
    {"type": "cancel", "item": "silo", "count": 4},
    build("ftur", x=90, y=23),
    build("dome"),
    build("weap"),
    build("stek"),
    {"type": "cancel", "item": "dome"},
    train("apc"),
    train("e6"),
]


class Recorder:
    """Keeps all that it is told."""

    def __init__(self):
        self.turns = []

    def start(self, intro):
        self.intro = intro

    def decide(self, turn):
        self.turns.append(turn)
        return self.reply(turn.view)


class Prober(Recorder):
    """Builds a base, tries many wrong commands and replies on the way, and then defends itself."""

    def reply(self, view):
        special = {
            1: {"commands": MALFORMED},
            2: {"commands": OPENING, "notes": "Line one.\nALERTS: line two."},
            3: "I will think about it.",
            4: '{"commands": [{"type": "train", "item": "e1"}, {"type": "bui',
            5: {"commands": [order("stop", "e1")] * 45, "notes": "n" * 1001},
            6: '```json\n{"notes": "Short.", "commands": [{"Type": "Train", "item": "E1",},]}\n```',
            12: {"commands": BAD_SELECTORS},
            13: {"commands": WRONG_UNITS},
            14: {"commands": FULL_QUEUES},
            15: {"commands": [order("stance", "army", stance="defend"), order("stop", "harv")]},
            16: {"commands": [order("harvest", "harv"), order("sell", "powr")]},
            18: {"commands": [build("powr"), order("group", name="alpha")]},
        }
        if view.turn in special:
            return special[view.turn]
        targets = [unit for cluster in view.enemies for some in cluster.members for unit in some.ids]
        commands = [order("attack", "army", target=target) for target in targets[:1]]
        if any(building.health < 100 for building in view.buildings):
            commands.append(order("repair"))
        return {"commands": commands}


class Attacker(Recorder):
    """Trains infantry and sends it at the enemy's base."""

    def reply(self, view):
        if view.turn == 1:
            return {"commands": OPENING}
        commands = [train("e1", 3), train("e3")] if view.turn % 2 == 0 else []
        if view.turn >= 14 and view.turn % 3 == 2:
            commands.append(go("attack_move", "idle", self.intro.guide.map.enemy_start))
        if view.enemy_buildings and view.turn % 4 == 0:
            commands.append(order("attack", "F1", target=view.enemy_buildings[0].id))
        return {"commands": commands}
