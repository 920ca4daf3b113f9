"""A .NET SDK, which compiles the bridge and runs the engine."""

import itertools
import re
from contextlib import suppress
from pathlib import Path

from decision_ra.engines.openra.dotnet import OLDEST_SDK, dotnet_environment, find_dotnet
from decision_ra.engines.openra.layout import Install, install_folder
from decision_ra.engines.openra.programs import run_program
from decision_ra.engines.openra.setup.archives import unpack
from decision_ra.engines.openra.setup.download import Checksum, Downloads, SourceFailure, is_url, local_path
from decision_ra.errors import ArenaError, Refused
from decision_ra.system.home import home

OFFICIAL_URL = "https://builds.dotnet.microsoft.com/dotnet/Sdk/8.0.414/dotnet-sdk-8.0.414-linux-x64.tar.gz"
# As nixpkgs records it for this address.
OFFICIAL_CHECKSUM = Checksum(
    "sha512",
    "bdf6b151f787ac57d393e625e8b8fc8e19ac75902e76227da736f20e042cf7ff"
    "98bfd1a6669b77fdea7bfe678a0f23103e0cace1db83e9aee568ccd6f1b5b264",
)
_LIMIT_MB = 1000
_HINT = f"Give --dotnet a linux-x64 SDK, {OLDEST_SDK} or newer: its .tar.gz as a file or URL, or its folder."


def obtain_sdk(source: str | None, scratch: Path, downloads: Downloads) -> Path:
    """The `dotnet` program of the SDK that was named, else of one on this machine, else of a download."""
    if source is None and (found := find_dotnet() or _used_before()):
        return found
    try:
        if source is not None and (program := _installed_at(source)):
            sdk_version(program)
            return program
        checksum = None if source else OFFICIAL_CHECKSUM
        archive = downloads.fetch(source or OFFICIAL_URL, ".NET SDK", _LIMIT_MB, checksum)
        try:
            return _install(archive, scratch / "dotnet")
        finally:
            downloads.forget(archive)
    except SourceFailure as failure:
        raise ArenaError(f"The .NET SDK could not be installed. {failure}", hint=_HINT) from failure


def sdk_version(program: Path) -> str:
    """Proves, too, that the program runs on this machine."""
    outcome = run_program([program, "--list-sdks"], env=dotnet_environment())
    if not outcome.ok:
        raise SourceFailure(f"{program.name} does not run ({outcome.last_line}).")
    versions: list[str] = re.findall(r"^\d+\.\S+", outcome.output, re.MULTILINE)
    if not versions or int(versions[-1].partition(".")[0]) < OLDEST_SDK:
        raise SourceFailure(f"{program.name} has no SDK of version {OLDEST_SDK} or newer.")
    return versions[-1]


def _installed_at(source: str) -> Path | None:
    if is_url(source):
        return None
    path = local_path(source)
    if not path.is_dir():
        return path.resolve() if path.name == "dotnet" else None
    # conda keeps it in lib/dotnet.
    programs = (path / "dotnet", path / "lib/dotnet/dotnet")
    return next(filter(Path.is_file, programs), programs[0]).resolve()


def _install(archive: Path, staged: Path) -> Path:
    unpack(archive, staged)
    version = sdk_version(staged / "dotnet")
    # An install may be using an earlier download, so none is ever replaced.
    folders = (home() / ("dotnet" if number == 1 else f"dotnet-{number}") for number in itertools.count(1))
    folder = next(path for path in folders if not path.exists() or _version_in(path) == version)
    if not folder.exists():
        staged.rename(folder)
    return folder / "dotnet"


def _used_before() -> Path | None:
    with suppress(Refused):
        program = Install.at(install_folder()).dotnet
        return program if _version_in(program.parent) else None
    return None


def _version_in(folder: Path) -> str | None:
    try:
        return sdk_version(folder / "dotnet")
    except SourceFailure:
        return None
