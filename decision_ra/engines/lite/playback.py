"""Playing a replay's orders again, to see that they lead where it says."""

from pathlib import Path

from decision_ra.engines.lite.maps import TITLES, load_land
from decision_ra.engines.lite.replay import Ending, damaged, read_header, read_records
from decision_ra.engines.lite.simulation import Simulation
from decision_ra.engines.protocol import Playback
from decision_ra.errors import Refused
from decision_ra.game.order import Order


def play_back(replay: Path, end_tick: int, rules_hash: str) -> Playback:
    header = read_header(replay)
    same_map = header.setup.map in TITLES and load_land(header.setup.map).info.hash == header.map_hash
    if header.rules_hash != rules_hash or not same_map:
        raise Refused(
            f"{replay} was played under other rules or on another map (rules {header.rules_hash}, now "
            f"{rules_hash}). It can still be rendered. To verify it, use the release that played it."
        )
    try:
        return _play(Simulation(header.setup), replay, end_tick)
    except (ValueError, LookupError, TypeError) as fault:
        raise damaged(replay, fault) from fault


def _play(simulation: Simulation, replay: Path, end_tick: int) -> Playback:
    world, in_sync, ending = simulation.world, True, None
    for tick, events in read_records(replay):
        for name, *values in events:
            if name == "order":
                _play_to(simulation, min(tick - 1, end_tick))
                world.sides[values[0]].orders.append(Order.model_validate(values[1]))
            elif name == "check" and tick <= end_tick:
                _play_to(simulation, tick)
                in_sync &= simulation.state_hash() == values[0]
            elif name == "end":
                ending = Ending.model_validate(values[0])
    if ending is None:
        raise ValueError("it has no end")
    _play_to(simulation, min(ending.tick, end_tick))
    state_hash = simulation.state_hash()
    in_sync &= world.tick < ending.tick or state_hash == ending.state_hash
    return Playback(end_tick=world.tick, state_hash=state_hash, winner=ending.winner, in_sync=in_sync)


def _play_to(simulation: Simulation, tick: int) -> None:
    while simulation.world.tick < tick:
        simulation.step()
        simulation.world.tape.clear()
