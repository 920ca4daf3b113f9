"""decision-ra live"""

import asyncio
import os
from contextlib import suppress
from typing import Annotated

from typer import Option

from decision_ra.cli import options
from decision_ra.cli.control import Folder
from decision_ra.cli.terminal import printing


def live(
    path: Folder,
    port: Annotated[int | None, Option(metavar="N", min=0, max=65535, help="Default: a free one.")] = None,
    listen: Annotated[
        str | None,
        Option(metavar="HOST[:PORT]", help="Default: loopback. 0.0.0.0 lets other machines watch."),
    ] = None,
    advertise: options.Advertise = None,
    reveal: Annotated[
        bool,
        Option("--reveal", help="Also show an unfinished game of a human or an MCP client, who could look."),
    ] = False,
) -> None:
    """Watch a game or a batch in the browser while it is played."""
    from decision_ra.live.server import serve
    from decision_ra.system.addresses import LOOPBACK, parse_address

    address = parse_address(LOOPBACK if listen is None else listen, "--listen")
    address = address if port is None else address._replace(port=port)
    shown = None if advertise is None else parse_address(advertise, "--advertise")
    if hasattr(os, "nice"):  # The game gets the processor first.
        os.nice(10)
    with printing() as emit, suppress(KeyboardInterrupt):
        asyncio.run(serve(path, address, shown, emit, reveals=reveal))
