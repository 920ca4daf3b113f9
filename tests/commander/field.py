"""A Table on either engine, on which a test puts its own units and buildings."""

import json

from decision_ra.engines.lite.grid import index
from decision_ra.engines.lite.kinds import KINDS
from decision_ra.engines.openra.engine import OpenRaEngine
from tests.commander.table import Table


class Field(Table):
    def __init__(self, staging=None, **options):
        """`staging` is OpenRA's backend with the staged mode, or None for lite."""
        self._bridge = staging and staging.bridge.start("staged")
        super().__init__("openra" if staging else "lite", **options)
        self.terrain = self.seats["a"]._state.terrain
        self.way = self.terrain.way(self.terrain.start, self.terrain.enemy_start, self.terrain.from_enemy)

    def _start(self, engine, setup):
        return OpenRaEngine(self._bridge, setup) if self._bridge else super()._start(engine, setup)

    def put(self, slot, item, cell):
        if self._bridge:
            request = {"op": "create", "item": item, "cell": cell, "slot": slot, "health": 100}
            return json.loads(self._bridge.ask(request))
        world = self.engine.world
        add = world.add_building if KINDS[item].footprint else world.add_unit
        return add(world.sides[slot], KINDS[item], index(cell)).id

    def put_around(self, slot, items, cell):
        """One to a cell, as near to it as there is room by land."""
        near = self.terrain.distances([cell], 16)
        cells = sorted((each for each in self.terrain.ground if each in near), key=lambda c: (near[c], c))
        return [self.put(slot, item, each) for item, each in zip(items, cells[: len(items)], strict=True)]

    def cells(self, *items, slot="a"):
        return [actor.cell for actor in self.seats[slot]._state.seen.own if actor.type in items]
