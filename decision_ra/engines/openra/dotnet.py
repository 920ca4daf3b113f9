"""Finding the .NET SDK, and compiling with it: no project file, no package, no network."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import orjson

from decision_ra.engines.openra.layout import Install
from decision_ra.engines.openra.programs import run_program
from decision_ra.errors import Refused
from decision_ra.system.home import home
from decision_ra.system.secrets import child_environment
from decision_ra.system.text import one_line

OLDEST_SDK = 8
NO_SDK = f"No .NET SDK {OLDEST_SDK} or newer was found on PATH, in DOTNET_ROOT or in DECISION_RA_HOME/dotnet."
GET_SDK = "Run `decision-ra setup`, or install one (conda-forge has dotnet-sdk)."

_COMPILER_OPTIONS = (
    *("-nologo", "-noconfig", "-nostdlib", "-utf8output", "-target:exe", "-unsafe", "-optimize"),
    *("-deterministic", "-debug:embedded", "-langversion:12", "-warn:8"),
    # The release is built for .NET 6, and these two only remark that a newer runtime stands in for it.
    "-nowarn:1701,1702",
)


@dataclass(frozen=True)
class Sdk:
    compiler: Path
    framework: Path
    """The folder of reference assemblies."""
    target: int
    """Their major version. A program compiled against them runs on that runtime or a newer one."""


def dotnet_environment(**extra: str) -> dict[str, str]:
    """Needs no libicu and no home folder, and opens no debugger socket."""
    quiet = {
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
        "DOTNET_SYSTEM_GLOBALIZATION_PREDEFINED_CULTURES_ONLY": "0",
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_EnableDiagnostics": "0",
        # The user's own value would override each program's runtimeconfig.json.
        "DOTNET_ROLL_FORWARD": "Major",
        # Remapping each page of compiled code costs a fifth of the engine's start.
        "DOTNET_EnableWriteXorExecute": "0",
    }
    return child_environment(**quiet | extra)


def find_dotnet() -> Path | None:
    """The first `dotnet` that comes with an SDK new enough."""
    return next((path for path in _candidates() if has_sdk(path)), None)


def dotnet_for(install: Install) -> Path:
    """The one from setup while it has an SDK, else another that has, else what is left of the first."""
    if has_sdk(install.dotnet):
        return install.dotnet
    if other := find_dotnet():
        return other
    if runnable_targets(install.dotnet):
        return install.dotnet
    raise Refused(f"The SDK of {install.dotnet} is gone. {NO_SDK}", hint=GET_SDK)


def has_sdk(dotnet: Path) -> bool:
    return _sdk_of(dotnet) is not None


def require_sdk(dotnet: Path) -> Sdk:
    if sdk := _sdk_of(dotnet):
        return sdk
    raise Refused(f"{dotnet} has no complete .NET SDK {OLDEST_SDK} or newer.", hint=GET_SDK)


def runnable_targets(dotnet: Path) -> range:
    """The major versions that a program may be compiled for, if this `dotnet` is to start it."""
    runtimes = _by_version(dotnet, "shared/Microsoft.NETCore.App", "System.Runtime.dll")
    return range(OLDEST_SDK, max((major for major, _ in runtimes), default=0) + 1)


def compile_program(dotnet: Path, sources: Sequence[Path], references: Sequence[Path], output: Path) -> None:
    """The runtimeconfig.json beside `output` is completed with the runtime that the program needs."""
    sdk = require_sdk(dotnet)
    # The compiler splits an option at commas and semicolons unless its path is quoted.
    referenced = [f'-r:"{path}"' for path in (*sorted(sdk.framework.glob("*.dll")), *references)]
    argv: list[str | Path] = [
        dotnet,
        sdk.compiler,
        *_COMPILER_OPTIONS,
        # A later .NET may call more things obsolete, which must not stop a setup.
        *(["-warnaserror"] if sdk.target == OLDEST_SDK else []),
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
    _name_runtime(output.with_suffix(".runtimeconfig.json"), sdk)


def _name_runtime(file: Path, sdk: Sdk) -> None:
    pack_version = sdk.framework.parents[1].name
    # A preview counts as older than its X.0.0.
    version = pack_version if "-" in pack_version else f"{sdk.target}.0.0"
    config = orjson.loads(file.read_bytes())
    config["runtimeOptions"]["framework"] = {"name": "Microsoft.NETCore.App", "version": version}
    file.write_bytes(orjson.dumps(config))


def _candidates() -> Iterator[Path]:
    if on_path := shutil.which("dotnet"):
        yield Path(on_path).resolve()
    if root := os.environ.get("DOTNET_ROOT"):
        yield Path(root, "dotnet").resolve()
    yield home() / "dotnet" / "dotnet"


def _sdk_of(dotnet: Path) -> Sdk | None:
    """The newest compiler that runs, and the oldest target, which outlasts the most changes to .NET."""
    runnable = runnable_targets(dotnet)
    compilers = _by_version(dotnet, "sdk", "Roslyn/bincore/csc.dll")
    frameworks = _by_version(dotnet, "packs/Microsoft.NETCore.App.Ref", "ref/net*")
    usable = (
        Sdk(compiler, framework, target)
        for major, compiler in reversed(compilers)
        for target, framework in frameworks
        if major in runnable and target in runnable
    )
    return next(usable, None)


def _by_version(dotnet: Path, folder: str, pattern: str) -> list[tuple[int, Path]]:
    """The matches of folder/VERSION/pattern beside `dotnet`, oldest first, each with its major version."""
    if not dotnet.is_file():
        return []
    versions = dotnet.resolve().parent / folder
    found = sorted(
        ([int(number) for number in re.findall(r"\d+", path.relative_to(versions).parts[0])], path)
        for path in versions.glob(f"[0-9]*/{pattern}")
    )
    return [(version[0], path) for version, path in found]
