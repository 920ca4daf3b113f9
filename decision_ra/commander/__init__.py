"""One player's seat: its briefing, its ids, and the checking of its commands."""

INTERFACE_VERSION: int = 3
"""Raise it whenever what a player sees or can do changes. The tests in tests/golden fail until you do."""
