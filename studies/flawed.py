"""Players that test the ladder, so never tune with them. Each is also a spec, as python:THIS_FILE:Lagged."""

from collections import deque
from random import Random
from typing import Any

from decision_ra.commander.view import View
from decision_ra.players.protocol import Intro, Turn
from decision_ra.players.script.army import Army
from decision_ra.players.script.expert import expert
from decision_ra.players.script.strategies import deploy, ensure_power, macro, rush
from decision_ra.players.script.turn import ScriptTurn

Json = dict[str, Any]


class Flawed:
    def __init__(self, seed: int = 0) -> None:
        self.seed, self.random = seed, Random(seed)

    def start(self, intro: Intro) -> None:
        self.guide = intro.guide

    def decide(self, turn: Turn) -> Json:
        script = ScriptTurn(self.guide, self.sees(turn.view), self.seed)
        self.play(script)
        reply = script.reply()
        return reply | {"commands": self.gives(reply["commands"])}

    def sees(self, view: View) -> View:
        return view

    def play(self, turn: ScriptTurn) -> None:
        raise NotImplementedError

    def gives(self, commands: list[Json]) -> list[Json]:
        return commands


class Expert(Flawed):
    def play(self, turn: ScriptTurn) -> None:
        expert(turn)


class Macro(Flawed):
    def play(self, turn: ScriptTurn) -> None:
        macro(turn)


class Forgetful(Expert):
    """It loses its notes in one turn of twenty."""

    def sees(self, view: View) -> View:
        return view.model_copy(update={"notes": ""}) if self.random.random() < 0.05 else view


class ShakyHand(Expert):
    """Each cell that it names is up to six cells off."""

    def gives(self, commands: list[Json]) -> list[Json]:
        return [c | {k: c[k] + self.random.randint(-6, 6) for k in "xy" if k in c} for c in commands]


class Terse(Expert):
    """Only its first two commands of a turn are given."""

    def gives(self, commands: list[Json]) -> list[Json]:
        return commands[:2]


class Lagged(Expert):
    """Its orders to units arrive two turns late."""

    def start(self, intro: Intro) -> None:
        super().start(intro)
        self.on_the_way: deque[list[Json]] = deque([[], []])

    def gives(self, commands: list[Json]) -> list[Json]:
        late = [each for each in commands if each["type"] in ("move", "attack", "attack_move")]
        self.on_the_way.append(late)
        return [each for each in commands if each not in late] + self.on_the_way.popleft()


class Seller(Macro):
    """In one turn of eight it sells a building at random, other than its yard."""

    def play(self, turn: ScriptTurn) -> None:
        macro(turn)
        owned = [each.id for each in turn.view.buildings if each.type != "fact"]
        if owned and self.random.random() < 1 / 8:
            turn.command("sell", units=[self.random.choice(owned)])


class Stutterer(Macro):
    """It orders every building twice."""

    def gives(self, commands: list[Json]) -> list[Json]:
        return [each for command in commands for each in [command] * (1 + (command["type"] == "build"))]


class Unpowered(Macro):
    """It believes that it always has power to spare, once it has one plant."""

    def sees(self, view: View) -> View:
        economy = view.economy.model_copy(update={"power_provided": 9000})
        return view.model_copy(update={"economy": economy}) if "powr" in view.building_counts else view


class Pacifist(Macro):
    """Its army holds its fire, and only ever moves."""

    def gives(self, commands: list[Json]) -> list[Json]:
        moves = [each | {"type": "move"} if each["type"] == "attack_move" else each for each in commands]
        holding = {"type": "stance", "units": "army", "stance": "hold_fire"}
        return [*(each for each in moves if each["type"] != "attack"), holding]


class Ditherer(Flawed):
    """script:rush, but in one turn of three it cancels its riflemen or what it is building."""

    def play(self, turn: ScriptTurn) -> None:
        rush(turn)
        queued = turn.queue("building")[:1] + turn.queue("infantry")[:1]
        if queued and self.random.random() < 1 / 3:
            turn.command("cancel", item=self.random.choice(queued))


class Conscripter(Flawed):
    """script:rush, but its harvesters march with every attack."""

    def play(self, turn: ScriptTurn) -> None:
        rush(turn)
        if turn.memory.get("attacking") and turn.owned("harv"):
            turn.command("move", turn.waypoint(7), units="harv")


class OneBase(Flawed):
    """A fixed build order, and then tanks and riflemen in waves. It never expands or reacts."""

    def play(self, turn: ScriptTurn) -> None:
        deploy(turn)
        if turn.view.turn == 1:
            for item in ("powr", "proc", "barr", "proc", "powr", "weap", "powr", "fix", "proc"):
                turn.order(item)
        for item, queue in (("3tnk", "vehicle"), ("e1", "infantry")):
            if item in turn.view.can_train and not turn.queue(queue):
                turn.order(item, 2)
        if (army := Army(turn)).gathered > 5000:
            army.attack()


class Turtle(Flawed):
    """One refinery, and then only flame towers."""

    def play(self, turn: ScriptTurn) -> None:
        deploy(turn)
        if turn.view.turn == 1:
            for item in ("powr", "proc", "barr"):
                turn.order(item)
        if "ftur" in turn.view.can_build and not turn.queue("defense"):
            ensure_power(turn, 30)
            turn.order("ftur")


class Gambler(Flawed):
    """It buys at random, and sends its idle units to a random place on the way to the enemy."""

    def play(self, turn: ScriptTurn) -> None:
        deploy(turn)
        choices = [
            each for each in (*turn.view.can_build, *turn.view.can_train) if each in self.guide.products
        ]
        if choices and not turn.queue(self.guide.products[item := self.random.choice(choices)].queue or ""):
            turn.order(item)
        turn.command("attack_move", turn.waypoint(self.random.randint(1, 9)), units="idle")


class Settler(Flawed):
    """It deploys and builds a power plant and a refinery, and that is all."""

    def play(self, turn: ScriptTurn) -> None:
        deploy(turn)
        if turn.view.turn == 1:
            turn.order("powr")
            turn.order("proc")


PLAYERS = {
    each.__name__: each
    for each in (
        *(Forgetful, ShakyHand, Terse, Lagged, Seller, Stutterer, Unpowered, Pacifist),
        *(Ditherer, Conscripter, OneBase, Turtle, Gambler, Settler),
    )
}
ON_OPENRA = ("Forgetful", "Terse", "Stutterer", "Conscripter", "OneBase", "Gambler")
