"""The lite engine as an installed backend."""

import logging
from collections.abc import Generator
from pathlib import Path

from decision_ra.engines.film import FilmRequest, Frame
from decision_ra.engines.lite import figures
from decision_ra.engines.lite.engine import LiteEngine
from decision_ra.engines.lite.maps import DEFAULT_MAP, TITLES, load_land
from decision_ra.engines.lite.playback import play_back
from decision_ra.engines.protocol import Backend, Playback
from decision_ra.errors import Refused
from decision_ra.game.setup import DEFAULT_FACTION, EngineInfo, GameSetup, MapInfo
from decision_ra.system.text import digest, one_line

_log = logging.getLogger(__name__)

VERSION = "1"
GOLDEN_HASH = "2325cc54fe31bfc6"
"""How the games of tests/lite/test_golden.py end. A change to the rules changes it, and so RULES_HASH."""
_FIGURES = {name: value for name, value in vars(figures).items() if name.isupper()}
RULES_HASH = digest(repr((GOLDEN_HASH, _FIGURES)))


class LiteBackend:
    replay_name = "replay.json.gz"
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
        return tuple(load_land(name).info for name in TITLES)

    def factions(self) -> tuple[str, ...]:
        return (DEFAULT_FACTION,)

    def start(self, setup: GameSetup) -> LiteEngine:
        for side in setup.sides.values():
            if side.faction != DEFAULT_FACTION:
                raise Refused(
                    f"The lite engine has no faction but {DEFAULT_FACTION}. "
                    f"To play {one_line(side.faction, 40)}, use --engine openra."
                )
        title = load_land(setup.map).info.title
        _log.info("lite %s (rules %s): playing %s with seed %d", VERSION, RULES_HASH, title, setup.seed)
        return LiteEngine(setup, RULES_HASH)

    def check_replay(self, played_on: EngineInfo, played_map: MapInfo) -> None:
        """A lite replay holds all that is drawn, so any rules and any map will do."""
        if played_on.name != "lite":
            raise Refused(f"This game was played on {played_on.name}, and the lite engine cannot film it.")

    def play_back(self, replay: Path, end_tick: int) -> Playback:
        playback = play_back(replay, end_tick, RULES_HASH)
        _log.info("lite: played back to tick %d, in sync: %s", playback.end_tick, playback.in_sync)
        return playback

    def film(self, replay: Path, request: FilmRequest) -> Generator[Frame, None, None]:
        from decision_ra.engines.lite.painter import film

        yield from film(replay, request)


def load() -> Backend:
    return LiteBackend()
