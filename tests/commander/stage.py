"""An engine that shows whatever a test puts on it, with the embedded engine's rules and maps."""

from functools import cache

from decision_ra.commander.seat import Seat
from decision_ra.commander.terrain import footprint, neighbours, terrain_of
from decision_ra.game.base import turn_tick
from decision_ra.game.observation import Observation, OwnActor, Queue, Sighting
from decision_ra.game.setup import GameSetup, Side
from decision_ra.records.log import Answer
from tests.commander.table import backend


def walk(sources, ground, limit=10**6):
    """Dijkstra's search on plain sets: the distance from the nearest source to each cell, in half cells."""
    reached, frontier = {}, {0: set(sources)}
    while frontier and (cost := min(frontier)) <= limit:
        cells = frontier.pop(cost).difference(reached)
        reached.update(dict.fromkeys(cells, cost))
        for dx, dy in neighbours((0, 0)) if cells else ():
            onward = frontier.setdefault(cost + (3 if dx and dy else 2), set())
            onward.update({(x + dx, y + dy) for x, y in cells} & ground)
    return reached


@cache
def rules_and_map(map_name=None):
    lite = backend("lite")
    setup = GameSetup(
        map=map_name or lite.default_map, seed=1, sides={"a": Side(name="A"), "b": Side(name="B")}
    )
    engine = lite.start(setup)
    found = engine.rules(), engine.map()
    engine.close()
    return found


class Stage:
    def __init__(self, rules=None, game_map=None, slot="a"):
        self._rules = rules or rules_and_map()[0]
        self._map = game_map or rules_and_map()[1]
        self._ground = terrain_of(self._map, slot).ground
        self.own, self.others, self.events, self.orders = [], [], [], []
        self.items = {}
        self.sites = None
        self.extra = {}
        self.turn = 0
        self._last_id = 5000
        self.seat = Seat(self, slot, "russia", 30_000)

    def rules(self):
        return self._rules

    def map(self):
        return self._map

    def add(self, item, cell=(20, 20), count=1, health=100, **fields):
        for _ in range(count):
            self._last_id += 7
            self.own.append(OwnActor(id=self._last_id, type=item, cell=cell, health=health, **fields))
        return self.own[-1]

    def add_other(self, item, cell=(40, 20), age=0, owner="enemy", health=100):
        """`age` counts back from the next briefing."""
        self._last_id += 7
        seen = turn_tick(self.turn + 1) - age
        self.others.append(
            Sighting(id=self._last_id, type=item, cell=cell, health=health, owner=owner, seen_tick=seen)
        )
        return self.others[-1]

    def destroy(self, item):
        self.own = [actor for actor in self.own if actor.type != item]

    def observe(self, _slot):
        standing = {actor.type for actor in self.own}
        tech = self._rules.factions["russia"].tech
        offered = [item for item, needs in tech.items() if all(standing.intersection(need) for need in needs)]
        queues = [
            Queue(
                name=name,
                items=self.items.get(name, ()),
                buildable=[item for item in offered if self._rules.actors[item].queue == name],
            )
            for name in sorted({name for item in standing for name in self._rules.actors[item].produces})
        ]
        events, self.events = self.events, []
        figures = {
            "credits": 5000,
            "earned": 0,
            "stored": 0,
            "storage": 0,
            "power_provided": 0,
            "power_drained": 0,
        }
        return Observation(
            tick=turn_tick(self.turn),
            own=self.own,
            others=self.others,
            queues=queues,
            ore=self._map.ore,
            events=events,
            **figures | self.extra,
        )

    def submit(self, _slot, order):
        if not order.dry_run:
            self.orders.append(order)

    def building_sites(self, _slot, item):
        if self.sites is not None:
            return self.sites
        taken = {cell for a in self.own for cell in footprint(self._rules.actors[a.type], a.cell)}
        near = walk(taken, self._ground, limit=12).keys() - taken - set(self._map.ore)
        first, *others = footprint(self._rules.actors[item], (0, 0))
        corners = {(x - first[0], y - first[1]) for x, y in near}
        return tuple(sorted((x, y) for x, y in corners if all((x + dx, y + dy) in near for dx, dy in others)))

    def brief(self):
        self.turn += 1
        self.text, self.view = self.seat.brief(self.turn) or (None, None)
        return self.view

    def run(self, *commands, **answer):
        """Brief, then carry out the commands. `orders` then holds what the engine got."""
        self.brief()
        self.orders = []
        return self.seat.execute(Answer(commands=commands, **answer))

    def selected(self, order=-1):
        """The actors of an order, by their place in `own`, from 1: the player's ids while none has died."""
        places = {actor.id: place for place, actor in enumerate(self.own, 1)}
        return [places[actor] for actor in self.orders[order].actors]
