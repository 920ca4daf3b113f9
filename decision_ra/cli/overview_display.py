"""What `status` shows of a batch."""

from rich.cells import cell_len, set_cell_size

from decision_ra.batch.overview import BatchOverview, GameOverview
from decision_ra.cli.terminal import say
from decision_ra.game.base import opponent
from decision_ra.records.cost import spent_text
from decision_ra.system.text import dollars

_MOST_GAMES_SHOWN = 100


def show_overview(overview: BatchOverview) -> None:
    say(f"Spent {spent_text(overview.cost, overview.max_cost_usd)}.")
    say("Standings:")
    width = max(cell_len(row.name) for row in overview.standings)
    for row in overview.standings:
        record = f"won {row.wins}, drew {row.draws}, lost {row.losses}"
        spent = "cost unknown" if row.cost_usd is None else f"spent {dollars(row.cost_usd)}"
        say(f"  {set_cell_size(row.name, width)}  {record}, {spent}")
    if overview.games:
        say("Games:")
    for game in sorted(overview.games, key=lambda game: game.state == "finished")[:_MOST_GAMES_SHOWN]:
        say(f"  [{game.game_id}] {_describe(game)}")
    if (more := len(overview.games) - _MOST_GAMES_SHOWN) > 0:
        say(f"  and {more} more, which --json lists")


def _describe(game: GameOverview) -> str:
    if game.state != "finished":
        return f"{game.state}, turn {game.turns}"
    if game.winner_slot is None:
        return "draw" if game.end_reason == "draw" else "cut off undecided"
    winner, loser = game.players[game.winner_slot], game.players[opponent(game.winner_slot)]
    return f"{winner} {game.how_won} against {loser}"
