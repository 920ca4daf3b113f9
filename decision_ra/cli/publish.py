"""decision-ra publish"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from decision_ra.cli.terminal import printing, say
from decision_ra.system.text import shell_word


def publish(
    folders: Annotated[
        list[Path], Argument(metavar="DIR...", help="Folders and zips that hold games, at any depth.")
    ],
    out: Annotated[Path, Option(metavar="SITE", help="The site's folder. Games that are in it stay.")],
    title: Annotated[str | None, Option(metavar="TEXT", help="The site's name.")] = None,
    videos: Annotated[
        int | None,
        Option(
            metavar="N",
            min=0,
            help="Give the N games with the most fighting and suspense a video, and film them if needed. "
            "The default is to copy the videos that exist.",
        ),
    ] = None,
    url: Annotated[
        str | None,
        Option(
            "--url", metavar="URL", help="Where the site will be served, for the pictures in link previews."
        ),
    ] = None,
    pins: Annotated[
        list[str] | None,
        Option("--pin", metavar="NAME=RATING", help="Give a player exactly this rating, as in `rate`."),
    ] = None,
) -> None:
    """Make a static site of games, with ratings and reports, or add games to one."""
    from decision_ra.publish import run
    from decision_ra.system.control import RunControl

    with RunControl().signals(raising=True), printing() as emit:
        site = run.publish(folders, out, title=title, url=url, videos=videos, pins=pins or (), emit=emit)
    games, ratings = site.standings.games, site.standings.ratings
    for warning in ratings.unfinished.warnings() if ratings else ():
        say(warning)
    if site.unpublished:
        say(f"Not published: {site.unpublished}.")
    say(
        f"The site has {len(games)} game{'s' * (len(games) != 1)}: {site.added} new, "
        f"{ratings.games if ratings else 0} rated, {sum(game.has_video for game in games)} with a video."
    )
    say(f"Open {out / 'index.html'}, or copy the folder to any web host.")
    say(f"To check every game: decision-ra verify {shell_word(out)}")
