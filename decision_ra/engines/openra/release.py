"""An OpenRA release on disk: built from source, with a bin/, or the AppImage's flat usr/lib/openra."""

import hashlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import orjson

from decision_ra.engines.openra.layout import ENGINE_ASSEMBLIES
from decision_ra.errors import Refused

SUPPORTED = "release-20231010"

_SUPPORTED_DATA_HASH = "dbb154a74fa1a676"
_DATA_FOLDERS = ("rules", "weapons", "sequences", "tilesets")
_SOURCE_TREE_PARTS = ("bin", "mods", "glsl", "VERSION", "AUTHORS", "COPYING", "global mix database.dat")
_RUNTIME_PACKAGES = ("runtimepack.", "runtime.", "Microsoft.NETCore.App")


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
                f"{path} is not an OpenRA release: it has no mods/ra/mod.yaml. "
                "Give the folder of a source build or of the unpacked Red Alert AppImage."
            )
        root = roots[0]
        release = cls(root, root if (root / "OpenRA.Game.dll").is_file() else root / "bin")
        for name in ENGINE_ASSEMBLIES:
            if not (release.bin / f"{name}.dll").is_file():
                raise Refused(
                    f"{release.bin} has no {name}.dll. Build OpenRA there first, "
                    "or run `decision-ra setup` without --from to fetch the official release."
                )
        return release

    def stock_parts(self) -> list[Path]:
        """All that the stock game needs to run: of a source tree, not its sources."""
        if self.bin == self.root:
            return sorted(self.root.iterdir())
        return [path for name in _SOURCE_TREE_PARTS if (path := self.root / name).exists()]

    def engine_files(self) -> list[Path]:
        """The engine's assemblies and native libraries, as its deps.json files name them."""
        manifests = sorted(self.bin.glob("OpenRA*.deps.json"))
        if not manifests:
            raise Refused(f"{self.bin} has no deps.json files. OpenRA must be built for .NET, not for Mono.")
        names = {name for manifest in manifests for name in _assets(manifest)}
        names.update(path.name for path in self.bin.glob("OpenRA*.dll"))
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
        raise Refused(f"{manifest} is damaged. Unpack or build the release again.") from error
