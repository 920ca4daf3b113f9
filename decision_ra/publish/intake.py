"""Bringing the catalogue's games into a site."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from decision_ra.catalogue.entry import Entry, FinishedEntry, Rejected
from decision_ra.errors import Refused
from decision_ra.events import Emit, Notice, Progress
from decision_ra.publish.folder import THUMBNAIL, SiteFolder, UnpublishedGame, folder_name
from decision_ra.publish.maps import keep_map
from decision_ra.publish.public_copy import why_unverifiable, write_download, write_public_copy
from decision_ra.publish.thumbnail import write_thumbnail
from decision_ra.publish.videos import shows_only_public_text
from decision_ra.records.batch import BatchSummary
from decision_ra.records.folder import GameFolder
from decision_ra.records.sources import RECORD_FILES, zipped_games
from decision_ra.results.history import PublicGame
from decision_ra.system.text import digest, well_formed
from decision_ra.version import code_hash


class Intake:
    """One run's additions to a site."""

    def __init__(self, site: SiteFolder, emit: Emit) -> None:
        self.site, self.emit = site, emit
        self.copies: dict[str, list[FinishedEntry]] = defaultdict(list)
        """All that were given of each game, by its key."""
        self.added = 0
        self.unpublished = dict(site.record.unpublished)

    def add(self, entries: Sequence[Entry | Rejected]) -> None:
        for done, entry in enumerate(entries, 1):
            self.unpublished.pop(_place(entry), None)
            if isinstance(entry, FinishedEntry):
                self.copies[entry.key].append(entry)
            rejected = entry if isinstance(entry, Rejected) else self._add(entry)
            if rejected:
                self.unpublished[rejected.start_key or _place(entry)] = UnpublishedGame(
                    reason=rejected.reason
                )
                if rejected.detail:
                    self.emit(Notice(f"A game is left out. {rejected.detail}", is_warning=True))
            self.emit(Progress("Adding games", done, len(entries)))
        for key, game in self.site.games.items():
            self.unpublished.pop(game.entry.start_key, None)
            game.entry = replace(game.entry, batch=_batch(game.entry, self.copies.get(key, [])))
            self.site.save(game, batch=game.entry.batch)
        if self.site.games:
            self.site.update(unpublished=self.unpublished)

    def _add(self, entry: Entry) -> Rejected | None:
        if entry.is_copy:
            return None
        if not isinstance(entry, FinishedEntry):
            self.unpublished[entry.start_key] = UnpublishedGame(
                reason="unfinished", played=entry.as_unfinished()
            )
            return None
        earlier, source_hash = self.site.games.get(entry.key), digest(f"{code_hash()} {entry.contents}")
        if earlier and (
            earlier.stored.source_hash == source_hash or earlier.entry.source.is_whole > entry.source.is_whole
        ):
            return None
        name = earlier.name if earlier else folder_name(entry.config.game_id, entry.key)
        download = f"games/{name}/{name}.zip"
        try:
            if problem := self._write(
                entry, download, has_video=bool(earlier and self.site.has_video(earlier))
            ):
                detail = (
                    f"A player in {entry.path} wrote a private path, address or key, and the game cannot be "
                    f"verified without it: {problem}. Play it again with a player that repeats no such thing."
                )
                return Rejected(entry.source, "no_public_copy", detail, entry.start_key)
        except Refused as error:
            return Rejected(entry.source, "damaged", str(error), entry.start_key)
        self.site.read(zipped_games(self.site.path / download))
        if game := self.site.games.get(entry.key):
            self.site.save(game, source_hash=source_hash)
            self.added += earlier is None
        if not entry.source.is_whole:
            self.emit(
                Notice(f"{entry.path} lacks its log or replay, so it cannot be verified.", is_warning=True)
            )
        return None

    def _write(self, entry: FinishedEntry, download: str, *, has_video: bool) -> str | None:
        """Returns why it has no public copy, if it has none."""
        site = self.site
        with (
            entry.source.open(RECORD_FILES | {THUMBNAIL, "map.jsonl"}, site.scratch) as folder,
            TemporaryDirectory(dir=site.scratch) as scratch,
        ):
            game, copy = PublicGame(folder), GameFolder(Path(scratch))
            write_public_copy(game, copy)
            if problem := why_unverifiable(game, copy):
                return problem
            site.update()  # Its record is what marks the folder as a site.
            if not has_video:
                has_still = game.folder.thumbnail.is_file() and shows_only_public_text(game)
                with site.writing(str(Path(download).with_name(THUMBNAIL))) as thumbnail:
                    write_thumbnail(game, game.folder.thumbnail if has_still else None, thumbnail)
            keep_map(site, Path(download).stem, game.folder)
            with site.writing(download) as file:
                write_download(copy, file)
        return None


def _place(entry: Entry | Rejected) -> str:
    """The key of something unpublished that does not even say which game it is."""
    return digest(well_formed(str(entry.source.path)))


def _batch(published: Entry, copies: list[FinishedEntry]) -> BatchSummary | None:
    """The latest that is known of it, since a later run may not be given the batch. A mark is never lost."""
    batch = next((each.batch for each in (*copies, published) if each.batch), None)
    if any(each.is_sequential for each in (*copies, published)):
        return (batch or BatchSummary(kind="tournament")).model_copy(update={"is_sequential": True})
    return batch
