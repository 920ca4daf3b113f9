"""Opening a replay in the stock game, with none of the bridge in it."""

import os
import shlex
from pathlib import Path

from decision_ra.engines.openra.backend import OpenRaBackend, is_set_up
from decision_ra.engines.openra.dotnet import dotnet_environment, dotnet_for
from decision_ra.engines.openra.layout import Install, install_folder
from decision_ra.engines.openra.programs import run_program
from decision_ra.engines.openra.setup.art import CONTENT_PATH
from decision_ra.errors import ArenaError, Refused
from decision_ra.records.config import RuntimeConfig
from decision_ra.records.folder import GameFolder
from decision_ra.system.home import home

_OFFLINE = (
    "Game.FetchNews=false",
    "Game.AllowDownloading=false",
    "Game.EnableDiscordService=false",
    "Debug.CheckVersion=false",
    "Debug.SendSystemInformation=false",
)


def install_for(folder: GameFolder) -> Install:
    """The install that can show this game. Raises Refused with the reason when there is none."""
    config = folder.read_config()
    folder.require_result()
    _check_game(config, folder)
    if not is_set_up():
        raise Refused("OpenRA is not set up.", hint=f"Run `decision-ra setup`, or {_video_instead(folder)}")
    install = Install.at(install_folder())
    _check_install(config, install, folder)
    if not (os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")):
        raise Refused(
            "There is no screen (DISPLAY is not set).", hint=f"Use a desktop, or {_video_instead(folder)}"
        )
    OpenRaBackend(install).check_replay(config.engine, config.map)
    return install


def open_replay(install: Install, replay: Path) -> None:
    """Returns when the user closes the game."""
    support = _support_folder(install)
    command: list[str | Path] = [
        *_launcher(install),
        "Game.Mod=ra",
        f"Engine.EngineDir={install.stock}",
        f"Engine.SupportDir={support}",
        f"Launch.Replay={replay.resolve()}",
        *_OFFLINE,
    ]
    outcome = run_program(command, timeout_s=None, cwd=install.stock, env=dotnet_environment())
    if not outcome.ok:
        log = support / "output.log"
        log.write_text(outcome.output, "utf-8")
        raise ArenaError(
            f"OpenRA ended with an error. Its output is in {log}, and its logs are in {support / 'Logs'}.",
            hint="To check the graphics: decision-ra doctor",
        )


def _check_game(config: RuntimeConfig, folder: GameFolder) -> None:
    if config.engine.name != "openra":
        raise Refused(
            "This game was played on the lite engine, whose replays OpenRA cannot open.",
            hint=f"Play with --engine openra, or {_video_instead(folder)}",
        )
    if config.engine.art != "real":
        raise Refused(
            "This game was played with placeholder art. The stock game needs real art, whose timings differ.",
            hint=f"Run `decision-ra setup` before the next game, or {_video_instead(folder)}",
        )
    replay = folder.replay("openra")
    if not replay.is_file():
        raise Refused(f"{replay} is missing.", hint="Restore it from a copy of the folder.")


def _check_install(config: RuntimeConfig, install: Install, folder: GameFolder) -> None:
    if config.engine.version != install.version:
        raise Refused(
            f"This game was played on OpenRA {config.engine.version}, and {install.version} is installed.",
            hint=f"Install that one with `decision-ra setup --from PATH`, or {_video_instead(folder)}",
        )
    if install.art != "real":
        raise Refused(
            "This install has placeholder art, and the stock game needs the real art.",
            hint="Run `decision-ra setup` without --placeholder-art.",
        )


def _video_instead(folder: GameFolder) -> str:
    if folder.video.is_file():
        return f"watch {folder.video}"
    return f"make its video: decision-ra render {shlex.quote(str(folder.path))}"


def _launcher(install: Install) -> list[Path]:
    """The official build brings its own runtime. One built from source needs ours."""
    own = install.stock / "OpenRA"
    return [own] if own.is_file() else [dotnet_for(install), install.stock / "bin/OpenRA.dll"]


def _support_folder(install: Install) -> Path:
    """Keeps the viewer's settings and logs apart from those of any OpenRA that the user has."""
    support = home() / "watch"
    content = support / CONTENT_PATH
    content.parent.mkdir(parents=True, exist_ok=True)
    content.unlink(missing_ok=True)
    content.symlink_to(install.content)
    return support
