"""A bench's progress, its ratings, its dry run and its calibration."""

import asyncio
from pathlib import Path

from decision_ra.batch.budget import Budget
from decision_ra.batch.options import BatchOptions
from decision_ra.batch.run import BatchStarted, dry_run, run_batch
from decision_ra.bench.calibration import Recalibration
from decision_ra.bench.choice import expected_reach
from decision_ra.bench.plan import BENCH
from decision_ra.bench.schedule import Bench, BenchRated
from decision_ra.cli.batch_display import BatchLines
from decision_ra.cli.terminal import printing, say
from decision_ra.engines import load_backend
from decision_ra.errors import Refused
from decision_ra.events import Event, ignore
from decision_ra.match.plan import choose_engine
from decision_ra.pages.charts import neighbours
from decision_ra.ratings.bench import JSON_NAME, PAGE_NAME, TABLE_NAME, BenchedPlayer, BenchResults
from decision_ra.ratings.verdict import describe_ladder
from decision_ra.records.batch_folder import read_batch
from decision_ra.records.cost import SELF_REPORTED, Cost, spent_text
from decision_ra.results.profile import FLAWS
from decision_ra.system.text import dollars, percent

_MOST_LOSSES_SHOWN = 6


def play_and_show(options: BatchOptions) -> None:
    lines, out = BatchLines(), options.out or Path()

    def on_event(event: Event) -> None:
        match event:
            case BatchStarted(Bench() as bench, _):
                say(f"Starting bench {out}: {_outline(bench)}")
            case BenchRated(results):
                _show_results(results, out)
            case _:
                lines.on_event(event)

    asyncio.run(run_batch(BENCH, options, on_event))


def show_forecast(options: BatchOptions) -> None:
    with printing() as emit:
        bench, prices = asyncio.run(dry_run(BENCH, options, emit))
    budget = Budget(bench, {key: each.reserved_usd and each.expected_usd for key, each in prices.items()})
    entrants, unplayed = bench.record.entrants(), [g for g in bench.possible_games() if not g.progress.result]
    games = {key: [game for game in unplayed if key in game.player_ids.values()] for key in entrants}
    costs = {
        key: Cost.towards_limit([(each, budget.still_needed(games[key]))]) for key, each in entrants.items()
    }
    say(f"{_outline(bench)}.")
    say(f"Estimated cost: {spent_text(Cost.sum(costs.values()))}, if every game runs to its time limit.")
    for key, player in entrants.items():
        turns = sum(len(game.turns) - game.turns_played for game in games[key])
        assumed = ", if its server is free" * (budget.turn_cost(key) is None and player.traits.is_model)
        say(f"  {player.name}: at most {turns} turns, {spent_text(costs[key])}{assumed}")
    if (affordable := budget.games_affordable([[game] for game in unplayed])) is not None:
        spent = f", of which {dollars(spent_usd)} is spent," if (spent_usd := bench.spent_usd()) else ""
        say(f"At that cost, --max-cost{spent} leaves enough for {affordable} of the {len(unplayed)} games.")
    reach = round(expected_reach(bench.ladder, bench.plan.games), -1)
    say(f"Interval to expect after all the games: ±{reach:.0f} Elo (95%), and wider near the ladder's ends.")


def calibrate_and_show(options: BatchOptions, *, is_dry_run: bool) -> bool:
    """Returns whether there are also players to bench."""
    if options.cluster:
        raise Refused("--calibrate plays on this machine only.", hint="Run it first, without --cluster.")
    engine, has_players = (
        options.match.engine,
        bool(options.players or (options.out and read_batch(options.out))),
    )
    if has_players:  # A mistake is refused before the long wait.
        engine = asyncio.run(dry_run(BENCH, options, ignore))[0].record.install.engine
    info = load_backend(choose_engine(engine)).info()
    calibration = Recalibration(info, None if has_players else options.games)
    say(f"Free games left in the calibration on {info.name}: {len(calibration.unplayed):,}.")
    if not is_dry_run:
        with printing() as emit:
            ladder = calibration.run(options.jobs, emit)
        say(f"Ratings now use {ladder.describe()}. To go back to the shipped one, delete {calibration.path}")
    return has_players


def _outline(bench: Bench) -> str:
    count, plan = len(bench.record.entered), bench.plan
    games = f"{plan.games} game{'s' * (plan.games != 1)}"
    games = f"up to {games}, until ±{plan.precision:g} Elo," if plan.precision else games
    left = sum(game.state != "finished" for game in bench.possible_games())
    players = f"each of {count} players" if count > 1 else "one player"
    return f"{games} for {players} on {bench.record.install.engine}; {left} to play"


def _show_results(results: BenchResults, out: Path) -> None:
    for warning in results.warnings:
        say(warning)
    for player in results.players:
        say(player.sentence)
        _show_details(player)
    for pair in neighbours(results):
        verdict = "is better than" if pair.low > 0 else "cannot yet be told apart from"
        lead = f"{pair.difference:+z.0f} Elo ({pair.low:+z.0f} to {pair.high:+z.0f})"
        say(f"{pair.a} {verdict} {pair.b}: {lead}.")
    say(describe_ladder(results.ladder))
    say(f"Wrote {out / PAGE_NAME}, with {JSON_NAME} and {TABLE_NAME} beside it.")


def _show_details(player: BenchedPlayer) -> None:
    cost = "an unknown amount" if player.cost_usd is None else dollars(player.cost_usd)
    cost += SELF_REPORTED * player.cost_is_self_reported
    say(
        f"  Won {player.wins}, drew {player.draws}, lost {player.losses}, "
        f"in {player.turns} turns for {cost}{' (agent)' * player.is_agent}{' (human)' * player.is_human}."
    )
    if player.profile.flaws:
        say(f"  ! {'. '.join(FLAWS[flaw] for flaw in player.profile.flaws)}.")
    for game in [game for game in player.ladder_games if game.setbacks][-_MOST_LOSSES_SHOWN:]:
        worst = max(game.setbacks, key=lambda each: each.before - each.after)
        fall = f"its chance fell from {percent(worst.before)} to {percent(worst.after)}"
        say(f"  Against {game.rung}, {fall} from turn {worst.first_turn}: {worst.link or game.game_id}")
        if worst.fork:
            say(f"    {worst.fork}")
