"""The snapshot's commands under a prefix, playing on the lite engine, and a shell to call them from."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress

import psutil

from tests.support.games import DEADLINE_S, ROOT

SNAPSHOT = ROOT / "snapshot"

_FFMPEG = """#!/bin/sh
case "$*" in *pipe:*) [ ! -e "$0.broken" ] || { echo "broken for the test" >&2; exit 1; } ;; esac
exec "%s" "$@"
"""


class Sandbox:
    def __init__(self, folder):
        from decision_ra.render.encoder import find_ffmpeg

        self.folder = folder
        self.app = folder / "opt/decision-ra"
        self.aliases = folder / "arena"
        self.bin = folder / "usr/local/bin"
        for path in (self.app / "bin", self.app / ".venv/bin", self.bin, folder / "tmp"):
            path.mkdir(parents=True)
        (self.bin / "run-match").symlink_to(shutil.copy(SNAPSHOT / "run-match", self.app / "bin"))
        python = f'#!/bin/sh\nexec "{sys.executable}" %s "$@"\n'
        _program(self.app / ".venv/bin/python", python % "")
        _program(self.bin / "python3", python % "-S")
        _program(self.bin / "decision-ra", python % "-c 'from decision_ra.cli.app import main; main()'")
        _program(self.bin / "ffmpeg", _FFMPEG % find_ffmpeg())
        self.env = os.environ | {
            "PATH": f"{self.bin}:{os.environ['PATH']}",
            "PYTHONPATH": f"{SNAPSHOT}:{ROOT}:{os.environ['PYTHONPATH']}",
            "TMPDIR": str(folder / "tmp"),
            "ARENA_GAMES_DIR": str(self.aliases),
            "DECISION_RA_HOME": str(folder / "home"),
        }

    def shell(self, script, *, check=True):
        done = subprocess.run(
            ["bash", "-c", script],
            env=self.env,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=DEADLINE_S,
        )
        assert done.returncode == 0 or not check, done.stdout
        return done

    def break_ffmpeg(self):
        (self.bin / "ffmpeg.broken").touch()

    def mend_ffmpeg(self):
        (self.bin / "ffmpeg.broken").unlink()

    def end_processes(self):
        """Those that were started in this sandbox, which a failed test may leave behind."""
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("ARENA_GAMES_DIR") == str(self.aliases):
                    process.kill()


def _program(path, text):
    path.write_text(text)
    path.chmod(0o755)


def read_json(path):
    return json.loads(path.read_text())
