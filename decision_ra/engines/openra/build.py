"""Compiling the bridge. Each version of its sources gets a folder, so a rebuild disturbs no running game."""

import hashlib
import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from filelock import FileLock

from decision_ra.engines.openra.dotnet import compile_program, dotnet_for, require_sdk, runnable_targets
from decision_ra.engines.openra.layout import ENGINE_ASSEMBLIES, Install
from decision_ra.engines.openra.process import Bridge
from decision_ra.errors import EngineFailure, Refused
from decision_ra.system.text import digest

SOURCES_VARIABLE = "DECISION_RA_BRIDGE_SOURCES"
CATALOGUE_NAME = "catalogue.json"
PROGRAM_NAME = "Arena.dll"

# Software OpenGL can take minutes over its shaders and first frame on a busy machine.
_FILM_SILENCE_LIMIT_S = 300.0
_SOURCE_KINDS = (".cs", ".yaml", ".json")
# The engine's types refer to this library's.
_ALSO_REFERENCED = ("Eluant",)


@dataclass(frozen=True)
class BuiltBridge:
    install: Install
    folder: Path
    patch_hash: str

    def start(self, mode: str, env: dict[str, str] | None = None) -> Bridge:
        program = [dotnet_for(self.install), self.folder / PROGRAM_NAME]
        process = Bridge([*program, mode, self.install.root, self.install.art], env)
        if mode in ("film", "renderer"):
            process.silence_limit_s = _FILM_SILENCE_LIMIT_S
        return process


def sources_folder() -> Path:
    """Inside the package when it came from a wheel, and beside it in a checkout."""
    if chosen := os.environ.get(SOURCES_VARIABLE):
        return Path(chosen).absolute()
    package = Path(__file__).resolve().parents[2]
    packaged = package / "patches" / "openra-arena"
    return packaged if packaged.is_dir() else package.parent / "patches" / "openra-arena"


def hash_files(paths: Iterable[Path]) -> str:
    contents = hashlib.sha256()
    for path in sorted(paths):
        contents.update(b"%s\0%s\0" % (path.name.encode(), path.read_bytes()))
    return contents.hexdigest()[:16]


def ensure_bridge(install: Install) -> BuiltBridge:
    """A bridge of this package's sources that the installed .NET can start, compiled now if there is none."""
    sources = sorted(path for path in sources_folder().rglob("*") if path.suffix in _SOURCE_KINDS)
    if not sources:
        raise Refused(
            f"The bridge's sources are not in {sources_folder()}.", hint="Install decision-ra again."
        )
    patch_hash = hash_files(sources)
    dotnet = dotnet_for(install)
    for parent in (install.bridges, _cache_for(install)):
        for target in runnable_targets(dotnet):
            if ((folder := parent / f"{patch_hash}-net{target}") / CATALOGUE_NAME).is_file():
                return BuiltBridge(install, folder, patch_hash)
    parent = install.bridges if os.access(install.root, os.W_OK) else _cache_for(install)
    bridge = BuiltBridge(install, parent / f"{patch_hash}-net{require_sdk(dotnet).target}", patch_hash)
    try:
        parent.mkdir(parents=True, exist_ok=True)
        with FileLock(parent / ".lock"):
            if not (bridge.folder / CATALOGUE_NAME).is_file():
                if parent == install.bridges:
                    _restore_libraries(install)
                _build(bridge, sources)
    except OSError as error:
        raise Refused(
            f"The bridge has to be rebuilt, but {parent} cannot be written to ({error.strerror}).",
            hint="Run `decision-ra setup` as the owner of the install, or set XDG_CACHE_HOME.",
        ) from error
    return bridge


def _cache_for(install: Install) -> Path:
    """For an install that is read-only."""
    key = digest(f"{install.root} {install.record.model_dump_json()}")
    return platformdirs.user_cache_path("decision-ra") / "bridges" / key


def _restore_libraries(install: Install) -> None:
    """An install made by an earlier decision-ra may lack them, and its first use here builds a bridge."""
    for library in install.missing_libraries():
        Path(shutil.copy(library, install.bin / ".new")).replace(install.bin / library.name)


def _build(bridge: BuiltBridge, sources: list[Path]) -> None:
    staged = BuiltBridge(bridge.install, bridge.folder.with_name(".new"), bridge.patch_hash)
    for leftover in (staged.folder, bridge.folder):
        shutil.rmtree(leftover, ignore_errors=True)
    staged.folder.mkdir()
    for data in (path for path in sources if path.suffix != ".cs"):
        shutil.copyfile(data, staged.folder / data.name)
    compile_program(
        dotnet_for(bridge.install),
        [path for path in sources if path.suffix == ".cs"],
        [bridge.install.bin / f"{name}.dll" for name in (*ENGINE_ASSEMBLIES, *_ALSO_REFERENCED)],
        staged.folder / PROGRAM_NAME,
    )
    (staged.folder / CATALOGUE_NAME).write_bytes(_list_maps(staged))
    staged.folder.rename(bridge.folder)


def _list_maps(bridge: BuiltBridge) -> bytes:
    try:
        with bridge.start("catalogue") as process:
            return process.receive()
    except EngineFailure as failure:
        raise Refused(f"OpenRA does not start. {failure.message}", hint=failure.hint) from failure
