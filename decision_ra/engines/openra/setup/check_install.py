"""The doctor's checks of the engine, the art and .NET."""

from collections.abc import Iterator
from contextlib import suppress

from decision_ra.engines.openra.backend import OpenRaBackend, is_set_up
from decision_ra.engines.openra.dotnet import OLDEST_SDK, dotnet_for, find_dotnet
from decision_ra.engines.openra.layout import Install, home, install_folder
from decision_ra.engines.openra.setup import smoke
from decision_ra.engines.openra.setup.art import read_package
from decision_ra.engines.openra.setup.finding import Finding
from decision_ra.engines.openra.setup.host import unsupported_host
from decision_ra.engines.openra.setup.receipt import Receipt, receipt_path
from decision_ra.engines.openra.setup.sdk import sdk_version
from decision_ra.errors import ArenaError, Refused
from decision_ra.game.setup import EngineName
from decision_ra.records.folder import read_record

_SETUP = "decision-ra setup"


def check_install(engine: EngineName) -> Iterator[Finding]:
    """`engine` is the one that games would be played on. Only then is a fault of OpenRA's a failure."""
    for finding in _findings():
        if finding.verdict == "FAIL" and engine == "lite":
            yield Finding(finding.name, "note", finding.text, finding.mend)
        else:
            yield finding


def _findings() -> Iterator[Finding]:
    try:
        install = Install.at(install_folder())
    except Refused as refusal:
        mend = _SETUP if not unsupported_host() else "Use the container image: setup needs Linux x86-64."
        text = str(refusal) if is_set_up() else f"OpenRA is not set up in {home()}, so only lite can play"
        yield Finding("engine", "FAIL", text, mend)
        yield Finding("art", "FAIL", "none is usable without OpenRA; lite draws its own", mend)
        yield _dotnet(None)
    else:
        yield _engine(install)
        yield _art(install)
        yield _dotnet(install)


def _engine(install: Install) -> Finding:
    try:
        smoke.play_smoke_game(OpenRaBackend(install))
    except ArenaError as error:
        return Finding("engine", "FAIL", str(error), _SETUP)
    text = f"OpenRA {install.version} in {install.root} played {smoke.TICKS} ticks"
    with suppress(OSError, Refused):
        if sha256 := read_record(receipt_path(install.root), Receipt).sha256:
            text += f"; its file had the SHA-256 {sha256}"
    return Finding("engine", "ok", text)


def _art(install: Install) -> Finding:
    if install.art == "placeholder":
        return Finding("art", "note", "placeholder shapes, so `decision-ra watch` cannot open games", _SETUP)
    try:
        missing = read_package(install.stock).missing_from(install.content)
    except ArenaError as error:
        return Finding("art", "FAIL", str(error), _SETUP)
    if missing:
        return Finding("art", "FAIL", f"{install.content} lacks {', '.join(missing[:3])}", _SETUP)
    return Finding("art", "ok", f"Electronic Arts' freeware, in {install.content}")


def _dotnet(install: Install | None) -> Finding:
    try:
        if program := dotnet_for(install) if install else find_dotnet():
            return Finding(".NET", "ok", f"SDK {sdk_version(program)} at {program}")
        problem = f"no SDK {OLDEST_SDK} or newer was found; only OpenRA needs one"
    except ArenaError as error:
        problem = str(error)
    return Finding(".NET", "FAIL", problem, f"{_SETUP} downloads one, or takes yours with --dotnet PATH")
