"""A game on either engine, played by ordinary orders through the Engine protocol alone."""

import math

from decision_ra.game.base import SLOTS
from decision_ra.game.order import Order
from decision_ra.game.setup import GameSetup, Side
from decision_ra.records.folder import GameFolder

ORDER_TICKS = 9
"""Enough for an order to take effect."""
POLL_TICKS = 25


def setup_for(backend, seed=1, map_name=None, **cpus):
    sides = {slot: Side(name=slot.upper(), cpu=cpus.get(slot)) for slot in SLOTS}
    return GameSetup(map=map_name or backend.default_map, seed=seed, sides=sides)


def plot(actor_type, corner):
    return {
        (corner[0] + x, corner[1] + y)
        for y, row in enumerate(actor_type.footprint)
        for x, mark in enumerate(row)
        if mark != "_"
    }


class Game:
    def __init__(self, backend, folder, seed=1, map_name=None, **cpus):
        self.backend = backend
        self.replay = GameFolder(folder).replay(backend.info().name)
        self.engine = backend.start(setup_for(backend, seed, map_name, **cpus))
        self.rules = self.engine.rules()
        self.map = self.engine.map()
        self.standing = self.engine.advance(1)
        self.a, self.b = Player(self, "a"), Player(self, "b")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.engine.close()

    @property
    def tick(self):
        return self.standing.tick

    def run(self, ticks=ORDER_TICKS):
        end = self.tick + ticks
        while self.tick < end and not self.standing.eliminated:
            self.standing = self.engine.advance(end)

    def until(self, condition, within=12_000, every=POLL_TICKS):
        """Play on until the condition holds, and return its value."""
        deadline = self.tick + within
        while not (value := condition()):
            assert self.tick < deadline, f"still waiting after {within} ticks"
            assert not self.standing.eliminated, "the game has ended"
            self.standing = self.engine.advance(self.tick + every)
        return value


class Player:
    def __init__(self, game, slot):
        self.game = game
        self.slot = slot
        self.start = game.map.starts[slot]
        self.events = []
        self._view = None

    @property
    def view(self):
        if self._view is None or self._view.tick != self.game.tick:
            self._view = self.game.engine.observe(self.slot)
            self.events += self._view.events
        return self._view

    @property
    def stats(self):
        return self.game.standing.stats[self.slot]

    def own(self, *types):
        return [actor for actor in self.view.own if actor.type in types]

    def actor(self, actor_id):
        return next((actor for actor in self.view.own if actor.id == actor_id), None)

    def enemies(self, *types):
        """In sight or remembered."""
        others = self.view.others
        return [other for other in others if other.owner == "enemy" and (not types or other.type in types)]

    def queue(self, name):
        return next((queue.items for queue in self.view.queues if queue.name == name), ())

    def buildable(self):
        return {item for queue in self.view.queues for item in queue.buildable}

    def happened(self, kind):
        return [event for event in (self.view and self.events) if event.kind == kind]

    def attempt(self, kind, actors=(), **details):
        ids = tuple(getattr(actor, "id", actor) for actor in actors)
        refusal = self.game.engine.submit(self.slot, Order(kind=kind, actors=ids, **details))
        return refusal and refusal.reason

    def order(self, kind, actors=(), **details):
        refusal = self.attempt(kind, actors, **details)
        assert refusal is None, f"{kind} {details}: {refusal}"

    def ahead(self, cells, south=0):
        """A cell so far from its start towards the enemy."""
        return self.start[0] + (cells if self.slot == "a" else -cells), self.start[1] + south

    def deploy(self):
        self.order("deploy", self.own("mcv"))
        return self.game.until(lambda: self.own("fact"), every=3)[-1]

    def prepare(self, item):
        """Build it, up to the moment when it can be placed."""
        self.game.until(lambda: item in self.buildable(), within=100, every=3)
        self.order("produce", item=item)
        queue = self.game.rules.actors[item].queue
        self.game.until(lambda: any(job.ready for job in self.queue(queue)), every=200)

    def place(self, item, near=None):
        before = len(self.own(item))
        for _ in range(5):  # On OpenRA a passing unit can spoil a placement.
            self.order("place", item=item, cell=self.site(item, near))
            for _ in range(5):
                self.game.run(3)
                if len(self.own(item)) > before:
                    return self.own(item)[-1]
        raise AssertionError(f"{item} was never placed")

    def build(self, *items, near=None):
        for item in items:
            self.prepare(item)
            building = self.place(item, near)
        return building

    def site(self, item, near=None):
        """With a lane around it if it can have one. A refinery goes by the ore."""
        types = self.game.rules.actors
        built = {cell for actor in self.view.own for cell in plot(types[actor.type], actor.cell)}
        lanes = {(x + dx, y + dy) for x, y in built for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
        if near is None:
            ore = min(self.game.map.ore, key=lambda cell: math.dist(cell, self.start))
            near = ore if item == "proc" else self.ahead(4)

        def rank(corner):
            cells = plot(types[item], corner)
            below = {(x, y + 1) for x, y in cells}
            cramped = bool(cells & lanes) or not all(map(self.game.map.is_passable, below))
            return cramped, math.dist(middle_of(cells), near), corner

        return min(self.game.engine.building_sites(self.slot, item), key=rank)

    def train(self, item, count=1):
        before = {actor.id for actor in self.own(item)}
        self.game.until(lambda: item in self.buildable(), within=100, every=3)
        self.order("produce", item=item, count=count)
        self.game.until(lambda: len(self.own(item)) >= len(before) + count, within=30_000, every=60)
        return [actor for actor in self.own(item) if actor.id not in before]

    def walk(self, units, cell):
        self.order("move", units, cell=cell)
        self.game.run()
        self.game.until(lambda: all(self.actor(unit.id).activity != "moving" for unit in units))


def middle_of(cells):
    return tuple(sum(values) / len(cells) for values in zip(*cells, strict=True))
