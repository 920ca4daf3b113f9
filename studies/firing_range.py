"""Measures what a weapon does to targets that hold their fire, by ordinary orders on either engine."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Literal

from decision_ra.commander.combat import reach
from decision_ra.commander.terrain import Terrain
from decision_ra.commander.view import TargetClass
from decision_ra.game.base import STEPS_PER_CELL, TICKS_PER_SECOND, Cell
from decision_ra.game.map import CLEAR, WATER
from decision_ra.game.observation import OwnActor
from studies.staging import Game, Player

Target = TargetClass | Literal["crowd"]
VICTIMS: dict[Target, str] = {
    "infantry": "e1",
    "crowd": "e1",
    "light": "mcv",
    "heavy": "3tnk",
    "building": "fact",
    "air": "heli",
}
"""What side b offers for each figure in the prompt. It plays England for `air`, and otherwise Russia."""
SOLDIERS = 7
QUIET_TICKS = 1600
"""Longer than a few reloads, since shots can miss."""
SAMPLES = 60
"""Of kills or volleys, for a weapon whose shots scatter."""
CROWDS = 4
History = list[tuple[int, int]]
"""The tick and the victims' health, at the start and after each change."""


def hold_fire(player: Player) -> None:
    if armed := [actor for actor in player.view.own if actor.stance not in (None, "hold_fire")]:
        player.order("stance", armed, stance="hold_fire")


def unlock(player: Player, item: str) -> None:
    for building in player.missing(item):
        build(player, building)


def build(player: Player, item: str, near: Cell | None = None) -> OwnActor:
    building = player.build_with_power(item, near)
    hold_fire(player)
    return building


def train(player: Player, item: str, count: int) -> list[OwnActor]:
    """They hold their fire."""
    if count <= 0:
        return []
    unlock(player, item)
    units = player.train(item, count)
    hold_fire(player)
    return units


def settle(player: Player, places: list[tuple[OwnActor, Cell]]) -> None:
    """Twice, since those who come late push others aside."""
    for _ in range(2):
        for unit, cell in places:
            if (now := player.actor(unit.id)) and now.cell != cell:
                player.order("move", [unit], cell=cell)
        player.game.run(30)
        player.game.until(lambda: player.are_idle(player.survivors(unit for unit, _ in places)), every=100)


def pack(player: Player, soldiers: list[OwnActor], cells: list[Cell]) -> None:
    """Those who are pushed out go to the places that are left."""
    for _ in range(4):
        free, strays = list(cells), []
        for soldier in player.survivors(soldiers):
            if soldier.cell in free:
                free.remove(soldier.cell)
            else:
                strays.append(soldier)
        if strays:
            settle(player, list(zip(strays, free, strict=False)))


def open_bases(game: Game) -> None:
    for player in (game.a, game.b):
        player.deploy()
        player.build("powr", "proc", "proc")


