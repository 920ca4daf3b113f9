"""The checks of `decision-ra doctor`."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from ctypes.util import find_library
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Literal

from decision_ra.engines.openra.backend import OpenRaBackend, is_set_up
from decision_ra.engines.openra.build import ensure_bridge
from decision_ra.engines.openra.dotnet import OLDEST_SDK, dotnet_for, find_dotnet, has_sdk
from decision_ra.engines.openra.film import probe_renderer, virtual_display
from decision_ra.engines.openra.layout import Install, install_folder
from decision_ra.engines.openra.programs import run_program
from decision_ra.engines.openra.setup.art import read_package
from decision_ra.engines.openra.setup.run import (
    TEST_TICKS,
    Receipt,
    play_test_game,
    receipt_path,
    unsupported_host,
)
from decision_ra.engines.openra.setup.sdk import sdk_version
from decision_ra.errors import ArenaError, Refused
from decision_ra.game.setup import EngineName
from decision_ra.records.folder import read_record
from decision_ra.system.home import home
from decision_ra.system.secrets import KEY_VARIABLE

_SETUP = "Run `decision-ra setup`."

GAME_MB = 200
SETUP_MB = 1500

_XVFB_FIX = "Install it (Debian: apt install xvfb)."
_XVFB_USE = "only `render --renderer xvfb` needs it"
_GL_FIX = "Install Mesa (Debian: apt install libgl1 libgl1-mesa-dri libglx-mesa0)."
_GL_USE = "only `watch` and `render --renderer xvfb` need it"


@dataclass(frozen=True)
class Finding:
    """One line of the doctor's report."""

    name: str
    verdict: Literal["ok", "note", "FAIL"]
    """A note limits what can be done. A failure stops a game or its video, or is a broken install."""
    text: str
    fix: str = ""


def check_all(engine: EngineName, find_ffmpeg: Callable[[], str]) -> Iterator[Finding]:
    """`engine` is the one that games would be played on. If that is lite, OpenRA's faults are only notes."""
    for finding in chain(check_install(), check_graphics()):
        yield replace(finding, verdict="note") if finding.verdict == "FAIL" and engine == "lite" else finding
    yield from (check_ffmpeg(find_ffmpeg), check_key(), check_disk())


def check_install() -> Iterator[Finding]:
    try:
        install = Install.at(install_folder())
    except Refused as refusal:
        fix = _SETUP if not unsupported_host() else "Use the container image: setup needs Linux x86-64."
        text = refusal.message if is_set_up() else f"OpenRA is not set up in {home()}, so only lite can play"
        yield Finding("engine", "FAIL", text, fix)
        yield Finding("art", "FAIL", "only OpenRA needs it; lite draws its own", fix)
        yield _dotnet(None)
    else:
        yield _engine(install)
        yield _art(install)
        yield _dotnet(install)


def _engine(install: Install) -> Finding:
    try:
        play_test_game(OpenRaBackend(install))
    except ArenaError as error:
        return Finding("engine", "FAIL", error.message, _SETUP)
    text = f"OpenRA {install.version} in {install.root} played {TEST_TICKS} ticks"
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
        return Finding("art", "FAIL", error.message, _SETUP)
    if missing:
        return Finding("art", "FAIL", f"{install.content} lacks {', '.join(missing[:3])}", _SETUP)
    return Finding("art", "ok", f"Electronic Arts' freeware, in {install.content}")


def _dotnet(install: Install | None) -> Finding:
    try:
        if program := dotnet_for(install) if install else find_dotnet():
            if not has_sdk(program):
                text = f"{program} has lost its SDK; only rebuilding the bridge after an upgrade needs one"
                return Finding(".NET", "note", text, _SETUP)
            return Finding(".NET", "ok", f"SDK {sdk_version(program)} at {program}")
        problem = f"no SDK {OLDEST_SDK} or newer was found; only OpenRA needs one"
    except ArenaError as error:
        problem = error.message
    return Finding(".NET", "FAIL", problem, f"{_SETUP} It downloads one, or takes yours with --dotnet PATH.")


