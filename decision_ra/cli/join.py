"""decision-ra join"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from decision_ra.cli import options
from decision_ra.cli.terminal import say


def join(
    address: Annotated[str, Argument(metavar="HOST:PORT", help="As the host printed it.")],
    code: Annotated[str, Option("--code", metavar="CODE", help="As the host printed it.")],
    spec: Annotated[str, Option("--as", metavar="SPEC", help="Your player: a model, a script or an agent.")],
    out: Annotated[Path | None, Option(metavar="DIR", help="For your files. Default: under games/.")] = None,
    roster: options.Roster = None,
    max_cost: options.MaxCost = None,
) -> None:
    """Play in a game that someone else hosts with `--b remote`. Your key stays with you."""
    from decision_ra.match.guest.signals import visit_blocking
    from decision_ra.match.guest.visit import JoinOptions, Visit
    from decision_ra.match.options import MatchOptions
    from decision_ra.players.remote.address import parse_address
    from decision_ra.players.roster import load_roster
    from decision_ra.players.specs import parse_spec

    MatchOptions(max_cost=max_cost, out=out)
    player = parse_spec(spec, load_roster(roster))
    visit = Visit(JoinOptions(parse_address(address, "The address"), code, player, out, max_cost), say)
    result = visit_blocking(visit)
    assert visit.desk is not None
    own = (
        ""
        if result.winner is None
        else f" You {'won' if result.winner_slot == visit.desk.intro.slot else 'lost'}."
    )
    say(f"{result.headline()} at tick {result.end_tick}.{own}")
    say(f"The result, the replay and your rows of the log are in {visit.desk.folder.path}")
