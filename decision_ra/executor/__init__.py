"""Runs many matches at once, in processes on this machine or on a Dask cluster."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

from decision_ra.errors import Refused
from decision_ra.executor.local import LocalExecutor
from decision_ra.executor.protocol import Executor


@asynccontextmanager
async def open_executor(cluster: str | None, jobs: int | None) -> AsyncIterator[Executor]:
    """`cluster` is a Dask scheduler's address. `jobs` defaults to the cores, or to the cluster's threads."""
    if cluster is None:
        with closing(LocalExecutor(jobs)) as local:
            yield local
        return
    try:
        from decision_ra.executor.cluster import connect
    except ImportError as error:
        raise Refused(
            f"--cluster needs Dask, which cannot be imported ({error}).",
            hint="Install it: pip install 'dask[distributed]'",
        ) from None
    async with connect(cluster, jobs) as remote:
        yield remote
