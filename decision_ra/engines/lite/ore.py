"""The ore on the ground."""

from random import Random

from decision_ra.engines.lite import figures
from decision_ra.engines.lite.grid import coordinates, mask_of
from decision_ra.engines.lite.maps import Land, mirrored
from decision_ra.engines.lite.replay import Event


class Ore:
    def __init__(self, land: Land, seed: int, tape: list[Event]) -> None:
        self.bales = dict(land.bales)
        self.mask = mask_of(self.bales)
        self._land = land
        self._tape = tape
        self._dice = Random(f"{seed} ore")

    def take(self, cell: int) -> int:
        """Remove one bale, and return its worth."""
        self._set(cell, self.bales[cell] - 1)
        return figures.BALE_VALUE[self._sort(cell)]

    def grow(self) -> None:
        """Where a bale falls never depends on other cells, which would betray mining out of sight."""
        for field in self._land.fields:
            western = field[self._dice.getrandbits(24) % len(field)]
            for cell in (western, mirrored(western)):
                if self.bales[cell] < figures.MOST_BALES[self._sort(cell)]:
                    self._set(cell, self.bales[cell] + 1)

    def _sort(self, cell: int) -> str:
        return "gems" if cell in self._land.gems else "ore"

    def _set(self, cell: int, bales: int) -> None:
        if not bales or not self.bales[cell]:
            self.mask ^= 1 << cell
        self.bales[cell] = bales
        self._tape.append(("ore", *coordinates(cell), bales))
