"""A limit on the calls in flight to one provider, shared by processes through file locks."""

import asyncio
import random
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from filelock import BaseFileLock, FileLock, Timeout

from decision_ra.players.protocol import CallLimit
from decision_ra.system.text import digest

_POLL_S = 0.02


@asynccontextmanager
async def call_slot(limit: CallLimit | None, provider: str) -> AsyncIterator[None]:
    """Wait for a free slot and hold it. The kernel frees the slots of a process that dies."""
    if limit is None:
        yield
        return
    limit.folder.mkdir(parents=True, exist_ok=True)
    queue, *slots = (
        FileLock(limit.folder / f"{digest(provider)}-{name}.lock", thread_local=False)
        for name in ("queue", *range(limit.calls))
    )
    # Only the head of the queue may take a slot, so a caller cannot retake one past those who wait.
    await _acquire_one([queue])
    try:
        slot = await _acquire_one(slots)
    finally:
        queue.release()
    try:
        yield
    finally:
        slot.release()


async def _acquire_one(locks: Sequence[BaseFileLock]) -> BaseFileLock:
    while True:
        for lock in locks:
            with suppress(Timeout):
                lock.acquire(blocking=False)
                return lock
        await asyncio.sleep(_POLL_S * random.uniform(0.5, 1.5))
