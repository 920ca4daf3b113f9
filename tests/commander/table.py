"""A game played through Seats, as the match plays it."""

from functools import cache

from decision_ra.commander.seat import Seat, play_until
from decision_ra.engines import load_backend
from decision_ra.game.base import SLOTS, turn_tick
from decision_ra.game.setup import GameSetup, Side
from decision_ra.records.log import Answer

backend = cache(load_backend)


def build(item, **fields):
    return {"type": "build", "item": item, **fields}


def train(item, count=1, **fields):
    return {"type": "train", "item": item, "count": count, **fields}


def go(kind, units, cell, **fields):
    return {"type": kind, "units": units, "x": cell[0], "y": cell[1], **fields}


DEPLOY = {"type": "deploy", "units": "mcv"}


class Table:
    def __init__(self, engine="lite", *, seed=1, map_name=None, factions=("russia", "russia"), cpu=None):
        """`cpu` gives the engine's AI level for each slot that has no seat."""
        cpu = cpu or {}
        sides = {
            slot: Side(name=f"Player-{slot.upper()}", faction=faction, cpu=cpu.get(slot))
            for slot, faction in zip(SLOTS, factions, strict=True)
        }
        setup = GameSetup(map=map_name or backend(engine).default_map, seed=seed, sides=sides)
        self.engine = self._start(engine, setup)
        self.seats = {s: Seat(self.engine, s, sides[s].faction, 30_000) for s in SLOTS if s not in cpu}
        self.turn = 0
        self.texts, self.views = {}, {}
        self._advance()

    def _start(self, engine, setup):
        return backend(engine).start(setup)

    @property
    def view(self):
        return self.views["a"]

    @property
    def text(self):
        return self.texts["a"]

    def _advance(self):
        self.turn += 1
        self.standing = play_until(self.engine, self.seats, turn_tick(self.turn))
        if self.standing.eliminated:
            return
        for slot, seat in self.seats.items():
            self.texts[slot], self.views[slot] = seat.brief(self.turn) or (None, None)

    def answer(self, answers):
        results = {slot: seat.execute(answers.get(slot, Answer())) for slot, seat in self.seats.items()}
        self._advance()
        return results

    def play(self, *commands, b=()):
        """One turn. Returns the results of a's commands."""
        return self.answer({"a": Answer(commands=commands), "b": Answer(commands=b)})["a"]

    def do(self, *commands, b=()):
        """One turn in which every command must be accepted."""
        results = self.answer({"a": Answer(commands=commands), "b": Answer(commands=b)})
        assert [result.message for side in results.values() for result in side if not result.ok] == []
        return results["a"]

    def until(self, condition, turns=60):
        for _ in range(turns):
            if condition():
                return
            self.play()
        raise AssertionError(f"It never happened:\n{self.text}")

    def until_owned(self, item, count=1, slot="a", turns=60):
        self.until(lambda: len(self.ids(item, slot)) >= count, turns)

    def ids(self, item, slot="a"):
        view = self.views[slot]
        units = [unit for force in view.forces for m in force.members if m.type == item for unit in m.ids]
        return sorted(units + [building.id for building in view.buildings if building.type == item])

    def building(self, item, slot="a"):
        return next(building for building in self.views[slot].buildings if building.type == item)

    def force(self, unit, slot="a"):
        return next(f for f in self.views[slot].forces if any(unit in some.ids for some in f.members))

    def queued(self, name):
        return [(b.item, b.count) for queue in self.view.queues if queue.name == name for b in queue.batches]
