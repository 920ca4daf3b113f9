"""Which games get videos on the site, and where they come from."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from decision_ra.catalogue.entry import Entry
from decision_ra.errors import ArenaError
from decision_ra.events import Emit, Notice, Progress
from decision_ra.game.base import SLOTS
from decision_ra.publish.folder import THUMBNAIL, VIDEO, Download, SiteFolder
from decision_ra.publish.thumbnail import write_thumbnail
from decision_ra.records.sources import LOG_FILES, VIDEO_FILES, GameSource
from decision_ra.render import render_game
from decision_ra.render.measure import video_seconds
from decision_ra.render.web_copy import write_web_copy
from decision_ra.results.history import GameHistory, PublicGame, read_game

MAX_FILE_BYTES = 25 * 2**20
"""Cloudflare Pages refuses a larger file."""
MAX_SITE_BYTES = 10**9
"""GitHub Pages refuses a larger site."""


def most_watchable(games: Iterable[Download]) -> list[Download]:
    return sorted(games, key=lambda game: (-game.watchability.score, -game.entry.result.end_tick, game.name))


def shows_only_public_text(public: PublicGame) -> bool:
    """Whether its video may be published. A stored one may show the records' own names and thoughts."""

    def shown(game: GameHistory) -> list[object]:
        seatings = [game.config.players, *(each.players for each in game.inherited)]
        names = [players[slot].name for players in seatings for slot in SLOTS]
        return [names, [turn.thoughts for slot in SLOTS for turn in game.series[slot]]]

    return shown(read_game(public.folder.path)) == shown(public)


def add_videos(
    site: SiteFolder, copies: Mapping[str, Sequence[Entry]], count: int | None, emit: Emit
) -> None:
    """Without a `count`, it copies every video that exists and films nothing. `copies` are by game key."""
    for rank, game in enumerate(most_watchable(site.games.values())):
        try:
            if count is None or rank < count:
                unusable = _copy(site, game, [copy.source for copy in copies.get(game.entry.key, ())], emit)
                if count and not site.has_video(game):
                    _film(site, game, emit)
                for name in sorted(unusable.difference(site.videos(game))):
                    fix = " --videos N films it anew." if name == VIDEO else ""
                    _warn(game, f"Its {name} is damaged or shows private text.{fix}", emit)
            for name in site.videos(game):
                if site.file(game, name).stat().st_size > MAX_FILE_BYTES:
                    _place(site, game, site.file(game, name), emit)
        except (ArenaError, OSError) as error:
            _warn(game, str(error), emit)


def warn_of_size(site: SiteFolder, emit: Emit) -> None:
    """A repository's history, in a hidden folder, is not served."""
    files = [path for top in site.path.glob("[!.]*") for path in (top, *top.rglob("*")) if path.is_file()]
    if (size := sum(path.stat().st_size for path in files)) > MAX_SITE_BYTES:
        videos = sum(path.stat().st_size for path in files if path.name in VIDEO_FILES)
        text = (
            f"The site takes {size // 10**6:,} MB, of which {videos // 10**6:,} MB are videos, and GitHub "
            "Pages refuses one over 1 GB. To host it there, delete its .mp4 files and publish with a low "
            "--videos N."
        )
        emit(Notice(text, is_warning=True))


def _warn(game: Download, cause: str, emit: Emit) -> None:
    emit(Notice(f"A video of {game.entry.result.game_id} is missing on the site. {cause}", is_warning=True))


def _copy(site: SiteFolder, game: Download, sources: Sequence[GameSource], emit: Emit) -> set[str]:
    """Each video from the first source that has a usable one. Returns the names of those without."""
    left = {name for source in sources for name in VIDEO_FILES if source.has(name)}
    for source in sources:
        if not (names := set(filter(source.has, left))):
            continue
        with source.open(LOG_FILES | names | {THUMBNAIL}, site.scratch) as folder:
            sizes = {name: (folder / name).stat().st_size for name in names}
            left -= {
                name for name in site.videos(game) if sizes.get(name, -1) == game.stored.video_sizes.get(name)
            }
            new = sorted(name for name in names & left if video_seconds(folder / name) is not None)
            if not new or not shows_only_public_text(own := PublicGame(folder)):
                continue
            for name in new:
                if name == VIDEO:
                    _place_thumbnail(site, game, own)
                _place(site, game, folder / name, emit)
                site.save(game, video_sizes=game.stored.video_sizes | {name: sizes[name]})
                left.remove(name)
    return left


def _film(site: SiteFolder, game: Download, emit: Emit) -> None:
    label = f"Filming {game.entry.result.game_id}"
    with game.entry.source.open(scratch=site.scratch) as folder:
        public = PublicGame(folder)
        render_game(public.folder, on_progress=lambda done, total: emit(Progress(label, done, total)))
        _place_thumbnail(site, game, public)
        _place(site, game, public.folder.video, emit)


def _place_thumbnail(site: SiteFolder, game: Download, filmed: PublicGame) -> None:
    with site.writing(game.address(THUMBNAIL)) as thumbnail:
        write_thumbnail(filmed, filmed.folder.thumbnail, thumbnail)


def _place(site: SiteFolder, game: Download, video: Path, emit: Emit) -> None:
    if video.stat().st_size > MAX_FILE_BYTES:
        emit(Notice(f"Making a smaller copy of the {video.name} of {game.entry.result.game_id}."))
    with site.writing(game.address(video.name)) as copy:
        write_web_copy(video, copy, MAX_FILE_BYTES)
