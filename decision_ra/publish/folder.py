"""A site's folder. Its games are their downloads, and every page is made from those."""

import filecmp
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from decision_ra.catalogue.entry import FinishedEntry, Pool, Reason, Rejected, UnfinishedGame
from decision_ra.catalogue.find import find_games
from decision_ra.catalogue.scan import scan
from decision_ra.errors import Refused
from decision_ra.events import Emit, Notice
from decision_ra.game.base import Frozen
from decision_ra.publish.watchability import Watchability
from decision_ra.records import Record
from decision_ra.records.folder import read_record
from decision_ra.records.output import SITE, SITE_NAME, require_absent
from decision_ra.records.public import changed
from decision_ra.records.site import ENTRY_NAME, SiteEntry, site_entry_of
from decision_ra.records.sources import LOG_FILES, VIDEO_FILES, GameSource
from decision_ra.results.evidence import file_hashes
from decision_ra.results.history import PublicGame
from decision_ra.system.files import remove_scratch_files, replacing
from decision_ra.system.text import digest
from decision_ra.version import code_hash

DEFAULT_TITLE = "Red Alert arena"
HOME, GALLERY, METHOD = "index.html", "games.html", "method.html"
REPORT, THUMBNAIL, VIDEO = "report.html", "thumb.jpg", "match.mp4"
MARK = 'data-generator="decision-ra"'
"""It tells our front page from one that someone has put in its place."""
_LONGEST_NAME, _TAG_LENGTH = 48, 10


@dataclass
class Download:
    """A game on the site."""

    entry: FinishedEntry
    stored: SiteEntry
    stamp: str
    """It changes with the zip and with the code, and so with all that is made from them."""
    watchability: Watchability

    @property
    def name(self) -> str:
        """Of its folder."""
        return self.entry.path.stem

    @property
    def file_name(self) -> str:
        return self.entry.path.name

    def address(self, file: str) -> str:
        return f"games/{self.name}/{file}"


class UnpublishedGame(Frozen):
    reason: Reason
    played: UnfinishedGame | None = None


class SiteRecord(Record):
    """decision-ra-site.json"""

    MAX_BYTES = 64_000_000

    title: str = DEFAULT_TITLE
    url: str = ""
    seasons: list[Pool] = []
    """Each keeps its place, and so its number, even when it has lost its games."""
    front: int | None = None
    """The number of the season on the front page, from 1."""
    pins: dict[str, float] = {}
    """By player id, in every season."""
    has_own_pins: bool = False
    """They were given to `publish`, and so those of a folder's ratings do not replace them."""
    install_from: str | None = None
    """As it was given. An empty one shows no address."""
    installed_from: str = ""
    """Where the last copy of decision-ra that knew its address came from."""
    benches: list[dict[str, Any]] = []
    """The scores of benches of short positions. Their pages stay as they were written."""
    unpublished: dict[str, UnpublishedGame] = {}
    files: list[str]
    """Those outside games/ that a run has written or was about to write. No others are ever replaced."""

    @property
    def install_address(self) -> str:
        return self.installed_from if self.install_from is None else self.install_from


def folder_name(game_id: str, key: str) -> str:
    """It differs between games on any disk, and needs no quoting in an address or a shell."""
    words = re.sub("[^a-z0-9]+", "-", game_id.lower())[:_LONGEST_NAME].strip("-")
    return f"{words or 'game'}-{key[:_TAG_LENGTH]}"


class SiteFolder:
    def __init__(self, path: Path, scratch: Path, emit: Emit) -> None:
        """It writes nothing yet."""
        self.path, self.scratch, self._emit = path.resolve(), scratch, emit
        record = self.path / SITE_NAME
        self.record = read_record(record, SiteRecord) if record.exists() else SiteRecord(files=[])
        self.require_own(SITE.files)
        self.games: dict[str, Download] = {}
        """By their keys."""
        sources = list(find_games([self.path]))
        for source in sources:
            if not (self.holds(source) or source.problem):
                raise Refused(
                    f"{source.path} lies inside the site, where its private files would be published too.",
                    hint="Give --out a folder of its own.",
                )
        self.read(filter(self.holds, sources))

    def holds(self, source: GameSource) -> bool:
        """Whether it is one of the site's downloads."""
        path = source.path
        return path.parent.parent == self.path / "games" and path.name == f"{path.parent.name}.zip"

    def read(self, downloads: Iterable[GameSource]) -> None:
        for entry in scan(downloads, self.scratch):
            try:
                if isinstance(entry, FinishedEntry) and not entry.is_copy:
                    self.games[entry.key] = self._download(entry)
                elif isinstance(entry, Rejected):
                    raise Refused(entry.detail or f"{entry.source.path} holds no finished game.")
            except Refused as error:
                self._emit(Notice(f"A game on the site is left off its pages. {error}", is_warning=True))

    def _download(self, entry: FinishedEntry) -> Download:
        stored, stamp = site_entry_of(entry.source), f"{code_hash()} {file_hashes(entry.path)}"
        if stored.watchability_hash == digest(f"{stamp} {stored.watchability}"):
            return Download(entry, stored, stamp, Watchability.model_validate(stored.watchability))
        with entry.source.open(LOG_FILES, self.scratch) as folder:
            watchability = Watchability.of(PublicGame(folder))
        fields = watchability.model_dump()
        stored = changed(
            stored, watchability=fields, watchability_hash=digest(f"{stamp} {fields}"), result=None
        )
        return Download(entry, stored, stamp, watchability)

    def file(self, game: Download, name: str) -> Path:
        return self.path / game.address(name)

    def has_video(self, game: Download) -> bool:
        return self.file(game, VIDEO).is_file()

    def videos(self, game: Download) -> list[str]:
        """The names of those that it has on the site."""
        return [name for name in VIDEO_FILES if self.file(game, name).is_file()]

    def update(self, **changes: object) -> None:
        self.record = changed(self.record, **changes)
        with self.writing(SITE_NAME) as file:
            file.write_text(self.record.model_dump_json(indent=1), encoding="utf-8")

    def save(self, game: Download, **changes: object) -> None:
        game.stored = changed(game.stored, **changes)
        with self.writing(game.address(ENTRY_NAME)) as file:
            file.write_text(game.stored.model_dump_json(exclude_none=True), encoding="utf-8")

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
        self.require_own(addresses)
        self.update(files=sorted(addresses.union(self.record.files)))
        yield
        for address in set(self.record.files) - addresses:
            if (path := (self.path / address).resolve()).is_relative_to(self.path):
                path.unlink(missing_ok=True)
        self.update(files=sorted(addresses))
        for folder in (self.path, self.path / "players", *self.path.glob("games/*/")):
            remove_scratch_files(folder)

    def require_own(self, addresses: Iterable[str]) -> None:
        require_absent(self.path / each for each in addresses if each not in self.record.files)
        if (home := self.path / HOME).is_file() and MARK.encode() not in home.read_bytes():
            require_absent([home])


def _is_equal(one: Path, other: Path) -> bool:
    filecmp.clear_cache()  # It knows files by their size and time, which two drafts can share.
    return filecmp.cmp(one, other, shallow=False)
