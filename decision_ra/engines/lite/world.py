"""The state of a game: the ore on the ground, and who stands where."""

from random import Random
from typing import Literal, NamedTuple

from decision_ra.engines.lite import figures
from decision_ra.engines.lite.grid import AREA, HALF_CELL, WIDTH, Point, coordinates, disc, mask_of, middle
from decision_ra.engines.lite.kinds import KINDS, Gun, Kind
from decision_ra.engines.lite.maps import LiteMap, mirrored
from decision_ra.engines.lite.replay import FULL_TURN, GRAINS_PER_CELL, ReplayEvent, State
from decision_ra.engines.lite.state import LiteActor, LiteSide, Task
from decision_ra.game.base import SLOTS, STEPS_PER_CELL

GRAIN = STEPS_PER_CELL // GRAINS_PER_CELL
SOUTH = FULL_TURN // 2
_SPOTS = ((0, 0), (-280, -256), (280, -256), (-280, 256), (280, 256))
_WATCH_MARGIN = 1536
_MARGIN_CELLS = 5 * WIDTH  # So that a blast at the southern edge needs no bounds check.


class OreLayer:
    def __init__(self, lite_map: LiteMap, seed: int, replay_events: list[ReplayEvent]) -> None:
        self.bales = dict(lite_map.bales)
        self.mask = mask_of(self.bales)
        self._map = lite_map
        self._replay_events = replay_events
        self.random = Random(f"{seed} ore")

    def take(self, cell: int) -> int:
        """Remove one bale, and return its worth."""
        self._set(cell, self.bales[cell] - 1)
        return figures.BALE_VALUE[self._sort(cell)]

    def grow(self) -> None:
        """Where a bale falls never depends on other cells, which would reveal mining out of sight."""
        for field in self._map.fields:
            western = field[self.random.getrandbits(24) % len(field)]
            for cell in (western, mirrored(western)):
                if self.bales[cell] < figures.MOST_BALES[self._sort(cell)]:
                    self._set(cell, self.bales[cell] + 1)

    def _sort(self, cell: int) -> str:
        return "gems" if cell in self._map.gems else "ore"

    def _set(self, cell: int, bales: int) -> None:
        if not bales or not self.bales[cell]:
            self.mask ^= 1 << cell
        self.bales[cell] = bales
        self._replay_events.append(("ore", *coordinates(cell), bales))


class Impact(NamedTuple):
    gun: Gun
    shooter: LiteActor
    side: LiteSide
    point: Point
    target: LiteActor | None
    origin: Point | None = None
    """Where it was fired from, if it can be seen on its way."""


