"""A bench's progress, its scores and its dry run."""

import asyncio
from pathlib import Path

from rich.cells import cell_len, set_cell_size

from decision_ra.batch.budget import Budget
from decision_ra.batch.options import BatchOptions
from decision_ra.batch.run import BatchStarted, dry_run, run_batch
from decision_ra.batch.runner import BatchGameStarted
from decision_ra.bench.plan import BENCH
from decision_ra.bench.schedule import Bench, BenchScored
from decision_ra.bench.suite import TURNS
from decision_ra.cli.batch_display import BatchLines
from decision_ra.cli.terminal import printing, say
from decision_ra.events import Event, Progress
from decision_ra.pages.charts import neighbours
from decision_ra.records.bench import JSON_NAME, PAGE_NAME, BenchResults, Difference, Score
from decision_ra.records.cost import Cost, spent_text
from decision_ra.system.text import dollars


def play_and_show(options: BatchOptions) -> None:
    lines, out = BatchLines(), options.out or Path()

    def on_event(event: Event) -> None:
        match event:
            case Progress():
                show(event)
            case BatchStarted(Bench() as bench, jobs):
                say(f"Starting bench {out}: {_outline(bench)}, {jobs} at once")
            case BenchScored(results):
                _show_scores(results, out)
            case BatchGameStarted():
                pass  # Positions are short, so a line at the end of each is enough.
            case _:
                lines.on_event(event)

    with printing() as show:
        asyncio.run(run_batch(BENCH, options, on_event))


def show_forecast(options: BatchOptions) -> None:
    with printing() as emit:
        bench, prices = asyncio.run(dry_run(BENCH, options, emit))
    budget = Budget(bench, {key: each.reserved_usd and each.expected_usd for key, each in prices.items()})
    entrants = bench.record.entrants()
    total = Cost.towards_limit(budget.still_needed(bench.games), *entrants.values())
    say(f"Estimated cost: {spent_text(total)}. {_outline(bench)}.")
    for key, player in entrants.items():
        games = [g for g in bench.games if key in g.player_ids.values() and g.progress.result is None]
        turns = sum(len(game.turns) - game.turns_played for game in games)
        assumed = ", if its server is free" * (budget.turn_cost(key) is None)
        cost = Cost.towards_limit(budget.still_needed(games), player)
        say(f"  {player.name}: at most {turns} turns, {spent_text(cost)}{assumed}")
    if (affordable := budget.games_affordable()) is not None:
        say(f"At that cost, --max-cost leaves enough for {affordable} of the games to play.")
        say("Players go one after another, and each gets its score once it has played every position.")


def _outline(bench: Bench) -> str:
    count = len(bench.record.entered)
    positions = f"{len(bench.positions)} positions of {TURNS} turns on {bench.record.install.engine}"
    return f"{count} player{'s' * (count != 1)}, {positions}; {len(bench.games_in('waiting'))} games to play"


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
