"""decision-ra join"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from decision_ra.cli import options
from decision_ra.cli.terminal import printing, say


def join(
    address: Annotated[str, Argument(metavar="HOST:PORT", help="The address that the host printed.")],
    code: Annotated[str, Option("--code", metavar="CODE", help="The code that the host printed.")],
    spec: Annotated[str, Option("--as", metavar="SPEC", help="Your player: a model, a script or an agent.")],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The folder for your files. Default: a new one in games/.")
    ] = None,
    roster: options.Roster = None,
    max_cost: options.MaxCost = None,
) -> None:
    """Play in a game that someone else hosts with `--b remote`. Your key stays with you."""
    import asyncio

    from decision_ra.events import Event
    from decision_ra.match.guest.client import GuestClient, GuestControl
    from decision_ra.match.guest.session import GuestJoined, GuestTurnPlayed, JoinOptions
    from decision_ra.match.options import MatchOptions
    from decision_ra.players.roster import load_roster
    from decision_ra.players.specs import parse_spec
    from decision_ra.system.addresses import parse_address

    def show(event: Event) -> None:
        match event:
            case GuestJoined(game_id, engine, slot, (own, other)):
                side = "west" if slot == "a" else "east"
                terms = f" Your handicap is {own}%, and your opponent's {other}%." * bool(own or other)
                say(f"Joined {game_id} on {engine}, in the {side}.{terms} Ctrl-C forfeits the game.")
            case GuestTurnPlayed(game_id, tick, results):
                accepted = sum(result.ok for result in results)
                say(f"[{game_id}] tick {tick:5d} | {accepted} of {len(results)} commands accepted")
            case _:
                show_notice(event)

    MatchOptions(max_cost=max_cost, out=out)  # Refuses the values that a match would refuse.
    player = parse_spec(spec, load_roster(roster))
    joining = JoinOptions(parse_address(address, "The address"), code, player, out, max_cost)
    with printing() as show_notice, GuestControl().signals() as control:
        client = GuestClient(joining, show, control)
        result = asyncio.run(client.play())
    outcome = " You won." if result.winner_slot == client.session.slot else " You lost."
    say(f"{result.headline()} at tick {result.end_tick}.{outcome if result.winner_slot else ''}")
    say(f"The result, the replay and your rows of the log are in {client.session.folder.path}")
