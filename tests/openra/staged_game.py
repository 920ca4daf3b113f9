"""A game on OpenRA whose actors a test puts in place. Every command still goes through a real seat."""

import json
from types import SimpleNamespace

from decision_ra.commander.seat import Seat, play_until
from decision_ra.engines.openra.engine import OpenRaEngine
from decision_ra.game.base import SLOTS, turn_tick
from decision_ra.game.setup import GameSetup, Side
from decision_ra.records.log import Answer


class StagedGame:
    """Actors are named by the engine's ids, which `give` turns into the player's."""

    def __init__(self, backend, faction, enemy):
        factions = dict(zip(SLOTS, (faction, enemy), strict=True))
        sides = {slot: Side(name=slot, faction=factions[slot]) for slot in SLOTS}
        self._bridge = backend.bridge.start("staged")
        self.engine = OpenRaEngine(self._bridge, GameSetup(map="singles", seed=1, sides=sides))
        self.seats = {slot: Seat(self.engine, slot, factions[slot], 10**6) for slot in SLOTS}
        self.turn = 0
        self.texts, self.views = {}, {}
        self.play()
        self._mcvs = {actor.id for actor in self.actors()}

    def _ask(self, op, **request):
        return json.loads(self._bridge.ask({"op": op, **request}))

    def add(self, item, cell, slot="a", health=100):
        return self._ask("create", item=item, cell=cell, slot=slot, health=health)

    def add_power(self, slot="a"):
        for y in (12, 15, 18):
            self.add("apwr", (4 if slot == "a" else 100, y), slot)

    def remove(self, actor):
        self._ask("remove", actor=actor)

    def clear(self):
        for actor in self.actors():
            if actor.id not in self._mcvs:
                self.remove(actor.id)
        self.set_cash(5000), self.set_cash(5000, "b")
        self.play()

    def set_cash(self, cash, slot="a"):
        self._ask("cash", cash=cash, slot=slot)

    def charge(self, slot="a"):
        """Plays two turns, since a new building's powers appear only after a tick."""
        self.play()
        self._ask("charge", slot=slot)
        self.play()

    def actors(self, item=None, slot=None):
        """Both sides' actors, without fog."""
        found = (SimpleNamespace(**actor | {"cell": tuple(actor["cell"])}) for actor in self._ask("actors"))
        return [actor for actor in found if item in (None, actor.type) and slot in (None, actor.slot)]

    def actor(self, engine_id):
        return next((actor for actor in self.actors() if actor.id == engine_id), None)

    def health(self, engine_id):
        actor = self.actor(engine_id)
        return actor.health if actor else 0

    def seen(self, slot="a"):
        return self.seats[slot]._state.seen

    def sees(self, engine_id, slot="a"):
        seen = self.seen(slot)
        return any((other.id, other.seen_tick) == (engine_id, seen.tick) for other in seen.others)

    def number(self, engine_id, slot="a"):
        state = self.seats[slot]._state
        return next(number for number, actor in (state.own | state.others).items() if actor.id == engine_id)

    def command(self, kind, units=(), cell=None, *, target=None, slot="a", **fields):
        units = [units] if isinstance(units, int) else units
        fields |= {"units": [self.number(unit, slot) for unit in units]}
        fields |= {"target": target and self.number(target, slot)}
        return {"type": kind, **fields, **(dict(zip("xy", cell, strict=True)) if cell else {})}

    def play(self, *commands, b=()):
        """One turn. Returns the results of a's commands."""
        results = []
        if self.turn:
            results = self.seats["a"].execute(Answer(commands=commands))
            assert all(result.ok for result in self.seats["b"].execute(Answer(commands=b)))
        self.turn += 1
        assert not play_until(self.engine, self.seats, turn_tick(self.turn)).eliminated
        for slot, seat in self.seats.items():
            self.texts[slot], self.views[slot] = seat.brief(self.turn)
        return results

    def give(self, *command, expect="ok", **fields):
        """Play a turn with one command, whose result must have this code. Returns its message."""
        (result,) = self.play(self.command(*command, **fields))
        assert result.code == expect, result.message
        return result.message

    def until(self, condition, turns=12):
        for _ in range(turns):
            if condition():
                return
            self.play()
        raise AssertionError(f"It never happened:\n{self.texts['a']}")
