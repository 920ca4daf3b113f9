"""What happens in a tick, and in which order."""

from decision_ra.engines.lite import figures, production
from decision_ra.engines.lite.cpu.player import CpuPlayer
from decision_ra.engines.lite.damage import land_shots
from decision_ra.engines.lite.maps import load_map
from decision_ra.engines.lite.orders import carry_out
from decision_ra.engines.lite.state import LiteSide
from decision_ra.engines.lite.tasks import act
from decision_ra.engines.lite.upkeep import REPAIR_TICKS, repair_and_heal, update_base
from decision_ra.engines.lite.vision import LOOK_TICKS, look
from decision_ra.engines.lite.world import World
from decision_ra.game.setup import GameSetup
from decision_ra.system.text import digest


class Simulation:
    def __init__(self, setup: GameSetup) -> None:
        self.world = world = World(load_map(setup.map), setup.seed)
        self.cpus = {
            slot: CpuPlayer(world, world.sides[slot], side.cpu)
            for slot, side in setup.sides.items()
            if side.cpu
        }
        for slot, side in world.sides.items():
            side.handicap = setup.sides[slot].handicap
            look(world, side)

    def step(self) -> None:
        world = self.world
        world.tick = tick = world.tick + 1
        sides = world.in_turn()
        for side in sides:
            if side.orders or side.slot in self.cpus:
                self._give_orders(side)
        for side in sides:
            production.work(world, side)
            for actor in side.schedule.pop(tick, ()):
                if actor.wakes == tick:
                    act(world, actor)
        if tick in world.impacts:
            land_shots(world)
        if not tick % figures.GROWTH_TICKS:
            world.ore.grow()
        for side in sides:
            if side.base_changed or tick % LOOK_TICKS == 1 or not tick % REPAIR_TICKS:
                self._tidy_up(side)

    def state_hash(self) -> str:
        world = self.world
        state: list[object] = [world.tick, world.seed, list(world.ore.bales.values())]
        for side in world.sides.values():
            actors = (*side.units.values(), *side.buildings.values())
            state += (
                [(a.id, a.kind.id, a.point, a.health, a.wakes, a.bales, len(a.tasks)) for a in actors],
                [[(job.kind.id, job.done) for job in jobs] for jobs in side.queues.values()],
                (side.funds.cash, side.funds.stored, side.funds.earned, sorted(side.tally.items())),
            )
        return digest(repr(state))

    def _give_orders(self, side: LiteSide) -> None:
        cpu = self.cpus.get(side.slot)
        if cpu and cpu.thinks_at == self.world.tick:
            cpu.think()
        if side.orders:
            orders, side.orders = side.orders, []
            for order in orders:
                carry_out(self.world, side, order)

    def _tidy_up(self, side: LiteSide) -> None:
        world = self.world
        if not world.tick % REPAIR_TICKS:
            repair_and_heal(world, side)
        if side.base_changed:
            update_base(world, side)
        if world.tick % LOOK_TICKS == 1:
            look(world, side)
            if side.base_changed:
                update_base(world, side)
