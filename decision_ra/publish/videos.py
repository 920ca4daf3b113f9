"""Which games get a video on the site, and where it comes from."""

from collections.abc import Iterable, Mapping, Sequence

from decision_ra.catalogue.entry import Entry
from decision_ra.errors import ArenaError
from decision_ra.events import Emit, Notice, Progress
from decision_ra.game.base import SLOTS
from decision_ra.publish.folder import THUMBNAIL, VIDEO, Download, SiteFolder
from decision_ra.publish.thumbnail import write_thumbnail
from decision_ra.records.sources import LOG_FILES, GameSource
from decision_ra.render import render_game
from decision_ra.render.measure import video_seconds
from decision_ra.results.history import GameHistory, PublicGame, read_game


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
    for game in most_watchable(site.games.values())[:count]:
        filmed = [copy.source for copy in copies.get(game.entry.key, ()) if copy.source.has(VIDEO)]
        if site.has_video(game) or (count is None and not filmed):
            continue
        try:
            if any(_copy(site, game, source) for source in filmed):
                continue
            if count is None:
                raise ArenaError(
                    "Its video is damaged or shows private text.", hint="--videos N films it anew."
                )
            _film(site, game, emit)
        except (ArenaError, OSError) as error:
            emit(Notice(f"The game {game.entry.result.game_id} has no video. {error}", is_warning=True))


def _copy(site: SiteFolder, game: Download, source: GameSource) -> bool:
    with source.open(LOG_FILES | {VIDEO, THUMBNAIL}, site.scratch) as folder:
        own = PublicGame(folder)
        if video_seconds(own.folder.video) is None or not shows_only_public_text(own):
            return False
        _place(site, game, own)
    return True


def _film(site: SiteFolder, game: Download, emit: Emit) -> None:
    label = f"Filming {game.entry.result.game_id}"
    with game.entry.source.open(scratch=site.scratch) as folder:
        public = PublicGame(folder)
        render_game(public.folder, on_progress=lambda done, total: emit(Progress(label, done, total)))
        _place(site, game, public)


def _place(site: SiteFolder, game: Download, filmed: PublicGame) -> None:
    with site.writing(game.address(THUMBNAIL)) as thumbnail:
        write_thumbnail(filmed, filmed.folder.thumbnail, thumbnail)
    site.place(filmed.folder.video, game.address(VIDEO))
