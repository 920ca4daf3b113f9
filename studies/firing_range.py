"""Measures what a weapon does to targets that hold their fire, by ordinary orders on either engine."""

import math
from itertools import pairwise

from decision_ra.commander.combat import attack_table, damage_table, reach
from decision_ra.commander.view import TargetClass
from decision_ra.game.base import Cell
from decision_ra.game.observation import OwnActor
from decision_ra.game.rules import ActorType
from studies.staging import Game, Player

TARGETS = {"infantry": "e1", "light": "mcv", "heavy": "3tnk", "building": "fact"}
"""What side b, which plays Russia, offers for each figure in the prompt."""
SOLDIERS = 4
QUIET_TICKS = 400
"""Longer than any reload."""
MOST_TICKS = 800
History = list[tuple[int, int]]


def stated(kind: ActorType, target: TargetClass) -> int:
    """Damage a second, or of a load of ammunition."""
    return (attack_table(kind) if kind.ammo else damage_table(kind))[target]


def unlock(player: Player, item: str) -> None:
    for building in player.missing(item):
        build(player, building)


def build(player: Player, item: str, near: Cell | None = None) -> OwnActor:
    building = player.build_with_power(item, near)
    if player.game.rules.actors[item].weapons:
        player.order("stance", [building], stance="hold_fire")
    return building


class FiringRange:
    """Side a shoots at side b."""

    def __init__(self, game: Game, refineries: int = 2) -> None:
        self.game = game
        for player in (game.a, game.b):
            player.deploy()
            player.build("powr", *["proc"] * refineries)

    def measure(self, item: str, target: TargetClass) -> float:
        """The figure that `stated` gives, from a new shooter, which is then taken out of the way."""
        game, kind = self.game, self.game.rules.actors[item]
        if kind.is_structure:
            unlock(game.a, item)
            shooter = build(game.a, item, game.a.ahead(12))
        else:
            (shooter,) = self._train(game.a, item, 1)
        victims = self._victims(kind, shooter, target)
        self._watch(victims)
        if kind.is_structure:
            game.a.order("stance", [shooter], stance="defend")
        for number, victim in enumerate(victims[:1] if kind.is_structure else victims):
            game.a.order("attack", [shooter], target=victim.id, queued=number > 0)
        history = self._health_over_time(victims, kind)
        if kind.is_structure:
            game.a.order("sell", [shooter])
            game.run(100)
            if crew := game.a.own("e1"):
                game.a.order("stance", crew, stance="hold_fire")
        else:
            game.a.order("move", [shooter], cell=game.a.ahead(-4, 6))
        self._clear(victims)
        if kind.ammo:
            return history[0][1] - history[-1][1]
        return _kill_rate(history, game.rules.actors["e1"].health) if target == "infantry" else _rate(history)

    def _train(self, player: Player, item: str, count: int) -> list[OwnActor]:
        unlock(player, item)
        units = player.train(item, count)
        if self.game.rules.actors[item].weapons:
            player.order("stance", units, stance="hold_fire")
        return units

    def _victims(self, kind: ActorType, shooter: OwnActor, target: TargetClass) -> list[OwnActor]:
        game = self.game
        if target == "building":
            return game.b.own("fact")
        item, count = TARGETS[target], SOLDIERS if target == "infantry" else 1
        units = [unit for unit in game.b.own(item) if unit.health == 100][:count]
        units += self._train(game.b, item, count - len(units)) if len(units) < count else []
        stand = shooter.cell if kind.is_structure else game.a.ahead(12)
        if not kind.is_structure:
            game.a.order("move", [shooter], cell=stand)
        for unit, cell in zip(units, self._places(stand, max(3.2, reach(kind) - 0.7)), strict=False):
            game.b.order("move", [unit], cell=cell)
        game.run(50)
        game.until(lambda: game.b.are_idle(units), every=100)
        return [game.b.current(unit) for unit in units]

    def _places(self, stand: Cell, distance: float) -> list[Cell]:
        """Within the distance and as near to it as can be, and too far apart for one shot to hit two."""
        span = range(-int(distance), int(distance) + 1)
        places: list[Cell] = []
        # Further north, harvesters would run them over.
        ahead = [(stand[0] + x, stand[1] + y) for x in span for y in span if x > 0 and y >= -3]
        cells = [c for c in ahead if self.game.map.is_passable(c) and math.dist(c, stand) <= distance]
        for cell in sorted(cells, key=lambda c: (-round(math.dist(c, stand)), abs(c[1] - stand[1]))):
            if all(math.dist(cell, other) >= 2 for other in places):
                places.append(cell)
        return places

    def _watch(self, victims: list[OwnActor]) -> None:
        """Most weapons reach further than their owner sees, so an engineer stands behind each victim."""
        a = self.game.a
        if (missing := len(victims) - len(a.own("e6"))) > 0:
            self._train(a, "e6", missing)
        behind = 4 if victims[0].type == "fact" else 2
        for spotter, victim in zip(a.own("e6"), victims, strict=False):
            a.order("move", [spotter], cell=(victim.cell[0] + behind, victim.cell[1]))
        self.game.run(50)
        self.game.until(lambda: a.are_idle(a.own("e6")), every=100)

    def _health_over_time(self, victims: list[OwnActor], kind: ActorType) -> History:
        """The tick and the health left after each change, from the start. Of soldiers, only deaths count."""
        game, full = self.game, self.game.rules.actors[victims[0].type].health

        def health() -> int:
            alive = game.b.survivors(victims)
            return (
                full * len(alive) if len(victims) > 1 else sum(actor.health for actor in alive) * full // 100
            )

        history = [(game.tick, health())]
        least = 0 if len(victims) > 1 else max(full / 20, history[0][1] - full * 0.8)
        game.until(lambda: self._is_near(kind, victims[0]) or health() < history[0][1], every=20)
        game.until(lambda: health() < history[0][1], every=2)
        history.append((game.tick, health()))
        while history[-1][1] > least and game.tick - history[-1][0] < QUIET_TICKS:
            game.run(2)
            if (left := health()) != history[-1][1]:
                history.append((game.tick, left))
            if len(victims) == 1 and game.tick - history[1][0] > MOST_TICKS:
                break
        return history

    def _is_near(self, kind: ActorType, victim: OwnActor) -> bool:
        return any(math.dist(actor.cell, victim.cell) < reach(kind) + 6 for actor in self.game.a.own(kind.id))

    def _clear(self, victims: list[OwnActor]) -> None:
        b = self.game.b
        if left := b.survivors(victims):
            if left[0].type == "fact":
                b.order("repair", left, on=True)
                self.game.until(lambda: b.current(left[0]).health == 100, every=200)
            else:
                b.order("move", left, cell=b.ahead(8, 4))


def _rate(history: History) -> float:
    """Over whole volleys: from the start of the first to the start of the last."""
    ticks = [tick for tick, _ in history[1:]]
    longest = max(later - earlier for earlier, later in pairwise(ticks))
    last = max(n for n in range(1, len(ticks)) if ticks[n] - ticks[n - 1] > longest * 0.6)
    return (history[0][1] - history[last][1]) * 25 / (ticks[last] - ticks[0])


def _kill_rate(history: History, health: int) -> float:
    """From the first death to the last."""
    start = history[0][1]
    deaths = [min(tick for tick, left in history if left <= start - n * health) for n in (1, SOLDIERS)]
    return (SOLDIERS - 1) * health * 25 / (deaths[1] - deaths[0])
