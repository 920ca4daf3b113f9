"""Scores a player on short positions, by what it does to its winning chances."""
