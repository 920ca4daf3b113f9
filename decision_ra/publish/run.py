"""One run of `decision-ra publish`. Each step leaves the site whole, so it can be killed at any time."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from decision_ra.catalogue.entry import Entry, FinishedEntry, Rejected, count_reasons, describe_left_out
from decision_ra.catalogue.find import find_games, require_sources
from decision_ra.catalogue.scan import scan
from decision_ra.errors import Refused
from decision_ra.events import Emit, ignore
from decision_ra.publish.folder import SiteFolder
from decision_ra.publish.install import given_address, own_address
from decision_ra.publish.intake import Intake
from decision_ra.publish.seasons import describe_changes, published_ratings, season_settings
from decision_ra.publish.standings import Standings, compute_standings
from decision_ra.publish.videos import add_videos, warn_of_size
from decision_ra.publish.writer import SiteWriter
from decision_ra.ratings.bench import PAGE_NAME as BENCH_PAGE
from decision_ra.ratings.pins import earlier_pins
from decision_ra.ratings.table import JSON_NAME
from decision_ra.records.output import SITE, hold_folder
from decision_ra.system.text import one_line, shell_word


@dataclass(frozen=True)
class Published:
    standings: Standings
    added: int
    unpublished: str
    """How many games are not on the site, and why."""
    install_address: str
    changes: list[str]
    """What has moved in the ratings, as lines of text."""


def publish(
    paths: Sequence[Path],
    out: Path,
    *,
    title: str | None = None,
    url: str | None = None,
    videos: int | None = None,
    pins: Sequence[str] | None = None,
    front: int | None = None,
    install_from: str | None = None,
    emit: Emit = ignore,
) -> Published:
    """Add the games in `paths` to the site in `out`. A setting that is not given stays as it is."""
    require_sources(paths)
    changes = _settings(title, url, install_from)
    if out.exists() and not out.is_dir():
        raise Refused(f"{out} is not a folder.", hint="Give --out a new or empty folder.")
    with hold_folder(out, SITE), TemporaryDirectory(prefix="decision-ra-") as scratch:
        site = SiteFolder(out, Path(scratch), emit)
        changes |= _pin_settings(site, paths, pins)
        before = published_ratings(site)
        # The site may lie in one of `paths`.
        entries = list(scan((source for source in find_games(paths) if not site.holds(source)), site.scratch))
        _require_publishable(site, entries, front, pins)
        intake = Intake(site, emit)
        intake.add(entries)
        unpublished = describe_left_out(count_reasons(game.reason for game in intake.unpublished.values()))
        if not site.games:
            raise Refused(
                f"There is no game to publish in {', '.join(map(str, paths))} "
                f"(found {unpublished or 'no game folder'}).",
                hint="Give folders or zips that hold finished games, at any depth.",
            )
        held = [game.entry for game in site.games.values()]
        site.update(**changes | season_settings(site, held, front, pins))
        if videos:  # Filming takes long, so the site is usable before it begins.
            _write(site, emit)
        add_videos(site, intake.copies, videos, emit)
        standings = _write(site, emit)
        warn_of_size(site, emit)
        again = f"decision-ra publish {shell_word(out)} --out {shell_word(out)}"
        moved = describe_changes(before, standings.seasons, again)
        return Published(standings, intake.added, unpublished, site.record.install_address, moved)


def _require_publishable(
    site: SiteFolder, entries: list[Entry | Rejected], front: int | None, pins: Sequence[str] | None
) -> None:
    """What would be refused once the games are on the site is refused before the first is added."""
    new = [each for each in entries if isinstance(each, FinishedEntry) and each.key not in site.games]
    if any(each.rung for each in new):
        site.require_own([BENCH_PAGE])
    if pins or front is not None:
        season_settings(site, [*(game.entry for game in site.games.values()), *new], front, pins)


def _write(site: SiteFolder, emit: Emit) -> Standings:
    standings = compute_standings(site)
    writer = SiteWriter(site, standings)
    writer.write_reports(emit)
    writer.write_pages()
    return standings


def _pin_settings(site: SiteFolder, paths: Sequence[Path], pins: Sequence[str] | None) -> dict[str, object]:
    if pins is not None:
        return {"has_own_pins": True} if pins else {"has_own_pins": True, "pins": {}}
    saved = (earlier_pins(path / JSON_NAME) for path in paths if path.resolve() != site.path)
    found = None if site.record.has_own_pins else next(filter(None, saved), None)
    return {"pins": found} if found else {}


def _settings(title: str | None, url: str | None, install_from: str | None) -> dict[str, object]:
    settings: dict[str, object] = {}
    if install_from is not None:
        settings["install_from"] = install_from and given_address(install_from)
    if found := own_address():
        settings["installed_from"] = found
    if title is not None:
        settings["title"] = one_line(title)
        if not settings["title"]:
            raise Refused("--title is empty.", hint="Give the site's name, or leave the option out.")
    if url and not _is_site_address(url):
        raise Refused(
            "--url is not the address of a site.",
            hint="Give the folder that will hold index.html, as in --url https://example.org/arena/",
        )
    if url is not None:
        settings["url"] = url and url.removesuffix("index.html").rstrip("/") + "/"
    return settings


def _is_site_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    has_more = "@" in parts.netloc or parts.query or parts.fragment or url != one_line(url)
    return parts.scheme in ("http", "https") and bool(parts.hostname) and not has_more
