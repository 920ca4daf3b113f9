"""Playing games in tests, in this process or as the real commands."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from decision_ra import play_match

ROOT = Path(__file__).parents[2]
DECISION_RA = [sys.executable, "-m", "decision_ra"]
ENGINES = ["lite", pytest.param("openra", marks=pytest.mark.openra)]


def play(a="script:idle", b="script:idle", **options):
    return play_match(a, b, **{"out": "game", "seed": 1, "max_ticks": 601, "video": False} | options)


def resume(out="game", **options):
    return play_match(out=out, resume=True, **options)


def match_arguments(a="script:idle", b="script:idle", *more, out="game", ticks=601):
    return ["match", "--a", a, "--b", b, "--out", out, "--max-ticks", ticks, "--seed", 1, "--no-video", *more]


def command(*arguments, **options):
    return subprocess.run([*DECISION_RA, *map(str, arguments)], capture_output=True, text=True, **options)


@contextmanager
def running(*arguments, log="run.log", prefix=()):
    """A command in the background. `process.output()` gives all that it has printed."""
    with Path(log).open("w") as output:
        process = subprocess.Popen(
            [*prefix, *DECISION_RA, *map(str, arguments)], stdout=output, stderr=output
        )
    process.output = Path(log).read_text
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return value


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
