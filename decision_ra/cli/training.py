"""decision-ra env and decision-ra examples"""

from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Option

from decision_ra.cli.export import show_summary
from decision_ra.cli.terminal import printing, say
from decision_ra.errors import Refused

Engine = Annotated[str, Option(metavar="NAME", help="lite or openra.")]


def env(
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 8000,
    sessions: Annotated[int, Option(metavar="N", min=1, help="The most that are open at once.")] = 256,
    turns: Annotated[
        int | None,
        Option(
            metavar="N", min=1, help="An episode's length, unless its reset gives one. Default: a whole game."
        ),
    ] = None,
    engine: Engine = "lite",
) -> None:
    """Serve an OpenEnv environment for reinforcement learning, on loopback."""
    from decision_ra.engines import load_backend
    from decision_ra.match.plan import choose_engine
    from decision_ra.system.addresses import LOOPBACK, Address, bind

    if not find_spec("openenv"):
        raise Refused(
            "This needs the package openenv.",
            hint="In the checkout, run: pip install '.[env]'. It cannot share an install with the extra mcp.",
        )
    load_backend(choose_engine(engine))
    with bind(Address(LOOPBACK, port)) as listener, suppress(KeyboardInterrupt):
        from decision_ra.env.adapter import serve

        say(f"Ctrl-C ends this. Connect to http://{LOOPBACK}:{listener.getsockname()[1]}")
        serve(listener, sessions, engine, turns=turns)


def examples(
    out: Annotated[Path, Option(metavar="DIR", help="Where to write the data set.")],
    turns: Annotated[int, Option(metavar="N", min=1, max=1_000_000, help="At least so many.")] = 5000,
    seed: Annotated[int, Option(metavar="N", min=0, max=999_000_000, help="The first game's seed.")] = 0,
    jobs: Annotated[
        int | None, Option(metavar="N", min=1, help="Games at once. Default: one a core.")
    ] = None,
    engine: Engine = "lite",
) -> None:
    """Play varied games of script:expert, and export its turns without duplicates."""
    from decision_ra.export.examples import export_examples
    from decision_ra.match.plan import choose_engine
    from decision_ra.system.control import RunControl

    with RunControl().signals(raising=True), printing() as emit:
        summary = export_examples(choose_engine(engine), turns, seed, jobs, out, emit)
    show_summary(summary, out)
