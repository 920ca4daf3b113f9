"""decision-ra doctor"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from decision_ra.engines.openra.setup.finding import Finding
    from decision_ra.game.setup import EngineName


def doctor() -> None:
    """Check the engine, art, .NET, Xvfb, GL, ffmpeg, key and disk, and say how to mend each."""
    from decision_ra.cli.terminal import say
    from decision_ra.errors import ArenaError
    from decision_ra.match.plan import choose_engine

    engine = choose_engine(None)
    failed = []
    for finding in _findings(engine):
        say(f"{finding.verdict:<4}  {finding.name:<6}  {finding.text}")
        if finding.mend:
            say(f"{'':14}Mend: {finding.mend}")
        if finding.verdict == "FAIL":
            failed.append(finding.name)
    if failed:
        raise ArenaError(
            f"Games on {engine} cannot be played and filmed until you mend: {', '.join(failed)}."
        )
    say(f"Games can be played and filmed, on the {engine} engine.")


def _findings(engine: "EngineName") -> "Iterator[Finding]":
    from decision_ra.engines.openra.setup import check_machine
    from decision_ra.engines.openra.setup.check_install import check_install
    from decision_ra.render.encoder import find_ffmpeg

    yield from check_install(engine)
    yield from check_machine.check_graphics()
    yield check_machine.check_ffmpeg(find_ffmpeg)
    yield check_machine.check_key()
    yield check_machine.check_disk()
