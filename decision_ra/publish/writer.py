"""A site's pages. The leaderboard, the bench and the reports are those of the other commands."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from markupsafe import Markup

from decision_ra.catalogue.entry import REASONS, FinishedEntry
from decision_ra.errors import Refused
from decision_ra.events import Emit, Notice, Progress
from decision_ra.game.base import SLOTS, clock
from decision_ra.pages.loader import Page, SiteFrame, write_page
from decision_ra.publish.folder import (
    GALLERY,
    HOME,
    MARK,
    METHOD,
    REPORT,
    THUMBNAIL,
    VIDEO,
    Download,
    SiteFolder,
)
from decision_ra.publish.install import install_command
from decision_ra.publish.maps import restore_map
from decision_ra.publish.seasons import Season
from decision_ra.publish.standings import SiteGame, SitePlayer, Standings
from decision_ra.ratings import bench, leaderboard
from decision_ra.ratings.table import JSON_NAME, PAGE_NAME
from decision_ra.ratings.verdict import describe_best, listed
from decision_ra.records.folder import GameFolder
from decision_ra.records.public import changed
from decision_ra.results.evidence import file_hashes
from decision_ra.results.report import PublishedReport, write_report
from decision_ra.system.text import digest, one_line
from decision_ra.version import VERSION

PURPOSE = "An arena that compares language models at playing Red Alert."


@dataclass
class SiteWriter:
    site: SiteFolder
    standings: Standings

    def write_reports(self, emit: Emit) -> None:
        """Only those that are missing or would differ."""
        site, games = self.site, [(game.download, self._published(game)) for game in self.standings.games]
        stale = [
            (game, each) for game, each in games if game.stored.report_hash != self._report_hash(game, each)
        ]
        for done, (game, published) in enumerate(stale, 1):
            try:
                with (
                    game.entry.source.open(scratch=site.scratch) as folder,
                    site.writing(game.address(REPORT)) as page,
                ):
                    restore_map(site, game.name, GameFolder(folder))
                    write_report(GameFolder(folder), path=page, published=published)
                site.save(game, report_hash=self._report_hash(game, published))
            except Refused as error:
                emit(Notice(f"A game on the site has no report. {error}", is_warning=True))
            emit(Progress("Writing reports", done, len(stale)))

    def _report_hash(self, game: Download, published: PublishedReport) -> str:
        return digest(f"{game.stamp} {published!r} {file_hashes(self.site.file(game, REPORT))}")

    def write_pages(self) -> None:
        """The front page comes last, so that it never links to a page that is not there yet."""
        players, leaderboards = self.standings.players.values(), self._leaderboards()
        addresses = {HOME, GALLERY, METHOD, ".nojekyll", *self._old_benches(), *self._benches().values()}
        addresses.update(each.page for each in players)
        if (self.site.path / ".nojekyll").exists() and ".nojekyll" not in self.site.record.files:
            addresses.remove(".nojekyll")
        with self.site.replacing_files(addresses.union(*leaderboards)):
            if ".nojekyll" in addresses:
                with self.site.writing(".nojekyll") as file:
                    file.write_bytes(b"")
            for player in players:
                self._write_player(player)
            for season in self.standings.seasons:
                self._write_bench(season)
            for (page, data), season in leaderboards.items():
                with self.site.writing(data) as file:
                    file.write_text(season.ratings.model_dump_json(indent=2), encoding="utf-8")
                self._write(page, "leaderboard", self._summary(season), **self._rating_values(season))
            self._write_method()
            about = f"All {len(self.standings.games):,} games, each with every turn's briefing and reply."
            self._write(GALLERY, "games", about, **self._values())
            self._write_home()

    def _leaderboards(self) -> dict[tuple[str, str], Season]:
        """By the addresses of each one's page and figures."""
        seasons = self.standings.seasons
        own = {(each.own_page, each.own_file): each for each in seasons if len(self.site.record.seasons) > 1}
        return own | {(PAGE_NAME, JSON_NAME): seasons[0]} if seasons else {}

    def _write_home(self) -> None:
        front = next(iter(self.standings.seasons), None)
        own = {"featured": _featured(self.standings.games), "field": self._field()}
        self._write(HOME, "home", self._summary(front), **own, **self._rating_values(front) | self._values())

    def _write_bench(self, season: Season) -> None:
        if results := bench.bench_results(season.ratings, season.games, _report_link):
            values = bench.bench_values(results, self._player_pages())
            about = f"{PURPOSE} These are the games against its ladder of free opponents."
            self._write(self._benches()[season.number], "bench", about, **values)

    def _write_player(self, player: SitePlayer) -> None:
        about = f"{player.caption}, in {len(player.games):,} games of Red Alert."
        values = self._values()
        if rated := player.rated:
            about = f"Rated {rated.rating:.0f} ({rated.low:.0f} to {rated.high:.0f}). {about}"
            values |= self._rating_values(player.seasons[0][0])
        best = self.standings.best_game(player)
        shown = [best] if best else player.games
        self._write(player.page, "player", about, shown, player=player, best=best, **values)

    def _write_method(self) -> None:
        order = [*(season.number for season in self.standings.seasons), None]
        alike: dict[tuple[int, str], list[SiteGame]] = defaultdict(list)
        for game in self.standings.games:
            # These caps decide no game, and in a tournament each game can have another.
            config = game.entry.config
            settings = repr(
                (
                    game.entry.pool,
                    config.engine,
                    config.limits.without_caps(),
                    config.adjudication,
                    config.version,
                )
            )
            alike[order.index(game.season), settings].append(game)
        groups = [alike[key] for key in sorted(alike, key=lambda key: (key[0], -len(alike[key]), key[1]))]
        about = "How these games were played and rated, what was left out, and how to check them."
        self._write(METHOD, "method", about, groups=groups, **self._values())

    def _write(
        self,
        address: str,
        page: Page,
        about: str,
        shown: list[SiteGame] | None = None,
        /,
        **values: object,
    ) -> None:
        frame = self._frame(address, about, _featured(shown or self.standings.games)[0])
        with self.site.writing(address) as path:
            write_page(path, page, site=frame, **values)

    def _frame(self, address: str, about: str, pictured: SiteGame) -> SiteFrame:
        record, root = self.site.record, "../" * address.count("/")
        links = (
            *[("Leaderboard", PAGE_NAME)] * bool(self.standings.ratings),
            *[("Bench", page) for page in [*self._benches().values(), *self._old_benches()][:1]],
            ("Games", GALLERY),
            ("Method", METHOD),
        )
        return SiteFrame(
            title=record.title,
            description=one_line(about, 300),
            root=root,
            links=links,
            current=next((label for label, target in links if target == address), None),
            image=(record.url or root) + pictured.download.address(THUMBNAIL),
        )

    def _published(self, game: SiteGame) -> PublishedReport:
        entry, result = game.entry, game.entry.result
        winner = result.winner_slot and self.standings.players[game.player_ids[result.winner_slot]].name
        headline = changed(result, winner=winner).headline()
        about = f"{headline}. Red Alert on {entry.config.map.title}, for {clock(result.end_tick)}."
        return PublishedReport(
            site=self._frame(game.download.address(REPORT), about, game),
            player_pages={s: f"../../{self.standings.players[game.player_ids[s]].page}" for s in SLOTS},
            download=game.download.file_name,
            video=VIDEO if game.has_video else None,
            thumbnail=THUMBNAIL,
            highlights=tuple(name for name in self.site.videos(game.download) if name != VIDEO),
            install=install_command(self.site.record.install_address),
            names=self.standings.names_in(game),
        )

    def _summary(self, season: Season | None) -> str:
        """A preview has no room for a warning, and so names the best player only where none is due."""
        if season and (ratings := season.ratings).connected and not ratings.warnings():
            return f"{PURPOSE} {describe_best(ratings, 1)}"
        return f"{PURPOSE} Here it has {self._field()}."

    def _field(self) -> str:
        """What kinds of player the site has."""
        counts = Counter(
            player.config.traits.noun for player in self.standings.players.values() if not player.is_rung
        )
        return listed([f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.most_common()])

    def _old_benches(self) -> list[str]:
        return [_bench_page(number) for number in range(1, len(self.site.record.benches) + 1)]

    def _benches(self) -> dict[int, str]:
        """The page of each season that has games against the ladder, in the order of the seasons."""
        seasons = self.standings.seasons
        numbers = [each.number for each in seasons if each.ratings.ladder and each.ratings.ladder.rungs]
        first = len(self.site.record.benches) + 1
        return {number: _bench_page(first + sorted(numbers).index(number)) for number in numbers}

    def _player_pages(self) -> dict[str, str]:
        return {key: player.page for key, player in self.standings.players.items()}

    def _values(self) -> dict[str, object]:
        """What all the site's own templates get."""
        return {
            "games": self.standings.games,
            "players": self.standings.players,
            "ratings": self.standings.ratings,
            "rating_of": self.standings.rating_of,
            "seasons": self._several_seasons(),
            "benches": self._benches(),
            "old_benches": self._old_benches(),
            "unpublished": Counter(REASONS[game.reason] for game in self.site.record.unpublished.values()),
            "reasons": REASONS,
            "mark": Markup(MARK),
            "version": VERSION,
            "purpose": PURPOSE,
            "install": install_command(self.site.record.install_address),
        }

    def _several_seasons(self) -> list[Season]:
        """A site that has only one does not speak of seasons."""
        return self.standings.seasons if len(self.standings.seasons) > 1 else []

    def _rating_values(self, season: Season | None) -> dict[str, object]:
        if not season:
            return {}
        values = leaderboard.leaderboard_values(
            season.ratings, season.games, _report_link, self._player_pages()
        )
        return values | {"season": season, "seasons": self._several_seasons()}


def _report_link(game: FinishedEntry) -> str:
    return f"games/{game.path.stem}/{REPORT}"


def _bench_page(number: int) -> str:
    return f"bench-{number}.html" if number > 1 else bench.PAGE_NAME


def _featured(games: list[SiteGame]) -> list[SiteGame]:
    """The most watchable, and those with a video before the others."""
    return sorted(games, key=lambda game: not game.has_video)[:3]
