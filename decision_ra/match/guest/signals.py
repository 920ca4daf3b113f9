"""A guest's process: Ctrl-C gives the game up, and SIGTERM only drops out of it."""

import asyncio
import signal

from decision_ra.errors import Suspended
from decision_ra.match.guest.visit import Visit
from decision_ra.records.result import Result
from decision_ra.system.control import POLL_S, RunControl


def visit_blocking(visit: Visit) -> Result:
    with RunControl().signals() as control:
        return asyncio.run(_play(visit, control))


async def _play(visit: Visit, control: RunControl) -> Result:
    playing = asyncio.create_task(visit.play())
    while not playing.done() and not control.caught:
        await asyncio.wait([playing], timeout=POLL_S)
    if playing.done() or (control.caught == signal.SIGINT and await visit.leave()):
        return await playing
    playing.cancel()
    await asyncio.wait([playing])
    raise Suspended("You have dropped out. To rejoin, run the same join command again.", "interrupted")
