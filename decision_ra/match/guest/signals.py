"""A guest's process: Ctrl-C gives the game up, and SIGTERM only drops out of it."""

import asyncio

from decision_ra.errors import Suspended
from decision_ra.match.guest.visit import Visit
from decision_ra.match.halt import POLL_S
from decision_ra.match.signals import on_stop_signals
from decision_ra.records.result import Result


def visit_blocking(visit: Visit) -> Result:
    caught: list[str] = []
    with on_stop_signals(caught.append):
        return asyncio.run(_play(visit, caught))


async def _play(visit: Visit, caught: list[str]) -> Result:
    playing = asyncio.create_task(visit.play())
    while not playing.done() and not caught:
        await asyncio.wait([playing], timeout=POLL_S)
    if playing.done() or (caught[0] == "SIGINT" and await visit.leave()):
        return await playing
    playing.cancel()
    await asyncio.wait([playing])
    raise Suspended("You have dropped out. To rejoin, run the same join command again.", "interrupted")
