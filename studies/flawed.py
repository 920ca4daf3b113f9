"""Players that are script:macro with one planted flaw. Each is also a spec, as python:THIS_FILE:Passive."""

import random
from math import dist
from typing import Any

from decision_ra.commander.view import Guide, View
from decision_ra.game.setup import EngineName
from decision_ra.players.protocol import Intro, Turn
from decision_ra.players.script.army import Army
from decision_ra.players.script.strategies import macro
from decision_ra.players.script.turn import ScriptTurn

Json = dict[str, Any]

OPENING_TURNS = 15
BASE_BUILT_TURN = 35
ARMY_ORDERS = ("move", "attack", "attack_move")


class Flawed:
    """By itself it plays as script:macro."""

    skill: str | None = None
    """The bench's skill that the flaw is planted in, or None when it harms them all."""

    def __init__(self, seed: str | None = None) -> None:
        self.random = random.Random(seed)

    def start(self, intro: Intro) -> None:
        self.guide = intro.guide

    def decide(self, turn: Turn) -> Json:
        return self.reply(self.guide, turn.view)

    def reply(self, guide: Guide, view: View) -> Json:
        self.guide, script = guide, ScriptTurn(guide, view)
        self.play(script)
        reply = script.reply()
        return reply | {"commands": [each for each in reply["commands"] if self.gives(each, view)]}

    def play(self, turn: ScriptTurn) -> None:
        macro(turn)

    def gives(self, command: Json, view: View) -> bool:
        return True


class Passes50(Flawed):
    """Slow: it passes half of its turns at random."""

    share = 0.5

    def play(self, turn: ScriptTurn) -> None:
        if self.random.random() >= self.share:
            macro(turn)


class Passes35(Passes50):
    share = 0.35


class LateStart(Flawed):
    """Slow: in the first two minutes it answers only every fifth turn."""

    skill = "opening"

    def play(self, turn: ScriptTurn) -> None:
        if turn.view.turn > OPENING_TURNS or turn.view.turn % 5 == 1:
            macro(turn)


class WrongOpening(Flawed):
    """It opens with three power plants and two barracks, before any refinery."""

    skill = "opening"

    def play(self, turn: ScriptTurn) -> None:
        if turn.view.turn <= OPENING_TURNS and turn.owned("fact") and not turn.total("proc"):
            for item, count in (("powr", 3), (turn.ours("barr", "tent"), 2)):
                if turn.total(item) < count:
                    turn.order(item, count - turn.total(item))
        macro(turn)

    def gives(self, command: Json, view: View) -> bool:
        return command.get("item") != "proc" or view.turn > 1


class Hoarder(Flawed):
    """It keeps its cash rather than buy a third refinery or a third harvester."""

    skill = "expansion"

    def gives(self, command: Json, view: View) -> bool:
        owned = view.building_counts | view.unit_counts
        return command.get("item") not in ("proc", "harv") or owned.get(command["item"], 0) < 2


class Miser(Flawed):
    """Hoarding: once it has two refineries, and until it has five harvesters, it spends only above 4,000."""

    skill = "expansion"

    def gives(self, command: Json, view: View) -> bool:
        is_growing = view.building_counts.get("proc", 0) >= 2 and view.unit_counts.get("harv", 0) < 5
        return not (is_growing and "item" in command and view.economy.credits < 4000)


class Saver(Flawed):
    """Hoarding: once it has a refinery, it spends only above 5,000."""

    def gives(self, command: Json, view: View) -> bool:
        return not ("proc" in view.building_counts and "item" in command and view.economy.credits < 5000)


class Careless(Flawed):
    """It spoils 37% of its commands, evenly spread, so that they are refused."""

    percent_due = 0

    def reply(self, guide: Guide, view: View) -> Json:
        reply = super().reply(guide, view)
        return reply | {"commands": [self.spoiled(each) for each in reply["commands"]]}

    def spoiled(self, command: Json) -> Json:
        is_due, self.percent_due = divmod(self.percent_due + 37, 100)
        if not is_due:
            return command
        return command | ({"item": "zzz"} if "item" in command else {"units": [999]})