def check_graphics() -> Iterator[Finding]:
    """With OpenRA set up, Xvfb is really started and the engine's renderer on it."""
    program = shutil.which("Xvfb")
    if program and is_set_up():
        try:
            with virtual_display(640, 480) as display:
                drawing = _draw_on(display)
        except ArenaError as error:
            yield Finding("Xvfb", "note", f"{error.message} ({_XVFB_USE})", _XVFB_FIX)
        else:
            yield from (Finding("Xvfb", "ok", f"{program} starts"), drawing)
            return
    elif program:
        yield Finding("Xvfb", "ok", program)
    else:
        yield Finding("Xvfb", "note", f"not on PATH; {_XVFB_USE}", _XVFB_FIX)
    if library := find_library("GL"):
        yield Finding("GL", "ok", f"{library} is there (not tried)")
    else:
        yield Finding("GL", "note", f"libGL was not found; {_GL_USE}", _GL_FIX)


def _draw_on(display: str) -> Finding:
    try:
        bridge = ensure_bridge(Install.at(install_folder()))
        bridge.install.require_libraries()
    except ArenaError as error:
        return Finding("GL", "FAIL", f"OpenRA's renderer cannot start. {error.message}", _SETUP)
    try:
        return Finding("GL", "ok", f"OpenRA's renderer starts, on OpenGL {probe_renderer(bridge, display)}")
    except ArenaError as error:
        text = f"OpenRA's renderer does not start; {_GL_USE}. {error.message}"
        return Finding("GL", "note", text, f"{_GL_FIX} If it is installed, run `decision-ra setup` again.")


def check_ffmpeg(find_ffmpeg: Callable[[], str]) -> Finding:
    fix = "Put an ffmpeg with libx264 on PATH (Debian: apt install ffmpeg), or play with --no-video."
    try:
        program = find_ffmpeg()
    except ArenaError:
        return Finding("ffmpeg", "FAIL", "not found", fix)
    outcome = run_program([program, "-hide_banner", "-encoders"])
    if not outcome.ok:
        return Finding("ffmpeg", "FAIL", f"{program} does not run ({outcome.last_line})", fix)
    if not re.search(r"\blibx264\b", outcome.output):
        return Finding("ffmpeg", "FAIL", f"{program} has no H.264 encoder", fix)
    return Finding("ffmpeg", "ok", f"{program}, with libx264")


def check_key() -> Finding:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    fix = f"Export {KEY_VARIABLE}, or put {KEY_VARIABLE}=... in a .env file in this folder."
    if not key:
        return Finding("key", "note", f"{KEY_VARIABLE} is not set; only OpenRouter's models need it", fix)
    if not re.fullmatch(r"sk-or-[\w-]+", key, re.ASCII):
        return Finding("key", "note", f"{KEY_VARIABLE} does not look like an OpenRouter key (sk-or-...)", fix)
    return Finding("key", "ok", f"{KEY_VARIABLE} is set; a match tries it before it starts")


def check_disk() -> Finding:
    here = Path.cwd()
    free = _free_mb(here)
    text = f"{free:,} MB free in {here}"
    if free < GAME_MB:
        return Finding("disk", "FAIL", text, f"Free {GAME_MB} MB, or work in a folder on another disk.")
    if not os.access(here, os.W_OK):
        return Finding(
            "disk", "note", f"{here} cannot be written to", "Give run-match another folder: --out DIR."
        )
    if not is_set_up() and (for_setup := _free_mb(home())) < SETUP_MB:
        fix = f"Setup needs {SETUP_MB} MB. Free that, or set DECISION_RA_HOME to a folder on another disk."
        return Finding("disk", "note", f"{for_setup:,} MB free for {home()}", fix)
    return Finding("disk", "ok", text)


def _free_mb(folder: Path) -> int:
    existing = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    return shutil.disk_usage(existing).free // 2**20
