"""Everything that can answer a briefing."""