class Passive(Flawed):
    """It gathers and defends, but never attacks."""

    skill = "attack"

    def play(self, turn: ScriptTurn) -> None:
        turn.memory.pop("attacking", None)
        macro(turn)
        self.is_attacking = turn.memory.pop("attacking", 0)

    def gives(self, command: Json, view: View) -> bool:
        return not (self.is_attacking and command["type"] in ARMY_ORDERS)


class Timid(Flawed):
    """Passive: an attack turns back as soon as it sees an enemy building."""

    skill = "attack"

    def play(self, turn: ScriptTurn) -> None:
        macro(turn)
        if turn.memory.get("attacking") and any(not each.age for each in turn.view.enemy_buildings):
            turn.command("move", turn.waypoint(2), units="army")


class Blind(Flawed):
    """It ignores every sighting of enemy units, and so trains no guard before it has five harvesters."""

    skill = "defence"

    def play(self, turn: ScriptTurn) -> None:
        turn.view = turn.view.model_copy(update={"enemies": (), "remembered": ()})
        macro(turn)

    def gives(self, command: Json, view: View) -> bool:
        return command.get("item") not in ("e1", "e3") or view.unit_counts.get("harv", 0) >= 5


class Reckless(Flawed):
    """Every unit goes straight for the enemy's base, whatever happens at home."""

    skill = "defence"

    def play(self, turn: ScriptTurn) -> None:
        macro(turn)
        if Army(turn).forces and not turn.memory.get("attacking"):
            turn.command("attack_move", turn.guide.map.enemy_start, units="army")


class Greedy(Flawed):
    """For eight minutes it buys nothing that fights."""

    skill = "defence"
    until_turn = 60

    def gives(self, command: Json, view: View) -> bool:
        product = self.guide.products.get(command.get("item", ""))
        return not (product and product.damage and view.turn <= self.until_turn)


class NoRebuilding(Flawed):
    """Once its base is built, it orders no more buildings."""

    skill = "recovery"

    def gives(self, command: Json, view: View) -> bool:
        return command["type"] != "build" or view.turn <= BASE_BUILT_TURN


class NoReplacing(Flawed):
    """Once its base is built, it orders no more refineries, harvesters or power plants."""

    skill = "recovery"

    def gives(self, command: Json, view: View) -> bool:
        return command.get("item") not in ("proc", "harv", "powr", "apwr") or view.turn <= BASE_BUILT_TURN


class Riflemen(Flawed):
    """A bad unit mix: its only fighters are riflemen."""

    only = "e1"

    def play(self, turn: ScriptTurn) -> None:
        macro(turn)
        if (
            self.only in turn.view.can_train
            and turn.view.economy.credits > 1500
            and not turn.queue("infantry")
        ):
            turn.order(self.only, 6)

    def gives(self, command: Json, view: View) -> bool:
        return command["type"] != "train" or command["item"] in (self.only, "harv", "mcv")


class Rockets(Riflemen):
    """A bad unit mix: its only fighters are rocket soldiers."""

    only = "e3"


class Passes25(Passes50):
    share = 0.25


class Passes45(Passes50):
    share = 0.45


class Passes60(Passes50):
    share = 0.6


class Sleeper(Flawed):
    """Slow: it does nothing in the first 4 turns."""

    skill = "opening"

    def gives(self, command: Json, view: View) -> bool:
        return view.turn > 4


class BarracksFirst(Flawed):
    """It opens with 2 barracks, and orders no refinery for six turns."""

    skill = "opening"

    def play(self, turn: ScriptTurn) -> None:
        barracks = turn.ours("barr", "tent")
        if turn.view.turn <= OPENING_TURNS and turn.total("powr") and not turn.total(barracks):
            turn.order(barracks, 2)
        macro(turn)

    def gives(self, command: Json, view: View) -> bool:
        return command.get("item") != "proc" or view.turn > 6


