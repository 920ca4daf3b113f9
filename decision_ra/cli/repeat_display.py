"""What run-match --repeat prints: its progress, the outcomes, and what each fork ordered first."""

import asyncio
import json
from collections import defaultdict
from math import sqrt
from statistics import NormalDist

from decision_ra.batch.games import BatchGame
from decision_ra.batch.options import BatchOptions
from decision_ra.batch.run import BatchStarted, run_batch
from decision_ra.batch.runner import BatchPlayed
from decision_ra.cli.batch_display import BatchLines, summary
from decision_ra.cli.terminal import say
from decision_ra.events import Event
from decision_ra.forks import FORKS, RepeatedFork
from decision_ra.game.base import SLOTS, Slot
from decision_ra.records.config import RuntimeConfig
from decision_ra.system.text import one_line

_Z = NormalDist().inv_cdf(0.975)
_LONGEST_COMMAND = 200


def play_and_show(options: BatchOptions) -> None:
    lines = BatchLines()

    def on_event(event: Event) -> None:
        match event:
            case BatchStarted(RepeatedFork(config=config) as batch, at_once):
                count = len(batch.games)
                names = " vs ".join(config.players[slot].name for slot in SLOTS)
                say(
                    f"Playing {count} fork{'s' * (count != 1)} from turn "
                    f"{config.first_turn}: {names} on {config.engine.name}, {at_once} at once, "
                    f"in {options.out}"
                )
            case BatchPlayed(RepeatedFork(config=config) as batch):
                say(summary(batch))
                finished = [game for game in batch.games if game.progress.result]
                if finished:
                    _show_outcomes(config, finished)
                    for slot in SLOTS:
                        _show_first_orders(config, finished, slot)
            case _:
                lines.on_event(event)

    asyncio.run(run_batch(FORKS, options, on_event))


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    """The 95% interval of a win rate. Unlike the usual formula, it holds for few games and for no wins."""
    middle = (wins + _Z**2 / 2) / (games + _Z**2)
    half = _Z * sqrt(wins * (games - wins) / games + _Z**2 / 4) / (games + _Z**2)
    return max(0, middle - half), min(1, middle + half)


def _wins(games: list[BatchGame], slot: Slot | None) -> int:
    return sum(game.progress.result.winner_slot == slot for game in games if game.progress.result)


def _show_outcomes(config: RuntimeConfig, games: list[BatchGame]) -> None:
    say("\nOutcomes:")
    for slot in SLOTS:
        wins = _wins(games, slot)
        low, high = wilson_interval(wins, len(games))
        say(
            f"  {config.players[slot].name} won {wins} of {len(games)}: {wins / len(games):.0%} "
            f"(95% interval {low:.0%} to {high:.0%})"
        )
    if draws := _wins(games, None):
        say(f"  Draws: {draws}")
    if all(player.traits.is_built_in for player in config.players.values()):
        say("Both players are deterministic, so all these forks must be equal, and one says as much as all.")


def _show_first_orders(config: RuntimeConfig, games: list[BatchGame], slot: Slot) -> None:
    if config.players[slot].traits.in_engine:
        return
    groups: dict[tuple[str, ...], list[BatchGame]] = defaultdict(list)
    for game in games:
        groups[_first_orders(game, slot)].append(game)
    say(f"\nWhat {config.players[slot].name} ordered in its first turn:")
    for orders, group in sorted(groups.items(), key=lambda each: -len(each[1])):
        names = ", ".join(game.folder.path.name for game in group)
        say(f"  In {len(group)} of {len(games)}, of which it won {_wins(group, slot)} ({names}):")
        for order in orders:
            say(f"    {one_line(order, _LONGEST_COMMAND)}")


def _first_orders(game: BatchGame, slot: Slot) -> tuple[str, ...]:
    """A side that was waiting at the fork has its first turn later."""
    for row in game.folder.read_decisions():
        if row.slot == slot and row.turn in game.turns and not row.waited:
            nothing = f"nothing, because the turn failed ({row.error})" if row.error else "nothing"
            return tuple(map(_as_text, row.commands)) or (nothing,)
    return ("nothing, because it waited until the end",)


def _as_text(command: object) -> str:
    """The order of its fields does not tell two commands apart."""
    if isinstance(command, dict):
        command = dict(sorted(command.items(), key=lambda field: (field[0] != "type", field[0])))
    return json.dumps(command, ensure_ascii=False)
