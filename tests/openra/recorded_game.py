"""The conformance suite's game, with a choice of factions and a record of all that was observed."""

from decision_ra.game.base import SLOTS
from tests.conformance.game import Game


class RecordedGame(Game):
    def __init__(self, backend, folder, factions=(), **options):
        self.observations = []
        super().__init__(_WithFactions(backend, factions), folder, **options)
        observe = self.engine.observe

        def observe_and_record(slot):
            self.observations.append((slot, observe(slot)))
            return self.observations[-1][1]

        self.engine.observe = observe_and_record

    def finish(self, winner="a"):
        self.engine.finish(winner, self.replay)
        return self.replay


class _WithFactions:
    def __init__(self, backend, factions):
        self._backend = backend
        self._factions = dict(zip(SLOTS, factions, strict=False))

    def __getattr__(self, name):
        return getattr(self._backend, name)

    def start(self, setup):
        sides = {
            slot: side.model_copy(update={"faction": self._factions.get(slot, side.faction)})
            for slot, side in setup.sides.items()
        }
        return self._backend.start(setup.model_copy(update={"sides": sides}))


def settle(player, cell=None):
    """Deploy, after driving to `cell`."""
    if cell:
        player.walk(player.own("mcv"), cell)
    return player.deploy()


def in_sight(player, *types):
    return [other for other in player.enemies(*types) if other.seen_tick == player.game.tick]


def hold_fire(player, units):
    player.order("stance", units, stance="hold_fire")
    return units
