"""The installed OpenRA, as a Backend."""

from collections.abc import Callable, Generator
from pathlib import Path

from pydantic import ValidationError

from decision_ra.engines.film import FilmRequest, Frame
from decision_ra.engines.openra.build import CATALOGUE_NAME, ensure_bridge, hash_files
from decision_ra.engines.openra.dotnet import dotnet_for
from decision_ra.engines.openra.engine import OpenRaEngine, ask, read_bytes
from decision_ra.engines.openra.layout import Install, broken, install_folder
from decision_ra.engines.openra.tracking import keep_tracking, read_tracking
from decision_ra.engines.playback import Playback
from decision_ra.engines.protocol import Backend, Engine
from decision_ra.engines.tracking import Tracking
from decision_ra.errors import Refused
from decision_ra.game.base import Frozen
from decision_ra.game.setup import EngineInfo, GameSetup, MapInfo
from decision_ra.system.text import digest

RULES_REVISION = 1
"""Increase it when a change to the bridge's C# makes the same orders give a different game."""


class Catalogue(Frozen):
    maps: tuple[MapInfo, ...]
    factions: tuple[str, ...]
    lobby: dict[str, str]


def is_set_up() -> bool:
    """True for a broken install too, which `load` then reports."""
    folder = install_folder()
    return folder.exists() or folder.is_symlink()


def load() -> Backend:
    return OpenRaBackend(Install.at(install_folder()))


class OpenRaBackend:
    default_map = "singles"
    films_by_playing = True

    def __init__(self, install: Install) -> None:
        dotnet_for(install)
        self.install = install
        self.bridge = ensure_bridge(install)
        try:
            self._catalogue = Catalogue.model_validate_json(
                (self.bridge.folder / CATALOGUE_NAME).read_bytes()
            )
        except (OSError, ValidationError) as error:
            raise broken(install.root, "its list of maps cannot be read") from error

    def info(self) -> EngineInfo:
        record, lobby = self.install.record, self._catalogue.lobby
        overlay = hash_files(self.bridge.folder.glob("*.yaml"))
        return EngineInfo(
            name="openra",
            version=record.version,
            patch_hash=self.bridge.patch_hash,
            rules_hash=digest(
                repr((RULES_REVISION, record.version, record.data_hash, record.art, lobby, overlay))
            ),
            art=record.art,
            lobby=lobby,
        )

    def maps(self) -> tuple[MapInfo, ...]:
        return self._catalogue.maps

    def factions(self) -> tuple[str, ...]:
        return self._catalogue.factions

    def start(self, setup: GameSetup) -> Engine:
        # The engine would quietly draw a faction at random.
        _require("map", setup.map, [each.name for each in self.maps()])
        for side in setup.sides.values():
            _require("faction", side.faction, list(self.factions()))
        process = self.bridge.start("game")
        try:
            return OpenRaEngine(process, setup)
        except BaseException:
            process.close()
            raise

    def check_replay(self, played_on: EngineInfo, played_map: MapInfo) -> None:
        version, art = self.install.version, self.install.art
        if (played_on.name, played_on.version) != ("openra", version):
            raise Refused(
                f"This game was played on {played_on.name} {played_on.version}, but OpenRA {version} "
                "is installed.",
                hint=f"Install {played_on.version} with `decision-ra setup --from`.",
            )
        if played_on.art != art:
            command = "decision-ra setup" + (" --placeholder-art" if played_on.art == "placeholder" else "")
            raise Refused(
                f"This game was played with {played_on.art} art, but {art} art is installed, "
                "and their timings differ.",
                hint=f"Run `{command}`. To keep both, use another DECISION_RA_HOME.",
            )
        here = {each.name: each.hash for each in self.maps()}
        if played_map.hash not in here.values():
            installed = f"that map is {here[played_map.name]}" if played_map.name in here else "it is missing"
            raise Refused(
                f"This game was played on the map {played_map.title} ({played_map.hash}), but in the "
                f"installed OpenRA {installed}.",
                hint="Install the release it was played on.",
            )

    def play_back(self, replay: Path, end_tick: int) -> Playback:
        with self.bridge.start("playback") as process:
            return ask(
                process, Playback.model_validate_json, replay=str(replay.absolute()), end_tick=end_tick
            )

    def tracking(self, replay: Path, check_stop: Callable[[], object] | None = None) -> Tracking:
        if kept := read_tracking(replay):
            return kept
        with self.bridge.start("tracking") as process:
            process.send({"replay": str(replay.absolute())})
            while (reply := process.receive()) == b"null":
                if check_stop:
                    check_stop()
        return keep_tracking(replay, read_bytes(reply))

    def film(self, replay: Path, request: FilmRequest) -> Generator[Frame, None, None]:
        from decision_ra.engines.openra.film import film

        return film(self.bridge, replay, request)


def _require(kind: str, name: str, choices: list[str]) -> None:
    if name not in choices:
        raise Refused(f"OpenRA has no {kind} {name!r}.", hint=f"It has: {', '.join(choices)}.")
