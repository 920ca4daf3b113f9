"""The table that sums up each player's game."""

from decision_ra.game.base import SLOTS, Slot
from decision_ra.game.standing import Stats
from decision_ra.records.result import ModelUse, Result
from decision_ra.results.pages import dollars
from decision_ra.results.report.story import SideStory, Story

NOT_APPLICABLE = "\N{EN DASH}"


def totals(story: Story, result: Result | None) -> dict[str, dict[Slot, str]]:
    """Rows by their label. One that applies to neither player is left out."""
    columns = {
        slot: _game(side) | _orders(side) | _model(side, result.players[slot].llm if result else None)
        for slot, side in story.sides.items()
    }
    labels = dict.fromkeys(label for column in columns.values() for label in column)
    return {label: {slot: columns[slot].get(label, NOT_APPLICABLE) for slot in SLOTS} for label in labels}


def _game(side: SideStory) -> dict[str, str]:
    last = side.stats[-1] if side.stats else Stats()
    figures = {
        "Score": last.score,
        "Assets": last.assets_value,
        "Value destroyed": last.value_destroyed,
        "Value lost": last.value_lost,
        "Peak army": max((stats.army_value for stats in side.stats), default=0),
        "Credits earned": last.earned,
        "Units killed": last.units_killed,
        "Buildings destroyed": last.buildings_killed,
    }
    return {label: f"{figure:,}" for label, figure in figures.items()}


def _orders(side: SideStory) -> dict[str, str]:
    failed = sum(error is not None for error in side.errors)
    if not (side.commands or failed):
        return {}
    return {
        "Commands": f"{side.commands:,}",
        "Commands refused": f"{side.refused:,}",
        "Failed turns": f"{failed:,}",
    }


def _model(side: SideStory, use: ModelUse | None) -> dict[str, str]:
    if use is None:
        return {"Cost so far": dollars(side.spent[-1])} if any(side.spent) else {}
    if not use.calls:
        return {}
    is_estimated = use.unpriced_calls and use.estimated_cost_usd
    return {
        "Model calls": f"{use.calls:,}",
        "Tokens in / out": f"{use.prompt_tokens:,} / {use.completion_tokens:,}",
        "Latency p50 / p95": f"{use.latency_p50_s:.1f} s / {use.latency_p95_s:.1f} s",
        "Cost": f"about {dollars(use.estimated_cost_usd)}" if is_estimated else dollars(use.cost_usd),
    }
