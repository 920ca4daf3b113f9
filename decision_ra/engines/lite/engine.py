"""One running game, behind the Engine protocol."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from decision_ra.engines.lite import figures, reports, rulebook
from decision_ra.engines.lite.grid import cells_of, coordinates
from decision_ra.engines.lite.kinds import KINDS
from decision_ra.engines.lite.maps import LiteMap
from decision_ra.engines.lite.orders import refusal, trimmed
from decision_ra.engines.lite.production import sites
from decision_ra.engines.lite.replay import Ending, Header, Look, ReplayWriter
from decision_ra.engines.lite.simulation import Simulation
from decision_ra.errors import EngineFailure
from decision_ra.game.base import SLOTS, Cell, Slot
from decision_ra.game.map import GameMap
from decision_ra.game.observation import Observation, Position
from decision_ra.game.order import Order, Refusal
from decision_ra.game.rules import Rules
from decision_ra.game.setup import GameSetup
from decision_ra.game.standing import Standing

_CHECK_TICKS = 1000


class LiteEngine:
    def __init__(self, setup: GameSetup, rules_hash: str) -> None:
        self._simulation = Simulation(setup)
        self.world = self._simulation.world
        self._players = [self.world.sides[slot] for slot in SLOTS if not setup.sides[slot].cpu]
        self._writer = ReplayWriter(_header(setup, self.world.map, rules_hash))
        self._lock = threading.Lock()
        self._ended = False
        self._record()

    def rules(self) -> Rules:
        return rulebook.rules()

    def map(self) -> GameMap:
        return self.world.map.public

    def advance(self, until_tick: int) -> Standing:
        with self._running():
            world, players = self.world, self._players
            west, east = world.sides.values()
            west.woken = east.woken = False
            while world.tick < until_tick and not (west.eliminated or east.eliminated):
                self._step()
                if (west.woken and west in players) or (east.woken and east in players):
                    break
            return Standing(
                tick=world.tick,
                stats={slot: reports.stats(side) for slot, side in world.sides.items()},
                state_hash=self._simulation.state_hash(),
                eliminated=tuple(slot for slot, side in world.sides.items() if side.eliminated),
                woken=tuple(side.slot for side in players if side.woken),
            )

    def observe(self, slot: Slot) -> Observation:
        with self._running():
            return reports.observation(self.world.sides[slot], self.world.tick)

    def position(self) -> Position:
        with self._running():
            return reports.position(self.world)

    def submit(self, slot: Slot, order: Order) -> Refusal | None:
        with self._running():
            side = self.world.sides[slot]
            if side not in self._players:
                return Refusal(code="unavailable", reason="this side is played by the engine")
            reason = refusal(self.world, side, order)
            if reason is None and not order.dry_run:
                side.orders.append(trimmed(side, order))
            return reason

    def building_sites(self, slot: Slot, item: str) -> tuple[Cell, ...]:
        with self._running():
            kind = KINDS.get(item)
            if kind is None or not kind.footprint:
                return ()
            return tuple(map(coordinates, cells_of(sites(self.world, self.world.sides[slot], kind))))

    def finish(self, winner: Slot | None, replay: Path, *, with_tracking: bool = False) -> None:
        with self._running():
            self._ended = True
            ending = Ending(tick=self.world.tick, winner=winner, state_hash=self._simulation.state_hash())
            self._writer.save(ending, replay)

    def close(self) -> None:
        self._ended = True

    def reseed(self, seed: int) -> None:
        with self._running():
            self.world.reseed(seed)
            self.world.replay_events.append(("seed", seed))

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_lock": None}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    @contextmanager
    def _running(self) -> Iterator[None]:
        with self._lock:
            self._check_open()
            yield

    def _check_open(self) -> None:
        if self._ended:
            raise EngineFailure("The lite engine's game has ended.", hint="Start another.")

    def _step(self) -> None:
        self._check_open()
        world = self.world
        for side in self._players:
            for order in side.orders:
                world.replay_events.append(("order", side.slot, order.model_dump(exclude_defaults=True)))
        self._simulation.step()
        if not world.tick % _CHECK_TICKS:
            world.replay_events.append(("check", self._simulation.state_hash()))
        if world.replay_events:
            self._record()

    def _record(self) -> None:
        self._writer.add(self.world.tick, self.world.replay_events)
        self.world.replay_events.clear()


def _header(setup: GameSetup, lite_map: LiteMap, rules_hash: str) -> Header:
    return Header(
        setup=setup,
        rules_hash=rules_hash,
        map_hash=lite_map.info.hash,
        map_title=lite_map.info.title,
        terrain=lite_map.scenery,
        starts=lite_map.public.starts,
        ore=tuple((*coordinates(cell), bales) for cell, bales in lite_map.bales.items()),
        gems=tuple(map(coordinates, sorted(lite_map.gems))),
        most_bales=figures.MOST_BALES["ore"],
        looks={
            kind.id: Look(
                name=kind.name, category=kind.category, footprint=kind.footprint, turret=kind.aim > 0
            )
            for kind in KINDS.values()
        },
    )
