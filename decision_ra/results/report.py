"""report.html: a game, turn by turn, in one file that opens from disk."""

import json
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise, zip_longest
from pathlib import Path
from typing import Any

from decision_ra.game.base import SLOTS, TICKS_PER_SECOND, Slot
from decision_ra.game.standing import Stats
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import CommandResult, Decision
from decision_ra.results.history import Cost, GameHistory, read_game
from decision_ra.results.pages import cost_text, dollars, write_page

TEMPLATE = Path(__file__).with_name("report_page") / "report.html"
TICKS_PER_MINUTE = 60 * TICKS_PER_SECOND
VIDEO_SPEED = 6
NOT_APPLICABLE = "\N{EN DASH}"

MOST_FIGHTS = 6
LONGEST_TURNS = 4
QUIET_SHARE = 0.1
"""Losses under this share of the biggest fight, or of a fight's worst turn, are too small to count."""


def write_report(folder: GameFolder) -> Path:
    game = read_game(folder.path)
    turns = len(game.series["a"])
    write_page(
        folder.report,
        TEMPLATE,
        config=game.config,
        result=game.result,
        turns=turns,
        details=_details(game, turns),
        timeline=timeline(game),
        totals=totals(game),
        video=folder.video.name if game.result and folder.video.is_file() else None,
        poster=folder.thumbnail.name if folder.thumbnail.is_file() else None,
    )
    return folder.report


def timeline(game: GameHistory) -> dict[str, Any]:
    """What the page needs of every turn at once: the charts' lines, the thoughts and the fights."""
    lost = [snapshot.total("value_lost") for snapshot in game.snapshots]
    ticks = [snapshot.tick for snapshot in game.snapshots]
    return {
        "ticksPerSecond": TICKS_PER_SECOND,
        "videoSpeed": VIDEO_SPEED,
        "turns": len(game.series["a"]),
        "ticks": ticks,
        "fights": big_fights([after - before for before, after in pairwise(lost)]),
        "sides": {slot: _side_timeline(game, slot, ticks) for slot in SLOTS},
    }


def _side_timeline(game: GameHistory, slot: Slot, ticks: list[int]) -> dict[str, Any]:
    stats = [snapshot.stats[slot] for snapshot in game.snapshots]
    turns = game.series[slot]
    costs = list(accumulate(turn.cost.total_usd for turn in turns))
    if game.result:
        costs.append(game.cost(slot).total_usd)
    return {
        "score": [each.score for each in stats],
        "army": [each.army_value for each in stats],
        "incomePerMinute": _per_minute([each.earned for each in stats], ticks),
        "cost": [round(cost, 6) for cost in costs],
        "credits": [each.credits for each in stats],
        "units": [each.units for each in stats],
        "buildings": [each.buildings for each in stats],
        "power": [each.power_provided - each.power_drained for each in stats],
        "thoughts": [turn.thoughts for turn in turns],
        "errors": [turn.error for turn in turns],
    }


def _per_minute(income: list[int], ticks: list[int]) -> list[int]:
    """Measured over the last minute, since harvesters deliver in loads."""
    rates = []
    for now, tick in enumerate(ticks):
        then = max(bisect_left(ticks, tick - TICKS_PER_MINUTE) - 1, 0)
        gained = income[now] - income[then]
        rates.append(round(gained * TICKS_PER_MINUTE / max(tick - ticks[then], TICKS_PER_MINUTE)))
    return rates


@dataclass(frozen=True)
class Fight:
    first: int
    last: int
    """Indexes of turns. The fight follows the first one's orders and ends before the turn after the last."""
    value: int


def big_fights(losses: Sequence[int]) -> list[Fight]:
    """The short stretches with the most losses, in order. `losses[i]` is the value lost after turn i."""
    remaining = list(losses)
    fights: list[Fight] = []
    while len(fights) < MOST_FIGHTS and any(loss > 0 for loss in remaining):
        fight = _biggest_fight(remaining)
        if fights and fight.value < fights[0].value * QUIET_SHARE:
            break
        fights.append(fight)
        # With the turns on either side, so that a fight's tail is not listed as another.
        for index in range(max(fight.first - 1, 0), min(fight.last + 2, len(remaining))):
            remaining[index] = 0
    return sorted(fights, key=lambda fight: fight.first)


