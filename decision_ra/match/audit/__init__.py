"""Checking every claim in a game's folder. An audit writes nothing, and runs no player."""
