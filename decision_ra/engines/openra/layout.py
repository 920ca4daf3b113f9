"""Where an install keeps things. It names no path of its own, so it can be moved.

install.json        what was installed
stock/              the release, untouched
bin/                its assemblies and native libraries, without any .NET runtime
Content/ra/v2/      the game's art; absent with placeholder art
bridges/HASH-netN/  the compiled bridge and its catalogue, for each version of its sources and of .NET
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from decision_ra.errors import Refused
from decision_ra.game.base import Frozen
from decision_ra.system.home import home

Art = Literal["real", "placeholder"]

RECORD_NAME = "install.json"
ENGINE_ASSEMBLIES = ("OpenRA.Game", "OpenRA.Mods.Common", "OpenRA.Mods.Cnc", "OpenRA.Platforms.Default")

_RUNTIME_LIBRARIES = ("libSystem.", "libclr", "libcoreclr", "libdbgshim", "libhost", "libmscor")


def install_folder() -> Path:
    return home() / "openra"


def native_libraries(folder: Path) -> list[Path]:
    """The engine's, which no deps.json names, without those of a .NET runtime in the same folder."""
    libraries = (path for path in folder.glob("*.so") if not path.name.startswith(_RUNTIME_LIBRARIES))
    return sorted(filter(Path.is_file, libraries))


class InstallRecord(Frozen):
    version: str
    data_hash: str
    """Of the release's rules, weapons, sequences and tile sets."""
    art: Art
    dotnet: Path


@dataclass(frozen=True)
class Install:
    root: Path
    record: InstallRecord

    @classmethod
    def at(cls, root: Path) -> "Install":
        """Raises Refused when the install there is absent or broken."""
        if not root.exists():
            raise Refused(f"OpenRA is not set up in {root.parent}.", hint="Run `decision-ra setup`.")
        try:
            record = InstallRecord.model_validate_json((root / RECORD_NAME).read_bytes())
        except (OSError, ValidationError) as error:
            raise broken(root, f"its {RECORD_NAME} cannot be read") from error
        install = cls(root.absolute(), record)
        for path in install._essentials():
            if not path.exists():
                raise broken(root, f"{path.relative_to(install.root)} is missing")
        return install

    @property
    def stock(self) -> Path:
        return self.root / "stock"

    @property
    def bin(self) -> Path:
        return self.root / "bin"

    @property
    def content(self) -> Path:
        return self.root / "Content" / "ra" / "v2"

    @property
    def bridges(self) -> Path:
        return self.root / "bridges"

    @property
    def version(self) -> str:
        return self.record.version

    @property
    def art(self) -> Art:
        return self.record.art

    @property
    def dotnet(self) -> Path:
        """As it was found at setup. `dotnet.dotnet_for` also finds it after it has moved."""
        return self.record.dotnet

    def missing_libraries(self) -> list[Path]:
        """The native libraries in stock/ that bin/ lacks. Most games need none of them."""
        libraries = (*native_libraries(self.stock), *native_libraries(self.stock / "bin"))
        return [path for path in libraries if not (self.bin / path.name).is_file()]

    def require_libraries(self) -> None:
        if missing := self.missing_libraries():
            raise broken(self.root, f"bin/ lacks {', '.join(path.name for path in missing)}")

    def _essentials(self) -> list[Path]:
        art = [self.content] if self.art == "real" else []
        assemblies = [self.bin / f"{name}.dll" for name in ENGINE_ASSEMBLIES]
        return [*assemblies, self.stock / "mods" / "ra" / "mod.yaml", *art]


def broken(root: Path, cause: str) -> Refused:
    return Refused(f"The OpenRA install in {root} is broken: {cause}.", hint="Run `decision-ra setup` again.")
