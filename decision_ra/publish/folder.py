"""A site's folder: where its files lie, and the records that let a later run add to it."""

import filecmp
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from decision_ra.errors import Refused
from decision_ra.game.adjudication import AdjudicationRule
from decision_ra.game.base import Frozen, Slot
from decision_ra.game.setup import EngineInfo, MapInfo
from decision_ra.publish.benches import PublishedBench
from decision_ra.publish.watchability import Watchability
from decision_ra.ratings.collect import Conditions
from decision_ra.ratings.unfinished import UnfinishedTournament
from decision_ra.records import Record
from decision_ra.records.config import Limits, PlayerConfig
from decision_ra.records.folder import SITE_NAME, read_record
from decision_ra.records.result import PlayerResult, Result
from decision_ra.records.sources import GameSource, find_games
from decision_ra.system.files import remove_scratch_files, replacing

DEFAULT_TITLE = "Red Alert arena"
RECORD_NAME, ENTRY_NAME = SITE_NAME, "entry.json"
HOME, GALLERY, METHOD = "index.html", "games.html", "method.html"
REPORT, THUMBNAIL, VIDEO = "report.html", "thumb.jpg", "match.mp4"
MARK = 'data-generator="decision-ra"'
"""It tells our front page from one that someone has put in its place."""
_LONGEST_NAME = 48

Obstacle = Literal["unfinished", "attempt", "damaged", "contradicted", "no_public_copy"]
OBSTACLES: dict[Obstacle, str] = {
    "unfinished": "unfinished",
    "attempt": "set aside when the game was begun again",
    "damaged": "damaged or unreadable",
    "contradicted": "contradicted by their own checks",
    "no_public_copy": "with a faulty log, or with private text that cannot be taken out",
}


class PlaySettings(Frozen):
    """How a game was set up, apart from its map and players."""

    conditions: Conditions
    engine: EngineInfo
    limits: Limits
    adjudication: AdjudicationRule | None
    version: str


class GameEntry(Record):
    """entry.json. It is written last, so a game's folder without it is one that a killed run left."""

    name: str
    """Of its folder."""
    key: str
    """Equal for copies of one game."""
    start_key: str
    """Its key in `SiteRecord.unpublished` while it was unfinished."""
    source_hash: str
    is_whole: bool
    """Whether it has its log and replay."""
    settings: PlaySettings
    map: MapInfo
    players: dict[Slot, PlayerConfig]
    result: Result
    watchability: Watchability
    is_sequential: bool = False
    unfinished_tournament: UnfinishedTournament | None = None
    report_hash: str = ""
    """Of all that its report holds besides the game."""

    def address(self, file: str) -> str:
        return f"games/{self.name}/{file}"

    @property
    def download(self) -> str:
        return f"{self.name}.zip"


class UnfinishedGame(Frozen):
    """What the ratings count of it."""

    conditions: Conditions
    players: dict[Slot, PlayerConfig]
    sides: dict[Slot, PlayerResult]


class UnpublishedGame(Frozen):
    reason: Obstacle
    played: UnfinishedGame | None = None


class SiteRecord(Record):
    """decision-ra-site.json"""

    title: str = DEFAULT_TITLE
    url: str = ""
    pins: dict[str, float] = {}
    """By player id."""
    benches: list[PublishedBench] = []
    unpublished: dict[str, UnpublishedGame] = {}
    files: list[str]
    """Those outside games/ that a run has written or was about to write. No others are ever replaced."""


def folder_name(game_id: str, key: str) -> str:
    """It differs between games on any disk, and needs no quoting in an address or a shell."""
    words = re.sub("[^a-z0-9]+", "-", game_id.lower())[:_LONGEST_NAME].strip("-")
    return f"{words or 'game'}-{key[:10]}"


class SiteFolder:
    def __init__(self, path: Path, scratch: Path) -> None:
        """It writes nothing yet."""
        self.path = path.resolve()
        self.scratch = scratch
        if self.path.exists() and not self.path.is_dir():
            raise Refused(f"{path} is not a folder.", hint="Give --out a new or empty folder.")
        record = self.path / RECORD_NAME
        self.record = read_record(record, SiteRecord) if record.exists() else SiteRecord(files=[])
        entries = (read_record(each, GameEntry) for each in sorted(self.path.glob(f"games/*/{ENTRY_NAME}")))
        self.games = {entry.key: entry for entry in entries if self.file(entry, entry.download).is_file()}
        self._require_own((HOME, GALLERY, METHOD, "leaderboard.html", "ratings.json"))

    def file(self, game: GameEntry, name: str) -> Path:
        return self.path / game.address(name)

    def has_video(self, game: GameEntry) -> bool:
        return self.file(game, VIDEO).is_file()

    def source(self, game: GameEntry) -> GameSource:
        """The game's public copy."""
        return next(find_games([self.file(game, game.download)]))

    def update(self, **changes: object) -> None:
        self.record = self.record.model_copy(update=changes)
        with self.writing(RECORD_NAME) as file:
            file.write_text(self.record.model_dump_json(indent=1), encoding="utf-8")

    def save(self, game: GameEntry) -> None:
        self.games[game.key] = game
        with self.writing(game.address(ENTRY_NAME)) as file:
            file.write_text(game.model_dump_json(), encoding="utf-8")

    @contextmanager
    def writing(self, address: str) -> Iterator[Path]:
        """Yield a file to write. It is put in place whole, and only if it differs from what is there."""
        draft = self.scratch / f"draft{Path(address).suffix}"
        yield draft
        self.place(draft, address)

    def place(self, file: Path, address: str) -> None:
        path = self.path / address
        if path.is_file() and _is_equal(file, path):
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path, durable=False) as scratch:
            shutil.copyfile(file, scratch)

    @contextmanager
    def replacing_files(self, addresses: set[str]) -> Iterator[None]:
        """Around writing all the files outside games/. Those that earlier runs wrote besides are removed."""
        self._require_own(addresses)
        self.update(files=sorted(addresses.union(self.record.files)))
        yield
        for address in set(self.record.files) - addresses:
            if (path := (self.path / address).resolve()).is_relative_to(self.path):
                path.unlink(missing_ok=True)
        self.update(files=sorted(addresses))
        for folder in (self.path, self.path / "players", *self.path.glob("games/*/")):
            remove_scratch_files(folder)

    def _require_own(self, addresses: Iterable[str]) -> None:
        for address in addresses:
            path = self.path / address
            if not path.exists():
                continue
            if address not in self.record.files or (
                address == HOME and MARK.encode() not in path.read_bytes()
            ):
                raise Refused(
                    f"{path} was not written by decision-ra publish, and would be replaced.",
                    hint="Move it away, or give --out another folder.",
                )


def _is_equal(one: Path, other: Path) -> bool:
    filecmp.clear_cache()  # It knows files by their size and time, which two drafts can share.
    return filecmp.cmp(one, other, shallow=False)
