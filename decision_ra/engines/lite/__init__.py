"""The embedded engine: the Soviet ground game, in plain Python."""
