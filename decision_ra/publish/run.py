"""One run of `decision-ra publish`. Each step leaves the site whole, so it can be killed at any time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from decision_ra.errors import Refused
from decision_ra.events import Emit, ignore
from decision_ra.publish.folder import OBSTACLES, SiteFolder
from decision_ra.publish.intake import Intake
from decision_ra.publish.standings import Standings, compute_standings
from decision_ra.publish.videos import add_videos
from decision_ra.publish.writer import SiteWriter
from decision_ra.ratings.pins import earlier_pins
from decision_ra.ratings.table import JSON_NAME
from decision_ra.records.sources import GameSource, find_games, require_sources
from decision_ra.system.text import one_line


@dataclass(frozen=True)
class Published:
    standings: Standings
    added: int
    unpublished: str
    """How many games are not on the site, and why."""


def publish(
    paths: Sequence[Path],
    out: Path,
    *,
    title: str | None = None,
    url: str | None = None,
    videos: int | None = None,
    pins: Sequence[str] = (),
    emit: Emit = ignore,
) -> Published:
    """Add the games in `paths` to the site in `out`. Its title, address and pins stay unless given."""
    require_sources(paths)
    changes = _settings(title, url)
    if not pins and (given := next(filter(None, (earlier_pins(path / JSON_NAME) for path in paths)), None)):
        changes["pins"] = given
    with TemporaryDirectory(prefix="decision-ra-") as scratch:
        site = SiteFolder(out, Path(scratch))
        intake = Intake(site, emit)
        intake.add(_sources(paths, site))
        counts = Counter(game.reason for game in intake.unpublished.values())
        unpublished = ", ".join(f"{count} {OBSTACLES[reason]}" for reason, count in sorted(counts.items()))
        if not site.games:
            found = unpublished or "no game folder"
            raise Refused(
                f"There is no game to publish in {', '.join(map(str, paths))} (found {found}).",
                hint="Give folders or zips that hold finished games, at any depth.",
            )
        site.update(**changes)
        if videos:  # Filming takes long, so the site is usable before it begins.
            _write(site, pins, emit)
        add_videos(site, intake.sources, videos, emit)
        return Published(_write(site, pins, emit), intake.added, unpublished)


def _write(site: SiteFolder, pins: Sequence[str], emit: Emit) -> Standings:
    standings = compute_standings(site, pins)
    if pins and (ratings := standings.ratings):
        site.update(pins={each.id: each.rating for each in ratings.players if each.name in ratings.pins})
    writer = SiteWriter(site, standings)
    writer.write_reports(emit)
    writer.write_pages()
    return standings


def _settings(title: str | None, url: str | None) -> dict[str, object]:
    settings: dict[str, object] = {}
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


def _sources(paths: Sequence[Path], site: SiteFolder) -> list[GameSource]:
    """Without the site's own downloads, since it may lie in one of `paths`."""
    sources = []
    for source in find_games(paths):
        place = (source.container or source.path).resolve()
        if place.parent.parent == site.path / "games" and place.name == f"{place.parent.name}.zip":
            continue
        if place.is_relative_to(site.path):
            raise Refused(
                f"{source.path} lies inside the site, where its private files would be published too.",
                hint="Give --out a folder of its own.",
            )
        sources.append(source)
    return sources
