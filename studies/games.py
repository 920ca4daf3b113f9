"""Free games in parallel. Each result is kept in a file, so that a study can be stopped and continued."""

import os
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

Job = TypeVar("Job")
Kept = TypeVar("Kept")


def kept(work: Callable[[Job], Kept], jobs: Mapping[Path, Job], kind: type[Kept]) -> list[Kept]:
    """The result of `work` for each job, computed unless its file already has it. JOBS limits the processes."""
    missing, adapter = [path for path in jobs if not path.exists()], TypeAdapter(kind)
    with ProcessPoolExecutor(int(os.getenv("JOBS", 0)) or None) as pool:
        for path, result in zip(missing, pool.map(work, [jobs[path] for path in missing]), strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(adapter.dump_json(result))
    return [adapter.validate_json(path.read_bytes()) for path in jobs]