class FiringRange:
    """One type of side a shoots at side b."""

    def __init__(self, game: Game, item: str) -> None:
        self.game, self.kind = game, game.rules.actors[item]
        self._scatters = any(weapon.scatter > weapon.spread for weapon in self.kind.weapons)
        self._reload = min(weapon.reload_ticks for weapon in self.kind.weapons)
        self._shooter: OwnActor | None = None
        self._killed_before = 0
        open_bases(game)
        unlock(game.a, item)
        self._land = Terrain(game.map, "b").from_start
        self._stand = self._shore() if self.kind.category == "ship" else game.a.ahead(13)
        outside = (
            c
            for c in Terrain(game.map, "b").ground
            if 0 < math.dist(c, self._stand) - reach(self.kind) - 9 < 1
        )
        self._camp = min(outside, key=lambda cell: (self._land[cell], cell))

    def measure(self, target: Target) -> float:
        """Damage a second, or of one attack if it then has to rearm or is gone. For a crowd, `splash`."""
        if self.kind.ammo or self.kind.suicide_blast:
            return self._attack(target)
        if target == "crowd":
            volleys = [self._volley_at_crowd() for _ in range(CROWDS)]
            return sum(volleys) / len(volleys) / self.game.rules.actors["e1"].health
        damage = ticks = samples = 0
        while samples < (SAMPLES if self._scatters else 1):
            steps = self._kills() if target == "infantry" else self._volleys(target)
            damage, ticks = damage + steps[0][1] - steps[-1][1], ticks + steps[-1][0] - steps[0][0]
            samples += len(steps) - 1
        return damage * TICKS_PER_SECOND / ticks

    def _kills(self) -> History:
        """Each death in a row of soldiers."""
        victims, full = self._line_up("infantry", SOLDIERS), self.game.rules.actors["e1"].health
        history = self._fire(victims, lambda: full * len(self.game.b.survivors(victims)), lambda _: False)
        deaths, burst = history[1:], self.kind.weapons[0].burst
        # Whole bursts only, since one can kill several.
        return deaths[: len(deaths) - (len(deaths) - 1) % burst] if burst <= 3 < len(deaths) else deaths

    def _volleys(self, target: Target) -> History:
        """The start of each volley at one victim, with the health that it found."""
        victims = self._line_up(target, 1)
        full = self.game.rules.actors[VICTIMS[target]].health

        def starts(history: History) -> History:
            changes = list(pairwise(history))
            return [(history[1][0], history[0][1])] + [
                (tick, health)
                for (last, health), (tick, _) in changes[1:]
                if tick - last > 0.6 * self._reload
            ]

        def is_enough(history: History) -> bool:
            found = starts(history)
            return not self._scatters and len(found) > 2 and found[0][1] - found[-1][1] >= full / 4

        return starts(self._fire(victims, lambda: self._health(victims), is_enough))

    def _attack(self, target: Target) -> float:
        victims = self._line_up(target, {"infantry": 14, "air": 3}.get(target, 1))
        a, shooter = self.game.a, self._shooter
        assert shooter
        history = self._fire(
            victims,
            lambda: self._health(victims),
            lambda _: not any(u.ammo for u in a.survivors([shooter])),
            after=75,
        )
        self._retire()
        return history[0][1] - history[-1][1]

    def _volley_at_crowd(self) -> int:
        game = self.game
        self._ready_shooter()
        x, y = next(cell for cell in self._places(self._distance() - 1) if self._has_room(cell, 1))
        cells = [(x + dx, y + dy) for dx in (0, -1, 1) for dy in (0, -1, 1) for _ in range(5)]
        crowd = self._unhurt("e1", len(cells))
        pack(game.b, crowd, cells)
        crowd = sorted(game.b.survivors(crowd), key=lambda unit: math.dist(unit.cell, (x, y)))
        self._watch([(x, y)], 4)
        burst = max(weapon.burst_delay_ticks * weapon.burst for weapon in self.kind.weapons)
        history = self._fire(
            crowd[:1], lambda: self._health(crowd), lambda _: True, after=min(burst + 20, self._reload - 4)
        )
        self._clear([unit for unit in game.b.survivors(crowd) if unit.health < 100])
        return history[0][1] - history[-1][1]

    def _fire(
        self,
        victims: list[OwnActor],
        health: Callable[[], int],
        is_enough: Callable[[History], bool],
        after: int = 0,
    ) -> History:
        game, shooter = self.game, self._shooter
        assert shooter
        history = [(game.tick, health())]
        for number, victim in enumerate(victims):
            if not (number and self.kind.is_structure):
                game.a.order("attack", [shooter], target=victim.id, queued=number > 0)
        if self.kind.is_structure:
            game.a.order("stance", [shooter], stance="defend")
        step = 1 if self._reload < 25 else 3
        while history[-1][1] and game.tick - history[-1][0] < QUIET_TICKS:
            game.run(step)
            if (left := health()) < history[-1][1]:
                history.append((game.tick, left))
                if is_enough(history):
                    break
        assert len(history) > 1, f"{self.kind.id} did not hurt {victims[0].type}"
        if after:
            game.run(after)
            history.append((game.tick, health()))
        hold_fire(game.a)
        if game.a.actor(shooter.id):
            game.a.order("stop", [shooter])
        game.run(100)
        self._clear(victims)
        return history

    def _health(self, victims: list[OwnActor]) -> int:
        """A percentage is rounded down."""
        percent = sum(min(100, victim.health + 0.5) for victim in self.game.b.survivors(victims))
        return round(percent * self.game.rules.actors[victims[0].type].health / 100)

    def _ready_shooter(self) -> None:
        """A new one before it has killed twice its cost, which on OpenRA makes it a veteran."""
        a = self.game.a
        if a.stats.value_destroyed - self._killed_before + SOLDIERS * 100 > 2 * self.kind.cost:
            self._retire()
        if self._shooter is None:
            self._killed_before = a.stats.value_destroyed
            if self.kind.is_structure:
                self._shooter = build(a, self.kind.id, a.ahead(12))
                self._stand = self._shooter.cell
            else:
                (self._shooter,) = train(a, self.kind.id, 1)
        if not self.kind.is_structure:
            settle(a, [(self._shooter, self._stand)])

    def _retire(self) -> None:
        a = self.game.a
        if self.kind.build_limit:
            return
        for shooter in a.survivors([self._shooter] if self._shooter else []):
            if self.kind.is_structure:
                a.order("sell", [shooter])
                self.game.run(100)
                hold_fire(a)
            elif self.kind.category != "ship":
                a.order("move", [shooter], cell=a.ahead(-4, 6))
        self._shooter = None

    def _unhurt(self, item: str, count: int) -> list[OwnActor]:
        """When many will be needed, the next are made meanwhile, and wait near the range."""
        b = self.game.b
        unlock(b, item)
        queue = self.game.rules.actors[item].queue
        self.game.until(lambda: not b.queue(queue), every=100)
        hold_fire(b)
        units = [unit for unit in b.own(item) if unit.health == 100]
        units = sorted(units, key=lambda unit: math.dist(unit.cell, self._stand))[:count]
        spare = sum(unit.health == 100 for unit in b.own(item)) - len(units)
        units += train(b, item, count - len(units))
        if self._scatters and spare < min(count, 15):
            b.order("rally", b.own("barr" if queue == "infantry" else "weap"), cell=self._camp)
            b.order("produce", item=item, count=min(count, 15))
        return units

    def _line_up(self, target: Target, count: int) -> list[OwnActor]:
        """At full range, and too far apart for one shot to hurt two. A building arrives as an MCV."""
        b = self.game.b
        self._ready_shooter()
        places: list[Cell] = []
        if target == "building":
            places = [next(cell for cell in self._places(self._distance() + 0.5) if self._has_room(cell, 2))]
        distance = self._distance()
        if target == "air":
            ranges = [
                weapon.range / STEPS_PER_CELL for weapon in self.kind.weapons if "air" in weapon.targets
            ]
            distance = min(distance, max(ranges) - 0.3) - 1.5
        for cell in self._places(distance):
            if len(places) < count and all(
                math.dist(cell, other) >= max(2, self._distance() / 3) for other in places
            ):
                places.append(cell)
        places.sort(key=lambda cell: math.atan2(cell[1] - self._stand[1], cell[0] - self._stand[0]))
        units = self._unhurt("mcv" if target == "building" else VICTIMS[target], len(places))
        settle(b, list(zip(units, places, strict=True)))
        if target == "building":
            yards = len(b.own("fact"))
            b.order("deploy", units)
            units = self.game.until(lambda: b.own("fact")[yards:])
        self._watch(places, 3)
        return b.survivors(units)

    def _distance(self) -> float:
        """A soldier stands up to a third of a cell from its middle, and a defence cannot step closer."""
        return max(2.5, reach(self.kind) - (0.7 if self.kind.is_structure else 0.3))

    def _places(self, distance: float, stand: Cell | None = None) -> list[Cell]:
        """Within the distance and as near to it as can be, away from a's base and from harvesters."""
        (x, y), game = stand or self._stand, self.game
        span = range(-int(distance), int(distance) + 1)
        cells = [(x + dx, y + dy) for dx in span for dy in span if 2 <= math.hypot(dx, dy) <= distance]
        base = [
            actor.cell for actor in game.a.view.own if game.rules.actors[actor.type].category == "building"
        ]
        ore = {(x + dx, y + dy) for x, y in game.map.ore for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
        cells = [
            c for c in cells if c in self._land and c not in ore and all(math.dist(c, b) > 6 for b in base)
        ]
        return sorted(
            cells, key=lambda c: (round(distance - math.dist(c, (x, y))), -math.dist(c, game.a.start))
        )

    def _has_room(self, cell: Cell, margin: int) -> bool:
        span, game_map = range(-margin, margin + 1), self.game.map
        taken = {*game_map.ore, *(actor.cell for actor in self.game.a.view.own)}
        around = [(cell[0] + dx, cell[1] + dy) for dx in span for dy in span]
        return all(
            c in self._land and game_map.terrain[c[1]][c[0]] == CLEAR and c not in taken for c in around
        )

    def _shore(self) -> Cell:
        """The water near the shipyard that has the most open land in range."""
        (x, y), game_map = self.game.a.own("spen", "syrd")[0].cell, self.game.map
        water = [(x, y)]
        for x, y in water:
            for cell in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
                is_water = game_map.contains(cell) and game_map.terrain[cell[1]][cell[0]] == WATER
                if is_water and cell not in water and math.dist(cell, water[0]) < 16:
                    water.append(cell)
        far = [cell for cell in water if math.dist(cell, water[0]) > 4]
        return max(far[::2], key=lambda cell: len(self._places(min(self._distance(), 8), cell)))

    def _watch(self, places: list[Cell], behind: int) -> None:
        """Most weapons reach further than their owner sees, so an engineer stands behind each victim."""
        a = self.game.a
        if self.kind.category == "aircraft":
            return
        spotters = a.own("e6") + train(a, "e6", len(places) - len(a.own("e6")))
        posts = []
        for x, y in places:
            span = range(-behind, behind + 1)
            ring = [
                (x + dx, y + dy) for dx in span for dy in span if behind - 1 < math.hypot(dx, dy) <= behind
            ]
            posts.append(max((c for c in ring if c in self._land), key=lambda c: math.dist(c, self._stand)))
        settle(a, list(zip(spotters, posts + [a.ahead(-4, 6)] * len(spotters), strict=False)))

    def _clear(self, victims: list[OwnActor]) -> None:
        b = self.game.b
        if not (left := b.survivors(victims)):
            return
        if left[0].type == "fact":
            b.order("sell", left)
            self.game.run(100)
            hold_fire(b)
            left = [unit for unit in b.view.own if self.game.rules.actors[unit.type].category == "infantry"]
            left = [unit for unit in left if math.dist(unit.cell, victims[0].cell) < 6]
        if left:
            b.order("move", left, cell=b.ahead(8, 4))
            self.game.run(250)
