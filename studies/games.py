"""Free games in parallel. Each result is kept in a file, so that a study can be stopped and continued."""

import os
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

from pydantic import TypeAdapter

from decision_ra.game.base import Slot
from decision_ra.game.standing import Standing

FULL_GAME = 30_000
Job = TypeVar("Job")
Kept = TypeVar("Kept")


class PlayedGame(NamedTuple):
    points: float
    edge: int
    """Both are side a's."""
    standings: list[Standing]
    """At every turn, and at the end."""

    @property
    def turns(self) -> list[Standing]:
        return self.standings[:-1]

    def points_of(self, slot: Slot) -> float:
        return self.points if slot == "a" else 1 - self.points


def kept(work: Callable[[Job], Kept], jobs: Mapping[Path, Job], kind: type[Kept]) -> list[Kept]:
    """The result of `work` for each job, unless its file has it already. JOBS limits the processes."""
    missing, adapter = [path for path in jobs if not path.exists()], TypeAdapter(kind)
    with ProcessPoolExecutor(int(os.getenv("JOBS", 0)) or None) as pool:
        for path, result in zip(missing, pool.map(work, [jobs[path] for path in missing]), strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(adapter.dump_json(result))
    return [adapter.validate_json(path.read_bytes()) for path in jobs]
