"""Installing a release that is on disk: one built from source, or the unpacked AppImage."""

import hashlib
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import orjson
from filelock import FileLock

from decision_ra.engines.openra.build import ensure_bridge
from decision_ra.engines.openra.dotnet import GET_SDK, NO_SDK, find_dotnet, require_sdk
from decision_ra.engines.openra.layout import (
    ENGINE_ASSEMBLIES,
    RECORD_NAME,
    Install,
    InstallRecord,
    install_folder,
    native_libraries,
)
from decision_ra.errors import Refused
from decision_ra.system.home import HOME_VARIABLE

SUPPORTED = "release-20231010"

_SUPPORTED_DATA_HASH = "dbb154a74fa1a676"
_DATA_FOLDERS = ("rules", "weapons", "sequences", "tilesets")
_SOURCE_TREE_PARTS = ("bin", "mods", "glsl", "VERSION", "AUTHORS", "COPYING", "global mix database.dat")
_RUNTIME_PACKAGES = ("runtimepack.", "runtime.", "Microsoft.NETCore.App")

_ART_FILE = "conquer.mix"


@dataclass(frozen=True)
class Release:
    root: Path
    """The folder that holds mods/."""
    bin: Path

    @classmethod
    def at(cls, path: Path) -> "Release":
        roots = [root for root in (path, path / "usr/lib/openra") if (root / "mods/ra/mod.yaml").is_file()]
        if not roots:
            raise Refused(
                f"{path} is not an OpenRA release: it has no mods/ra/mod.yaml.",
                hint="Give the folder of a source build or of the unpacked Red Alert AppImage.",
            )
        root = roots[0]
        release = cls(root, root if (root / "OpenRA.Game.dll").is_file() else root / "bin")
        for name in ENGINE_ASSEMBLIES:
            if not (release.bin / f"{name}.dll").is_file():
                raise Refused(
                    f"{release.bin} has no {name}.dll.",
                    hint="Build OpenRA there first, "
                    "or run `decision-ra setup` without --from to fetch the official release.",
                )
        return release

    def stock_parts(self) -> list[Path]:
        """All that the stock game needs to run: of a source tree, not its sources."""
        if self.bin == self.root:
            return sorted(self.root.iterdir())
        return [path for name in _SOURCE_TREE_PARTS if (path := self.root / name).exists()]

    def engine_files(self) -> list[Path]:
        """The engine's assemblies, as its deps.json files name them, and its native libraries."""
        manifests = sorted(self.bin.glob("OpenRA*.deps.json"))
        if not manifests:
            raise Refused(
                f"{self.bin} has no deps.json files.", hint="OpenRA must be built for .NET, not for Mono."
            )
        names = {name for manifest in manifests for name in _assets(manifest)}
        names.update(path.name for path in self.bin.glob("OpenRA*.dll"))
        names.update(path.name for path in native_libraries(self.bin))
        return [path for name in sorted(names) if (path := self.bin / name).is_file()]

    def data_hash(self) -> str:
        digest = hashlib.sha256()
        for folder in _DATA_FOLDERS:
            for path in sorted((self.root / "mods" / "ra" / folder).glob("*.yaml")):
                digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
        return digest.hexdigest()[:16]

    def version(self) -> str:
        """A source tree calls itself {DEV_VERSION}, so it is named by its game data."""
        file = self.root / "VERSION"
        stated = file.read_text(errors="replace").strip() if file.is_file() else ""
        if stated and not stated.startswith("{"):
            return stated
        data_hash = self.data_hash()
        return f"{SUPPORTED}+source" if data_hash == _SUPPORTED_DATA_HASH else f"source-{data_hash[:8]}"


def _assets(manifest: Path) -> list[str]:
    try:
        return [
            PurePosixPath(asset).name
            for target in orjson.loads(manifest.read_bytes())["targets"].values()
            for package, parts in target.items()
            if not package.startswith(_RUNTIME_PACKAGES)
            for kind in ("runtime", "native", "runtimeTargets")
            for asset in parts.get(kind, ())
        ]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise Refused(f"{manifest} is damaged.", hint="Unpack or build the release again.") from error


def install_release(
    release: Path,
    content: Path | None,
    dotnet: Path | None = None,
    test: Callable[[Install], None] | None = None,
) -> Install:
    """Make `release` the install in DECISION_RA_HOME, with the art in `content` or else placeholder art.

    The earlier install stays until the new one is complete and `test` has accepted it.
    """
    dotnet = dotnet or find_dotnet()
    if dotnet is None:
        raise Refused(NO_SDK, hint=GET_SDK)
    require_sdk(dotnet)
    target = install_folder()
    staged, previous = target.with_name(".openra.new"), target.with_name(".openra.old")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(".openra.lock")):
            _tidy(target, staged, previous)
            try:
                install = lay_out(staged, release, content, dotnet)
                if test:
                    test(install)
                if target.exists():
                    target.rename(previous)
                staged.rename(target)
            finally:
                _tidy(target, staged, previous)
            return Install.at(target)
    except OSError as error:
        raise Refused(
            f"OpenRA could not be installed in {target.parent}: {error}.",
            hint=f"Make room there, or set {HOME_VARIABLE} to a folder that you can write to.",
        ) from error


def lay_out(target: Path, release: Path, content: Path | None, dotnet: Path) -> Install:
    """Copy the release and the art into the new folder `target`, and compile the bridge there."""
    source = Release.at(release)
    art = None if content is None else _art_folder(content)
    record = InstallRecord(
        version=source.version(),
        data_hash=source.data_hash(),
        art="placeholder" if art is None else "real",
        dotnet=dotnet.absolute(),
    )
    install = Install(target.absolute(), record)
    _copy(source.engine_files(), install.bin)
    _copy(source.stock_parts(), install.stock)
    if art is not None:
        _copy(sorted(art.iterdir()), install.content)
    (target / RECORD_NAME).write_text(record.model_dump_json(indent=2))
    ensure_bridge(install)
    return install


def _art_folder(content: Path) -> Path:
    for folder in (content, content / "ra" / "v2", content / "Content" / "ra" / "v2"):
        if (folder / _ART_FILE).is_file():
            return folder
    raise Refused(
        f"{content} does not hold Red Alert's art: it has no {_ART_FILE}.",
        hint="Give OpenRA's Content/ra/v2 folder, or use --placeholder-art.",
    )


def _copy(parts: list[Path], folder: Path) -> None:
    """Files keep their modes. Folders do not: a copy of a read-only one could never be replaced."""
    folder.mkdir(parents=True)
    for part in parts:
        if part.is_dir():
            _copy(sorted(part.iterdir()), folder / part.name)
        elif part.exists():
            shutil.copy(part, folder)


def _tidy(target: Path, staged: Path, previous: Path) -> None:
    """Undo what an interrupted install left, this one or an earlier one."""
    if previous.exists() and not target.exists():
        previous.rename(target)
    for leftover in (staged, previous):
        if leftover.is_symlink():
            leftover.unlink()
        shutil.rmtree(leftover, ignore_errors=True)
