import asyncio
import subprocess
import sys

import pytest

from decision_ra.players.model.endpoint import call_slot
from decision_ra.players.protocol import CallLimit
from tests.players.table import Table

HOLDER = """
import asyncio, pathlib, sys
from decision_ra.players.model.endpoint import call_slot
from decision_ra.players.protocol import CallLimit

async def hold():
    async with call_slot(CallLimit(pathlib.Path(sys.argv[1]), 1), "provider"):
        print("held", flush=True)
        sys.stdin.read()

asyncio.run(hold())
"""


async def take(limit, provider="provider"):
    async with call_slot(limit, provider):
        return True


def test_no_more_calls_than_the_limit_are_in_flight(serve, tmp_path):
    server = serve(delay=0.05)

    async def crowd():
        return await asyncio.gather(
            *(Table(call_limit=CallLimit(tmp_path / "locks", 2)).turns() for _ in range(6))
        )

    assert [answer.error for answer in asyncio.run(crowd())] == [None] * 6
    assert server.most_at_once <= 2


def test_every_slot_can_be_held_at_once(tmp_path):
    async def nested():
        async with call_slot(CallLimit(tmp_path, 2), "provider"):
            return await asyncio.wait_for(take(CallLimit(tmp_path, 2)), 60)

    assert asyncio.run(nested())


def test_waiting_for_a_slot_is_not_part_of_the_deadline(serve, tmp_path):
    server, limit = serve(faults=["stall", "stall"]), CallLimit(tmp_path, 1)
    table = Table(call_limit=limit)

    async def wait_past_the_deadline():
        async with call_slot(limit, server.url):
            turn = asyncio.create_task(table.turns(deadline=0.05))
            while not table.notices:
                await asyncio.sleep(0.01)
            await asyncio.sleep(0.3)
            assert (turn.done(), table.ledger.calls, server.requests) == (False, [], [])
        return await turn

    assert asyncio.run(wait_past_the_deadline()).error == "timeout"


def test_another_process_holds_a_slot_until_it_is_killed(tmp_path):
    limit = CallLimit(tmp_path, 1)
    with subprocess.Popen(
        [sys.executable, "-c", HOLDER, tmp_path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as holder:
        assert holder.stdout.readline() == b"held\n"
        with pytest.raises(TimeoutError):
            asyncio.run(asyncio.wait_for(take(limit), 0.1))
        assert asyncio.run(take(limit, "another provider"))
        holder.kill()
    assert asyncio.run(asyncio.wait_for(take(limit), 60))
