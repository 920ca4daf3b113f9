"""One player's seat: its briefing, its ids, and the checking of its commands."""
