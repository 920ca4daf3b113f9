"""The log, read once and arranged by turn."""

import json
from dataclasses import dataclass, field
from itertools import groupby, zip_longest
from typing import Any

from markupsafe import Markup

from decision_ra.game.base import SLOTS, Slot
from decision_ra.game.standing import Stats
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import CommandResult, Decision, Fault
from decision_ra.records.result import Result
from decision_ra.results.pages import script_json


@dataclass
class SideStory:
    """Each list has an entry a turn. A finished game's `stats` and `spent` have one more, for its end."""

    stats: list[Stats] = field(default_factory=list)
    spent: list[float] = field(default_factory=list)
    thoughts: list[str] = field(default_factory=list)
    errors: list[Fault | None] = field(default_factory=list)
    commands: int = 0
    refused: int = 0

    def add(self, row: Decision) -> None:
        cost = row.usage.estimated_cost_usd or row.usage.cost_usd or 0 if row.usage else 0
        self.stats.append(row.stats)
        self.spent.append(cost + (self.spent[-1] if self.spent else 0))
        self.thoughts.append(row.thoughts)
        self.errors.append(row.error)
        self.commands += len(row.results)
        self.refused += sum(not result.ok for result in row.results)


@dataclass
class Story:
    ticks: list[int] = field(default_factory=list)
    """Of each entry in a side's `stats`."""
    sides: dict[Slot, SideStory] = field(default_factory=lambda: {slot: SideStory() for slot in SLOTS})
    details: list[Markup] = field(default_factory=list)
    """Each turn's long texts, as JSON that the page parses only when it shows that turn."""


def read_story(folder: GameFolder, result: Result | None) -> Story:
    story = Story()
    for tick, group in groupby(folder.read_decisions(), key=lambda row: row.tick):
        rows = {row.slot: row for row in group}
        if len(rows) < len(SLOTS):
            continue  # A crash cut the turn in half, and a resume plays it again.
        story.ticks.append(tick)
        story.details.append(script_json({slot: _detail(row) for slot, row in rows.items()}))
        for slot, row in rows.items():
            story.sides[slot].add(row)
    if result:
        story.ticks.append(result.end_tick)
        for slot, side in story.sides.items():
            side.stats.append(result.players[slot].stats)
            side.spent.append(max([result.players[slot].llm.estimated_cost_usd, *side.spent[-1:]]))
    return story


def _detail(row: Decision) -> dict[str, Any]:
    if row.briefing is None:
        return {}
    texts = {"briefing", "reply", "reasoning", "notes", "error_detail"}
    facts = {"latency_s", "usage", "model", "provider"}
    commands = [_command(*pair) for pair in zip_longest(row.commands, row.results)]
    return {**row.model_dump(include=texts | facts, exclude_none=True), "commands": commands}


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
