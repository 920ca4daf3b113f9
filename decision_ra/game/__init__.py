"""Frozen models of the game. No I/O."""