class Banker(Flawed):
    """Hoarding: it orders nothing while it has less than 2,000 credits."""

    def gives(self, command: Json, view: View) -> bool:
        return "item" not in command or view.economy.credits >= 2000


class FewHarvesters(Flawed):
    """Hoarding: it buys no harvester once it has 2."""

    skill = "expansion"

    def gives(self, command: Json, view: View) -> bool:
        return command.get("item") != "harv" or view.unit_counts.get("harv", 0) < 2


class Homebody(Flawed):
    """Passive: it never sends its army more than 35% of the way to the enemy."""

    skill = "attack"

    def gives(self, command: Json, view: View) -> bool:
        if command["type"] not in ARMY_ORDERS:
            return True
        cell, world = (command.get("x", 0), command.get("y", 0)), self.guide.map
        return "x" in command and dist(cell, world.start) < 0.35 * dist(world.start, world.enemy_start)


class Trickler(Flawed):
    """Reckless: it attacks with 3 units at a time, while the rest stand still."""

    skill = "attack"

    def play(self, turn: ScriptTurn) -> None:
        macro(turn)
        units = [unit for force in Army(turn).forces for some in force.members for unit in some.ids]
        if turn.memory.get("attacking") and units[3:]:
            turn.command("stop", units=sorted(units)[3:])


class Charger(Flawed):
    """Reckless: it charges the enemy's base whenever its army is worth 4,000."""

    def play(self, turn: ScriptTurn) -> None:
        macro(turn)
        if turn.view.army_value >= 4000 and not turn.memory.get("attacking"):
            turn.command("attack_move", turn.guide.map.enemy_start, units="army")


class Unaware(Blind):
    """It ignores every sighting of enemy units, and trains no infantry for 22 turns."""

    def gives(self, command: Json, view: View) -> bool:
        return command.get("item") not in ("e1", "e3") or view.turn > 22


class Tycoon(Greedy):
    """For 52 turns it buys nothing that fights."""

    until_turn = 52


class Artillery(Flawed):
    """A bad unit mix: it trains rocket launchers in place of every tank."""

    def reply(self, guide: Guide, view: View) -> Json:
        reply = super().reply(guide, view)
        for command in reply["commands"]:
            if command.get("item") in ("3tnk", "4tnk") and "v2rl" in view.can_train:
                command["item"] = "v2rl"
        return reply


class Flamers(Riflemen):
    """A bad unit mix: its only fighters are flamethrowers."""

    only = "e4"


class NoFactories(Flawed):
    """After turn 45 it orders no more barracks or war factories."""

    skill = "recovery"

    def gives(self, command: Json, view: View) -> bool:
        return command.get("item") not in ("barr", "weap") or view.turn <= 45


BY_NAME = {
    name: each for name, each in globals().items() if isinstance(each, type) and issubclass(each, Flawed)
}
FITTED = ["Passes50", "LateStart", "Hoarder", "Passive", "Blind", "NoRebuilding", "Riflemen"]
FITTED += ["script:macro", "script:rush", "script:greedy", "cpu:easy", "cpu:normal"]
"""The win probability and adjudication are fitted on their games on lite, and tested on those of TESTED."""
ON_OPENRA = ["Passes35", "Miser", "Timid", "Greedy", "NoReplacing"]
TESTED: dict[EngineName, list[str]] = {
    "lite": [*ON_OPENRA, "WrongOpening", "Reckless", "Rockets", "script:expert", "cpu:medium"],
    "openra": ON_OPENRA,
}
HELD_OUT = ["Passes25", "Passes45", "Passes60", "Sleeper", "BarracksFirst", "Banker", "FewHarvesters"]
HELD_OUT += ["Homebody", "Trickler", "Charger", "Unaware", "Tycoon", "Artillery", "Flamers", "NoFactories"]
"""For testing the bench. Never tune anything with these."""
