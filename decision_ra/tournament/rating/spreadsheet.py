"""ratings.csv, in which no name can run as a formula."""

import csv
import io
import re
from pathlib import Path

from decision_ra.system.files import write_atomically
from decision_ra.tournament.rating.table import Ratings

COLUMNS = (
    *("name", "rating", "low", "high", "games", "wins", "draws", "losses", "rank", "group"),
    *(
        "cost_per_game_usd",
        "cost_is_estimate",
        "turns",
        "failed_turns",
        "idle_turns",
        "spec",
        "settings",
        "id",
    ),
)
# Some locales split cells at a semicolon, so what follows one can start a cell too.
_FORMULA_START = re.compile(r'(^|;)(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])')


def write_csv(path: Path, ratings: Ratings) -> None:
    text = io.StringIO()
    rows = csv.writer(text)
    rows.writerow(COLUMNS)
    rows.writerows([_inert(getattr(player, column)) for column in COLUMNS] for player in ratings.players)
    # Excel reads UTF-8 only after a byte-order mark, which trips other readers: give it only when needed.
    content = text.getvalue()
    write_atomically(path, content.encode("ascii" if content.isascii() else "utf-8-sig"))


def _inert(value: object) -> object:
    return _FORMULA_START.sub(r"\1'", value) if isinstance(value, str) else value
