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
    no_pins: Annotated[bool, Option("--no-pins", help="Remove the site's pins.")] = False,
    front: Annotated[
        int | None,
        Option(metavar="N", help="Show this season on the front page. Default: the one that is there."),
    ] = None,
    install_from: Annotated[
        str | None,
        Option(
            metavar="URL",
            help="The git repository or wheel from which visitors can install decision-ra. "
            "The default is where this copy came from.",
        ),
    ] = None,
) -> None:
    """Make a static site of games, with ratings and reports, or add games to one."""
    from decision_ra.publish import run
    from decision_ra.ratings.pins import given_pins
    from decision_ra.system.control import RunControl

    with RunControl().signals(raising=True), printing() as emit:
        site = run.publish(
            folders,
            out,
            title=title,
            url=url,
            videos=videos,
            pins=given_pins(pins, no_pins),
            front=front,
            install_from=install_from,
            emit=emit,
        )
    games, ratings = site.standings.games, site.standings.ratings
    for line in [*site.changes, *(ratings.warnings() if ratings else ())]:
        say(line)
    if site.unpublished:
        say(f"Not published: {site.unpublished}.")
    say(
        f"The site has {len(games)} game{'s' * (len(games) != 1)}: {site.added} new, "
        f"{sum(not game.left_out for game in games)} rated, "
        f"{sum(game.has_video for game in games)} with a video."
    )
    if site.install_address:
        say(f"It tells visitors to install decision-ra from {site.install_address}")
    elif install_from is None:
        say("It cannot tell visitors where to get decision-ra. Give a public address as --install-from URL.")
    say(f"Open {out / 'index.html'}, or copy the folder to any web host.")
    say(f"To check every game: decision-ra verify {shell_word(out)}")
