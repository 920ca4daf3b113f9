"""The engine's own player."""

from decision_ra.engines.lite.cpu.builder import Builder
from decision_ra.engines.lite.cpu.general import General
from decision_ra.engines.lite.cpu.levels import LEVELS
from decision_ra.engines.lite.side import Side
from decision_ra.engines.lite.world import World
from decision_ra.game.setup import CpuLevel


class Strategist:
    def __init__(self, world: World, side: Side, level: CpuLevel) -> None:
        self._side = side
        self._level = LEVELS[level]
        self._builder = Builder(world, side, self._level)
        self._general = General(world, side, self._level)
        self.thinks_at = 1

    def think(self) -> None:
        self._side.orders += [*self._builder.orders(), *self._general.orders()]
        pause = self._level.think_ticks
        self.thinks_at += pause * 3 // 4 + self._side.roll(pause // 2)
