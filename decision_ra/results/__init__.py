"""What is derived from a game's log."""
