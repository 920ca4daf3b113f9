"""A staged game with a record of all that was observed."""

from studies.staging import Game


class RecordedGame(Game):
    def __init__(self, backend, folder, factions=(), **options):
        self.observations = []
        super().__init__(backend, folder, factions=factions, **options)
        observe = self.engine.observe

        def observe_and_record(slot):
            self.observations.append((slot, observe(slot)))
            return self.observations[-1][1]

        self.engine.observe = observe_and_record

    def finish(self, winner="a"):
        self.engine.finish(winner, self.replay)
        return self.replay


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
