"""decision-ra setup"""

from typing import Annotated

from typer import Option

_SOURCE = "PATH|URL"


def setup(
    *,
    release: Annotated[
        str | None,
        Option(
            "--from", metavar=_SOURCE, help="The release's AppImage, archive or folder. Default: download."
        ),
    ] = None,
    sha256: Annotated[
        str | None, Option("--sha256", metavar="HEX", help="Refuse a release file with any other checksum.")
    ] = None,
    art: Annotated[
        str | None,
        Option(
            metavar=_SOURCE, help="The art's zip, or an installed game's Content/ra/v2. Default: download."
        ),
    ] = None,
    art_mirrors: Annotated[
        str | None, Option(metavar=_SOURCE, help="A list of the zip's URLs. Default: the release's own.")
    ] = None,
    placeholder_art: Annotated[
        bool, Option("--placeholder-art", help="Use plain shapes in place of the game's art.")
    ] = False,
    dotnet: Annotated[
        str | None,
        Option(metavar=_SOURCE, help="A .NET SDK's archive or folder. Default: find one, else download."),
    ] = None,
) -> None:
    """Install OpenRA and its art under DECISION_RA_HOME. Needs no root, and can be run again."""
    from decision_ra.cli.terminal import printing, say
    from decision_ra.engines.openra.setup.run import Sources, set_up
    from decision_ra.system.control import RunControl

    sources = Sources(release, sha256, art, art_mirrors, placeholder_art, dotnet)
    with RunControl().signals(raising=True), printing() as emit:
        install = set_up(sources, emit)
    say(f"OpenRA {install.version} with {install.art} art is set up in {install.root}")
    say("Try it: run-match --a script:macro --b cpu:easy --max-ticks 3000")
