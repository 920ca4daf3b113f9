"""Playing games in tests, in this process or as the real commands."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from decision_ra import play_match
from tests.support.forked import ForkedModule

ROOT = Path(__file__).parents[2]
DECISION_RA = [sys.executable, "-m", "decision_ra"]
DEADLINE_S = 240
ENGINES = ["lite", pytest.param("openra", marks=pytest.mark.openra)]


def play(a="script:idle", b="script:idle", **options):
    return play_match(a, b, **{"out": "game", "seed": 1, "max_ticks": 601, "video": False} | options)


def resume(out="game", **options):
    return play_match(out=out, resume=True, **options)


def match_arguments(a="script:idle", b="script:idle", *more, out="game", ticks=601):
    return ["match", "--a", a, "--b", b, "--out", out, "--max-ticks", ticks, "--seed", 1, "--no-video", *more]


def command(*arguments, cwd="."):
    """`decision-ra` in a forked process, to its end."""
    with tempfile.NamedTemporaryFile() as stdout, tempfile.NamedTemporaryFile() as stderr:
        process = ForkedModule("decision_ra", arguments, stdout=stdout, stderr=stderr, cwd=cwd)
        with _killed_at_the_end(process):
            code = process.wait()
        printed = (Path(file.name).read_text() for file in (stdout, stderr))
        return subprocess.CompletedProcess(process.args, code, *printed)


def fresh_command(*arguments):
    """In a new Python, which takes a second longer. It is for tests that depend on how Python starts."""
    return subprocess.run([*DECISION_RA, *map(str, arguments)], capture_output=True, text=True)


def running(*arguments, log="run.log", fresh=False):
    """A command in the background of a `with` block. `process.output()` gives all that it has printed."""
    with Path(log).open("w") as output:
        if fresh:
            process = subprocess.Popen([*DECISION_RA, *map(str, arguments)], stdout=output, stderr=output)
        else:
            process = ForkedModule("decision_ra", arguments, stdout=output, stderr=output)
    process.output = Path(log).read_text
    return _killed_at_the_end(process)


@contextmanager
def _killed_at_the_end(process):
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def wait_until(condition, seconds=DEADLINE_S):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return value


def is_dead(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def wait_until_dead(processes):
    wait_until(lambda: all(map(is_dead, processes)))


def read(name, out="game"):
    return json.loads((Path(out) / name).read_text())


def rows(out="game", slot=None, name="decisions.jsonl"):
    path = Path(out) / name
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
    return [row for row in map(json.loads, lines) if slot in (None, row.get("slot"))]


def story(out="game"):
    """All of a game that does not depend on the wall clock."""
    result = read("result.json", out)
    kept = ("turn", "slot", "state_hash", "briefing", "reply", "results", "error")
    ending = [result[key] for key in ("winner", "end_reason", "end_tick", "state_hash")]
    return ending, [[row.get(key) for key in kept] for row in rows(out)]


def local(server, model="test/model"):
    return f"local:{model}@{server.url}"