def _biggest_fight(losses: Sequence[int]) -> Fight:
    start = max(range(len(losses)), key=lambda index: sum(losses[index : index + LONGEST_TURNS]))
    window = losses[start : start + LONGEST_TURNS]
    active = [start + offset for offset, loss in enumerate(window) if loss >= max(window) * QUIET_SHARE]
    return Fight(first=active[0], last=active[-1], value=sum(losses[active[0] : active[-1] + 1]))


def totals(game: GameHistory) -> dict[str, dict[Slot, str]]:
    """The table's rows by their label. A row that applies to neither player is left out."""
    columns = {slot: _game_totals(game, slot) | _model_totals(game, slot) for slot in SLOTS}
    labels = dict.fromkeys(label for column in columns.values() for label in column)
    return {label: {slot: columns[slot].get(label, NOT_APPLICABLE) for slot in SLOTS} for label in labels}


def _game_totals(game: GameHistory, slot: Slot) -> dict[str, str]:
    stats = [snapshot.stats[slot] for snapshot in game.snapshots] or [Stats()]
    last, turns = stats[-1], game.series[slot]
    figures = {
        "Score": last.score,
        "Assets": last.assets_value,
        "Value destroyed": last.value_destroyed,
        "Value lost": last.value_lost,
        "Peak army value": max(each.army_value for each in stats),
        "Income": last.earned,
        "Units killed": last.units_killed,
        "Buildings destroyed": last.buildings_killed,
    }
    commands = {
        "Commands": sum(turn.commands_sent for turn in turns),
        "Commands refused": sum(turn.commands_refused for turn in turns),
        "Failed turns": sum(turn.error is not None for turn in turns),
    }
    if any(commands.values()):
        figures |= commands
    if any(turn.waited for side in game.series.values() for turn in side) and turns[0].was_asked:
        figures["Waited turns"] = sum(turn.waited for turn in turns)
    return {label: f"{figure:,}" for label, figure in figures.items()}


def _model_totals(game: GameHistory, slot: Slot) -> dict[str, str]:
    use = game.model_use(slot)
    if not use.calls:
        return {}
    rows = {
        "Model calls": f"{use.calls:,}",
        "Tokens in / out": f"{use.prompt_tokens:,} / {use.completion_tokens:,}",
        "Latency p50 / p95": f"{use.latency_p50_s:.1f} s / {use.latency_p95_s:.1f} s",
        "Cost": cost_text(Cost.of(use)),
    }
    if use.unpriced_calls:
        rows |= {"Cost reported": dollars(use.cost_usd), "Calls without a price": f"{use.unpriced_calls:,}"}
    return rows


def _details(game: GameHistory, turns: int) -> Iterator[dict[Slot, dict[str, Any]]]:
    """The long texts, read as the page is written. By then a game in play may have more than `turns`."""
    for turn in islice(game.iter_turns(), turns):
        yield {slot: _detail(row) for slot, row in turn.rows.items()}


def _detail(row: Decision) -> dict[str, Any]:
    if row.briefing is None:
        return {"waited": True} if row.waited else {}
    texts = {"briefing", "reply", "reasoning", "notes", "error_detail"}
    facts = {"latency_s", "usage", "model", "provider"}
    commands = [_command(*pair) for pair in zip_longest(row.commands, row.results)]
    logged = row.model_dump(include=texts | facts, exclude_none=True)
    return logged | {"commands": commands, "cost": cost_text(Cost.of(row.usage))}


def _command(command: object, result: CommandResult | None) -> dict[str, object]:
    """A command is any JSON value that a player wrote."""
    if isinstance(command, dict) and isinstance(command.get("type"), str):
        verb = command["type"]
        rest = "  ".join(f"{key}={_plain(value)}" for key, value in command.items() if key != "type")
    else:
        verb, rest = "", json.dumps(command, ensure_ascii=False)
    return {"verb": verb, "rest": rest, **(result.model_dump() if result else {})}


def _plain(value: object) -> str:
    is_word = isinstance(value, str) and value.replace("_", "").isalnum()
    return str(value) if is_word else json.dumps(value, ensure_ascii=False, separators=(",", ":"))
