"""Rating any game folders."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from decision_ra.errors import ArenaError, Refused
from decision_ra.records.folder import write_record
from decision_ra.tournament.rating.collect import collect, count_reasons, describe_left_out
from decision_ra.tournament.rating.compute import compute
from decision_ra.tournament.rating.leaderboard import write_leaderboard
from decision_ra.tournament.rating.spreadsheet import write_csv
from decision_ra.tournament.rating.table import CSV_NAME, JSON_NAME, PAGE_NAME, Ratings


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """With thousands of games in memory, looking for cycles among them is slow and finds none."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_garbage_collection()
def rate(
    folders: Sequence[Path], out: Path, engine: str | None = None, max_ticks: int | None = None
) -> Ratings:
    """Rate the games in and under `folders`, and write the three files to `out`."""
    for folder in folders:
        if not folder.is_dir():
            mend = "Unpack it first." if folder.suffix == ".zip" else "Give a folder that holds games."
            raise Refused(f"{folder} {'is not a folder' if folder.exists() else 'does not exist'}. {mend}")
    pool = collect(folders, engine, max_ticks)
    if not pool.games:
        found = describe_left_out(count_reasons(pool.left_out)) or "no game folder"
        raise Refused(
            f"There is no game to rate in {', '.join(map(str, folders))} (found {found}). "
            "Give folders that hold finished games, at any depth."
        )
    ratings = compute(pool)
    try:
        out.mkdir(parents=True, exist_ok=True)
        write_record(out / JSON_NAME, ratings)
        write_csv(out / CSV_NAME, ratings)
        write_leaderboard(out / PAGE_NAME, ratings, pool.games)
    except OSError as error:
        raise ArenaError(
            f"The ratings cannot be written to {out} ({error.strerror}). "
            "Write them elsewhere: decision-ra rate DIR --out OTHER"
        ) from error
    return ratings
