"""A bench's progress, its scores and its dry run."""

import asyncio
from pathlib import Path

from rich.cells import cell_len, set_cell_size

from decision_ra.batch.games import Batch, BatchGame
from decision_ra.batch.runner import BatchGameStarted
from decision_ra.bench.config import BenchConfig, read_config
from decision_ra.bench.page import PAGE_NAME
from decision_ra.bench.run import BenchStarted, dry_run, run_bench
from decision_ra.bench.scores import JSON_NAME, BenchResults, Difference, Score
from decision_ra.bench.scoring import BenchScored
from decision_ra.bench.suite import TURNS
from decision_ra.cli.batch_display import BatchLines
from decision_ra.cli.terminal import printing, say
from decision_ra.events import Event, Progress
from decision_ra.pages.charts import neighbours
from decision_ra.records.cost import spent_text
from decision_ra.system.text import dollars
from decision_ra.tournament.config import TournamentOptions


def bench_and_show(options: TournamentOptions) -> None:
    lines, out = BatchLines(), options.out or Path()

    def on_event(event: Event) -> None:
        match event:
            case Progress():
                show(event)
            case BenchStarted(config, batch, jobs):
                say(f"Starting bench {out}: {_outline(config, batch)}, {jobs} at once")
            case BenchScored(results):
                _show_scores(results, out)
            case BatchGameStarted():
                pass  # Positions are short, so a line at the end of each is enough.
            case _:
                lines.on_event(event)

    with printing() as show:
        asyncio.run(run_bench(options, on_event))


def resume_and_show(out: Path) -> None:
    """Continue a bench with the --jobs and --cluster of its last run."""
    config = read_config(out)
    bench_and_show(TournamentOptions(out=out, jobs=config and config.jobs, cluster=config and config.cluster))


def show_forecast(options: TournamentOptions) -> None:
    with printing() as emit:
        config, batch, budget = asyncio.run(dry_run(options, emit))
    total = spent_text(budget.still_needed(batch.games), batch.has_unknown_cost)
    say(f"Estimated cost: {total}. {_outline(config, batch)}.")
    for key in config.entered:
        games = [g for g in batch.games if key in g.player_ids.values() and g.progress.result is None]
        turns = sum(len(game.turns) - game.turns_played for game in games)
        assumed = ", if its server is free" * (budget.turn_cost(key) is None)
        cost = spent_text(budget.still_needed(games), config.players[key].pays_for_itself)
        say(f"  {config.players[key].name}: at most {turns} turns, {cost}{assumed}")
    if (affordable := budget.games_affordable()) is not None:
        say(f"At that cost, --max-cost leaves enough for {affordable} of the games to play.")
        say("Players go one after another, and each gets its score once it has played every position.")


def _outline(config: BenchConfig, batch: Batch[BatchGame]) -> str:
    players = f"{len(config.entered)} player{'s' * (len(config.entered) != 1)}"
    positions = f"{len(config.positions())} positions of {TURNS} turns on {config.setup.install.engine}"
    return f"{players}, {positions}; {len(batch.games_in('waiting'))} games to play"


def _show_scores(results: BenchResults, out: Path) -> None:
    if results.players:
        say("Scores, where script:idle is 0 and script:macro is 100, with 95% intervals:")
    width = max((cell_len(player.name) for player in results.players), default=0)
    for player in results.players:
        cost = "an unknown amount" if player.cost_usd is None else dollars(player.cost_usd)
        paid = f"from {player.turns} turns for {cost}{' (agent)' * player.is_agent}"
        say(f"  {set_cell_size(player.name, width)}  {round(player.score):4} {_interval(player)}, {paid}")
        skills = ", ".join(f"{skill} {round(each.score)}" for skill, each in player.skills.items())
        say(f"    {skills}{f'. Clearly weakest: {player.weakest_skill}' if player.weakest_skill else ''}")
    for pair in neighbours(results):
        verdict = "is better than" if pair.low > 0 else "cannot be told apart from"
        say(f"{pair.a} {verdict} {pair.b}: {round(pair.difference)} points ahead {_interval(pair)}.")
    for each in results.unfinished:
        played = f"{each.positions_played} of {len(results.positions)} positions"
        say(f"{each.name} has no score yet, because it has played only {played}.")
    say(f"Wrote {out / PAGE_NAME}, with {JSON_NAME} beside it.")


def _interval(figure: Score | Difference) -> str:
    return f"({round(figure.low)} to {round(figure.high)})"
