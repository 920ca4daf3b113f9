"""Rating the games in any folders and zips."""

import csv
import gc
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path

from decision_ra.catalogue.entry import Rejected, count_reasons, describe_left_out
from decision_ra.catalogue.find import find_games, require_sources
from decision_ra.catalogue.scan import scan
from decision_ra.errors import ArenaError, Refused
from decision_ra.events import Emit, Notice, ignore
from decision_ra.ratings.leaderboard import write_leaderboard
from decision_ra.ratings.pins import earlier_pins
from decision_ra.ratings.selection import select
from decision_ra.ratings.table import CSV_NAME, JSON_NAME, PAGE_NAME, LeftOut, Ratings, compute_ratings
from decision_ra.records.folder import write_record
from decision_ra.records.output import RATINGS, require_free
from decision_ra.records.privacy import public_text
from decision_ra.system.files import write_atomically
from decision_ra.system.text import well_formed, without_formulas

_MOST_DAMAGE_SHOWN = 5
COLUMNS = (
    *("name", "rating", "low", "high", "games", "wins", "draws", "losses", "rank", "group"),
    *("cost_per_game_usd", "cost_is_estimate", "turns", "failed_turns", "idle_turns"),
    *("spec", "settings", "id", "waited_turns", "tier"),
    *("model", "effort", "answered_as", "providers", "timeouts"),
    *("profile.income_per_minute", "profile.idle_credits", "profile.empty_queues"),
    *(
        "profile.value_traded",
        "profile.refused",
        "profile.flaws",
        "is_agent",
        "cost_is_self_reported",
        "is_human",
    ),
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
    emit: Emit = ignore,
) -> Ratings:
    """Rate the games in and under `folders`, and write the three files to `out`.

    Each pin is NAME=RATING. None keeps those of the ratings that are in `out` already.
    """
    require_sources(folders)
    require_free(out, RATINGS)
    selection = next(select(scan(find_games(folders)), engine, max_ticks, interface_version))
    if not selection.games:
        found = (
            describe_left_out(count_reasons(game.reason for game in selection.left_out)) or "no game folder"
        )
        detail = next((f" {game.detail}" for game in selection.left_out if game.detail), "")
        raise Refused(
            f"There is no game to rate in {', '.join(map(str, folders))} (found {found}).{detail}",
            hint="Give folders or zips that hold finished games, at any depth.",
        )
    for detail in [game.detail for game in selection.left_out if game.detail][:_MOST_DAMAGE_SHOWN]:
        emit(Notice(f"A game is left out. {detail}", is_warning=True))
    roots = {folder.resolve() for folder in folders}
    left_out = [_shown(game, roots) for game in selection.left_out]
    ratings = compute_ratings(selection, left_out, earlier_pins(out / JSON_NAME) if pins is None else pins)
    try:
        out.mkdir(parents=True, exist_ok=True)
        write_record(out / JSON_NAME, ratings)
        _write_csv(out / CSV_NAME, ratings)
        write_leaderboard(out / PAGE_NAME, ratings, selection.games)
    except OSError as error:
        raise ArenaError(
            f"The ratings cannot be written to {out} ({error.strerror}).",
            hint="Give `decision-ra rate` another --out.",
        ) from error
    return ratings


def _shown(game: Rejected, roots: set[Path]) -> LeftOut:
    path = game.source.path
    above = next(each for each in (path, *path.parents) if each in roots).parent
    detail = public_text(game.detail.replace(str(path), str(path.relative_to(above))))
    return LeftOut(
        path=well_formed(str(path.relative_to(above))), reason=game.reason, detail=well_formed(detail)
    )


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