class World:
    def __init__(self, lite_map: LiteMap, seed: int) -> None:
        self.map = lite_map
        self.seed = seed
        self.tick = 0
        self.replay_events: list[ReplayEvent] = []
        """What there is to draw of the present tick."""
        self.ore = OreLayer(lite_map, seed, self.replay_events)
        self.ground = lite_map.passable
        """The cells that neither terrain nor a building blocks."""
        self.occupants: list[list[LiteActor]] = [[] for _ in range(AREA + _MARGIN_CELLS)]
        self.plots: dict[int, LiteActor] = {}
        self.impacts: dict[int, list[Impact]] = {}
        self.sides = {slot: LiteSide(slot, lite_map, seed) for slot in SLOTS}
        west, east = self.sides.values()
        west.enemy, east.enemy = east, west
        self.turn_orders = ((west, east), (east, west))
        for side in (west, east):
            self.add_unit(side, KINDS["mcv"], lite_map.starts[side.slot])

    def reseed(self, seed: int) -> None:
        self.seed = seed
        self.ore.random.seed(f"{seed} ore {self.tick}")
        for slot, side in self.sides.items():
            side.random.seed(f"{seed} {slot} {self.tick}")

    def in_turn(self) -> tuple[LiteSide, LiteSide]:
        """A new coin toss at each tick decides who gets a cell that both want."""
        mixed = (self.tick + self.seed * 7919) * 0x9E3779B1 & 0xFFFFFFFF
        return self.turn_orders[mixed.bit_count() & 1]

    def wake(self, actor: LiteActor, delay: int = 1) -> None:
        """Have it act after `delay`, or when it has finished its step. This replaces any other call."""
        if (tick := self.tick + delay) < actor.arrives:
            tick = actor.arrives
        if actor.wakes != tick:
            actor.wakes = tick
            actor.side.schedule.setdefault(tick, []).append(actor)

    def show(self, actor: LiteActor, state: State) -> None:
        if actor.state != state:
            actor.state = state
            self.replay_events.append(("state", actor.id, state))

    def set_health(self, actor: LiteActor, health: int) -> None:
        before = actor.percent
        actor.health = min(health, actor.kind.health)
        if actor.percent != before:
            self.replay_events.append(("health", actor.id, actor.percent))
        if actor.kind.power > 0:
            actor.side.base_changed = True

    def has_room(self, kind: Kind, side: LiteSide, cell: int) -> bool:
        others = self.occupants[cell]
        if others:
            shares = kind.on_foot and others[0].kind.on_foot and others[0].side is side
            if not shares or len(others) == figures.INFANTRY_PER_CELL:
                return False
        return bool(self.ground >> cell & 1)

    def room_near(self, kind: Kind, side: LiteSide, cell: int, within: int = AREA) -> int | None:
        """The nearest cell with room. The search may start inside buildings, but never enters one."""
        reached, known = [cell], {cell}
        for here in reached:
            if self.has_room(kind, side, here):
                return here
            walled_in = not self.ground >> here & 1
            for there in (here + offset for offset in side.around if len(known) < within):
                if there not in known and (self.map.passable if walled_in else self.ground) >> there & 1:
                    known.add(there)
                    reached.append(there)
        return None

    def occupy(self, unit: LiteActor, cell: int) -> None:
        others, kind = self.occupants[cell], unit.kind
        unit.point = x, y = middle(cell)
        if kind.on_foot:
            if others and unit.spot in (taken := [other.spot for other in others]):
                unit.spot = next(spot for spot in range(len(_SPOTS)) if spot not in taken)
            dx, dy = _SPOTS[unit.spot]
            unit.point = (x + dx * unit.side.hand, y + dy)
        others.append(unit)
        unit.cell = cell
        unit.mask = unit.body = 1 << cell
        unit.sight = disc(x, y, kind.sight)
        if kind.range:
            unit.watch = disc(x, y, kind.range + _WATCH_MARGIN)

    def add_unit(self, side: LiteSide, kind: Kind, cell: int) -> LiteActor:
        unit = self._create(side, kind)
        self.enter(unit, cell)
        if kind.id == "harv":
            unit.tasks.append(Task("harvest"))
        return unit

    def enter(self, unit: LiteActor, cell: int) -> None:
        """Put a new unit, or a passenger, on the ground."""
        unit.alive = True
        unit.side.units[unit.id] = unit
        self.occupy(unit, cell)
        self._announce(unit, unit.point)
        if unit.percent < 100:
            self.replay_events.append(("health", unit.id, unit.percent))
        self.wake(unit)

    def add_building(self, side: LiteSide, kind: Kind, cell: int) -> LiteActor:
        building = self._create(side, kind)
        left, top = (value - HALF_CELL for value in middle(cell))
        width, height = kind.size
        building.cell = cell
        building.point = (left + width * HALF_CELL, top + height * HALF_CELL)
        building.mask = mask_of(kind.plot) << cell
        building.body = mask_of(y * WIDTH + x for y in range(height) for x in range(width)) << cell
        if kind.range:
            building.watch = disc(*building.point, kind.range + _WATCH_MARGIN)
        self.plots.update((cell + offset, building) for offset in kind.plot)
        self.ground &= ~(mask_of(kind.walls) << cell)
        side.buildings[building.id] = building
        side.base_changed = True
        self._announce(building, (left, top))
        return building

    def remove(self, actor: LiteActor, cause: Literal["killed", "crushed", "sold", ""]) -> None:
        side, kind = actor.side, actor.kind
        if kind.footprint:
            del side.buildings[actor.id]
            for offset in kind.plot:
                del self.plots[actor.cell + offset]
            self.ground |= mask_of(kind.walls) << actor.cell
        else:
            del side.units[actor.id]
            self.occupants[actor.cell].remove(actor)
        actor.alive, actor.wakes, actor.state = False, 0, ""
        actor.target = actor.refinery = None
        actor.tasks.clear()
        side.reported_hit.discard(actor.id)
        side.base_changed |= bool(kind.footprint) or kind.id == "mcv"
        if side.enemy.seen.pop(actor.id, None):
            del side.enemy.memory[actor.id]
            side.enemy.base_changed |= bool(kind.footprint)
        self.replay_events.append(("gone", actor.id, cause))

    def _create(self, side: LiteSide, kind: Kind) -> LiteActor:
        side.last_id += len(SLOTS)
        hunts = kind.id == "dog"
        return LiteActor(
            side.last_id, kind, side, kind.health, SOUTH, SOUTH, "attack_anything" if hunts else "defend"
        )

    def _announce(self, actor: LiteActor, point: Point) -> None:
        place = (point[0] // GRAIN, point[1] // GRAIN)
        self.replay_events.append(("new", actor.id, actor.kind.id, actor.side.slot, *place, actor.facing))
