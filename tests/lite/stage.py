"""A game whose actors are put in place directly, and a player who gives orders at random."""

from random import Random
from typing import get_args

from decision_ra.engines.lite.backend import LiteBackend
from decision_ra.engines.lite.grid import HEIGHT, WIDTH, index
from decision_ra.engines.lite.kinds import KINDS
from decision_ra.game.order import Order, OrderKind, Stance
from studies.staging import Game

ARMY = (
    "3tnk",
    "4tnk",
    "v2rl",
    "apc",
    "ftrk",
    "ttnk",
    "harv",
    "mcv",
    *["e1", "e2", "e3", "e4", "e6", "dog", "shok"] * 2,
)


class LuckSwapped(LiteBackend):
    """Each side gets the other's dice and coin tosses."""

    def start(self, setup):
        engine = super().start(setup)
        west, east = engine.world.sides.values()
        west.random, east.random = east.random, west.random
        engine.world.turn_orders = engine.world.turn_orders[::-1]
        return engine


class Stage(Game):
    def __init__(self, folder, seed=1, map_name=None, luck_swapped=False, **cpus):
        super().__init__(LuckSwapped() if luck_swapped else LiteBackend(), folder, seed, map_name, **cpus)
        self.world = self.engine.world

    def put(self, slot, item, cell, stance=None):
        """Near the cell, if it is a unit and there is no room."""
        side, kind = self.world.sides[slot], KINDS[item]
        if kind.footprint:
            return self.world.add_building(side, kind, index(cell))
        unit = self.world.add_unit(side, kind, self.world.room_near(kind, side, index(cell)))
        unit.stance = stance or unit.stance
        return unit


def mirror(cell, width=1):
    return WIDTH - width - cell[0], cell[1]


class Monkey:
    """Gives any order, sensible or not. Two with the same seed, one on each side, act as mirror images."""

    def __init__(self, player, seed):
        self.player = player
        self.dice = Random(seed)
        self.accepted = set()

    def play(self, orders=8):
        self._build()
        for _ in range(orders):
            order = self._any_order()
            if self.player.game.engine.submit(self.player.slot, order) is None:
                self.accepted.add(order.kind)

    def _cell(self, x, y, width=1):
        return (x, y) if self.player.slot == "a" else mirror((x, y), width)

    def _build(self):
        player = self.player
        if not player.own("fact"):
            player.attempt("deploy", player.own("mcv"))
        for queue in player.view.queues:
            if not queue.items and queue.buildable:
                player.attempt("produce", item=self.dice.choice(queue.buildable))
            elif queue.items and queue.items[0].ready:
                item = queue.items[0].item
                width = KINDS[item].size[0]
                sites = sorted(
                    self._cell(*site, width) for site in player.game.engine.building_sites(player.slot, item)
                )
                if sites:
                    player.order("place", item=item, cell=self._cell(*self.dice.choice(sites), width))

    def _any_order(self):
        dice, view = self.dice, self.player.view
        kind = dice.choice([*get_args(OrderKind), *["attack_move", "attack", "move"] * 3])
        # Captured buildings keep their ids, so only the order of the rest is the same in a mirror.
        own = sorted(view.own, key=lambda actor: (actor.id % 2 == (self.player.slot == "b"), actor.id))
        if kind == "sell":
            own = [actor for actor in own if actor.type not in ("fact", "proc")][-3:]
        targets = view.others if kind in ("attack", "capture") else own
        return Order(
            kind="stop" if kind == "place" else kind,
            actors=tuple(actor.id for actor in dice.sample(own, min(len(own), dice.randint(1, 12)))),
            target=dice.choice(targets).id if targets else None,
            cell=self._cell(dice.randint(-1, WIDTH), dice.randint(-1, HEIGHT)),
            item=dice.choice([*KINDS, "mig"]),
            count=dice.choice((-1, 1, 1, 2, 3)),
            stance=dice.choice(get_args(Stance)),
            on=dice.random() < 0.7,
            queued=dice.random() < 0.2,
        )


def melee(stage, seeds, ticks):
    """Two whole armies with bases, close together, under random orders."""
    monkeys = [Monkey(stage.a, seeds[0]), Monkey(stage.b, seeds[1])]
    for slot, place in (("a", lambda cell, _=1: cell), ("b", mirror)):
        for item, cell in (("fix", (20, 19)), ("apwr", (20, 24)), ("tsla", (43, 20)), ("dome", (41, 27))):
            stage.put(slot, item, place(cell, len(stage.rules.actors[item].footprint[0])))
        for item in ARMY:
            stage.put(slot, item, place((41, 23)))
    stage.run(8)
    while stage.tick < ticks and not stage.standing.eliminated:
        for monkey in monkeys:
            monkey.play()
        stage.run(40)
        yield monkeys
