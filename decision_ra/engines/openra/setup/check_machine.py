"""The doctor's checks of graphics, ffmpeg, the key and the disk."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from ctypes.util import find_library
from pathlib import Path

from decision_ra.engines.openra.backend import is_set_up
from decision_ra.engines.openra.layout import home
from decision_ra.engines.openra.setup.finding import Finding
from decision_ra.engines.openra.setup.programs import run_program
from decision_ra.engines.openra.xvfb import virtual_display
from decision_ra.errors import ArenaError
from decision_ra.system.secrets import KEY_VARIABLE, child_environment

GAME_MB = 200
SETUP_MB = 1500

_XVFB_MEND = "Install it (Debian: apt install xvfb)."
_XVFB_USE = "only `render --renderer xvfb` needs it"
_GL_MEND = "Install Mesa (Debian: apt install libgl1 libgl1-mesa-dri libglx-mesa0)."
_GL_USE = "only `watch` and `render --renderer xvfb` need it"
# In a process of its own, since a bad driver crashes whatever loads it.
_GL_PROBE = """
import ctypes, pygame
pygame.display.set_mode((64, 64), pygame.OPENGL | pygame.HIDDEN)
describe = ctypes.CDLL("libGL.so.1").glGetString
describe.restype = ctypes.c_char_p
GL_RENDERER, GL_VERSION = 0x1F01, 0x1F02
print("OpenGL", describe(GL_VERSION).decode(), "on", describe(GL_RENDERER).decode())
"""


def check_graphics() -> Iterator[Finding]:
    """With OpenRA set up, Xvfb is really started and a GL window opened on it."""
    program = shutil.which("Xvfb")
    if program and is_set_up():
        try:
            with virtual_display(640, 480) as display:
                drawing = _draw_on(display)
        except ArenaError as error:
            yield Finding("Xvfb", "note", f"{error} ({_XVFB_USE})", _XVFB_MEND)
        else:
            yield from (Finding("Xvfb", "ok", f"{program} starts"), drawing)
            return
    elif program:
        yield Finding("Xvfb", "ok", program)
    else:
        yield Finding("Xvfb", "note", f"not on PATH; {_XVFB_USE}", _XVFB_MEND)
    if library := find_library("GL"):
        yield Finding("GL", "ok", f"{library} is there (not tried)")
    else:
        yield Finding("GL", "note", f"libGL was not found; {_GL_USE}", _GL_MEND)


def _draw_on(display: str) -> Finding:
    environment = child_environment(DISPLAY=display, SDL_VIDEODRIVER="x11")
    outcome = run_program([sys.executable, "-P", "-c", _GL_PROBE], env=environment)
    if outcome.ok:
        return Finding("GL", "ok", outcome.last_line)
    return Finding("GL", "note", f"no GL window opens ({outcome.last_line}); {_GL_USE}", _GL_MEND)


def check_ffmpeg(find_ffmpeg: Callable[[], str]) -> Finding:
    mend = "Put an ffmpeg with libx264 on PATH (Debian: apt install ffmpeg), or play with --no-video."
    try:
        program = find_ffmpeg()
    except ArenaError:
        return Finding("ffmpeg", "FAIL", "not found", mend)
    outcome = run_program([program, "-hide_banner", "-encoders"])
    if not outcome.ok:
        return Finding("ffmpeg", "FAIL", f"{program} does not run ({outcome.last_line})", mend)
    if not re.search(r"\blibx264\b", outcome.output):
        return Finding("ffmpeg", "FAIL", f"{program} has no H.264 encoder", mend)
    return Finding("ffmpeg", "ok", f"{program}, with libx264")


def check_key() -> Finding:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    mend = f"Export {KEY_VARIABLE}, or put {KEY_VARIABLE}=... in a .env file in this folder."
    if not key:
        return Finding("key", "note", f"{KEY_VARIABLE} is not set; only OpenRouter's models need it", mend)
    if not re.fullmatch(r"sk-or-[\w-]+", key, re.ASCII):
        return Finding(
            "key", "note", f"{KEY_VARIABLE} does not look like an OpenRouter key (sk-or-...)", mend
        )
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
        mend = f"Setup needs {SETUP_MB} MB. Free that, or set DECISION_RA_HOME to a folder on another disk."
        return Finding("disk", "note", f"{for_setup:,} MB free for {home()}", mend)
    return Finding("disk", "ok", text)


def _free_mb(folder: Path) -> int:
    existing = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    return shutil.disk_usage(existing).free // 2**20
