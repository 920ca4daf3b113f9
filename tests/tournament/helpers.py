import asyncio
import json
import subprocess
import sys
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path

from decision_ra.batch.options import BatchOptions
from decision_ra.batch.planning import Planning
from decision_ra.events import ignore
from decision_ra.records.folder import GameFolder
from decision_ra.tournament.plan import plan_tournament

OUT = Path("cup")


def options(*players, **given):
    """Games have three turns by default."""
    return BatchOptions.from_flags(players=players, **{"out": OUT, "jobs": 1, "max_ticks": 600} | given)


def planned(*players, plan=plan_tournament, emit=ignore, **given):
    """The batch that a run with these options would play."""

    async def run():
        async with AsyncExitStack() as stack:
            return await plan(Planning(options(*players, **given), emit, stack))

    return asyncio.run(run())


def saved(*players, **given):
    """As after a run that was stopped before its first game."""
    batch = planned(*players, **given)
    OUT.mkdir(exist_ok=True)
    batch.save()
    return batch


def games():
    return [GameFolder(path) for path in sorted(OUT.glob("games/*"))]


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
