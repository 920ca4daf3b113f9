"""Rating the games in any folders and zips."""

import csv
import gc
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path

from decision_ra.errors import ArenaError, Refused
from decision_ra.ratings.collect import collect, count_reasons, describe_left_out
from decision_ra.ratings.leaderboard import write_leaderboard
from decision_ra.ratings.pins import earlier_pins
from decision_ra.ratings.table import CSV_NAME, JSON_NAME, PAGE_NAME, Ratings, compute_ratings
from decision_ra.records.folder import write_record
from decision_ra.records.sources import require_sources
from decision_ra.system.files import write_atomically
from decision_ra.system.text import without_formulas

COLUMNS = (
    *("name", "rating", "low", "high", "games", "wins", "draws", "losses", "rank", "group"),
    *("cost_per_game_usd", "cost_is_estimate", "turns", "failed_turns", "idle_turns"),
    *("spec", "settings", "id", "waited_turns", "tier"),
    *("model", "effort", "answered_as", "providers", "timeouts"),
    *("profile.income_per_minute", "profile.idle_credits", "profile.empty_queues"),
    *("profile.value_traded", "profile.refused", "profile.flaws", "is_agent"),
)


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
    folders: Sequence[Path],
    out: Path,
    engine: str | None = None,
    max_ticks: int | None = None,
    interface_version: int | None = None,
    pins: Sequence[str] | None = None,
) -> Ratings:
    """Rate the games in and under `folders`, and write the three files to `out`.

    Each pin is NAME=RATING. None keeps those of the ratings that are in `out` already.
    """
    require_sources(folders)
    selection = collect(folders, engine, max_ticks, interface_version)
    if not selection.games:
        found = describe_left_out(count_reasons(selection.left_out)) or "no game folder"
        detail = next((f" {game.detail}" for game in selection.left_out if game.detail), "")
        raise Refused(
            f"There is no game to rate in {', '.join(map(str, folders))} (found {found}).{detail}",
            hint="Give folders or zips that hold finished games, at any depth.",
        )
    ratings = compute_ratings(selection, earlier_pins(out / JSON_NAME) if pins is None else pins)
    try:
        out.mkdir(parents=True, exist_ok=True)
        write_record(out / JSON_NAME, ratings)
        _write_csv(out / CSV_NAME, ratings)
        write_leaderboard(out / PAGE_NAME, ratings, selection.games)
    except OSError as error:
        raise ArenaError(
            f"The ratings cannot be written to {out} ({error.strerror}).",
            hint="Write them elsewhere: decision-ra rate DIR --out OTHER",
        ) from error
    return ratings


def _write_csv(path: Path, ratings: Ratings) -> None:
    text = io.StringIO()
    rows = csv.writer(text)
    rows.writerow(column.removeprefix("profile.") for column in COLUMNS)
    rows.writerows(map(_as_text, attrgetter(*COLUMNS)(player)) for player in ratings.players)
    # Excel needs a byte-order mark for UTF-8. That confuses other readers, so ASCII has none.
    content = text.getvalue()
    write_atomically(path, content.encode("ascii" if content.isascii() else "utf-8-sig"))


def _as_text(value: object) -> object:
    value = ", ".join(value) if isinstance(value, list) else value
    return without_formulas(value) if isinstance(value, str) else value
