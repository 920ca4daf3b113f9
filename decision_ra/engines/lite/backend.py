"""The lite engine as an installed backend, and the playback that verifies its replays."""

import logging
from collections.abc import Callable, Generator
from pathlib import Path

from decision_ra.engines.film import FilmRequest, Frame
from decision_ra.engines.lite import figures
from decision_ra.engines.lite.engine import LiteEngine
from decision_ra.engines.lite.maps import DEFAULT_MAP, TITLES, load_map
from decision_ra.engines.lite.replay import Ending, damaged, read_header, read_records
from decision_ra.engines.lite.short_replay import with_drawing
from decision_ra.engines.lite.simulation import Simulation
from decision_ra.engines.lite.tracking import LiteTracking
from decision_ra.engines.playback import Playback
from decision_ra.engines.protocol import Backend
from decision_ra.engines.tracking import Tracking
from decision_ra.errors import Refused
from decision_ra.game.order import Order
from decision_ra.game.setup import DEFAULT_FACTION, EngineInfo, GameSetup, MapInfo
from decision_ra.system.text import digest, one_line

_log = logging.getLogger(__name__)

VERSION = "1"
GOLDEN_HASH = "2325cc54fe31bfc6"
"""How the games of tests/lite/test_golden.py end. A change to the rules changes it, and so RULES_HASH."""
_FIGURES = {name: value for name, value in vars(figures).items() if name.isupper()}
RULES_HASH = digest(repr((GOLDEN_HASH, _FIGURES)))


class LiteBackend:
    films_by_playing = False
    default_map = DEFAULT_MAP

    def info(self) -> EngineInfo:
        return EngineInfo(
            name="lite",
            version=VERSION,
            patch_hash=None,
            rules_hash=RULES_HASH,
            art="lite",
            lobby={"fog": "True", "crates": "False", "startingcash": str(figures.STARTING_CREDITS)},
        )

    def maps(self) -> tuple[MapInfo, ...]:
        return tuple(load_map(name).info for name in TITLES)

    def factions(self) -> tuple[str, ...]:
        return (DEFAULT_FACTION,)

    def start(self, setup: GameSetup) -> LiteEngine:
        for side in setup.sides.values():
            if side.faction != DEFAULT_FACTION:
                raise Refused(
                    f"The lite engine has only the faction {DEFAULT_FACTION}.",
                    hint=f"To play {one_line(side.faction, 40)}, use --engine openra.",
                )
        title = load_map(setup.map).info.title
        _log.info("lite %s (rules %s): playing %s with seed %d", VERSION, RULES_HASH, title, setup.seed)
        return LiteEngine(setup, RULES_HASH)

    def check_replay(self, played_on: EngineInfo, played_map: MapInfo) -> None:
        """A lite replay holds all that is drawn, so any rules and any map will do."""
        if played_on.name != "lite":
            raise Refused(f"This game was played on {played_on.name}, and the lite engine cannot film it.")

    def play_back(self, replay: Path, end_tick: int) -> Playback:
        playback = _play_back(replay, end_tick)
        _log.info("lite: played back to tick %d, in sync: %s", playback.end_tick, playback.in_sync)
        return playback

    def tracking(self, replay: Path, check_stop: Callable[[], object] | None = None) -> Tracking:
        return LiteTracking(replay, RULES_HASH)

    def film(self, replay: Path, request: FilmRequest) -> Generator[Frame, None, None]:
        from decision_ra.engines.lite.painter.frames import film

        with with_drawing(replay, RULES_HASH) as whole:
            yield from film(whole, request)


def load() -> Backend:
    return LiteBackend()


def _play_back(replay: Path, end_tick: int) -> Playback:
    header = read_header(replay)
    same_map = header.setup.map in TITLES and load_map(header.setup.map).info.hash == header.map_hash
    if header.rules_hash != RULES_HASH or not same_map:
        raise Refused(
            f"{replay} was played under other rules or on another map (rules {header.rules_hash}, now "
            f"{RULES_HASH}).",
            hint="It can still be rendered. To verify it, use the release that played it.",
        )
    try:
        return _play(Simulation(header.setup), replay, end_tick).model_copy(update={"setup": header.setup})
    except (ValueError, LookupError, TypeError) as fault:
        raise damaged(replay, fault) from fault


def _play(simulation: Simulation, replay: Path, end_tick: int) -> Playback:
    world, in_sync, ending = simulation.world, True, None
    for tick, events in read_records(replay):
        for name, *values in events:
            if name == "order":
                _play_to(simulation, min(tick - 1, end_tick))
                world.sides[values[0]].orders.append(Order.model_validate(values[1]))
            elif name == "seed" and tick <= end_tick:
                _play_to(simulation, tick - 1)
                world.reseed(int(values[0]))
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
        simulation.world.replay_events.clear()
