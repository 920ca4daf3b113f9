import asyncio
import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from decision_ra.events import ignore
from decision_ra.executor.local import LocalExecutor
from decision_ra.records.folder import GameFolder
from decision_ra.tournament.config import TournamentOptions, games_on_disk, make_config

OUT = Path("cup")


def options(*players, **given):
    """Games have three turns by default."""
    return TournamentOptions.from_flags(players=players, **{"out": OUT, "jobs": 1, "max_ticks": 600} | given)


def config_of(*players, earlier=None, **given):
    return asyncio.run(make_config(options(*players, **given), earlier, LocalExecutor(1), ignore))


def games():
    return [GameFolder(path) for path in games_on_disk(OUT)]


def read_json(path):
    return json.loads(path.read_text()) if path.exists() else {}


def states():
    return [read_json(game.status).get("state") for game in games()]


@contextmanager
def python_module(*arguments, **popen):
    """A Python program, killed at the end if it still runs."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True} | popen
    with subprocess.Popen([sys.executable, "-m", *map(str, arguments)], **streams) as process:
        try:
            yield process
        finally:
            process.kill()
