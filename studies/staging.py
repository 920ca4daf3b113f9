"""A game on either engine, played by ordinary orders through the Engine protocol alone.

The studies and the engines' tests stage their situations with it.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

from decision_ra.engines.protocol import Backend
from decision_ra.game.base import SLOTS, Cell, Slot
from decision_ra.game.observation import (
    Actor,
    EventKind,
    Observation,
    ObservedEvent,
    OwnActor,
    QueueItem,
    Sighting,
)
from decision_ra.game.order import Order, OrderKind
from decision_ra.game.rules import ActorType
from decision_ra.game.setup import DEFAULT_FACTION, CpuLevel, GameSetup, Side
from decision_ra.game.standing import Stats
from decision_ra.records.folder import GameFolder

ORDER_TICKS = 9
"""Enough for an order to take effect."""
POLL_TICKS = 25
Value = TypeVar("Value")


def setup_for(
    backend: Backend,
    seed: int = 1,
    map_name: str | None = None,
    factions: Sequence[str] = (),
    handicaps: Sequence[int] = (0, 0),
    **cpus: CpuLevel,
) -> GameSetup:
    chosen = dict(zip(SLOTS, factions, strict=False))
    sides = {
        slot: Side(
            name=slot.upper(),
            faction=chosen.get(slot, DEFAULT_FACTION),
            cpu=cpus.get(slot),
            handicap=handicap,
        )
        for slot, handicap in zip(SLOTS, handicaps, strict=True)
    }
    return GameSetup(map=map_name or backend.default_map, seed=seed, sides=sides)


def plot(actor_type: ActorType, corner: Cell) -> set[Cell]:
    return {
        (corner[0] + x, corner[1] + y)
        for y, row in enumerate(actor_type.footprint)
        for x, mark in enumerate(row)
        if mark != "_"
    }


class Game:
    def __init__(
        self,
        backend: Backend,
        folder: Path,
        seed: int = 1,
        map_name: str | None = None,
        factions: Sequence[str] = (),
        handicaps: Sequence[int] = (0, 0),
        **cpus: CpuLevel,
    ) -> None:
        self.backend = backend
        self.replay = GameFolder(folder).replay(backend.info().name)
        self.setup = setup_for(backend, seed, map_name, factions, handicaps, **cpus)
        self.engine = backend.start(self.setup)
        self.rules = self.engine.rules()
        self.map = self.engine.map()
        self.standing = self.engine.advance(1)
        self.a, self.b = Player(self, "a"), Player(self, "b")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.close()

    @property
    def tick(self) -> int:
        return self.standing.tick

    def run(self, ticks: int = ORDER_TICKS) -> None:
        end = self.tick + ticks
        while self.tick < end and not self.standing.eliminated:
            self.standing = self.engine.advance(end)

    def until(self, condition: Callable[[], Value], within: int = 12_000, every: int = POLL_TICKS) -> Value:
        """Play on until the condition holds, and return its value."""
        deadline = self.tick + within
        while not (value := condition()):
            assert self.tick < deadline, f"still waiting after {within} ticks"
            assert not self.standing.eliminated, "the game has ended"
            self.standing = self.engine.advance(self.tick + every)
        return value


class Player:
    def __init__(self, game: Game, slot: Slot) -> None:
        self.game = game
        self.slot = slot
        self.start = game.map.starts[slot]
        self.events: list[ObservedEvent] = []
        self._view: Observation | None = None

    @property
    def view(self) -> Observation:
        if self._view is None or self._view.tick != self.game.tick:
            self._view = self.game.engine.observe(self.slot)
            self.events += self._view.events
        return self._view

    @property
    def stats(self) -> Stats:
        return self.game.standing.stats[self.slot]

    def own(self, *types: str) -> list[OwnActor]:
        return [actor for actor in self.view.own if actor.type in types]

    def actor(self, actor_id: int) -> OwnActor | None:
        return next((actor for actor in self.view.own if actor.id == actor_id), None)

    def current(self, actor: Actor) -> OwnActor:
        """As it is now."""
        found = self.actor(actor.id)
        assert found, f"{actor.type} {actor.id} is gone"
        return found

    def survivors(self, actors: Iterable[Actor]) -> list[OwnActor]:
        return [found for actor in actors if (found := self.actor(actor.id))]

    def are_idle(self, units: Iterable[Actor]) -> bool:
        return all(self.current(unit).activity == "idle" for unit in units)

    def enemies(self, *types: str) -> list[Sighting]:
        """In sight or remembered."""
        others = self.view.others
        return [other for other in others if other.owner == "enemy" and (not types or other.type in types)]

    def queue(self, name: str | None) -> tuple[QueueItem, ...]:
        return next((queue.items for queue in self.view.queues if queue.name == name), ())

    def buildable(self) -> set[str]:
        return {item for queue in self.view.queues for item in queue.buildable}

    def happened(self, kind: EventKind) -> list[ObservedEvent]:
        _ = self.view  # Observing collects the events.
        return [event for event in self.events if event.kind == kind]

    def attempt(self, kind: OrderKind, actors: Iterable[Actor | int] = (), **details: Any) -> str | None:
        ids = tuple(actor if isinstance(actor, int) else actor.id for actor in actors)
        refusal = self.game.engine.submit(self.slot, Order(kind=kind, actors=ids, **details))
        return refusal.reason if refusal else None

    def order(self, kind: OrderKind, actors: Iterable[Actor | int] = (), **details: Any) -> None:
        refusal = self.attempt(kind, actors, **details)
        assert refusal is None, f"{kind} {details}: {refusal}"

    def ahead(self, cells: int, south: int = 0) -> Cell:
        """A cell so far from its start towards the enemy."""
        return self.start[0] + (cells if self.slot == "a" else -cells), self.start[1] + south

    def deploy(self) -> OwnActor:
        self.order("deploy", self.own("mcv"))
        return self.game.until(lambda: self.own("fact"), every=3)[-1]

    def prepare(self, item: str) -> None:
        """Build it, up to the moment when it can be placed."""
        self.game.until(lambda: item in self.buildable(), within=100, every=3)
        self.order("produce", item=item)
        queue = self.game.rules.actors[item].queue
        self.game.until(lambda: any(job.ready for job in self.queue(queue)), every=200)

    def place(self, item: str, near: Cell | None = None) -> OwnActor:
        before = len(self.own(item))
        for _ in range(5):  # On OpenRA a passing unit can spoil a placement.
            self.order("place", item=item, cell=self.site(item, near))
            for _ in range(5):
                self.game.run(3)
                if len(self.own(item)) > before:
                    return self.own(item)[-1]
        raise AssertionError(f"{item} was never placed")

    def build(self, *items: str, near: Cell | None = None) -> OwnActor:
        for item in items:
            self.prepare(item)
            building = self.place(item, near)
        return building

    def build_with_power(self, item: str, near: Cell | None = None) -> OwnActor:
        """After a power plant, if it needs one. By default it goes behind the yard, or by the ore."""
        if self.view.power_provided - self.view.power_drained + self.game.rules.actors[item].power < 0:
            self.build("powr", near=self.ahead(-3))
        return self.build(item, near=near or (None if item == "proc" else self.ahead(-1)))

    def missing(self, item: str) -> Iterator[str]:
        """The buildings that an item still needs, in order. Build each before you take the next."""
        rules = self.game.rules
        for need in rules.factions[self.game.setup.sides[self.slot].faction].tech[item]:
            if not self.own(*need):
                building = min(need, key=lambda option: rules.actors[option].cost)
                yield from self.missing(building)
                yield building

    def site(self, item: str, near: Cell | None = None) -> Cell:
        """With a lane around it if it can have one. A refinery goes by the ore."""
        types = self.game.rules.actors
        built = {cell for actor in self.view.own for cell in plot(types[actor.type], actor.cell)}
        lanes = {(x + dx, y + dy) for x, y in built for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
        if near is None:
            ore = min(self.game.map.ore, key=lambda cell: math.dist(cell, self.start))
            near = ore if item == "proc" else self.ahead(4)

        def rank(corner: Cell) -> tuple[bool, float, Cell]:
            cells = plot(types[item], corner)
            below = {(x, y + 1) for x, y in cells}
            cramped = bool(cells & lanes) or not all(map(self.game.map.is_passable, below))
            return cramped, math.dist(middle_of(cells), near), corner

        return min(self.game.engine.building_sites(self.slot, item), key=rank)

    def train(self, item: str, count: int = 1) -> list[OwnActor]:
        before = {actor.id for actor in self.own(item)}
        self.game.until(lambda: item in self.buildable(), within=100, every=3)
        self.order("produce", item=item, count=count)

        def trained() -> list[OwnActor]:
            return [actor for actor in self.own(item) if actor.id not in before]

        self.game.until(lambda: len(trained()) >= count, within=30_000, every=60)
        return trained()

    def walk(self, units: Sequence[Actor], cell: Cell) -> None:
        self.order("move", units, cell=cell)
        self.game.run()
        self.game.until(lambda: all(self.current(unit).activity != "moving" for unit in units))


def middle_of(cells: Collection[Cell]) -> tuple[float, ...]:
    return tuple(sum(values) / len(cells) for values in zip(*cells, strict=True))
