"""Players that are known by a short name."""

from collections.abc import Mapping

from decision_ra.records.config import PlayerConfig

Roster = Mapping[str, PlayerConfig]
"""Presets by their lower-case name."""

PRESETS: Roster = {
    preset: PlayerConfig(kind="openrouter", spec=preset, name=name, model=model)
    for preset, name, model in (
        ("jev", "Jev Router", "typesafe/jev-router"),
        ("sonnet5", "Claude Sonnet 5", "anthropic/claude-sonnet-5"),
        ("gpt56terra", "GPT-5.6 Terra", "openai/gpt-5.6-terra"),
        ("gemini38f", "Gemini 3.8 Flash", "google/gemini-3.8-flash"),
    )
}
