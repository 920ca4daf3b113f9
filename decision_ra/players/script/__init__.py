"""Keyless baselines that see and order exactly as a model does."""

SCRIPTS = ("idle", "greedy", "rush", "macro", "macro-lazy", "expert")
