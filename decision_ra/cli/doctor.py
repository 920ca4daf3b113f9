"""decision-ra doctor"""


def doctor() -> None:
    """Check the engine, art, .NET, Xvfb, GL, ffmpeg, key and disk, and say how to fix each."""
    from decision_ra.cli.terminal import say
    from decision_ra.engines.openra.doctor import check_all
    from decision_ra.errors import ArenaError
    from decision_ra.match.plan import choose_engine
    from decision_ra.render.encoder import find_ffmpeg

    engine = choose_engine(None)
    failed = []
    for finding in check_all(engine, find_ffmpeg):
        say(f"{finding.verdict:<4}  {finding.name:<6}  {finding.text}")
        if finding.fix:
            say(f"{'':14}Fix: {finding.fix}")
        if finding.verdict == "FAIL":
            failed.append(finding.name)
    if failed:
        raise ArenaError(
            f"Games on {engine} cannot be played and filmed yet.", hint=f"Fix: {', '.join(failed)}."
        )
    say(f"Games can be played and filmed, on the {engine} engine.")
