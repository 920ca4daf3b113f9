"""Finding the .NET SDK, and compiling with it: no project file, no package, no network."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from decision_ra.engines.openra.layout import Install, home
from decision_ra.engines.openra.programs import run_program
from decision_ra.errors import Refused
from decision_ra.system.secrets import child_environment
from decision_ra.system.text import one_line

OLDEST_SDK = 8
NO_SDK = f"No .NET SDK {OLDEST_SDK} or newer was found on PATH, in DOTNET_ROOT or in DECISION_RA_HOME/dotnet."
GET_SDK = "Run `decision-ra setup`, or install one (conda-forge has dotnet-sdk)."

_COMPILER_OPTIONS = (
    *("-nologo", "-noconfig", "-nostdlib", "-utf8output", "-target:exe", "-unsafe", "-optimize"),
    *("-deterministic", "-debug:embedded", "-langversion:12", "-warn:8", "-warnaserror"),
    # The release is built for .NET 6, and these two only remark that a newer runtime stands in for it.
    "-nowarn:1701,1702",
)


@dataclass(frozen=True)
class Sdk:
    compiler: Path
    framework: Path
    """The folder of reference assemblies."""


def dotnet_environment(**extra: str) -> dict[str, str]:
    """Needs no libicu and no home folder, and opens no debugger socket."""
    quiet = {
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
        "DOTNET_SYSTEM_GLOBALIZATION_PREDEFINED_CULTURES_ONLY": "0",
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_EnableDiagnostics": "0",
        # Remapping each page of compiled code costs a fifth of the engine's start.
        "DOTNET_EnableWriteXorExecute": "0",
    }
    return child_environment(**quiet | extra)


def find_dotnet() -> Path | None:
    """The first `dotnet` that comes with an SDK new enough."""
    return next((path for path in _candidates() if _sdk_of(path)), None)


def dotnet_for(install: Install) -> Path:
    dotnet = install.dotnet if install.dotnet.is_file() else find_dotnet()
    if dotnet is None:
        raise Refused(f"{install.dotnet} is gone. {NO_SDK}", hint=GET_SDK)
    return dotnet


def compile_program(dotnet: Path, sources: Sequence[Path], references: Sequence[Path], output: Path) -> None:
    sdk = _sdk_of(dotnet)
    if sdk is None:
        raise Refused(NO_SDK, hint=GET_SDK)
    # The compiler splits an option at commas and semicolons unless its path is quoted.
    referenced = [f'-r:"{path}"' for path in (*sorted(sdk.framework.glob("*.dll")), *references)]
    argv: list[str | Path] = [
        dotnet,
        sdk.compiler,
        *_COMPILER_OPTIONS,
        f'-out:"{output}"',
        *referenced,
        *sources,
    ]
    compiled = run_program(argv, timeout_s=None, env=dotnet_environment())
    if not compiled.ok:
        raise Refused(
            f"The bridge does not compile against this OpenRA: {one_line(compiled.output, 2000)}",
            hint="It needs release-20231010, which `decision-ra setup` installs.",
        )


def _candidates() -> Iterator[Path]:
    if on_path := shutil.which("dotnet"):
        yield Path(on_path).resolve()
    if root := os.environ.get("DOTNET_ROOT"):
        yield Path(root, "dotnet").resolve()
    yield home() / "dotnet" / "dotnet"


def _sdk_of(dotnet: Path) -> Sdk | None:
    root = dotnet.resolve().parent
    compiler = _newest(root / "sdk", "Roslyn/bincore/csc.dll")
    framework = _newest(root / "packs" / "Microsoft.NETCore.App.Ref", "ref/net*")
    return Sdk(compiler, framework) if dotnet.is_file() and compiler and framework else None


def _newest(versions: Path, pattern: str) -> Path | None:
    def version(path: Path) -> list[int]:
        return [int(number) for number in re.findall(r"\d+", path.relative_to(versions).parts[0])]

    found = [path for path in versions.glob(f"*/{pattern}") if version(path) >= [OLDEST_SDK]]
    return max(found, key=version, default=None)
